//! Places each layer of a map, by its offset and its parallax.

use super::latest;
use super::layer_painter::LayerPainter;
use crate::draw::painter::{Draw, Painter};
use crate::geom::{Blend, Color};
use crate::map::MapAtTime;
use crate::paint::Paint;

impl Draw for MapAtTime<'_> {
    fn draw(self, painter: &mut Painter<'_>) {
        let pixels_from_world = painter.batch.camera.pixels_from_world(painter.batch.screen);
        let pixels_per_unit = pixels_from_world.matrix2.determinant().abs().sqrt();
        let visible = painter.batch.cull_bounds();
        let Some(scissored) = painter.batch.scissored_bounds() else { return };
        let latest = latest::tiles_of(self.map, painter);
        for layer in self.layers().iter().filter(|layer| layer.visible) {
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
            let blend = if self.paint.blend == Blend::Alpha { layer.blend } else { self.paint.blend };
            let mut layer_painter = LayerPainter {
                painter,
                map: latest.as_deref().unwrap_or(self.map),
                time: self.time,
                offset,
                scale: layer.scale,
                paint: Paint { color, blend, ..self.paint },
                visible,
                scissored,
                pixels_per_unit,
                is_in_full_detail: self.is_in_full_detail,
                has_cells: layer.tiles().is_some(),
            };
            layer_painter.draw(layer);
        }
    }
}
