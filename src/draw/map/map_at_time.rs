//! One drawing of a map, or of some of its layers.

use std::ops::Range;
use std::time::Duration;

use glam::Vec2;

use super::layer_painter::LayerPainter;
use crate::draw::paint::Paint;
use crate::draw::painter::{Draw, Painter};
use crate::geom::Color;
use crate::id::MaterialId;
use crate::map::{Layer, Map};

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
    is_in_full_detail: bool,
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
            is_in_full_detail: false,
            paint: Paint::DEFAULT,
        }
    }
}

impl MapAtTime<'_> {
    /// Draws only the [layer](Map::layer) or group of this name, so that sprites can go between layers. If there is
    /// none, it draws nothing, and a notice lists the layers that there are.
    pub fn only(self, name: &str) -> Self {
        Self { layers: &self.map.layers[self.range_of(name)], ..self }
    }

    /// Draws only the layers under the one of this name. If there is none, it draws them all, with a notice.
    pub fn below(self, name: &str) -> Self {
        Self { layers: &self.map.layers[..self.range_of(name).start], ..self }
    }

    /// Draws only the layers over the layer or group of this name. If there is none, it draws nothing, with a notice.
    pub fn above(self, name: &str) -> Self {
        Self { layers: &self.map.layers[self.range_of(name).end..], ..self }
    }

    /// The indices of a layer and its members. One that is missing counts as empty, and on top.
    fn range_of(&self, name: &str) -> Range<usize> {
        let layers = &self.map.layers;
        let Some(first) = self.map.find_or_notice(name) else { return layers.len()..layers.len() };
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

    /// Draws each tile for as long as a cell covers a pixel. Otherwise a large layer becomes one picture of its cells' mean
    /// colours once they have shrunk to 4 pixels, which is much faster.
    pub fn in_full_detail(mut self) -> Self {
        self.is_in_full_detail = true;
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
        let pixels_from_world = painter.batch.camera.pixels_from_world(painter.batch.screen);
        let pixels_per_unit = pixels_from_world.matrix2.determinant().abs().sqrt();
        let visible = painter.batch.cull_bounds();
        let Some(scissored) = painter.batch.scissored_bounds() else { return };
        for layer in self.layers.iter().filter(|layer| layer.visible) {
            let mut offset = self.offset + layer.offset;
            if self.has_parallax {
                let origin = layer.parallax_origin.unwrap_or(self.map.parallax_origin);
                offset += (visible.center() - self.offset - origin) * (1.0 - layer.parallax);
            }
            if painter.batch.snap_to_pixels {
                let pixel = (pixels_from_world.transform_point2(offset) + 0.5).floor();
                offset = pixels_from_world.inverse().transform_point2(pixel);
            }
            let has_size = layer.scale > 0.0 && (layer.scale * pixels_per_unit).is_normal();
            if !has_size || !(offset + visible.size()).is_finite() {
                continue;
            }
            let color = Color::from_channels(self.paint.color.channels() * layer.color.channels());
            let mut layer_painter = LayerPainter {
                painter,
                map: self.map,
                time: self.time,
                offset,
                scale: layer.scale,
                paint: Paint { color, blend: layer.blend, ..self.paint },
                visible,
                scissored,
                pixels_per_unit,
                is_in_full_detail: self.is_in_full_detail,
            };
            layer_painter.draw(layer);
        }
    }
}
