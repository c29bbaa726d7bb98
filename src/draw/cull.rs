//! Tests whether a sprite is out of view, so that it need not be sorted, uploaded or drawn.

use glam::{Affine2, Vec2, Vec4};

use super::batch::Geometry;
use super::record::{Affine, POSED, Pose, Record};
use crate::geom::Rect;
use crate::id::FrameId;

/// Its tests err on the side of drawing: anything with a NaN in it counts as in view.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Culler {
    /// What the camera sees of the world, and a little more for snapping and anti-aliasing.
    pub(super) view: Rect,
    /// The margin of the current style, in a frame's pixels.
    pub(super) margin: f32,
}

impl Culler {
    /// Whether a rectangle of the world is wholly out of view.
    #[inline(always)]
    pub fn hides(&self, Rect { min, max }: Rect) -> bool {
        // As one comparison of four lanes.
        Vec4::from((max, self.view.max)).cmplt(Vec4::from((self.view.min, min))).any()
    }

    /// How far a sprite may reach beyond the frame that its id describes, in the frame's pixels.
    pub fn slack(&self) -> f32 {
        self.margin * std::f32::consts::SQRT_2
    }

    /// Whether a record's quad is wholly out of view.
    #[inline(always)]
    pub(super) fn hides_quad(&self, record: &Record, frame: FrameId, geometry: Geometry) -> bool {
        // Most sprites that are in view have their origin in view, and that is quicker to test.
        let origin = record.payload[0];
        if !self.hides(Rect { min: origin, max: origin }) {
            return false;
        }
        let area = match geometry {
            // A render target may have been resized with the screen.
            Geometry::WholeFrame if frame.target().is_some() => return false,
            Geometry::WholeFrame => Rect::at(Vec2::ZERO, frame.size()),
            Geometry::SourceRect(area) | Geometry::Repeated(area) => Rect { min: area.min, max: area.max },
            Geometry::Window(area) => Rect::at(Vec2::ZERO, area.max - area.min),
            Geometry::RoundedBox(shape) => Rect::at(Vec2::ZERO, shape.size),
        };
        self.hides(loose_bounds(record, area.grown(self.margin)))
    }
}

/// A rectangle of the world that holds `area` of a record's frame. It takes no cosine, so it holds a pose at any angle.
#[inline(always)]
fn loose_bounds(record: &Record, area: Rect) -> Rect {
    if record.header & POSED == 0 {
        let Affine { origin, x_axis, y_axis } = bytemuck::cast(record.payload);
        return area.transformed(Affine2::from_cols(x_axis, y_axis, origin));
    }
    let Pose { position, scale, anchor, .. } = bytemuck::cast(record.payload);
    let farthest = (anchor - area.min).max(area.max - anchor);
    Rect { min: position, max: position }.grown(farthest.element_sum() * scale.abs())
}
