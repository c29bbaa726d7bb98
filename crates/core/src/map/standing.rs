//! Finds the tiles of a layer that form one object, such as a tree, and where that stands.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

use super::grid::MapGrid;
use super::level::Map;
use super::placed_tile::PlacedTile;
use crate::geom::Rect;
use crate::id::FrameId;

/// More tiles than this are a picture of the ground, and no object.
const MAX_TILES: usize = 1024;
/// The directions of `Shape::joined`.
const DIRECTIONS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// The pixels of a map's frames.
pub trait Pixels {
    /// The bounds of a frame's visible pixels.
    fn bounds(&self, frame: FrameId) -> Rect;

    fn is_visible(&self, frame: FrameId, pixel: IVec2) -> bool;
}

/// How one tile takes part in objects.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// The tiles that its picture continues in.
    joined: [Option<usize>; 4],
    /// Its visible pixels, as a part of the unit square.
    bounds: Rect,
    /// Its property `foot`.
    foot: Option<f32>,
}

/// One tile in one cell.
type Member = (IVec2, PlacedTile);

pub struct Standing {
    /// The map's revision that `shapes` is for.
    pub revision: u64,
    shapes: Vec<Shape>,
    /// The foot of each tile of the objects found so far. It is `None` in one that is too large.
    feet: HashMap<Member, Option<f32>>,
    /// Scratch space.
    members: Vec<Member>,
}

impl Standing {
    pub fn new(map: &Map, pixels: &dyn Pixels) -> Self {
        let mut shapes = vec![Shape::default(); map.tiles.len()];
        for ((shape, tile), frame) in shapes.iter_mut().zip(&map.tiles).zip(&map.frames) {
            let Rect { min, max } = pixels.bounds(*frame);
            shape.bounds = Rect { min: min / frame.size(), max: max / frame.size() };
            shape.foot = tile.properties.number("foot").map(|cells| cells as f32).filter(|cells| cells.is_finite());
        }
        for (index, (tile, frame)) in map.tiles.iter().zip(&map.frames).enumerate() {
            for (axis, other) in tile.beside.into_iter().enumerate() {
                if let Some(other) = other
                    && let Some(next) = map.frames.get(other)
                    && shapes[index].foot.or(shapes[other].foot).is_none()
                    && touches(pixels, *frame, *next, axis)
                {
                    shapes[index].joined[axis] = Some(other);
                    shapes[other].joined[axis + 2] = Some(index);
                }
            }
        }
        Self { revision: map.revision, shapes, feet: HashMap::new(), members: Vec::new() }
    }

    /// Forgets the objects, which are those of one layer as it was in one frame.
    pub fn begin_layer(&mut self) {
        self.feet.clear();
    }

    /// The y by which a tile sorts, in the space of its layer's `grid`. `holds` says whether a cell has a tile.
    pub fn foot(&mut self, map: &Map, grid: MapGrid, member: Member, holds: impl Fn(Member) -> bool) -> f32 {
        let (cell, placed) = member;
        let shape = self.shapes.get(placed.tile).copied().unwrap_or_default();
        let own = grid.cell_rect(cell).max.y + shape.foot.unwrap_or(0.0) * grid.cell_size.y;
        if shape.joined == [None; 4] {
            return own;
        }
        match self.feet.get(&member) {
            Some(known) => known.unwrap_or(own),
            None => self.find_object(map, grid, member, holds).unwrap_or(own),
        }
    }

    fn find_object(&mut self, map: &Map, grid: MapGrid, first: Member, holds: impl Fn(Member) -> bool) -> Option<f32> {
        let Self { shapes, feet, members, .. } = self;
        members.clear();
        members.push(first);
        let mut foot = f32::NEG_INFINITY;
        let mut is_too_large = false;
        let mut visited = 0;
        while !is_too_large && let Some(&(cell, placed)) = members.get(visited) {
            visited += 1;
            let shape = &shapes[placed.tile];
            if let Some(placement) = placed.placement(&map.tiles, placed.tile, Vec2::ONE, grid.cell_size.y) {
                foot = foot.max(grid.cell_rect(cell).min.y + shape.bounds.transformed(placement).max.y);
            }
            for (direction, tile) in DIRECTIONS.into_iter().zip(shape.joined) {
                let Some(tile) = tile else { continue };
                // A flipped or turned object has its parts in mirrored or turned places.
                let step = placed.turn() * (direction * map.tiles[placed.tile].size);
                let Some(cell) = cell_at_step(grid, cell, step) else { continue };
                let next = (cell, PlacedTile { tile, ..placed });
                if holds(next) && !members.contains(&next) {
                    // Only the search of an object that is too large stops before it has found every tile.
                    is_too_large |= members.len() == MAX_TILES || feet.contains_key(&next);
                    members.push(next);
                }
            }
        }
        let foot = (!is_too_large && members.len() > 1).then_some(foot);
        feet.extend(members.iter().map(|member| (*member, foot)));
        foot
    }
}

/// The cell that lies exactly `step` from another.
fn cell_at_step(grid: MapGrid, cell: IVec2, step: Vec2) -> Option<IVec2> {
    let wanted = grid.cell_rect(cell).center() + step;
    let found = grid.cell_at(wanted);
    grid.cell_rect(found).center().abs_diff_eq(wanted, 0.5).then_some(found)
}

/// Whether a picture goes on from one frame into the next along an axis.
fn touches(pixels: &dyn Pixels, frame: FrameId, next: FrameId, axis: usize) -> bool {
    let along = IVec2::AXES[axis];
    let across = IVec2::AXES[1 - axis];
    let size = frame.size().as_ivec2();
    let mut edge = (0..size[1 - axis]).map(|index| across * index);
    edge.any(|pixel| pixels.is_visible(frame, pixel + along * (size - 1)) && pixels.is_visible(next, pixel))
}
