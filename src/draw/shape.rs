//! Rectangles, lines and circles, which are all a box with rounded corners.

use glam::{Affine2, Vec2, vec2};

use super::batch::Geometry;
use super::record::RoundedBox;
use super::{Draw, Painter};
use crate::geom::Rect;
use crate::id::FrameId;
use crate::paint::Paint;

/// A rectangle, line or circle, drawn in the same batch as sprites. It is white and filled by default.
///
/// Edges are anti-aliased, except those of a plain filled rectangle, so that such rectangles meet
/// without a seam. A shape with no area, or with a NaN or an infinity in it, draws nothing.
///
/// A sort by y uses its centre. In a material, `fragment.point / fragment.size` runs from 0 to 1 across it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Shape {
    center: Vec2,
    size: Vec2,
    /// The direction of a line.
    along: Option<Vec2>,
    corner_radius: f32,
    stroke: Option<f32>,
    paint: Paint,
}

impl Shape {
    /// A rectangle.
    pub fn rect(rect: Rect) -> Self {
        Self {
            center: rect.center(),
            size: rect.size(),
            along: None,
            corner_radius: 0.0,
            stroke: None,
            paint: Paint::DEFAULT,
        }
    }

    /// A line whose ends are cut off straight, at its two points.
    pub fn line(from: Vec2, to: Vec2, width: f32) -> Self {
        let strip = Rect::around(from.midpoint(to), vec2(from.distance(to), width));
        Self { along: Some((to - from).normalize_or(Vec2::X)), ..Self::rect(strip) }
    }

    /// A circle.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::rect(Rect::around(center, Vec2::splat(2.0 * radius))).rounded(radius)
    }

    /// Rounds the corners, by at most half of the shorter side.
    pub const fn rounded(mut self, radius: f32) -> Self {
        self.corner_radius = radius;
        self
    }

    /// Draws only an outline of this width, inside the edge.
    pub const fn stroke(mut self, width: f32) -> Self {
        self.stroke = Some(width);
        self
    }

    crate::paint_methods!();
}

impl Draw for Shape {
    fn draw(self, painter: &mut Painter<'_>) {
        let Self { center, size, corner_radius, .. } = self;
        let shorter = size.min_element();
        let stroke = self.stroke.unwrap_or(shorter);
        if !(size.is_finite() && shorter > 0.0 && stroke > 0.0 && (stroke + corner_radius).is_finite()) {
            return;
        }
        let along = self.along.unwrap_or(Vec2::X);
        let placed = Affine2::from_cols(along, along.perp(), center - along.rotate(size / 2.0));
        let (world_from_frame, geometry) = if self.along.is_none() && self.stroke.is_none() && corner_radius <= 0.0 {
            (placed * Affine2::from_scale(size), Geometry::WholeFrame)
        } else {
            // A stroke that meets itself in the middle is a fill.
            let stroke = if 2.0 * stroke >= shorter { shorter } else { stroke };
            (
                placed,
                Geometry::RoundedBox(RoundedBox {
                    size,
                    corner_radius: corner_radius.clamp(0.0, shorter / 2.0),
                    stroke,
                }),
            )
        };
        painter.batch.push(FrameId::WHITE, world_from_frame, geometry, self.paint, center.y);
    }
}
