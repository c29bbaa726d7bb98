//! A puppet's vertices and bounds in the world.

use glam::{Affine2, Vec2, vec2};

use super::attachments::Drawable;
use super::state::Puppet;
use crate::error::Result;
use crate::geom::Rect;
use crate::id::FrameId;

/// Turns `placement`, which starts from the frame's pivot, into a transform that starts from its top-left corner.
#[inline]
#[doc(hidden)]
pub fn from_frame(frame: FrameId, has_pivot: bool, placement: Affine2) -> Affine2 {
    let pivot = if has_pivot { frame.pivot_or_corner() } else { Vec2::ZERO };
    Affine2 { translation: placement.transform_point2(-pivot), ..placement }
}

impl Puppet {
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
        for slot in self.slots_back_to_front() {
            self.visit(slot, self.transform, &mut grow);
        }
        (!bounds.is_empty()).then_some(bounds)
    }

    fn visit(&self, slot: usize, to_world: Affine2, visit: &mut dyn FnMut(Vec2)) {
        let Some((drawable, placement, ..)) = self.drawable(slot) else { return };
        let placement = to_world * placement;
        match drawable {
            Drawable::Frame(frame, has_pivot) => {
                let placement = from_frame(frame, has_pivot, placement);
                let size = frame.size();
                for corner in [Vec2::ZERO, vec2(size.x, 0.0), size, vec2(0.0, size.y)] {
                    visit(placement.transform_point2(corner));
                }
            }
            Drawable::Mesh(_, mesh) => {
                for point in mesh.positions() {
                    visit(placement.transform_point2(*point));
                }
            }
            Drawable::Nested(puppet) => {
                for slot in puppet.slots_back_to_front() {
                    puppet.visit(slot, placement * puppet.transform, visit);
                }
            }
        }
    }
}
