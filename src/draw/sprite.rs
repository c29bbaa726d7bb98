//! One textured quad, and where it goes.

use glam::{Affine2, BVec2, Mat2, Vec2};

use super::record::{Placement, Pose};
use crate::geom::Rect;
use crate::id::FrameId;
use crate::paint::Paint;
use crate::reload::Replacements;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Center {
    Pivot,
    Middle,
    At(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    By(Vec2),
    To(Vec2),
}

/// A sprite's anchor and flips: the settings whose effect depends on the frame's size and pivot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchoring {
    center: Center,
    stretched: bool,
    flip: BVec2,
}

pub(super) type AnchoringKey = (std::mem::Discriminant<Center>, [u32; 2], bool, BVec2);

impl Anchoring {
    /// A sprite with these settings and no others.
    pub fn sprite(self, frame: FrameId) -> Sprite {
        let scale = if self.stretched { Scale::To(Vec2::ONE) } else { Scale::By(Vec2::ONE) };
        Sprite { center: self.center, flip: self.flip, scale, ..Sprite::new(frame) }
    }

    /// A form that can be hashed.
    pub fn key(self) -> AnchoringKey {
        let point = if let Center::At(point) = self.center { point } else { Vec2::ZERO };
        (std::mem::discriminant(&self.center), point.to_array().map(f32::to_bits), self.stretched, self.flip)
    }
}

/// A frame to draw, with its source rectangle, anchor, position, scale, rotation, flips and tint.
///
/// The builder methods may be called in any order. They always apply in this order: take the source rectangle, flip it,
/// put its centre at the origin, scale, rotate, move to the position, then apply the transform.
/// A sprite with a NaN or an infinity in its geometry draws nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    pub(super) frame: FrameId,
    pub(super) source: Option<Rect>,
    center: Center,
    position: Vec2,
    scale: Scale,
    angle: f32,
    transform: Option<Affine2>,
    flip: BVec2,
    pub(super) paint: Paint,
}

impl Sprite {
    /// The whole frame at its own size, with its pivot, or else its top-left corner, at the origin.
    #[inline]
    pub const fn new(frame: FrameId) -> Self {
        Self {
            frame,
            source: None,
            center: Center::Pivot,
            position: Vec2::ZERO,
            scale: Scale::By(Vec2::ONE),
            angle: 0.0,
            transform: None,
            flip: BVec2::FALSE,
            paint: Paint::DEFAULT,
        }
    }

    /// Where it goes: its top-left corner, unless the frame has a pivot, or [`center`](Self::center) or
    /// [`centered`](Self::centered) picks another point.
    #[inline]
    #[doc(alias = "position")]
    pub const fn at(mut self, position: Vec2) -> Self {
        self.position = position;
        self
    }

    /// Draws only this part of the frame, in the frame's pixels. Filters read nothing outside it,
    /// and mipmaps are not used.
    #[inline]
    #[doc(alias = "source_rect", alias = "region")]
    pub const fn source(mut self, source: Rect) -> Self {
        self.source = Some(source);
        self
    }

    /// The anchor: the point that is put at the position, and that it is scaled and rotated about. It is in
    /// pixels from the source's top-left corner.
    /// It replaces the frame's pivot and, unlike a pivot, stays put when the image is flipped.
    #[inline]
    #[doc(alias = "origin", alias = "anchor")]
    pub const fn center(mut self, center: Vec2) -> Self {
        self.center = Center::At(center);
        self
    }

    /// Makes the middle of the source its centre.
    #[inline]
    pub const fn centered(mut self) -> Self {
        self.center = Center::Middle;
        self
    }

    /// Scales it by this factor.
    #[inline]
    pub const fn scale(mut self, factor: f32) -> Self {
        self.scale = Scale::By(Vec2::splat(factor));
        self
    }

    /// Scales it by a factor for each axis, in place of one for both.
    #[inline]
    pub const fn scale_xy(mut self, factors: Vec2) -> Self {
        self.scale = Scale::By(factors);
        self
    }

    /// Stretches it to this width and height, in place of a scale.
    #[inline]
    pub const fn size(mut self, size: Vec2) -> Self {
        self.scale = Scale::To(size);
        self
    }

    /// Rotates it clockwise, in radians.
    #[inline]
    #[doc(alias = "rotation", alias = "rotate")]
    pub const fn angle(mut self, angle: f32) -> Self {
        self.angle = angle;
        self
    }

    /// A [`Transform`](crate::Transform) or any affine transform to apply last, as
    /// `ID3DXSprite::SetTransform` does.
    #[inline]
    pub fn transform(mut self, transform: impl Into<Affine2>) -> Self {
        self.transform = Some(transform.into());
        self
    }

    /// Mirrors it left to right within the source. A pivot is mirrored with it.
    #[inline]
    pub const fn flip_x(mut self, flip: bool) -> Self {
        self.flip.x = flip;
        self
    }

    /// Mirrors it top to bottom within the source. A pivot is mirrored with it.
    #[inline]
    pub const fn flip_y(mut self, flip: bool) -> Self {
        self.flip.y = flip;
        self
    }

    crate::paint_methods!();

