//! Turns a tile layer's palette into the tables that the shader reads.

use bytemuck::Zeroable;
use glam::{Affine2, IVec2, U64Vec4, Vec2, Vec4};

use crate::atlas::Atlas;
use crate::geom::{Color, Rect};
use crate::id::{FrameId, next_revision};
use crate::map::cells::{Looks, TileLook, TileStep};
use crate::map::standing::Pixels;
use crate::map::{Map, PlacedTile, TileLayer};

/// Whether `update` has nothing to do.
pub(super) fn are_current(looks: &Looks, map: &Map, layer: &TileLayer) -> bool {
    looks.made_for == (map.revision, layer.grid().cell_size) && looks.averages.len() == layer.palette.len()
}

/// Adds the stacks that are new, or starts again if the tiles have changed or a stack is deeper than any before.
pub(super) fn update(looks: &mut Looks, map: &Map, layer: &TileLayer, atlas: &Atlas) {
    let grid = layer.grid();
    let made_for = (map.revision, layer.grid().cell_size);
    let depth =
        layer.palette[looks.averages.len()..].iter().map(|stack| stack.0.len()).fold(looks.depth.max(1), usize::max);
    if looks.made_for != made_for || looks.depth != depth {
        let steps = vec![TileStep::zeroed()];
        let reach = Rect::at(Vec2::ZERO, grid.cell_size);
        *looks = Looks { revision: next_revision(), made_for, depth, steps, reach, ..Looks::default() };
    }
    let cell_area = 2.0 * grid.slot_axes().determinant().abs();
    for (stack, _) in &layer.palette[looks.averages.len()..] {
        let mut average = Vec4::ZERO;
        for placed in stack {
            let color =
                add_look(looks, map, *placed, grid.cell_size.y, atlas) / cell_area * f32::from(placed.alpha) / 255.0;
            let color = color / color.w.max(1.0);
            average = color + average * (1.0 - color.w);
        }
        looks.averages.push((average * 255.0).round().as_uvec4());
        looks.looks.resize(looks.averages.len() * depth, TileLook::zeroed());
    }
}

/// A tile's frame, and its transform relative to the corner of its cell.
pub(super) fn place(map: &Map, placed: PlacedTile, shown: usize, cell_height: f32) -> Option<(FrameId, Affine2)> {
    let frame = *map.frames.get(shown).filter(|frame| frame.target().is_none())?;
    Some((frame, placed.placement(&map.tiles, shown, frame.size(), cell_height)?))
}

/// Adds a tile's look and its steps. Returns the tile's mean colour over its animation, times its area.
fn add_look(looks: &mut Looks, map: &Map, placed: PlacedTile, cell_height: f32, atlas: &Atlas) -> Vec4 {
    let mut steps = match map.tiles.get(placed.tile) {
        Some(tile) => tile.steps().collect(),
        None => Vec::new(),
    };
    let cycle = steps.last().map_or(0, |(_, end)| *end);
    if cycle == 0 {
        steps = vec![(placed.tile, 1)];
    }
    let color = Color::rgba(255, 255, 255, placed.alpha);
    looks.looks.push(TileLook { first_step: looks.steps.len() as u32, cycle, color, step_count: steps.len() as u32 });
    let mut sum = Vec4::ZERO;
    let mut start = 0;
    for (shown, end) in steps {
        let share = (end - start) as f32 / cycle.max(1) as f32;
        start = end;
        let Some((frame, placement)) = place(map, placed, shown, cell_height) else {
            looks.steps.push(TileStep { end, ..TileStep::zeroed() });
            continue;
        };
        let x_axis = placement.matrix2.x_axis;
        let y_axis = placement.matrix2.y_axis;
        looks.steps.push(TileStep { origin: placement.translation, x_axis, y_axis, serial: frame.serial(), end });
        looks.reach = looks.reach.union(Rect::at(Vec2::ZERO, frame.size()).transformed(placement));
        looks.has_mipmaps |= frame.has_mipmaps();
        sum += sum_of_pixels(atlas, frame) * placement.matrix2.determinant().abs() * share;
    }
    sum
}

fn sum_of_pixels(atlas: &Atlas, frame: FrameId) -> Vec4 {
    let Some(tile) = atlas.tile(frame.serial()) else { return Vec4::ZERO };
    let (width, height) = tile.pixels.dimensions();
    // The outermost texels are atlas padding.
    let pixels =
        (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| U64Vec4::from(tile.pixels[(x, y)].0.map(u64::from))));
    pixels.sum::<U64Vec4>().as_vec4() / 255.0
}

impl Pixels for Atlas {
    fn bounds(&self, frame: FrameId) -> Rect {
        let visible = self.tile(frame.serial()).map_or(Rect::default(), |tile| tile.visible);
        // That has half a pixel more for filtering.
        Rect { min: visible.min.ceil(), max: visible.max.floor() }
    }

    fn is_visible(&self, frame: FrameId, pixel: IVec2) -> bool {
        self.tile(frame.serial()).is_some_and(|tile| tile.alpha(pixel) > 0)
    }
}
