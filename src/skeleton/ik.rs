//! Inverse kinematics: turning one or two bones so that the last points at a target.

use glam::{Affine2, Mat2, Vec2};

/// Turns a bone, or a bone and its parent, towards a target: another bone, or the point given to
/// [`Puppet::reach`](crate::Puppet::reach). It rests while it has neither.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Ik {
    pub(super) name: String,
    pub(super) bone: String,
    pub(super) with_parent: bool,
    pub(super) target: Option<String>,
    pub(super) pull: Pull,
}

/// What motions can change of a constraint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pull {
    pub weight: f32,
    pub clockwise: bool,
}

impl Ik {
    /// Points `bone` at the target.
    pub fn one_bone(name: &str, bone: &str) -> Self {
        let pull = Pull { weight: 1.0, clockwise: true };
        Self { name: name.to_owned(), bone: bone.to_owned(), with_parent: false, target: None, pull }
    }

    /// Brings the tip of `bone` as near to the target as turning it and its parent can. The bone
    /// needs a [length](crate::rig::Bone::length), or its tip is its start.
    pub fn two_bones(name: &str, bone: &str) -> Self {
        Self { with_parent: true, ..Self::one_bone(name, bone) }
    }

    /// Makes the start of this bone the target.
    pub fn target(self, bone: &str) -> Self {
        Self { target: Some(bone.to_owned()), ..self }
    }

    /// How much of the turn is made, from 0 to 1, which is the default.
    pub fn weight(mut self, weight: f32) -> Self {
        self.pull.weight = weight;
        self
    }

    /// Whether the second bone turns clockwise from the first, as it does by default.
    pub fn clockwise(mut self, clockwise: bool) -> Self {
        self.pull.clockwise = clockwise;
        self
    }
}

/// The angle from one direction to another, which is 0 if either has no length.
fn turn(from: Vec2, to: Vec2) -> f32 {
    if from == Vec2::ZERO || to == Vec2::ZERO { 0.0 } else { from.perp_dot(to).atan2(from.dot(to)) }
}

/// Turns a bone about its start.
pub(super) fn aim(bone: &mut Affine2, target: Vec2, weight: f32) {
    bone.matrix2 = Mat2::from_angle(turn(bone.matrix2.x_axis, target - bone.translation) * weight) * bone.matrix2;
}

/// Turns `upper` about its start, taking `lower` along, and then aims that.
pub(super) fn reach([upper, lower]: [&mut Affine2; 2], length: f32, target: Vec2, pull: Pull) {
    let (arm, way) = (lower.translation - upper.translation, target - upper.translation);
    let (first, second, distance) = (arm.length(), (lower.matrix2.x_axis * length).length(), way.length());
    // The law of cosines. Out of reach it is past 1 or -1, where the arm is straight or folded.
    let cosine = (first * first + distance * distance - second * second) / (2.0 * first * distance);
    let opening = if cosine.is_nan() { 0.0 } else { cosine.clamp(-1.0, 1.0).acos() };
    let wanted = Vec2::from_angle(if pull.clockwise { -opening } else { opening }).rotate(way);
    let whole = turn(arm, wanted);
    let rotation = Mat2::from_angle(whole * pull.weight);
    upper.matrix2 = rotation * upper.matrix2;
    lower.translation = upper.translation + rotation * arm;
    // Measured as if the first turn were whole, so that both joints go the same share of their way.
    let rest = turn(Mat2::from_angle(whole) * lower.matrix2.x_axis, target - lower.translation);
    lower.matrix2 = Mat2::from_angle(rest * pull.weight) * rotation * lower.matrix2;
}
