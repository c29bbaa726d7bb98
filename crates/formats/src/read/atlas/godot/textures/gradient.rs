//! Draws Godot's gradient textures.

use glam::{UVec2, Vec2, Vec4};
use image::RgbaImage;

use super::embedded;
use crate::error::{Cause, Error, Result};
use crate::read::atlas::godot::loader::{Loader, Target};
use crate::read::atlas::godot::resources::Resource;
use crate::read::atlas::godot::values;
use crate::read::job::Job;

/// Colours at offsets from 0 to 1.
struct Gradient {
    /// In order, and never empty.
    stops: Vec<(f32, Vec4)>,
    is_stepped: bool,
}

impl Gradient {
    fn read(gradient: &Resource) -> Result<Self> {
        let mode = choice(gradient, "interpolation_mode", 1)?;
        choice(gradient, "interpolation_color_space", 0)?;
        let offsets = gradient.read("offsets", values::numbers)?.unwrap_or_else(|| vec![0.0, 1.0]);
        let black_to_white = || vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0];
        let colors = gradient.read("colors", values::numbers)?.unwrap_or_else(black_to_white);
        let mut stops: Vec<_> = offsets.into_iter().zip(colors.as_chunks().0.iter().copied().map(Vec4::from)).collect();
        stops.sort_by(|one, other| one.0.total_cmp(&other.0));
        if stops.is_empty() {
            stops.push((0.0, Vec4::W));
        }
        Ok(Self { stops, is_stepped: mode == 1 })
    }

    fn color_at(&self, offset: f32) -> Vec4 {
        let next = self.stops.partition_point(|(at, _)| *at <= offset);
        let (start, before) = self.stops[next.saturating_sub(1)];
        match self.stops.get(next) {
            Some(&(end, after)) if next > 0 && !self.is_stepped => before.lerp(after, (offset - start) / (end - start)),
            _ => before,
        }
    }
}

pub(super) fn draw(job: &mut Job, loader: &mut Loader, texture: &Resource) -> Result<RgbaImage> {
    let reference = texture.property("gradient").and_then(|value| texture.referenced(value));
    let Some(Target::Resource(gradient)) = reference.map(|resource| loader.resolve(job, resource)).transpose()? else {
        return Err(texture.error(Cause::corrupt("a gradient texture has no gradient in a text resource")));
    };
    let gradient = Gradient::read(&gradient)?;
    let default_size = match texture.class() {
        "GradientTexture2D" => UVec2::splat(64),
        "GradientTexture1D" => UVec2::new(256, 1),
        _ => UVec2::new(2048, 1),
    };
    let side = |key| Ok::<_, Error>(texture.read(key, values::number)?.map(|side| side as u32));
    let size = UVec2::new(side("width")?.unwrap_or(default_size.x), side("height")?.unwrap_or(default_size.y));
    embedded::reserve(job, texture, size)?;
    let from = texture.read("fill_from", values::vector)?.map_or(Vec2::ZERO, Vec2::from);
    let span = texture.read("fill_to", values::vector)?.map_or(Vec2::X, Vec2::from) - from;
    let fill = choice(texture, "fill", 2)?;
    let repeat = choice(texture, "repeat", 2)?;
    let last = (size - 1).max(UVec2::ONE).as_vec2();
    Ok(RgbaImage::from_fn(size.x, size.y, |x, y| {
        let point = UVec2::new(x, y).as_vec2() / last - from;
        let offset = match fill {
            _ if span == Vec2::ZERO => 0.0,
            0 => point.dot(span) / span.length_squared(),
            1 => point.length() / span.length(),
            _ => point.abs().max_element() / span.abs().max_element(),
        };
        let offset = match repeat {
            0 => offset.clamp(0.0, 1.0),
            1 => offset.rem_euclid(1.0),
            _ => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
        };
        (gradient.color_at(offset) * 255.0).round().to_array().map(|channel| channel as u8).into()
    }))
}

/// An enumeration's value, which is 0 by default. A value over `highest` is unsupported.
fn choice(resource: &Resource, key: &str, highest: u32) -> Result<u32> {
    let value = resource.read(key, values::number)?.map_or(0, |value| value as u32);
    if value > highest {
        return Err(
            resource.error(Cause::unsupported(format!("a gradient whose {key:?} is {value} is drawn only by Godot")))
        );
    }
    Ok(value)
}
