//! Putting a skeleton together, and checking it.

use std::sync::Arc;
use std::time::Duration;

use glam::Affine2;

use super::attachment::{Fitted, Fitting};
use super::bone::Bone;
use super::ik::Ik;
use super::motion::Motion;
use super::names::{Names, within};
use super::pose::{Chain, Hierarchy, Joint, Settings, Step};
use super::shared::{Armature, MAX_SIZE, Skeleton};
use super::slot::{FittedSlot, Slot};
use crate::anim::Timing;
use crate::error::{Error, Result, require};
use crate::id::FrameId;

/// The parts of a [`Skeleton`], which name each other and may be added in any order.
///
/// ```
/// use std::time::Duration;
/// use kineograph::glam::{Vec2, vec2};
/// use kineograph::rig::{Attachment, Bone, Curve, Motion, Rig, Slot};
/// use kineograph::{Atlas, Puppet, Timing};
///
/// let mut atlas = Atlas::new();
/// let sun = atlas.add(kineograph::open("assets/meadow/sun.png")?)?.frames()[0];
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

    /// Adds a slot, in front of those so far.
    pub fn slot(mut self, slot: Slot<F>) -> Self {
        self.slots.push(slot);
        self
    }

    /// Adds a constraint.
    pub fn ik(mut self, ik: Ik) -> Self {
        self.iks.push(ik);
        self
    }

    /// Adds a motion. A puppet starts on the first. A skeleton with none gets one without keys, `rest`.
    pub fn motion(mut self, motion: Motion) -> Self {
        self.motions.push(motion);
        self
    }

    /// The finished skeleton.
    ///
    /// # Errors
    /// If a name is unknown or used twice, a bone depends on itself, keys are out of order, or it is
    /// past a limit: 16 skeletons deep, and 1,048,576 bones, slots, attachments, vertices, triangles,
    /// weights and keyed properties in all, those of nested skeletons included.
    pub fn build(mut self) -> Result<Skeleton<F>> {
        let bones = Names::new("bone", self.bones.iter().map(|bone| &bone.name))?;
        let slots = Names::new("slot", self.slots.iter().map(|slot| &slot.name))?;
        let iks = Names::new("constraint", self.iks.iter().map(|ik| &ik.name))?;
        let hierarchy = self.hierarchy(&bones)?;

        let mut rest = Settings {
            bones: self.bones.iter().map(|bone| bone.rest).collect(),
            colors: Vec::new(),
            pulls: self.iks.iter().map(|ik| ik.pull).collect(),
        };
        let mut rest_places = vec![Affine2::IDENTITY; self.bones.len()];
        hierarchy.place(&rest, |_| None, &mut rest_places);
        let fitting = Fitting { bones: &bones, rest: &rest_places };
        let fitted = self.slots.iter().map(|slot| within("slot", &slot.name, slot.fit(fitting)));
        let fitted: Arc<[FittedSlot<F>]> = fitted.collect::<Result<_>>()?;
        rest.colors = fitted.iter().map(|slot| slot.color.channels()).collect();

        let attachments = || fitted.iter().flat_map(|slot| &slot.attachments);
        if self.motions.is_empty() {
            self.motions.push(rest_motion(attachments().filter_map(Fitted::length).max()));
        }
        let motion_names = Names::new("motion", self.motions.iter().map(|motion| &motion.name))?;
        let tracks = self.motions.iter().map(Motion::tracks).max().unwrap_or(0);
        let own = self.bones.len() + self.slots.len() + self.iks.len() + tracks;
        let size = attachments().map(Fitted::size).fold(own, usize::saturating_add);
        require!(size <= MAX_SIZE, "the skeleton has {size} parts, those that are nested too; the limit is {MAX_SIZE}");
        let depth = 1 + attachments().map(Fitted::depth).max().unwrap_or(0);

        let fit = |motion: &Motion| within("motion", &motion.name, motion.fit([&bones, &slots, &iks], &fitted));
        let motions = self.motions.iter().map(fit).collect::<Result<_>>()?;
        let armature = Armature { bones, slots, iks, motion_names, hierarchy, rest, rest_places, motions, size, depth };
        Ok(Skeleton { armature: Arc::new(armature), slots: fitted })
    }

    fn hierarchy(&self, names: &Names) -> Result<Hierarchy> {
        let find = |name: &Option<String>| name.as_deref().map(|name| names.find(name)).transpose();
        let joint = |bone: &Bone| {
            let parent = within("bone", &bone.name, find(&bone.parent))?;
            Ok(Joint { parent, inherits: bone.inherits, length: bone.length })
        };
        let joints: Vec<Joint> = self.bones.iter().map(joint).collect::<Result<_>>()?;
        let chain = |ik: &Ik| {
            let (bone, target) = (names.find(&ik.bone)?, find(&ik.target)?);
            let parent = joints[bone].parent.filter(|_| ik.with_parent);
            require!(parent.is_some() == ik.with_parent, "it turns two bones, but {:?} has no parent", ik.bone);
            Ok(Chain { upper: parent.unwrap_or(bone), lower: parent.map(|_| bone), target })
        };
        let chains = self.iks.iter().map(|ik| within("constraint", &ik.name, chain(ik))).collect::<Result<Vec<_>>>()?;
        let steps = in_order(&joints, &chains).map_err(|(bone, by_parents)| {
            let how =
                if by_parents { "is its own ancestor" } else { "depends on itself through a constraint's target" };
            Error::Invalid(format!("the bone {:?} {how}", names.list()[bone]))
        })?;
        Ok(Hierarchy { joints, chains, steps })
    }
}

