//! Aseprite's blend modes. The colour functions are those of the W3C's Compositing and Blending,
//! and three more; they are rounded as Aseprite rounds them, in eight bits.

use glam::{DVec3, dvec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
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

impl Mode {
    pub fn from_number(number: u16) -> Option<Self> {
        use Mode::*;
        let first = [Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight];
        let rest = [Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition, Subtract, Divide];
        first.into_iter().chain(rest).nth(number.into())
    }

    /// The colour where both are opaque.
    fn color(self, under: Pixel, new: Pixel) -> [u8; 3] {
        let each =
            |mix: fn(i32, i32) -> i32| [0, 1, 2].map(|at| mix(under[at].into(), new[at].into()).clamp(0, 255) as u8);
        let whole = |mix: fn(DVec3, DVec3) -> DVec3| {
            let unit = |[r, g, b, _]: Pixel| dvec3(r.into(), g.into(), b.into()) / 255.0;
            (mix(unit(under), unit(new)) * 255.0).to_array().map(|value| value as u8)
        };
        match self {
            Self::Normal => each(|_, new| new),
            Self::Multiply => each(multiply),
            Self::Screen => each(screen),
            Self::Overlay => each(|under, new| hard_light(new, under)),
            Self::Darken => each(i32::min),
            Self::Lighten => each(i32::max),
            Self::ColorDodge => each(|under, new| divide(under, 255 - new)),
            Self::ColorBurn => each(|under, new| 255 - divide(255 - under, new)),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => each(|under, new| (under - new).abs()),
            Self::Exclusion => each(|under, new| under + new - 2 * multiply(under, new)),
            Self::Hue => whole(|under, new| lit_like(saturated_like(new, under), under)),
            Self::Saturation => whole(|under, new| lit_like(saturated_like(under, new), under)),
            Self::Color => whole(|under, new| lit_like(new, under)),
            Self::Luminosity => whole(lit_like),
            Self::Addition => each(|under, new| under + new),
            Self::Subtract => each(|under, new| under - new),
            Self::Divide => each(divide),
        }
    }
}

/// `new` on top of `under`, both with straight alpha.
pub(super) fn blend(mode: Mode, under: Pixel, new: Pixel, opacity: u8) -> Pixel {
    let alpha = multiply(new[3].into(), opacity.into());
    if alpha == 0 {
        return under;
    }
    let plain = over(under, [new[0], new[1], new[2]], alpha);
    if mode == Mode::Normal || under[3] == 0 {
        return plain;
    }
    // The mode counts as far as there is something under it. Aseprite fades it in by two steps.
    let mixed = over(under, mode.color(under, new), alpha);
    let backing = under[3].into();
    towards(towards(plain, mixed, backing), mixed, multiply(backing, alpha))
}

fn over(under: Pixel, color: [u8; 3], alpha: i32) -> Pixel {
    let total = alpha + i32::from(under[3]) - multiply(under[3].into(), alpha);
    let mix = |at: usize| (i32::from(under[at]) + (i32::from(color[at]) - i32::from(under[at])) * alpha / total) as u8;
    [mix(0), mix(1), mix(2), total as u8]
}

fn towards(from: Pixel, to: Pixel, share: i32) -> Pixel {
    [0, 1, 2, 3].map(|at| (i32::from(from[at]) + multiply(i32::from(to[at]) - i32::from(from[at]), share)) as u8)
}

/// The product of two 255ths, rounded.
pub(super) fn multiply(left: i32, right: i32) -> i32 {
    let product = left * right + 128;
    ((product >> 8) + product) >> 8
}

fn divide(under: i32, new: i32) -> i32 {
    match under {
        0 => 0,
        _ if under >= new => 255,
        _ => (under * 255 + new / 2) / new,
    }
}

fn screen(under: i32, new: i32) -> i32 {
    under + new - multiply(under, new)
}

fn hard_light(under: i32, new: i32) -> i32 {
    if new < 128 { multiply(under, 2 * new) } else { screen(under, 2 * new - 255) }
}

fn soft_light(under: i32, new: i32) -> i32 {
    let (base, push) = (f64::from(under) / 255.0, 2.0 * f64::from(new) / 255.0 - 1.0);
    let lightest = if base <= 0.25 { ((16.0 * base - 12.0) * base + 4.0) * base } else { base.sqrt() };
    let room = if push <= 0.0 { base * (1.0 - base) } else { lightest - base };
    ((base + push * room) * 255.0).round() as i32
}

fn luminosity(color: DVec3) -> f64 {
    color.dot(dvec3(0.3, 0.59, 0.11))
}

/// `color` with the luminosity of `model`, paled as far as it must be to stay in range.
fn lit_like(color: DVec3, model: DVec3) -> DVec3 {
    let grey = luminosity(model);
    let tint = color - luminosity(color);
    let fit = (grey / -tint.min_element()).abs().min((1.0 - grey) / tint.max_element().abs());
    grey + tint * fit.min(1.0)
}

fn saturated_like(color: DVec3, model: DVec3) -> DVec3 {
    let spread = |color: DVec3| color.max_element() - color.min_element();
    if spread(color) > 0.0 { (color - color.min_element()) * spread(model) / spread(color) } else { DVec3::ZERO }
}
