//! A bone, and how its transform follows from its parent's.

use std::f32::consts::TAU;

use glam::{Affine2, FloatExt, Mat2, Vec2};

/// A bone's local transform, in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct LocalTransform {
    pub position: Vec2,
    pub angle: f32,
    /// How much further than the x axis the y axis is rotated.
    pub skew: f32,
    pub scale: Vec2,
}

impl LocalTransform {
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, angle: 0.0, skew: 0.0, scale: Vec2::ONE };

    #[inline(always)]
    pub fn affine(self) -> Affine2 {
        let x_axis = Vec2::from_angle(self.angle);
        let skewed_axis = if self.skew == 0.0 { x_axis } else { Vec2::from_angle(self.angle + self.skew) };
        let y_axis = skewed_axis.perp();
        Affine2::from_cols(x_axis * self.scale.x, y_axis * self.scale.y, self.position)
    }

    /// Interpolates towards `other`. The angle takes the shorter way round.
    #[inline]
    pub(super) fn lerp(self, other: Self, fraction: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, fraction),
            angle: self.angle + wrap_angle(other.angle - self.angle) * fraction,
            skew: self.skew.lerp(other.skew, fraction),
            scale: self.scale.lerp(other.scale, fraction),
        }
    }
}

/// Wraps an angle to the range from -π to π.
#[inline]
#[doc(hidden)]
pub fn wrap_angle(angle: f32) -> f32 {
    angle - TAU * (angle / TAU).round()
}

/// Which parts of its parent's transform a bone inherits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Inherits {
    pub position: bool,
    pub angle: bool,
    pub scale: bool,
}

impl Inherits {
    pub const ALL: Self = Self { position: true, angle: true, scale: true };

    /// A bone's skeleton-space transform, from its parent's and its own local one.
    #[inline(never)]
    pub fn compose(self, parent: &Affine2, local: &LocalTransform) -> Affine2 {
        let mut local = *local;
        let parent_direction = parent.matrix2.x_axis.normalize_or(Vec2::X);
        let axes = match (self.scale, self.angle) {
            (true, true) => parent.matrix2,
            (true, false) => {
                local.angle -= parent_direction.to_angle();
                parent.matrix2
            }
            (false, true) if parent.matrix2.determinant() < 0.0 => {
                // As in DragonBones, such a bone is mirrored, but leans the same way on screen.
                local.skew = -local.skew;
                Mat2::from_cols(parent_direction, -parent_direction.perp())
            }
            (false, true) => Mat2::from_cols(parent_direction, parent_direction.perp()),
            (false, false) => Mat2::IDENTITY,
        };
        let position = if self.position { parent.transform_point2(local.position) } else { local.position };
        Affine2::from_mat2_translation(axes * local.affine().matrix2, position)
    }
}

/// A bone in the rest pose, in its parent's space. It points along its own x axis.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Bone {
    pub(super) name: String,
    pub(super) parent: Option<String>,
    #[doc(hidden)]
    pub rest: LocalTransform,
    pub(super) length: f32,
    pub(super) inherits: Inherits,
}

impl Bone {
    /// A bone at the origin, with no parent and no length.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            parent: None,
            rest: LocalTransform::IDENTITY,
            length: 0.0,
            inherits: Inherits::ALL,
        }
    }

    /// Its parent bone.
    pub fn parent(self, parent: &str) -> Self {
        Self { parent: Some(parent.to_owned()), ..self }
    }

    /// The position of its origin.
    pub fn at(mut self, position: Vec2) -> Self {
        self.rest.position = position;
        self
    }

    /// Its rotation, clockwise in radians.
    pub fn angle(mut self, angle: f32) -> Self {
        self.rest.angle = angle;
        self
    }

    /// Its scale: x is along the bone, and y across it.
    pub fn scale(mut self, scale: Vec2) -> Self {
        self.rest.scale = scale;
        self
    }

    /// The distance from its origin to its tip. An [`Ik`](crate::rig::Ik) constraint moves the tip to the target.
    pub fn length(self, length: f32) -> Self {
        Self { length, ..self }
    }

    /// Does not inherit its parent's rotation, so that a foot stays level, for example.
    pub fn own_angle(mut self) -> Self {
        self.inherits.angle = false;
        self
    }

    /// Does not inherit its parent's scale.
    pub fn own_scale(mut self) -> Self {
        self.inherits.scale = false;
        self
    }

    /// Does not move with its parent: its position is in the skeleton's space.
    pub fn own_position(mut self) -> Self {
        self.inherits.position = false;
        self
    }
}
