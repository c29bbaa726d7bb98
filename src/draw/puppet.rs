//! Drawing a puppet, and finding its vertices and bounds.

use glam::{Affine2, Vec2, Vec4, vec2};

use super::batch::Geometry;
use super::paint::Paint;
use super::{Batch, Draw, Painter};
use crate::error::Result;
use crate::geom::{Blend, Color, Rect};
use crate::id::FrameId;
use crate::skeleton::{Drawable, Puppet};

impl Draw for &Puppet {
    fn draw(self, painter: &mut Painter<'_>) {
        let paint = Paint { flash: self.flash, layer: self.layer, material: self.material, ..Paint::DEFAULT };
        self.push(painter.batch, (self.transform, Vec4::ONE), paint, self.transform.translation.y);
    }
}

/// The transform from a frame's pixels, given the one from its pivot.
#[inline]
fn from_frame(frame: FrameId, has_pivot: bool, placement: Affine2) -> Affine2 {
    let pivot = if has_pivot { frame.pivot_or_corner() } else { Vec2::ZERO };
    Affine2 { translation: placement.transform_point2(-pivot), ..placement }
}

impl Puppet {
    fn push(&self, batch: &mut Batch, (to_world, tint): (Affine2, Vec4), outer: Paint, y: f32) {
        let tint = tint * self.color.channels();
        for slot in self.slots_back_to_front() {
            let Some((drawable, placement, color, blend)) = self.drawable(slot) else { continue };
            let (placement, color) = (to_world * placement, tint * color);
            // A nested skeleton inherits its slot's blend mode.
            let blend = if blend == Blend::Alpha { outer.blend } else { blend };
            let paint = Paint { color: Color::from_channels(color), blend, ..outer };
            match drawable {
                _ if paint.color.a == 0 && blend != Blend::Opaque => {}
                Drawable::Frame(frame, has_pivot) => {
                    batch.push(frame, from_frame(frame, has_pivot, placement), Geometry::WholeFrame, paint, y);
                }
                Drawable::Mesh(frame, mesh) => {
                    batch.push_mesh((frame, Rect::at(Vec2::ZERO, frame.size())), mesh, placement, paint, y);
                }
                Drawable::Nested(puppet) => puppet.push(batch, (placement * puppet.transform, color), paint, y),
            }
        }
    }

    /// The points in the world of what a slot shows: a mesh's vertices, a frame's corners clockwise
    /// from the top left, or all of those in a nested skeleton.
    ///
    /// # Errors
    /// If the skeleton has no such slot.
    pub fn vertices(&self, slot: &str) -> Result<Vec<Vec2>> {
        let mut points = Vec::new();
        self.visit(self.slot(slot)?, self.transform, &mut |point| points.push(point));
        Ok(points)
    }

    /// The axis-aligned bounds, in the world, of everything that it shows, if it shows anything.
    pub fn bounds(&self) -> Option<Rect> {
        let mut bounds = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        let mut grow = |point: Vec2| {
            if point.is_finite() {
                bounds = Rect { min: bounds.min.min(point), max: bounds.max.max(point) };
            }
        };
        self.slots_back_to_front().for_each(|slot| self.visit(slot, self.transform, &mut grow));
        (!bounds.is_empty()).then_some(bounds)
    }

    fn visit(&self, slot: usize, to_world: Affine2, visit: &mut dyn FnMut(Vec2)) {
        let Some((drawable, placement, ..)) = self.drawable(slot) else { return };
        let placement = to_world * placement;
        match drawable {
            Drawable::Frame(frame, has_pivot) => {
                let (placement, size) = (from_frame(frame, has_pivot, placement), frame.size());
                for corner in [Vec2::ZERO, vec2(size.x, 0.0), size, vec2(0.0, size.y)] {
                    visit(placement.transform_point2(corner));
                }
            }
            Drawable::Mesh(_, mesh) => {
                mesh.positions().iter().for_each(|point| visit(placement.transform_point2(*point)))
            }
            Drawable::Nested(puppet) => {
                puppet.slots_back_to_front().for_each(|slot| puppet.visit(slot, placement * puppet.transform, visit));
            }
        }
    }
}
