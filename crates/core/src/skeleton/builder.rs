//! Building a skeleton from its parts, and validating it.

use std::sync::Arc;
use std::time::Duration;

use glam::Affine2;

use super::attachment::RestBones;
use super::bone::Bone;
use super::data::{Armature, CompiledAttachment, CompiledSlot, MAX_SIZE, Skeleton};
use super::ik::Ik;
use super::motion::{Motion, PartNames};
use super::names::{Names, with_context};
use super::pose::{Chain, Hierarchy, Joint, LocalPose, UpdateStep};
use super::slot::Slot;
use crate::anim::Timing;
use crate::error::{Error, Result, notice_once, require, require_within_limit};
use crate::id::FrameId;

/// A builder for a [`Skeleton`]. The parts refer to each other by name, and may be added in any order.
///
/// ```
/// # use kineograph_core as kineograph;
/// use std::time::Duration;
/// use kineograph::glam::{Vec2, vec2};
/// use kineograph::rig::{Attachment, Bone, Curve, Motion, Rig, Slot};
/// use kineograph::{Puppet, Timing};
///
/// # let sun = kineograph::FrameId::WHITE;
/// // `sun` is a frame of an atlas.
/// let turn = [(0.0, 0.0, Curve::Linear), (24.0, std::f32::consts::TAU, Curve::Linear)];
/// let skeleton = Rig::new()
///     .bone(Bone::new("hub"))
///     .bone(Bone::new("rim").parent("hub").at(vec2(100.0, 0.0)))
///     .slot(Slot::new("light", "rim").attach("sun", Attachment::frame(sun).center(sun.size() / 2.0)))
///     .motion(Motion::new("orbit", 24, Timing::Rate(6.0)).rotate("hub", turn))
///     .build()?;
///
/// let mut puppet = Puppet::new(skeleton);
/// puppet.advance(Duration::from_secs(1));
/// assert!(puppet.bone("rim")?.translation.abs_diff_eq(vec2(0.0, 100.0), 1e-3));
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "SkeletonBuilder")]
pub struct Rig<F = FrameId> {
    bones: Vec<Bone>,
    slots: Vec<Slot<F>>,
    iks: Vec<Ik>,
    motions: Vec<Motion>,
}

impl<F: Copy> Default for Rig<F> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: Copy> Rig<F> {
    /// A rig with no parts.
    pub fn new() -> Self {
        Self { bones: Vec::new(), slots: Vec::new(), iks: Vec::new(), motions: Vec::new() }
    }

    /// Adds a bone.
    pub fn bone(mut self, bone: Bone) -> Self {
        self.bones.push(bone);
        self
    }

    /// Adds a slot, drawn in front of those added so far.
    pub fn slot(mut self, slot: Slot<F>) -> Self {
        self.slots.push(slot);
        self
    }

    /// Adds an IK constraint.
    pub fn ik(mut self, ik: Ik) -> Self {
        self.iks.push(ik);
        self
    }

    /// Adds a motion. A puppet starts on the first. A skeleton with none gets an empty one called `rest`.
    pub fn motion(mut self, motion: Motion) -> Self {
        self.motions.push(motion);
        self
    }

    /// Validates the parts and builds the skeleton.
    ///
    /// # Errors
    /// If a name is unknown or used twice, a bone depends on itself, keyframes are out of order, or it is
    /// past a limit: 16 skeletons deep, and 1,048,576 bones, slots, attachments, vertices, triangles,
    /// weights and animated properties in all, those of nested skeletons included.
    pub fn build(mut self) -> Result<Skeleton<F>> {
        let bones = Names::new("bone", self.bones.iter().map(|bone| &bone.name))?;
        let slots = Names::new("slot", self.slots.iter().map(|slot| &slot.name))?;
        let iks = Names::new("constraint", self.iks.iter().map(|ik| &ik.name))?;
        let hierarchy = self.hierarchy(&bones)?;

        let mut rest = LocalPose {
            bones: self.bones.iter().map(|bone| bone.rest).collect(),
            colors: Vec::new(),
            iks: self.iks.iter().map(|ik| ik.settings).collect(),
        };
        let mut rest_transforms = vec![Affine2::IDENTITY; self.bones.len()];
        hierarchy.compute_transforms(&rest, |_| None, &mut rest_transforms);
        let rest_bones = RestBones { bones: &bones, rest: &rest_transforms };
        let built_slots = self.slots.iter().map(|slot| with_context("slot", &slot.name, slot.compile(rest_bones)));
        let built_slots: Arc<[CompiledSlot<F>]> = built_slots.collect::<Result<_>>()?;
        rest.colors = built_slots.iter().map(|slot| slot.color.channels()).collect();

        let attachments = || built_slots.iter().flat_map(|slot| &slot.attachments);
        if self.motions.is_empty() {
            self.motions.push(rest_motion(attachments().filter_map(CompiledAttachment::length).max()));
        }
        let motion_names = Names::new("motion", self.motions.iter().map(|motion| &motion.name))?;
        let tracks = self.motions.iter().map(Motion::track_count).max().unwrap_or(0);
        let own_size = self.bones.len() + self.slots.len() + self.iks.len() + tracks;
        let size = attachments().map(CompiledAttachment::size).fold(own_size, usize::saturating_add);
        require_within_limit!(
            size <= MAX_SIZE,
            "the skeleton has {size} parts, counting nested ones; the limit is {MAX_SIZE}"
        );
        let depth = 1 + attachments().map(CompiledAttachment::depth).max().unwrap_or(0);

        let names = PartNames { bones: &bones, slots: &slots, iks: &iks, motions: &motion_names };
        let compile = |motion: &Motion| with_context("motion", &motion.name, motion.compile(names, &built_slots));
        let motions = self.motions.iter().map(compile).collect::<Result<_>>()?;
        let armature =
            Armature { bones, slots, iks, motion_names, hierarchy, rest, rest_transforms, motions, size, depth };
        Ok(Skeleton { armature: Arc::new(armature), slots: built_slots, origin: Default::default() })
    }

