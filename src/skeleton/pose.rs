//! From keys to the places of bones.

use glam::{Affine2, FloatExt, Vec2, Vec4};

use super::bone::{Inherits, Local};
use super::ik::{self, Pull};
use super::motion::Tracks;

/// All that motions set and that a cross-fade mixes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Settings {
    pub bones: Vec<Local>,
    pub colors: Vec<Vec4>,
    pub pulls: Vec<Pull>,
}

impl Settings {
    /// Becomes `rest` as changed by the keys at `frame`.
    #[inline]
    pub fn sample(&mut self, rest: &Self, tracks: &Tracks<usize>, frame: f32) {
        self.bones.clone_from(&rest.bones);
        self.colors.clone_from(&rest.colors);
        self.pulls.clone_from(&rest.pulls);
        tracks.positions.iter().for_each(|(bone, keys)| self.bones[*bone].position += keys.at(frame));
        tracks.angles.iter().for_each(|(bone, keys)| self.bones[*bone].angle += keys.at(frame));
        tracks.skews.iter().for_each(|(bone, keys)| self.bones[*bone].skew += keys.at(frame));
        tracks.scales.iter().for_each(|(bone, keys)| self.bones[*bone].scale *= keys.at(frame));
        tracks.colors.iter().for_each(|(slot, keys)| self.colors[*slot] = keys.at(frame));
        tracks.ik_weights.iter().for_each(|(ik, keys)| self.pulls[*ik].weight = keys.at(frame));
        tracks.ik_bends.iter().for_each(|(ik, keys)| self.pulls[*ik].clockwise = *keys.held(frame));
    }

    /// Goes this share of the way to `other`.
    pub fn mix(&mut self, other: &Self, share: f32) {
        self.bones.iter_mut().zip(&other.bones).for_each(|(bone, other)| *bone = bone.mixed(*other, share));
        self.colors.iter_mut().zip(&other.colors).for_each(|(color, other)| *color = color.lerp(*other, share));
        for (pull, other) in self.pulls.iter_mut().zip(&other.pulls) {
            pull.weight = pull.weight.lerp(other.weight, share);
        }
    }
}

/// How a bone hangs in its skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Joint {
    pub parent: Option<usize>,
    pub inherits: Inherits,
    pub length: f32,
}

/// A constraint, by the indices of its bones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chain {
    pub upper: usize,
    pub lower: Option<usize>,
    pub target: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Bone(usize),
    Chain(usize),
}

/// The bones and constraints, and an order in which each finds what it depends on already placed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hierarchy {
    pub joints: Vec<Joint>,
    pub chains: Vec<Chain>,
    pub steps: Vec<Step>,
}

impl Hierarchy {
    /// Finds each bone's place in the skeleton. `reaches` has a point and its weight for each
    /// constraint; with none at all, constraints are passed over.
    #[inline]
    pub fn place(&self, settings: &Settings, reaches: impl Fn(usize) -> Option<(Vec2, f32)>, bones: &mut [Affine2]) {
        for step in &self.steps {
            match *step {
                Step::Bone(bone) => {
                    let (joint, local) = (&self.joints[bone], &settings.bones[bone]);
                    // Each arm stores for itself, which keeps the usual one in registers.
                    match joint.parent {
                        Some(parent) if joint.inherits == Inherits::ALL => bones[bone] = bones[parent] * local.affine(),
                        Some(parent) => bones[bone] = joint.inherits.place(&bones[parent], local),
                        None => bones[bone] = local.affine(),
                    }
                }
                Step::Chain(index) => {
                    if let Some(reach) = reaches(index) {
                        self.solve(self.chains[index], settings.pulls[index], reach, bones);
                    }
                }
            }
        }
    }

    fn solve(&self, chain: Chain, mut pull: Pull, (point, share): (Vec2, f32), bones: &mut [Affine2]) {
        let keyed = chain.target.map(|target| (bones[target].translation, pull.weight));
        let target;
        (target, pull.weight) = match keyed {
            Some((keyed, weight)) => (keyed.lerp(point, share), weight.lerp(1.0, share)),
            None => (point, pull.weight * share),
        };
        if pull.weight <= 0.0 || !target.is_finite() {
            return;
        }
        let Some(lower) = chain.lower else { return ik::aim(&mut bones[chain.upper], target, pull.weight) };
        // In a mirror, a knee still bends backwards.
        pull.clockwise ^= self.joints[chain.upper].parent.is_some_and(|above| bones[above].matrix2.determinant() < 0.0);
        if let Ok(pair) = bones.get_disjoint_mut([chain.upper, lower]) {
            ik::reach(pair, self.joints[lower].length, target, pull);
        }
    }
}
