//! One drawing of a map, or of some of its layers.

use std::ops::Range;
use std::time::Duration;

use glam::{Affine2, BVec2, Vec2, vec2};

use super::looks;
use super::tile_draw::{FarView, TileDraw, Window};
use crate::draw::batch::{Geometry, Resident};
use crate::draw::paint::Paint;
use crate::draw::painter::{Draw, Painter};
use crate::draw::runs::{DrawState, Source};
use crate::geom::{Blend, Color, Rect};
use crate::id::{FrameId, MaterialId};
use crate::map::{Content, Layer, Map, PlacedTile, TileLayer};

/// Cells under this many pixels wide are drawn as one picture of their mean colours, if there are many.
const FAR_PIXELS: f32 = 4.0;
const MANY_QUADS: u64 = 1 << 15;
/// The most copies of a repeating image, along each axis.
const MAX_REPEATS: f32 = 1024.0;

/// A [`Map`] at a time, for a [`Painter`] to draw.
///
/// A tile layer is one draw call, in which the vertex shader finds each cell's tile and frame. In a view that is
/// [sorted by y](crate::Sort::LayerThenY), the visible tiles are sprites instead, and sort by the bottom of their cells.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct MapAtTime<'a> {
    map: &'a Map,
    layers: &'a [Layer],
    /// In milliseconds.
    time: u32,
    offset: Vec2,
    has_parallax: bool,
    paint: Paint,
}

impl Map {
    /// Its visible layers, with its animations at this time. They start again every 49.7 days.
    pub fn at_time(&self, time: Duration) -> MapAtTime<'_> {
        let time = time.as_millis() as u32;
        MapAtTime {
            map: self,
            layers: &self.layers,
            time,
            offset: Vec2::ZERO,
            has_parallax: true,
            paint: Paint::DEFAULT,
        }
    }
}

impl MapAtTime<'_> {
    /// Draws only the [layer](Map::layer) or group of this name, so that sprites can go between layers. If there is
    /// none, it draws nothing.
    pub fn only(self, name: &str) -> Self {
        Self { layers: &self.map.layers[self.range_of(name)], ..self }
    }

    /// Draws only the layers under the one of this name. If there is none, it draws them all.
    pub fn below(self, name: &str) -> Self {
        Self { layers: &self.map.layers[..self.range_of(name).start], ..self }
    }

    /// Draws only the layers over the layer or group of this name. If there is none, it draws nothing.
    pub fn above(self, name: &str) -> Self {
        Self { layers: &self.map.layers[self.range_of(name).end..], ..self }
    }

    /// The indices of a layer and its members. One that is missing counts as empty, and on top.
    fn range_of(&self, name: &str) -> Range<usize> {
        let layers = &self.map.layers;
        let Some(first) = self.map.find(name) else { return layers.len()..layers.len() };
        let is_member =
            |layer: &&Layer| layer.name.strip_prefix(&layers[first].name).is_some_and(|own| own.starts_with('/'));
        first..first + 1 + layers[first + 1..].iter().take_while(is_member).count()
    }

    /// Moves the whole map.
    pub fn offset(mut self, offset: Vec2) -> Self {
        self.offset = offset;
        self
    }

    /// Keeps every layer where the editor shows it, wherever the camera is.
    pub fn without_parallax(mut self) -> Self {
        self.has_parallax = false;
        self
    }

    /// Multiplies each layer's tint.
    pub fn color(mut self, color: Color) -> Self {
        self.paint.color = color;
        self
    }

    /// Colours each tile with a shader of your own, as for a sprite. From afar, tiles have no companions.
    pub fn material(mut self, material: MaterialId) -> Self {
        self.paint.material = Some(material);
        self
    }

    /// Its [sort layer](crate::Sprite::layer).
    pub fn layer(mut self, layer: i16) -> Self {
        self.paint.layer = layer;
        self
    }
}

impl Draw for MapAtTime<'_> {
    fn draw(self, painter: &mut Painter<'_>) {
        let (camera, screen) = (painter.batch.camera, painter.batch.screen);
        let (pixels_from_world, visible) = (camera.pixels_from_world(screen), painter.batch.cull_bounds());
        let Some(scissored) = painter.batch.scissored_bounds() else { return };
        let pixels_per_unit = pixels_from_world.matrix2.determinant().abs().sqrt();
        for layer in self.layers.iter().filter(|layer| layer.visible && pixels_per_unit.is_normal()) {
            let parallax = if self.has_parallax { layer.parallax } else { Vec2::ONE };
            let mut offset = self.offset
                + layer.offset
                + (visible.center() - self.offset - self.map.parallax_origin) * (1.0 - parallax);
            if painter.batch.snap_to_pixels {
                offset = pixels_from_world
                    .inverse()
                    .transform_point2((pixels_from_world.transform_point2(offset) + 0.5).floor());
            }
            let color = Color::from_channels(self.paint.color.channels() * layer.color.channels());
            let whole = Self { offset, paint: Paint { color, ..self.paint }, ..self };
            if (offset + visible.size()).is_finite() {
                LayerPainter { whole, painter, visible, scissored, pixels_per_unit }.draw(&layer.content);
            }
        }
    }
}

struct LayerPainter<'a, 'b> {
    /// With the layer's own offset and tint.
    whole: MapAtTime<'a>,
    painter: &'a mut Painter<'b>,
    /// This decides how the layer looks, so that a scissor changes no pixel within it.
    visible: Rect,
    /// The part of that which is drawn.
    scissored: Rect,
    pixels_per_unit: f32,
}

