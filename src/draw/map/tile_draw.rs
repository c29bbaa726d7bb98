//! One drawing of a tile layer: which of its cells are in view, and how the shader finds them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, IVec2, UVec2, Vec2, ivec2};

use crate::geom::Rect;
use crate::map::cells::SharedCells;
use crate::map::{MapGrid, TileLayer};

/// Twin: `TileUniforms` in `shaders/sprite/tiles.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TileUniforms {
    pub origin: Vec2,
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    pub start: IVec2,
    pub direction: IVec2,
    pub to_x: IVec2,
    pub to_y: IVec2,
    pub first_cell: IVec2,
    pub size: UVec2,
    pub columns: u32,
    pub depth: u32,
    pub phase: i32,
    pub mask: i32,
    pub time: u32,
    pub scale: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct TileDraw {
    pub cells: SharedCells,
    pub uniforms: TileUniforms,
    pub quads: u32,
    pub mipmaps: bool,
    /// Set if cells are too small to draw one by one.
    pub far: Option<FarView>,
}

/// What the camera sees of a tile layer that is drawn as an overview. Cells are counted from the layer's first cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FarView {
    pub world_from_cells: Affine2,
    pub visible_cells: Rect,
    pub pixels_per_cell: f32,
}

/// The columns and rows of a grid's lattice that may show in a view.
#[derive(Clone, Copy)]
pub(super) struct Window {
    start: IVec2,
    direction: IVec2,
    pub size: UVec2,
}

impl Window {
    /// `grid` is the layer's grid, placed in the world. `reach` bounds every tile, relative to the corner of its cell.
    pub fn new(layer: &TileLayer, grid: MapGrid, reach: Rect, visible: Rect) -> Option<Self> {
        let [least, greatest] = grid.slots_of(layer.first(), layer.size());
        let slots = grid.slots_in(Rect { min: visible.min - reach.max, max: visible.max - reach.min });
        let least = least.max(slots.min.ceil().as_ivec2());
        let greatest = greatest.min(slots.max.floor().as_ivec2());
        if least.cmpgt(greatest).any() {
            return None;
        }
        let [least, greatest] = [least, greatest].map(|slot| ivec2(slot.x >> 1, slot.y));
        let start = IVec2::select(layer.reversed, greatest, least);
        let direction = IVec2::select(layer.reversed, IVec2::NEG_ONE, IVec2::ONE);
        Some(Self { start, direction, size: (greatest - least + 1).as_uvec2() })
    }

    /// Its cells, in the order in which they are drawn.
    pub fn cells(self, grid: MapGrid) -> impl Iterator<Item = IVec2> {
        let lattice = grid.lattice();
        let size = self.size.as_ivec2();
        let places = (0..size.y).flat_map(move |y| (0..size.x).map(move |x| self.start + self.direction * ivec2(x, y)));
        places.map(move |place| lattice.cell(place.x, place.y))
    }

    /// The uniforms that say where the cells are. The rest are zero.
    pub fn uniforms(self, layer: &TileLayer, grid: MapGrid) -> TileUniforms {
        let lattice = grid.lattice();
        let axes = grid.slot_axes();
        TileUniforms {
            origin: grid.origin,
            x_axis: axes.x_axis,
            y_axis: axes.y_axis,
            start: self.start,
            direction: self.direction,
            to_x: lattice.to_x,
            to_y: lattice.to_y,
            first_cell: layer.first(),
            size: layer.size(),
            columns: self.size.x,
            phase: lattice.phase,
            mask: lattice.mask,
            ..TileUniforms::zeroed()
        }
    }
}
