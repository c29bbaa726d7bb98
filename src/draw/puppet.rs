//! Drawing a puppet.

use glam::{Affine2, Vec2, Vec4};

use super::batch::Geometry;
use super::{Batch, Draw, Painter};
use crate::geom::{Blend, Color, Rect};
use crate::paint::Paint;
use crate::skeleton::{Drawable, Puppet, from_frame};

impl Draw for &Puppet {
    fn draw(self, painter: &mut Painter<'_>) {
        let Puppet { flash, blend, material, layer, sort_key, .. } = *self;
        let sort_key = Some(sort_key.unwrap_or(self.transform.translation.y));
        let paint = Paint { color: Color::WHITE, flash, blend, material, layer, sort_key };
        push(self, painter.batch, self.transform, Vec4::ONE, paint);
    }
}

fn push(puppet: &Puppet, batch: &mut Batch, to_world: Affine2, tint: Vec4, outer: Paint) {
    // The paint has the sort key, so that the whole puppet sorts as one.
    let y = 0.0;
    let tint = tint * puppet.color.channels();
    for slot in puppet.slots_back_to_front() {
        let Some((drawable, placement, color, blend)) = puppet.drawable(slot) else { continue };
        let placement = to_world * placement;
        let color = tint * color;
        // A nested skeleton inherits its slot's blend mode.
        let blend = if blend == Blend::Alpha { outer.blend } else { blend };
        let paint = Paint { color: Color::from_channels(color), blend, ..outer };
        match drawable {
            _ if paint.color.a == 0 && blend != Blend::Opaque => {}
            Drawable::Frame(frame, has_pivot) => {
                let frame = batch.replacements.current(frame);
                batch.push(frame, from_frame(frame, has_pivot, placement), Geometry::WholeFrame, paint, y);
            }
            Drawable::Mesh(frame, mesh) => {
                let frame = batch.replacements.current(frame);
                batch.push_mesh(frame, Rect::at(Vec2::ZERO, frame.size()), mesh, placement, paint, y);
            }
            Drawable::Nested(nested) => push(nested, batch, placement * nested.transform, color, paint),
        }
    }
}
