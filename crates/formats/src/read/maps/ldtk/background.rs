//! The picture behind an LDtk level.

use glam::{BVec2, Vec2, vec2};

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
    let mut size = cut.size.as_vec2();
    let crop: Vec<_> = placing.list("cropRect").iter().filter_map(|number| number.read::<f32>("").ok()).collect();
    if let [x, y, width, height] = crop[..] {
        size = vec2(width, height);
        cut.corner = vec2(x, y).round().as_uvec2();
        cut.size = size.round().max(Vec2::ONE).as_uvec2().min(cut.size.saturating_sub(cut.corner));
    }
    size *= placing.optional("scale").unwrap_or(Vec2::ONE);
    let tile = builder.add_tile(&path.into(), 0, cut)?;
    builder.map.tiles[tile].size = size;

    let repeats = level.optional("bgPos") == Some("Repeat");
    let pivoted = vector(level, ["bgPivotX", "bgPivotY"], 0.0) * (level_size - size);
    let position = placing.optional("topLeftPx").unwrap_or(pivoted.trunc());
    let mut layer = Layer::new("Background image", Content::Image { tile, position, repeat: BVec2::splat(repeats) });
    layer.repeat_area = repeats.then(|| Rect::at(Vec2::ZERO, level_size));
    builder.add_layer(layer, None);
    Ok(())
}