    /// The transform from the frame's pixels to the world.
    #[inline]
    pub fn world_from_frame(&self) -> Affine2 {
        self.world_from(self.area())
    }

    /// The axis-aligned bounds in the world of an area of the frame, such as a hit box.
    pub fn world_rect(&self, area: Rect) -> Rect {
        area.transformed(self.world_from_frame())
    }

    /// The frame that it shows.
    #[inline]
    pub const fn frame(&self) -> FrameId {
        self.frame
    }

    /// The same sprite, showing another frame.
    #[inline]
    pub const fn with_frame(mut self, frame: FrameId) -> Self {
        self.frame = frame;
        self
    }

    /// The same sprite, with the size and the pivot that its frame has now.
    #[inline(always)]
    pub(super) fn current(self, replacements: &Replacements) -> Self {
        self.with_frame(replacements.current(self.frame))
    }

    pub(super) fn anchoring(&self) -> Anchoring {
        Anchoring { center: self.center, stretched: matches!(self.scale, Scale::To(_)), flip: self.flip }
    }

    /// The transform that takes [`Anchoring::sprite`] to this sprite, whatever the frame.
    pub(super) fn world_from_origin(&self) -> Affine2 {
        let (Scale::By(scale) | Scale::To(scale)) = self.scale;
        Self { scale: Scale::By(scale), center: Center::At(Vec2::ZERO), flip: BVec2::FALSE, ..*self }.world_from_frame()
    }

    /// The source, or else the whole frame.
    #[inline(always)]
    pub(super) fn area(&self) -> Rect {
        self.source.unwrap_or(Rect { min: Vec2::ZERO, max: self.frame.size() })
    }

    /// The point of the frame that lands on the position, if `area` is the source.
    #[inline(always)]
    pub(super) fn anchor(&self, area: Rect) -> Vec2 {
        // The point that is `offset` into the flipped area.
        let unflipped = |offset: Vec2| Vec2::select(self.flip, area.max - offset, area.min + offset);
        match self.center {
            // Without a pivot the stored one is zero, so the usual sprite needs no branch.
            Center::Pivot if self.source.is_none() && self.flip == BVec2::FALSE => self.frame.pivot_or_corner(),
            Center::Pivot => self.frame.pivot().unwrap_or(unflipped(Vec2::ZERO)),
            Center::Middle => area.center(),
            Center::At(center) => unflipped(center),
        }
    }

    #[inline(always)]
    fn factors(&self, area: Rect) -> Vec2 {
        match self.scale {
            Scale::By(factors) => factors,
            Scale::To(size) => size / area.size(),
        }
    }

    /// Bits are compared, so that the compiler can drop the test for a sprite with one factor.
    #[inline(always)]
    fn is_scaled_evenly(&self) -> bool {
        let factors = self.factors(self.area());
        factors.x.to_bits() == factors.y.to_bits()
    }

    /// The sprite's placement as a `Pose`, if the sprite is rotated and a `Pose` can express its transform.
    #[inline(always)]
    pub(super) fn posed(&self) -> Option<Placement> {
        // One comparison leaves out 0, NaN, and what is too large for `Pose::angle_of`.
        let is_rotated = (self.angle.to_bits() << 1).wrapping_sub(1) < 3e6_f32.to_bits() << 1;
        (is_rotated && self.transform.is_none() && self.is_scaled_evenly()).then(|| {
            let scale = self.factors(self.area()).x;
            let anchor = self.anchor(self.area());
            let angle = Pose::angle_of(f64::from(self.angle) * (1.0 / std::f64::consts::TAU));
            let pose = Pose { position: self.position, angle, scale: if self.flip.x { -scale } else { scale }, anchor };
            Placement::posed(pose, self.center == Center::Middle, self.flip.x != self.flip.y)
        })
    }

    /// Its placement as a matrix.
    #[inline(always)]
    pub(super) fn placement(&self) -> Placement {
        let world_from_frame = self.world_from(self.area());
        match self.transform {
            Some(_) => world_from_frame.into(),
            None => Placement::affine(world_from_frame, self.is_scaled_evenly(), self.flip.x != self.flip.y),
        }
    }

    /// The transform that places `area` as this sprite places its source.
    #[inline(always)]
    pub(super) fn world_from(&self, area: Rect) -> Affine2 {
        let center = self.anchor(area);
        let factors = self.factors(area);
        let scale = Vec2::select(self.flip, -factors, factors);
        let (x_axis, y_axis, to_center) = if self.angle == 0.0 {
            (Vec2::new(scale.x, 0.0), Vec2::new(0.0, scale.y), scale * center)
        } else {
            let rotation = Vec2::from_angle(self.angle);
            (rotation * scale.x, rotation.perp() * scale.y, rotation.rotate(scale * center))
        };
        let placed = Affine2::from_mat2_translation(Mat2::from_cols(x_axis, y_axis), self.position - to_center);
        self.transform.map_or(placed, |transform| transform * placed)
    }

    /// The y of its position in the world.
    #[inline(always)]
    pub(super) fn y(&self) -> f32 {
        self.transform.map_or(self.position, |transform| transform.transform_point2(self.position)).y
    }
}
