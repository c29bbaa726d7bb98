//! Axis-aligned rectangles.

use glam::{Affine2, Vec2, vec2};

/// An axis-aligned rectangle. It includes its left and top edges, but not its right and bottom ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "AABB")]
pub struct Rect {
    /// The top-left corner.
    pub min: Vec2,
    /// The bottom-right corner.
    pub max: Vec2,
}

impl Rect {
    /// A rectangle from its top-left corner and its size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: vec2(x, y), max: vec2(x + width, y + height) }
    }

    /// A rectangle of `size` whose top-left corner is `corner`.
    #[inline]
    pub fn at(corner: Vec2, size: Vec2) -> Self {
        Self::new(corner.x, corner.y, size.x, size.y)
    }

    /// A rectangle of `size` whose centre is `center`.
    #[inline]
    pub fn around(center: Vec2, size: Vec2) -> Self {
        Self::at(center - size / 2.0, size)
    }

    /// The width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The centre.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Whether it has no area. A rectangle with a NaN in it has none.
    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Whether `point` is inside.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmplt(self.max).all()
    }

    /// The area that both cover, if there is any.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        (!self.is_empty() && !other.is_empty() && !shared.is_empty()).then_some(shared)
    }

    /// The smallest rectangle that holds both.
    #[doc(hidden)]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The rectangle with each edge moved outwards by `margin`, or inwards if that is negative.
    #[doc(alias("inflate", "expand"))]
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The largest rectangle with the aspect ratio of `size` that fits in this one, centred.
    pub fn fit(self, size: Vec2) -> Self {
        Self::around(self.center(), size * (self.size() / size).min_element())
    }

    /// The axis-aligned bounding box of this rectangle after `transform`.
    #[inline]
    pub fn transformed(self, transform: Affine2) -> Self {
        Self::around(transform.transform_point2(self.center()), transform.matrix2.abs() * self.size())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitting_centres_and_keeps_the_aspect() {
        let window = Rect::new(0.0, 0.0, 800.0, 600.0);
        assert_eq!(window.fit(vec2(200.0, 100.0)), Rect::new(0.0, 100.0, 800.0, 400.0));
        assert_eq!(window.fit(vec2(10.0, 20.0)), Rect::new(250.0, 0.0, 300.0, 600.0));
    }

    #[test]
    fn neighbours_and_nans_do_not_intersect() {
        let unit = Rect::new(0.0, 0.0, 1.0, 1.0);
        assert_eq!(unit.intersection(Rect::new(1.0, 0.0, 1.0, 1.0)), None);
        assert_eq!(unit.intersection(Rect::new(f32::NAN, 0.0, 1.0, 1.0)), None);
        assert!(unit.contains(Vec2::ZERO) && !unit.contains(Vec2::X));
    }
}