/// A motion with no keys, as long as what moves by itself in the skeleton, so that it can be seen whole.
fn rest_motion(length: Option<Duration>) -> Motion {
    let period = length.unwrap_or(Duration::from_secs(1)).min(Duration::from_secs(60));
    let frames = length.map_or(1, |_| (period.as_secs_f32() * 30.0).ceil() as usize);
    Motion::new("rest", frames, Timing::Period(period))
}

/// The steps that place every bone. Or else a bone in a cycle, and whether that is one of parents alone.
fn in_order(joints: &[Joint], chains: &[Chain]) -> Result<Vec<Step>, (usize, bool)> {
    // A bone needs its parent, and the targets of the chains that begin with it.
    let mut needs: Vec<Vec<usize>> = joints.iter().map(|joint| Vec::from_iter(joint.parent)).collect();
    sorted(&needs).map_err(|bone| (bone, true))?;
    let mut begun = vec![Vec::new(); joints.len()];
    for (index, chain) in chains.iter().enumerate() {
        needs[chain.upper].extend(chain.target);
        begun[chain.upper].push(index);
    }
    let (mut steps, mut placed) = (Vec::new(), vec![false; joints.len()]);
    for bone in sorted(&needs).map_err(|bone| (bone, false))? {
        let mut place = |bone: usize| (!std::mem::replace(&mut placed[bone], true)).then_some(Step::Bone(bone));
        steps.extend(place(bone));
        // Aiming a bone after a second has been placed on it would leave that behind.
        begun[bone].sort_by_key(|&index| chains[index].lower.is_some());
        for &index in &begun[bone] {
            steps.extend(chains[index].lower.and_then(&mut place));
            steps.push(Step::Chain(index));
        }
    }
    Ok(steps)
}

/// Indices with each after all that it needs, or else one that is in a cycle.
fn sorted(needs: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    let (mut order, mut entered, mut done) = (Vec::new(), vec![false; needs.len()], vec![false; needs.len()]);
    // A stack of its own, since a chain of bones may be longer than the thread's is deep.
    let mut stack: Vec<(usize, bool)> = (0..needs.len()).rev().map(|index| (index, false)).collect();
    while let Some((index, leaving)) = stack.pop() {
        if leaving {
            done[index] = true;
            order.push(index);
        } else if !done[index] {
            if std::mem::replace(&mut entered[index], true) {
                return Err(index);
            }
            stack.push((index, true));
            stack.extend(needs[index].iter().map(|&needed| (needed, false)));
        }
    }
    Ok(order)
}
