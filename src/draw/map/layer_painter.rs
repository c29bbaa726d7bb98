//! Adds one layer of a map to a batch.

use glam::{Affine2, BVec2, IVec2, Vec2};

use super::looks;
use super::tile_draw::{FarView, TileDraw, TileUniforms, Window};
use crate::draw::batch::Geometry;
use crate::draw::painter::Painter;
use crate::draw::record::{Placement, SourceRect};
use crate::draw::resident::ResidentSprites;
use crate::geom::Rect;
use crate::id::FrameId;
use crate::map::standing::Standing;
use crate::map::{Content, Layer, Map, MapGrid, Object, PlacedTile, TileLayer};
use crate::paint::Paint;

/// Cells that have shrunk below this many pixels are drawn as one picture of their mean colours, if there are many.
const FAR_PIXELS: f32 = 4.0;
const MANY_QUADS: u64 = 1 << 15;
/// A tile layer's scale is rounded to a multiple of this, so that the sums for its cells' corners stay exact.
const SCALE_QUANTUM: f32 = 1.0 / 4096.0;

pub(super) struct LayerPainter<'a, 'b> {
    pub painter: &'a mut Painter<'b>,
    pub map: &'a Map,
    /// In milliseconds.
    pub time: u32,
    /// The layer is scaled, and then moved by this.
    pub offset: Vec2,
    pub scale: f32,
    pub paint: Paint,
    /// What the camera sees. The layer's look depends on this and not on `scissored`, so a scissor only crops the picture.
    pub visible: Rect,
    /// The part of `visible` inside the scissor. Tiles outside it are culled.
    pub scissored: Rect,
    pub pixels_per_unit: f32,
    pub is_in_full_detail: bool,
    /// Whether it is a layer of cells, which have to meet exactly.
    pub has_cells: bool,
}

impl LayerPainter<'_, '_> {
    pub fn draw(&mut self, layer: &Layer) {
        match &layer.content {
            Content::Tiles(cells) => self.draw_cells(cells),
            Content::Objects(objects) => {
                for object in objects {
                    self.draw_object(object);
                }
            }
            Content::Image { tile, position, repeat } => self.draw_image(*tile, *position, *repeat, layer.image_area),
            Content::Group => {}
        }
    }

    fn world_from_layer(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(Vec2::splat(self.scale), 0.0, self.offset)
    }

    /// The tile that a placed tile's animation shows now.
    fn shown(&self, placed: PlacedTile) -> usize {
        self.map.tiles.get(placed.tile).and_then(|tile| tile.shown_at(self.time)).unwrap_or(placed.tile)
    }

    /// At full size or more, a cheaper shader gives the same pixels without mipmaps.
    fn is_minified(&self, units_per_texel: f32) -> bool {
        units_per_texel * self.pixels_per_unit < 0.999
    }

    fn push(&mut self, frame: FrameId, placement: Affine2, geometry: Geometry, opacity: f32, y: f32) {
        let mut paint = self.paint;
        paint.color.a = (f32::from(paint.color.a) * opacity.clamp(0.0, 1.0)).round() as u8;
        let is_minified = self.is_minified(placement.matrix2.determinant().abs().sqrt());
        let frame = if is_minified { frame } else { frame.without_mipmaps() };
        let placement = Placement::from(placement);
        let placement = if self.has_cells { placement.watertight() } else { placement };
        self.painter.batch.push(frame, placement, geometry, paint, y);
    }

    fn draw_sprite(&mut self, frame: FrameId, placement: Affine2, opacity: f32, y: f32) {
        let reach = Rect::at(Vec2::ZERO, frame.size()).grown(self.painter.batch.culler.slack());
        if reach.transformed(placement).intersection(self.scissored).is_some() {
            self.push(frame, placement, Geometry::WholeFrame, opacity, y);
        }
    }

    fn draw_object(&mut self, object: &Object) {
        let Some(placed) = object.tile else { return };
        let shown = self.shown(placed);
        let Some(&frame) = self.map.frames.get(shown) else { return };
        let Some(placement) = object.tile_placement(&self.map.tiles[shown]) else { return };
        let placement = self.world_from_layer() * placement * Affine2::from_scale(frame.size().recip());
        let opacity = object.opacity * f32::from(placed.alpha) / 255.0;
        self.draw_sprite(frame, placement, opacity, object.rect().max.y * self.scale + self.offset.y);
    }

    /// Draws an image layer as one quad, however often the image repeats.
    fn draw_image(&mut self, tile: usize, position: Vec2, repeat: BVec2, clip: Option<Rect>) {
        let Some(&frame) = self.map.frames.get(tile) else { return };
        let own = Rect::at(position, self.map.tiles[tile].size).transformed(self.world_from_layer());
        let stretch = own.size() / frame.size();
        let clip = clip.map(|area| area.transformed(self.world_from_layer()));
        if !repeat.any() {
            let placement = Affine2::from_scale_angle_translation(stretch, 0.0, own.min);
            let part =
                |area: Rect| SourceRect { min: (area.min - own.min) / stretch, max: (area.max - own.min) / stretch };
            return match clip {
                Some(area) => self.push(frame, placement, Geometry::SourceRect(part(area)), 1.0, f32::NEG_INFINITY),
                None => self.draw_sprite(frame, placement, 1.0, f32::NEG_INFINITY),
            };
        }
        let limit = clip.unwrap_or(self.visible);
        let covered =
            Rect { min: Vec2::select(repeat, limit.min, own.min), max: Vec2::select(repeat, limit.max, own.max) };
        let Some(covered) = covered.intersection(self.visible) else { return };
        // Measuring from a copy that is in view keeps the numbers small.
        let corner = own.min + ((covered.min - own.min) / own.size()).floor() * own.size();
        let area = SourceRect { min: (covered.min - corner) / stretch, max: (covered.max - corner) / stretch };
        let placement = Affine2::from_scale_angle_translation(stretch, 0.0, corner);
        self.push(frame, placement, Geometry::Repeated(area), 1.0, f32::NEG_INFINITY);
    }

