//! Inverse kinematics: rotating one or two bones so that the last points at a target.

use glam::{Affine2, Mat2, Vec2};

/// An inverse kinematics constraint. It rotates a bone, or a bone and its parent, towards a target: another bone,
/// or the point given to [`Puppet::reach`](crate::Puppet::reach). With neither, it has no effect.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[doc(alias = "IkConstraint")]
pub struct Ik {
    pub(super) name: String,
    pub(super) bone: String,
    pub(super) with_parent: bool,
    pub(super) target: Option<String>,
    pub(super) settings: IkSettings,
}

/// The properties of a constraint that motions can animate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct IkSettings {
    pub weight: f32,
    pub clockwise: bool,
}

impl Ik {
    /// Points `bone` at the target.
    pub fn one_bone(name: &str, bone: &str) -> Self {
        let settings = IkSettings { weight: 1.0, clockwise: true };
        Self { name: name.to_owned(), bone: bone.to_owned(), with_parent: false, target: None, settings }
    }

    /// Brings the tip of `bone` as near to the target as rotating it and its parent can. The bone
    /// needs a [length](crate::rig::Bone::length), or its tip is at its origin.
    pub fn two_bones(name: &str, bone: &str) -> Self {
        Self { with_parent: true, ..Self::one_bone(name, bone) }
    }

    /// Makes the origin of this bone the target.
    pub fn target(self, bone: &str) -> Self {
        Self { target: Some(bone.to_owned()), ..self }
    }

    /// How much of the rotation is applied, from 0 to 1. The default is 1.
    #[doc(alias = "mix")]
    pub fn weight(mut self, weight: f32) -> Self {
        self.settings.weight = weight;
        self
    }

    /// The bend direction: whether the child bone bends clockwise from its parent, as it does by default.
    pub fn clockwise(mut self, clockwise: bool) -> Self {
        self.settings.clockwise = clockwise;
        self
    }
}

/// The angle from one direction to another, which is 0 if either has no length.
fn angle_between(from: Vec2, to: Vec2) -> f32 {
    if from == Vec2::ZERO || to == Vec2::ZERO { 0.0 } else { from.perp_dot(to).atan2(from.dot(to)) }
}

/// Rotates a bone about its origin to point at `target`.
pub(super) fn solve_one_bone(bone: &mut Affine2, target: Vec2, weight: f32) {
    bone.matrix2 =
        Mat2::from_angle(angle_between(bone.matrix2.x_axis, target - bone.translation) * weight) * bone.matrix2;
}

/// Rotates `upper` about its origin, which carries `lower` along, and then points `lower` at `target`.
pub(super) fn solve_two_bones(
    upper: &mut Affine2,
    lower: &mut Affine2,
    length: f32,
    target: Vec2,
    settings: IkSettings,
) {
    let arm = lower.translation - upper.translation;
    let to_target = target - upper.translation;
    let upper_length = arm.length();
    let lower_length = (lower.matrix2.x_axis * length).length();
    let distance = to_target.length();
    // The law of cosines. If the target is out of reach, the cosine is past 1 or -1, and the arm is straight or folded.
    let cosine = (upper_length * upper_length + distance * distance - lower_length * lower_length)
        / (2.0 * upper_length * distance);
    let opening = if cosine.is_nan() { 0.0 } else { cosine.clamp(-1.0, 1.0).acos() };
    let wanted = Vec2::from_angle(if settings.clockwise { -opening } else { opening }).rotate(to_target);
    let upper_angle = angle_between(arm, wanted);
    let rotation = Mat2::from_angle(upper_angle * settings.weight);
    upper.matrix2 = rotation * upper.matrix2;
    lower.translation = upper.translation + rotation * arm;
    // Measured as if `upper` had its full rotation, so that the weight scales both joints' angles equally.
    let lower_angle = angle_between(Mat2::from_angle(upper_angle) * lower.matrix2.x_axis, target - lower.translation);
    lower.matrix2 = Mat2::from_angle(lower_angle * settings.weight) * rotation * lower.matrix2;
}
