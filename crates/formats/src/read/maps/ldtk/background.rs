//! The picture behind an LDtk level.

use glam::{BVec2, UVec2, Vec2, vec2};

use crate::error::Result;
use crate::geom::Rect;
use crate::map::{Content, Layer};
use crate::read::maps::builder::{Cut, MapBuilder};
use crate::read::maps::values::vector;
use crate::read::text::Value;

/// Adds the picture as a layer, if the level has one.
pub(super) fn read(builder: &mut MapBuilder<'_>, level: &Value, level_size: Vec2) -> Result<()> {
    let Some(path) = level.optional::<&str>("bgRelPath") else { return Ok(()) };
    let Some(picture) = builder.picture(path)? else { return Ok(()) };
    let placing = level.get("__bgPos").unwrap_or(&Value::Null);
    let mut cut = Cut::whole(&picture);
    let scale = placing.optional("scale").unwrap_or(Vec2::ONE);
    let mut size = cut.size.as_vec2() * scale;
    let mut whole_pixels = Rect::at(Vec2::ZERO, size);
    let crop: Vec<_> = placing.list("cropRect").iter().filter_map(|number| number.read::<f32>("").ok()).collect();
    if let [x, y, width, height] = crop[..] {
        let corner = vec2(x, y);
        size = vec2(width, height) * scale;
        // A crop may go through pixels, which shows once they are enlarged. So they are cut whole, and then clipped.
        let slack = (0.5 / scale.max_element()).min(0.49);
        cut.corner = (corner + slack).as_uvec2();
        let end = (corner + vec2(width, height) - slack).ceil().as_uvec2().min(cut.size);
        cut.size = end.saturating_sub(cut.corner).max(UVec2::ONE).min(cut.size.saturating_sub(cut.corner));
        whole_pixels = Rect::at(((cut.corner.as_vec2() - corner) * scale).round(), cut.size.as_vec2() * scale);
    }
    let tile = builder.add_tile(&path.into(), 0, cut)?;
    builder.map.tiles[tile].size = whole_pixels.size();

    let repeats = level.optional("bgPos") == Some("Repeat");
    let pivoted = vector(level, ["bgPivotX", "bgPivotY"], 0.0) * (level_size - size);
    let area = Rect::at(placing.optional("topLeftPx").unwrap_or(pivoted.trunc()), size);
    let position = area.min + whole_pixels.min;
    let mut layer = Layer::new("Background image", Content::Image { tile, position, repeat: BVec2::splat(repeats) });
    let overhangs = (whole_pixels.size() - size).max_element() > 1.0;
    layer.image_area = if repeats { Some(Rect::at(Vec2::ZERO, level_size)) } else { overhangs.then_some(area) };
    builder.add_layer(layer, None);
    Ok(())
}
