//! A bone, and where it lies given its parent.

use std::f32::consts::TAU;

use glam::{Affine2, FloatExt, Mat2, Vec2};

/// A bone's place in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Local {
    pub position: Vec2,
    pub angle: f32,
    /// How much further than the x axis the y axis is turned.
    pub skew: f32,
    pub scale: Vec2,
}

impl Local {
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, angle: 0.0, skew: 0.0, scale: Vec2::ONE };

    #[inline(always)]
    pub fn affine(self) -> Affine2 {
        let x_axis = Vec2::from_angle(self.angle);
        let y_axis = if self.skew == 0.0 { x_axis } else { Vec2::from_angle(self.angle + self.skew) }.perp();
        Affine2::from_cols(x_axis * self.scale.x, y_axis * self.scale.y, self.position)
    }

    /// So far towards `other`, turning the short way round.
    #[inline]
    pub(super) fn mixed(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            angle: self.angle + short_way(other.angle - self.angle) * share,
            skew: self.skew.lerp(other.skew, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

/// The same turn, as no more than half of a whole one.
#[inline]
pub(crate) fn short_way(angle: f32) -> f32 {
    angle - TAU * (angle / TAU).round()
}

/// What a bone takes from its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Inherits {
    pub position: bool,
    pub angle: bool,
    pub scale: bool,
}

impl Inherits {
    pub const ALL: Self = Self { position: true, angle: true, scale: true };

    /// A bone's place in the skeleton, from its parent's.
    #[inline(never)]
    pub fn place(self, parent: &Affine2, local: &Local) -> Affine2 {
        let mut local = *local;
        let along = parent.matrix2.x_axis.normalize_or(Vec2::X);
        let axes = match (self.scale, self.angle) {
            (true, true) => parent.matrix2,
            (true, false) => {
                local.angle -= along.to_angle();
                parent.matrix2
            }
            (false, true) if parent.matrix2.determinant() < 0.0 => {
                // As in DragonBones, such a bone is mirrored, but leans the same way on screen.
                local.skew = -local.skew;
                Mat2::from_cols(along, -along.perp())
            }
            (false, true) => Mat2::from_cols(along, along.perp()),
            (false, false) => Mat2::IDENTITY,
        };
        let position = if self.position { parent.transform_point2(local.position) } else { local.position };
        Affine2::from_mat2_translation(axes * local.affine().matrix2, position)
    }
}

/// A bone at rest, in its parent's space. It points along its own x axis.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Bone {
    pub(super) name: String,
    pub(super) parent: Option<String>,
    pub(crate) rest: Local,
    pub(super) length: f32,
    pub(super) inherits: Inherits,
}

impl Bone {
    /// A bone at the origin, with no parent and no length.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), parent: None, rest: Local::IDENTITY, length: 0.0, inherits: Inherits::ALL }
    }

    /// The bone that it moves with.
    pub fn parent(self, parent: &str) -> Self {
        Self { parent: Some(parent.to_owned()), ..self }
    }

    /// Where it begins.
    pub fn at(mut self, position: Vec2) -> Self {
        self.rest.position = position;
        self
    }

    /// Its direction, clockwise in radians.
    pub fn angle(mut self, angle: f32) -> Self {
        self.rest.angle = angle;
        self
    }

    /// Its scale, along it and across.
    pub fn scale(mut self, scale: Vec2) -> Self {
        self.rest.scale = scale;
        self
    }

    /// How far its tip is, which is what an [`Ik`](crate::rig::Ik) brings to the target.
    pub fn length(self, length: f32) -> Self {
        Self { length, ..self }
    }

    /// Keeps its own angle when its parent turns, as a foot stays level.
    pub fn own_angle(mut self) -> Self {
        self.inherits.angle = false;
        self
    }

    /// Keeps its own scale when its parent is stretched.
    pub fn own_scale(mut self) -> Self {
        self.inherits.scale = false;
        self
    }

    /// Stays where it is when its parent moves.
    pub fn own_position(mut self) -> Self {
        self.inherits.position = false;
        self
    }
}