impl LayerPainter<'_, '_> {
    fn draw(&mut self, content: &Content) {
        let MapAtTime { map, offset, .. } = self.whole;
        match content {
            Content::Tiles(layer) => self.draw_cells(layer),
            Content::Objects(objects) => {
                for (object, placed) in objects.iter().filter_map(|object| Some((object, object.tile?))) {
                    if let Some((placement, frame)) =
                        object.tile_placement(&map.tiles).zip(map.frames.get(self.shown(placed)))
                    {
                        let placement =
                            Affine2::from_translation(offset) * placement * Affine2::from_scale(frame.size().recip());
                        self.draw_sprite(*frame, placement, placed.alpha, object.rect().max.y + offset.y);
                    }
                }
            }
            Content::Image { tile, position, repeat } => self.draw_image(*tile, *position + offset, *repeat),
            Content::Group => {}
        }
    }

    fn shown(&self, placed: PlacedTile) -> usize {
        self.whole.map.tiles.get(placed.tile).and_then(|tile| tile.shown_at(self.whole.time)).unwrap_or(placed.tile)
    }

    fn draw_sprite(&mut self, frame: FrameId, placement: Affine2, alpha: u8, y: f32) {
        if Rect::at(Vec2::ZERO, frame.size()).transformed(placement).intersection(self.scissored).is_some() {
            let (mut paint, scale) = (self.whole.paint, placement.matrix2.determinant().abs().sqrt());
            paint.color.a = ((u32::from(paint.color.a) * u32::from(alpha) + 127) / 255) as u8;
            let frame = if is_minified(scale * self.pixels_per_unit) { frame } else { frame.without_mipmaps() };
            self.painter.batch.push(frame, placement, Geometry::WholeFrame, paint, y);
        }
    }

    fn draw_image(&mut self, tile: usize, position: Vec2, repeat: BVec2) {
        let Some((frame, tile)) = self.whole.map.frames.get(tile).zip(self.whole.map.tiles.get(tile)) else { return };
        let first = Vec2::select(repeat, ((self.visible.min - position) / tile.size).floor(), Vec2::ZERO);
        let count = Vec2::select(repeat, ((self.visible.max - position) / tile.size).ceil() - first, Vec2::ONE);
        let count = count.min(Vec2::splat(MAX_REPEATS)).as_uvec2();
        for copy in (0..count.y).flat_map(|y| (0..count.x).map(move |x| first + vec2(x as f32, y as f32))) {
            let placement =
                Affine2::from_scale_angle_translation(tile.size / frame.size(), 0.0, position + copy * tile.size);
            self.draw_sprite(*frame, placement, 255, f32::NEG_INFINITY);
        }
    }

    fn draw_cells(&mut self, layer: &TileLayer) {
        let (MapAtTime { map, offset, time, paint, .. }, mut cells, mut grid) =
            (self.whole, layer.cells.lock(), layer.grid());
        if !looks::are_current(&cells.looks, map, layer) {
            self.painter.atlas.with(|atlas| looks::update(&mut cells.looks, map, layer, atlas));
        }
        // On multiples of this, the sums for a corner that cells share are exact, so no crack opens between them.
        let largest =
            self.visible.min.abs().max(self.visible.max.abs()).max((grid.origin + offset).abs()).max_element();
        let quantum = (largest.max(1.0).log2().ceil() - 22.0).exp2();
        grid.origin = ((grid.origin + offset) / quantum).round() * quantum;

        let windows = [self.visible, self.scissored].map(|area| Window::new(layer, grid, cells.looks.reach, area));
        let [Some(whole), Some(window)] = windows else { return };
        let (depth, world_from_cells) = (cells.looks.depth as u32, grid.world_from_cells());
        let quads = |window: &Window| window.size.as_u64vec2().element_product() * u64::from(depth);
        let pixels_per_cell = world_from_cells.matrix2.determinant().abs().sqrt() * self.pixels_per_unit;
        let is_far = pixels_per_cell < if quads(&whole) > MANY_QUADS { FAR_PIXELS } else { 1.0 };
        if self.painter.sorts_by_y() && !is_far {
            for (cell, position) in window.cells(grid).filter_map(|cell| Some((cell, layer.position(cell)?))) {
                for &placed in &layer.palette[usize::from(cells.indices[position])].0 {
                    if let Some((frame, placement)) = looks::place(map, placed, self.shown(placed), grid.cell_size.y) {
                        let rect = grid.cell_rect(cell);
                        self.draw_sprite(
                            frame,
                            Affine2::from_translation(rect.min) * placement,
                            placed.alpha,
                            rect.max.y,
                        );
                    }
                }
            }
            return;
        }
        let far = is_far.then(|| {
            let world_from_cells = world_from_cells * Affine2::from_translation(layer.first().as_vec2());
            FarView {
                world_from_cells,
                visible_cells: self.visible.transformed(world_from_cells.inverse()),
                pixels_per_cell,
            }
        });
        let mipmaps = cells.looks.has_mipmaps && is_minified(self.pixels_per_unit) && !is_far;
        let draw = TileDraw {
            cells: layer.cells.clone(),
            uniforms: window.uniforms(layer, grid, depth, time, paint.color),
            quads: if is_far { 1 } else { quads(&window).min(u32::MAX.into()) as u32 },
            state: DrawState::new(Source::Atlas, (false, mipmaps), Blend::Alpha, paint.material),
            far,
        };
        self.painter.batch.push_resident(Resident::Tiles(draw), paint.layer);
    }
}

/// At full size or more, a cheaper shader gives the same pixels without mipmaps.
fn is_minified(pixels_per_texel: f32) -> bool {
    pixels_per_texel < 0.999
}
