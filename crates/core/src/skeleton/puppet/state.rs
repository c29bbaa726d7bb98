//! The state of a puppet. A puppet's slots hold nested puppets, so these recursive types are defined together.

use glam::{Affine2, Vec2};

use super::playback::Playback;
use crate::anim::Events;
use crate::geom::{Blend, Color, Mesh};
use crate::id::{FrameId, MaterialId};
use crate::skeleton::Skeleton;
use crate::skeleton::attachment::Attachment;
use crate::skeleton::pose::LocalPose;

/// Plays a [`Skeleton`]: give it the time that has passed, and draw `&puppet`.
///
/// It keeps time with a [`Player`](crate::Player), so the pose is a function of time, and speed, repeats and
/// events work as they do for a clip. A steady frame allocates nothing. If the skeleton's sheet is replaced, the
/// next advance carries on in the new skeleton.
///
/// ```
/// # use kineograph_core as kineograph;
/// use std::time::Duration;
/// use kineograph::glam::{Affine2, vec2};
/// use kineograph::{Puppet, Skeleton};
///
/// # fn example(skeleton: Skeleton) -> kineograph::Result<()> {
/// let mut hero = Puppet::new(skeleton);
/// hero.transform = Affine2::from_translation(vec2(400.0, 500.0));
/// hero.play("walk", Duration::from_millis(200))?;
/// hero.show("hand", Some("axe"))?;
/// for event in hero.advance(Duration::from_millis(16)) {
///     println!("{event:?}");
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "SkeletonInstance")]
pub struct Puppet<F = FrameId> {
    /// From the skeleton to the world or, if it is nested, to its slot. A negative scale mirrors it.
    pub transform: Affine2,
    /// Multiplies the colour of every slot.
    pub color: Color,
    /// As `Sprite::flash`. This and the fields below also apply to nested puppets.
    pub flash: Color,
    /// The blend mode of the slots that have the default one.
    pub blend: Blend,
    /// As `Sprite::material`.
    pub material: Option<MaterialId>,
    /// The sort layer, as `Sprite::layer`.
    pub layer: i16,
    /// Replaces the y of the skeleton's origin when sorting by y.
    pub sort_key: Option<f32>,
    pub(super) skeleton: Skeleton<F>,
    pub(super) playback: Playback,
    /// The motion that was last started by name. A DragonBones action may have started another since.
    pub(super) chosen: usize,
    /// Nanoseconds that have passed, and are left for the next advance.
    pub(super) deferred: i128,
    pub(super) events: Events,
    pub(super) local_pose: LocalPose,
    /// Scratch space for sampling a motion that is fading out.
    pub(super) scratch_pose: LocalPose,
    /// Each bone's transform, in skeleton space.
    pub(super) bones: Vec<Affine2>,
    pub(super) slots: Vec<SlotState<F>>,
    /// For each constraint, the world point and the weight that were given to `reach`.
    pub(super) ik_overrides: Vec<(Vec2, f32)>,
    /// What `attach` was given, to attach it to a later edition of the skeleton too.
    pub(super) attached: Vec<Attached<F>>,
}

#[derive(Clone, Debug)]
pub(super) struct Attached<F> {
    pub slot: String,
    pub name: String,
    pub attachment: Attachment<F>,
}

/// The state of one slot of a puppet.
#[derive(Clone, Debug)]
pub(super) struct SlotState<F> {
    pub shown: Option<usize>,
    /// The attachment that the motion asks for.
    pub keyed: Option<usize>,
    /// The frame of the keyframe that asked for it, if the slot has several keyframes.
    pub keyed_at: Option<usize>,
    /// Set by `Puppet::show`. It takes priority over the motion.
    pub forced: Option<Option<usize>>,
    /// The puppet's clock when the attachment appeared.
    pub appeared_at: i128,
    /// One for each attachment, or none if they are all plain frames.
    pub states: Vec<AttachmentState<F>>,
    /// Those of its nested puppets, since the outermost puppet began its last advance.
    pub events: Vec<Events>,
}

/// The animated state of an attachment. It is created up front, so that showing the attachment allocates nothing.
#[derive(Clone, Debug)]
pub(super) enum AttachmentState<F> {
    Frame(F),
    Mesh(Mesh),
    Nested(Box<Puppet<F>>),
}
