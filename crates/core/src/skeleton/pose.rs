//! Sampling keyframes into a local pose, and computing the bones' skeleton-space transforms from it.

use glam::{Affine2, FloatExt, Vec2, Vec4};

use super::bone::{Inherits, LocalTransform};
use super::ik::{self, IkSettings};
use super::tracks::Tracks;

/// The values that motions animate and that a cross-fade blends: local bone transforms, slot colours and IK settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LocalPose {
    pub bones: Vec<LocalTransform>,
    pub colors: Vec<Vec4>,
    pub iks: Vec<IkSettings>,
}

impl LocalPose {
    /// Resets to `rest`, and applies the tracks at `frame`.
    #[inline]
    pub fn sample(&mut self, rest: &Self, tracks: &Tracks<usize>, frame: f32) {
        self.bones.clone_from(&rest.bones);
        self.colors.clone_from(&rest.colors);
        self.iks.clone_from(&rest.iks);
        for (bone, keys) in &tracks.positions {
            self.bones[*bone].position += keys.at(frame);
        }
        for (bone, keys) in &tracks.angles {
            self.bones[*bone].angle += keys.at(frame);
        }
        for (bone, keys) in &tracks.skews {
            self.bones[*bone].skew += keys.at(frame);
        }
        for (bone, keys) in &tracks.scales {
            self.bones[*bone].scale *= keys.at(frame);
        }
        for (slot, keys) in &tracks.colors {
            self.colors[*slot] = keys.at(frame);
        }
        for (ik, keys) in &tracks.ik_weights {
            self.iks[*ik].weight = keys.at(frame);
        }
        for (ik, keys) in &tracks.ik_bends {
            self.iks[*ik].clockwise = *keys.stepped_at(frame);
        }
    }

    /// Interpolates towards `other`.
    pub fn blend(&mut self, other: &Self, fraction: f32) {
        for (bone, other) in self.bones.iter_mut().zip(&other.bones) {
            *bone = bone.lerp(*other, fraction);
        }
        for (color, other) in self.colors.iter_mut().zip(&other.colors) {
            *color = color.lerp(*other, fraction);
        }
        for (settings, other) in self.iks.iter_mut().zip(&other.iks) {
            settings.weight = settings.weight.lerp(other.weight, fraction);
        }
    }
}

/// The properties of a bone that are not animated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Joint {
    pub parent: Option<usize>,
    pub inherits: Inherits,
    pub length: f32,
}

/// An IK constraint, by the indices of its bones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chain {
    pub upper: usize,
    pub lower: Option<usize>,
    pub target: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum UpdateStep {
    Bone(usize),
    Chain(usize),
}

/// The bones and constraints, and an update order in which each comes after its dependencies.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hierarchy {
    pub joints: Vec<Joint>,
    pub chains: Vec<Chain>,
    pub steps: Vec<UpdateStep>,
}

impl Hierarchy {
    /// Computes each bone's skeleton-space transform. For each constraint, `ik_overrides` gives the point and the
    /// weight that were set by `Puppet::reach`, or `None` to skip the constraint altogether.
    #[inline]
    pub fn compute_transforms(
        &self,
        local_pose: &LocalPose,
        ik_overrides: impl Fn(usize) -> Option<(Vec2, f32)>,
        bones: &mut [Affine2],
    ) {
        for step in &self.steps {
            match *step {
                UpdateStep::Bone(bone) => {
                    let joint = &self.joints[bone];
                    let local = &local_pose.bones[bone];
                    // Each match arm does its own store, which lets the compiler keep the common case in registers.
                    match joint.parent {
                        Some(parent) if joint.inherits == Inherits::ALL => bones[bone] = bones[parent] * local.affine(),
                        Some(parent) => bones[bone] = joint.inherits.compose(&bones[parent], local),
                        None => bones[bone] = local.affine(),
                    }
                }
                UpdateStep::Chain(index) => {
                    if let Some((point, weight)) = ik_overrides(index) {
                        self.solve(self.chains[index], local_pose.iks[index], point, weight, bones);
                    }
                }
            }
        }
    }

    fn solve(&self, chain: Chain, mut settings: IkSettings, point: Vec2, override_weight: f32, bones: &mut [Affine2]) {
        let target = match chain.target {
            Some(target_bone) => {
                settings.weight = settings.weight.lerp(1.0, override_weight);
                bones[target_bone].translation.lerp(point, override_weight)
            }
            None => {
                settings.weight *= override_weight;
                point
            }
        };
        if settings.weight <= 0.0 || !target.is_finite() {
            return;
        }
        let Some(lower) = chain.lower else {
            return ik::solve_one_bone(&mut bones[chain.upper], target, settings.weight);
        };
        // Flip the bend under a mirrored parent, so that a knee still bends the same way relative to the body.
        settings.clockwise ^=
            self.joints[chain.upper].parent.is_some_and(|parent| bones[parent].matrix2.determinant() < 0.0);
        if let Ok([upper_bone, lower_bone]) = bones.get_disjoint_mut([chain.upper, lower]) {
            ik::solve_two_bones(upper_bone, lower_bone, self.joints[lower].length, target, settings);
        }
    }
}
