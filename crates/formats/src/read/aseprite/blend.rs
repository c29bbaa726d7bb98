//! Aseprite's blend modes: those of the W3C's Compositing and Blending, and three more. They use Aseprite's own
//! eight-bit rounding.

use glam::{DVec3, dvec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

type Pixel = [u8; 4];

impl BlendMode {
    pub fn from_number(number: u16) -> Option<Self> {
        use BlendMode::*;
        let first = [Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight];
        let rest = [Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition, Subtract, Divide];
        first.into_iter().chain(rest).nth(number.into())
    }

    /// The blended colour where both pixels are opaque.
    fn color(self, dst: Pixel, src: Pixel) -> [u8; 3] {
        let per_channel =
            |mix: fn(i32, i32) -> i32| [0, 1, 2].map(|at| mix(dst[at].into(), src[at].into()).clamp(0, 255) as u8);
        let non_separable = |mix: fn(DVec3, DVec3) -> DVec3| {
            let unit = |[r, g, b, _]: Pixel| dvec3(r.into(), g.into(), b.into()) / 255.0;
            (mix(unit(dst), unit(src)) * 255.0).to_array().map(|value| value as u8)
        };
        match self {
            Self::Normal => per_channel(|_, src| src),
            Self::Multiply => per_channel(multiply),
            Self::Screen => per_channel(screen),
            Self::Overlay => per_channel(|dst, src| hard_light(src, dst)),
            Self::Darken => per_channel(i32::min),
            Self::Lighten => per_channel(i32::max),
            Self::ColorDodge => per_channel(|dst, src| divide(dst, 255 - src)),
            Self::ColorBurn => per_channel(|dst, src| 255 - divide(255 - dst, src)),
            Self::HardLight => per_channel(hard_light),
            Self::SoftLight => per_channel(soft_light),
            Self::Difference => per_channel(|dst, src| (dst - src).abs()),
            Self::Exclusion => per_channel(|dst, src| dst + src - 2 * multiply(dst, src)),
            Self::Hue => non_separable(|dst, src| set_luminosity(set_saturation(src, dst), dst)),
            Self::Saturation => non_separable(|dst, src| set_luminosity(set_saturation(dst, src), dst)),
            Self::Color => non_separable(|dst, src| set_luminosity(src, dst)),
            Self::Luminosity => non_separable(set_luminosity),
            Self::Addition => per_channel(|dst, src| dst + src),
            Self::Subtract => per_channel(|dst, src| dst - src),
            Self::Divide => per_channel(divide),
        }
    }
}

/// Blends a row of pixels over another. Both have straight alpha.
pub(super) fn blend_row(mode: BlendMode, dst: &mut [Pixel], src: &[Pixel], opacity: u8) {
    let replaces = mode == BlendMode::Normal && opacity == 255;
    // Drawn art has long runs of one colour, so the last result is kept.
    let mut last_inputs = [[0; 4]; 2];
    let mut last_result = [0; 4];
    for (dst, src) in dst.iter_mut().zip(src) {
        // Most pixels are transparent or opaque, and need no arithmetic.
        match src[3] {
            0 => {}
            255 if replaces => *dst = *src,
            _ if last_inputs == [*dst, *src] => *dst = last_result,
            _ => {
                last_inputs = [*dst, *src];
                last_result = blend(mode, *dst, *src, opacity);
                *dst = last_result;
            }
        }
    }
}

fn blend(mode: BlendMode, dst: Pixel, src: Pixel, opacity: u8) -> Pixel {
    let alpha = multiply(src[3].into(), opacity.into());
    if alpha == 0 {
        return dst;
    }
    let normal = over(dst, [src[0], src[1], src[2]], alpha);
    if mode == BlendMode::Normal || dst[3] == 0 {
        return normal;
    }
    // The mode applies in proportion to the backdrop's alpha. Aseprite interpolates towards it in two steps.
    let mixed = over(dst, mode.color(dst, src), alpha);
    let dst_alpha = dst[3].into();
    lerp(lerp(normal, mixed, dst_alpha), mixed, multiply(dst_alpha, alpha))
}

fn over(dst: Pixel, color: [u8; 3], alpha: i32) -> Pixel {
    let total = alpha + i32::from(dst[3]) - multiply(dst[3].into(), alpha);
    let mix = |at: usize| (i32::from(dst[at]) + (i32::from(color[at]) - i32::from(dst[at])) * alpha / total) as u8;
    [mix(0), mix(1), mix(2), total as u8]
}

fn lerp(from: Pixel, to: Pixel, amount: i32) -> Pixel {
    [0, 1, 2, 3].map(|at| (i32::from(from[at]) + multiply(i32::from(to[at]) - i32::from(from[at]), amount)) as u8)
}

/// The rounded product of two values for which 255 means 1.
pub(super) fn multiply(left: i32, right: i32) -> i32 {
    let product = left * right + 128;
    ((product >> 8) + product) >> 8
}

fn divide(dst: i32, src: i32) -> i32 {
    match dst {
        0 => 0,
        _ if dst >= src => 255,
        _ => (dst * 255 + src / 2) / src,
    }
}

fn screen(dst: i32, src: i32) -> i32 {
    dst + src - multiply(dst, src)
}

fn hard_light(dst: i32, src: i32) -> i32 {
    if src < 128 { multiply(dst, 2 * src) } else { screen(dst, 2 * src - 255) }
}

fn soft_light(dst: i32, src: i32) -> i32 {
    let base = f64::from(dst) / 255.0;
    let strength = 2.0 * f64::from(src) / 255.0 - 1.0;
    let lightest = if base <= 0.25 { ((16.0 * base - 12.0) * base + 4.0) * base } else { base.sqrt() };
    let range = if strength <= 0.0 { base * (1.0 - base) } else { lightest - base };
    ((base + strength * range) * 255.0).round() as i32
}

fn luminosity(color: DVec3) -> f64 {
    color.dot(dvec3(0.3, 0.59, 0.11))
}

/// `color` with the luminosity of `reference`, desaturated as far as needed to stay in range.
fn set_luminosity(color: DVec3, reference: DVec3) -> DVec3 {
    let grey = luminosity(reference);
    let tint = color - luminosity(color);
    let fit = (grey / -tint.min_element()).abs().min((1.0 - grey) / tint.max_element().abs());
    grey + tint * fit.min(1.0)
}

fn set_saturation(color: DVec3, reference: DVec3) -> DVec3 {
    let spread = |color: DVec3| color.max_element() - color.min_element();
    if spread(color) > 0.0 { (color - color.min_element()) * spread(reference) / spread(color) } else { DVec3::ZERO }
}