    fn hierarchy(&self, names: &Names) -> Result<Hierarchy> {
        let find = |name: &Option<String>| name.as_deref().map(|name| names.find(name)).transpose();
        let joint = |bone: &Bone| {
            let parent = with_context("bone", &bone.name, find(&bone.parent))?;
            Ok(Joint { parent, inherits: bone.inherits, length: bone.length })
        };
        let joints: Vec<Joint> = self.bones.iter().map(joint).collect::<Result<_>>()?;
        let chain = |ik: &Ik| {
            let bone = names.find(&ik.bone)?;
            let target = find(&ik.target)?;
            let parent = if ik.with_parent { joints[bone].parent } else { None };
            require!(parent.is_some() == ik.with_parent, "it turns two bones, but {:?} has no parent", ik.bone);
            Ok(Chain { upper: parent.unwrap_or(bone), lower: parent.map(|_| bone), target })
        };
        let chains =
            self.iks.iter().map(|ik| with_context("constraint", &ik.name, chain(ik))).collect::<Result<Vec<_>>>()?;
        let steps = update_order(&joints, &chains).map_err(|Cycle { bone, by_parents }| {
            let how =
                if by_parents { "is its own ancestor" } else { "depends on itself through a constraint's target" };
            Error::invalid(format!("the bone {:?} {how}", names.list()[bone]))
        })?;
        Ok(Hierarchy { joints, chains, steps })
    }
}

/// A motion with no keyframes. `length` is that of the longest animated attachment, so that all of it is seen.
fn rest_motion(length: Option<Duration>) -> Motion {
    const MAX_PERIOD: Duration = Duration::from_secs(60);
    let wanted = length.unwrap_or(Duration::from_secs(1));
    if wanted > MAX_PERIOD {
        notice_once!(
            "a skeleton with no motion rests for {MAX_PERIOD:?} at most, so an export cuts its clip of {wanted:?}"
        );
    }
    let period = wanted.min(MAX_PERIOD);
    let frames = length.map_or(1, |_| (period.as_secs_f32() * 30.0).ceil() as usize);
    Motion::new("rest", frames, Timing::Period(period))
}

/// A dependency cycle among bones.
struct Cycle {
    /// One of the bones in the cycle.
    bone: usize,
    /// Whether the cycle consists of parent links only.
    by_parents: bool,
}

/// The order in which to update bones and constraints.
fn update_order(joints: &[Joint], chains: &[Chain]) -> Result<Vec<UpdateStep>, Cycle> {
    // A bone depends on its parent, and on the targets of the IK chains that begin with it.
    let mut dependencies: Vec<Vec<usize>> = joints.iter().map(|joint| joint.parent.into_iter().collect()).collect();
    topological_sort(&dependencies).map_err(|bone| Cycle { bone, by_parents: true })?;
    let mut chains_from = vec![Vec::new(); joints.len()];
    for (index, chain) in chains.iter().enumerate() {
        dependencies[chain.upper].extend(chain.target);
        chains_from[chain.upper].push(index);
    }
    let mut steps = Vec::new();
    let mut scheduled = vec![false; joints.len()];
    for bone in topological_sort(&dependencies).map_err(|bone| Cycle { bone, by_parents: false })? {
        if !scheduled[bone] {
            scheduled[bone] = true;
            steps.push(UpdateStep::Bone(bone));
        }
        // One-bone chains go first. Rotating the bone after its child is updated would leave the child behind.
        chains_from[bone].sort_by_key(|&index| chains[index].lower.is_some());
        for &index in &chains_from[bone] {
            if let Some(lower) = chains[index].lower
                && !scheduled[lower]
            {
                scheduled[lower] = true;
                steps.push(UpdateStep::Bone(lower));
            }
            steps.push(UpdateStep::Chain(index));
        }
    }
    Ok(steps)
}

/// Orders indices so that each comes after its dependencies. The error is an index in a cycle.
fn topological_sort(dependencies: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    let mut order = Vec::new();
    let mut entered = vec![false; dependencies.len()];
    let mut done = vec![false; dependencies.len()];
    // An explicit stack, since recursion over a long chain of bones could overflow the call stack.
    let mut stack: Vec<(usize, bool)> = (0..dependencies.len()).rev().map(|index| (index, false)).collect();
    while let Some((index, leaving)) = stack.pop() {
        if leaving {
            done[index] = true;
            order.push(index);
        } else if !done[index] {
            if entered[index] {
                return Err(index);
            }
            entered[index] = true;
            stack.push((index, true));
            stack.extend(dependencies[index].iter().map(|&dependency| (dependency, false)));
        }
    }
    Ok(order)
}
