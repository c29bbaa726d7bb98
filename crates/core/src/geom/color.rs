//! Colours, blend modes, and conversion between straight and premultiplied alpha.

use glam::Vec4;

/// An sRGB colour with straight alpha, as an image editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is transparent, 255 is opaque.
    pub a: u8,
}

impl Color {
    /// Opaque white. As a tint it changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Fully transparent black.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// A colour from its four channels.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from its three channels.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self::rgba(r, g, b, 255)
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgba(r, g, b, 255)
    }

    /// The same colour with an opacity from 0 to 1. NaN counts as 0.
    #[inline]
    pub const fn with_alpha(mut self, opacity: f32) -> Self {
        self.a = (opacity * 255.0 + 0.5) as u8;
        self
    }

    /// Red, green, blue and alpha from 0 to 1, as for a material's uniform. They are still sRGB, with straight alpha.
    #[inline]
    #[doc(alias = "to_vec4", alias = "floats")]
    pub fn channels(self) -> Vec4 {
        Vec4::from([self.r, self.g, self.b, self.a].map(f32::from)) / 255.0
    }

    #[inline]
    #[doc(hidden)]
    pub fn from_channels(channels: Vec4) -> Self {
        // Adding 2^23 leaves the rounded number in the low bits, without the cost of a checked cast.
        let rounded = channels.max(Vec4::ZERO).min(Vec4::ONE) * 255.0 + 8_388_608.0;
        let [r, g, b, a] = rounded.to_array().map(|channel| channel.to_bits() as u8);
        Self { r, g, b, a }
    }
}

/// A blend mode: how a sprite's colour is combined with what is under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "BlendMode")]
pub enum Blend {
    /// Normal alpha blending.
    #[default]
    Alpha,
    /// Additive blending, for glows and fire. It shares a draw call with `Alpha`.
    Add,
    /// Multiplies, which darkens. White has no effect.
    Multiply,
    /// The inverse of `Multiply`, which lightens. Black has no effect.
    Screen,
    /// No blending: the frame's whole rectangle is overwritten with the sprite as it would look on black.
    Opaque,
}

/// Scales each RGBA pixel's colour by its alpha, so that filtering leaves no dark fringe.
#[doc(hidden)]
pub fn premultiply(rgba: &mut [u8]) {
    // Most frames of a film are opaque, and finding that out is much faster than multiplying.
    let is_opaque =
        |run: &[[u8; 4]]| run.iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 == 255;
    for run in rgba.as_chunks_mut().0.chunks_mut(64) {
        if is_opaque(run) {
            continue;
        }
        for [r, g, b, a] in run {
            for channel in [r, g, b] {
                *channel = ((u16::from(*channel) * u16::from(*a) + 127) / 255) as u8;
            }
        }
    }
}

/// Undoes [`premultiply`], as far as eight bits allow.
#[doc(hidden)]
pub fn unpremultiply(rgba: &mut [u8]) {
    for [r, g, b, a] in rgba.as_chunks_mut().0 {
        let alpha = u16::from(*a);
        if (1..255).contains(&alpha) {
            for channel in [r, g, b] {
                *channel = ((u16::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn premultiplying_rounds_to_the_nearest_value() {
        for alpha in 0..=255 {
            for value in 0..=255 {
                let mut pixel = [value, 0, 255, alpha];
                premultiply(&mut pixel);
                let exact = f64::from(value) * f64::from(alpha) / 255.0;
                assert_eq!(pixel, [exact.round() as u8, 0, alpha, alpha]);
            }
        }
    }

    #[test]
    fn opacity_is_clamped() {
        let alphas = [-1.0, 0.5, 7.0, f32::NAN].map(|opacity| Color::WHITE.with_alpha(opacity).a);
        assert_eq!(alphas, [0, 128, 255, 0]);
    }
}