    /// The layer's grid, scaled and moved into the world.
    fn placed_grid(&self, layer: &TileLayer) -> MapGrid {
        let mut grid = layer.grid().scaled(self.scale);
        let origin = grid.origin + self.offset;
        // With the origin on a multiple of `quantum`, cells compute a shared corner exactly, so no crack opens between them.
        let largest = self.visible.min.abs().max(self.visible.max.abs()).max(origin.abs()).max_element();
        let quantum = (largest.max(1.0).log2().ceil() - 22.0).exp2();
        grid.origin = (origin / quantum).round() * quantum;
        grid
    }

    fn draw_cells(&mut self, layer: &TileLayer) {
        self.scale = (self.scale / SCALE_QUANTUM).round().max(1.0) * SCALE_QUANTUM;
        let mut cells = layer.cells.lock();
        if !looks::are_current(&cells.looks, self.map, layer) {
            self.painter.atlas.with(|atlas| looks::update(&mut cells.looks, self.map, layer, atlas));
        }
        let grid = self.placed_grid(layer);
        let reach = cells.looks.reach.grown(self.painter.batch.culler.slack());
        let reach = Rect { min: reach.min * self.scale, max: reach.max * self.scale };
        let Some(whole) = Window::new(layer, grid, reach, self.visible) else { return };
        let Some(window) = Window::new(layer, grid, reach, self.scissored) else { return };
        let depth = cells.looks.depth as u32;
        let quads = |window: Window| window.size.as_u64vec2().element_product() * u64::from(depth);
        let far = self.far_view(layer, grid, quads(whole));

        if far.is_none() && (layer.draw_order.is_some() || self.painter.sorts_by_y()) {
            return self.draw_as_sprites(layer, &cells.indices, grid, window);
        }
        let mipmaps = cells.looks.has_mipmaps && self.is_minified(self.scale) && far.is_none();
        let uniforms = TileUniforms { depth, time: self.time, scale: self.scale, ..window.uniforms(layer, grid) };
        let draw = TileDraw {
            cells: layer.cells.clone(),
            uniforms,
            quads: if far.is_some() { 1 } else { quads(window) as u32 },
            mipmaps,
            far,
        };
        self.painter.batch.push_resident(ResidentSprites::Tiles(draw), self.paint);
    }

    /// How to draw a layer as one picture, if its cells are too small or too many to draw one by one.
    fn far_view(&self, layer: &TileLayer, grid: MapGrid, quads: u64) -> Option<FarView> {
        let world_from_cells = grid.world_from_cells() * Affine2::from_translation(layer.first().as_vec2());
        let pixels_per_cell = world_from_cells.matrix2.determinant().abs().sqrt() * self.pixels_per_unit;
        let is_worthwhile = quads > MANY_QUADS && self.is_minified(self.scale) && !self.is_in_full_detail;
        let threshold = if is_worthwhile { FAR_PIXELS } else { 1.0 };
        (pixels_per_cell < threshold || quads > u32::MAX.into()).then(|| FarView {
            world_from_cells,
            visible_cells: self.visible.transformed(world_from_cells.inverse()),
            pixels_per_cell,
        })
    }

    /// Draws each tile as a sprite, which sorts by the foot of its object. `grid` comes from `placed_grid`.
    fn draw_as_sprites(&mut self, layer: &TileLayer, indices: &[u16], grid: MapGrid, window: Window) {
        let map = self.map;
        let stack = |cell| layer.position(cell).map_or(&[][..], |at| &layer.palette[usize::from(indices[at])].0);
        let mut standing = self.painter.sorts_by_y().then(|| map.standing.lock());
        if let Some(standing) = &mut standing {
            match standing.as_mut().filter(|known| known.revision == map.revision) {
                Some(known) => known.begin_layer(),
                None => self.painter.atlas.with(|atlas| **standing = Some(Standing::new(map, atlas))),
            }
        }
        let own_grid = layer.grid();
        let mut draw = |cell, placed| {
            let holds = |(cell, placed)| stack(cell).contains(&placed);
            let standing = standing.as_mut().and_then(|standing| standing.as_mut());
            let foot = standing.map_or(0.0, |standing| standing.foot(map, own_grid, (cell, placed), holds));
            self.draw_tile(layer, grid, cell, placed, grid.origin.y + (foot - own_grid.origin.y) * self.scale);
        };
        if let Some(order) = &layer.draw_order {
            for &(cell, placed) in order {
                draw(cell, placed);
            }
            return;
        }
        for cell in window.cells(grid) {
            for &placed in stack(cell) {
                draw(cell, placed);
            }
        }
    }

    fn draw_tile(&mut self, layer: &TileLayer, grid: MapGrid, cell: IVec2, placed: PlacedTile, y: f32) {
        let cell_height = layer.grid().cell_size.y;
        let Some((frame, placement)) = looks::place(self.map, placed, self.shown(placed), cell_height) else { return };
        let rect = grid.cell_rect(cell);
        let world_from_cell = Affine2::from_scale_angle_translation(Vec2::splat(self.scale), 0.0, rect.min);
        self.draw_sprite(frame, world_from_cell * placement, f32::from(placed.alpha) / 255.0, y);
    }
}
