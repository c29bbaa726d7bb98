//! Skeletal animation: elapsed time goes in, and a pose comes out.
//!
//! - A [`Skeleton`] is the shared data: bones, slots with their attachments, IK constraints, and animations, which
//!   are called *motions*. It is read from a DragonBones file, or built in code from the parts in [`rig`].
//! - A [`Puppet`] is one instance of a skeleton. It plays and cross-fades motions, swaps attachments, and is passed
//!   to `Painter::draw`.
//!
//! Nothing here reads the system clock or an image. The *rest pose* is what other tools call the setup pose.

mod attachment;
mod bone;
mod builder;
mod curve;
mod data;
mod ik;
mod keyframes;
mod motion;
mod names;
mod pose;
mod puppet;
mod skin;
mod slot;
mod tracks;

#[doc(hidden)]
pub use bone::{LocalTransform, wrap_angle};
#[doc(hidden)]
pub use curve::bezier_at;
#[doc(hidden)]
pub use data::MAX_DEPTH;
pub use data::Skeleton;
pub use puppet::Puppet;
#[doc(hidden)]
pub use puppet::{Drawable, from_frame};

/// The parts for building a [`Skeleton`] in code. [`Rig`](rig::Rig) has an example.
pub mod rig {
    pub use super::attachment::Attachment;
    pub use super::bone::Bone;
    pub use super::builder::Rig;
    pub use super::curve::Curve;
    pub use super::ik::Ik;
    pub use super::motion::Motion;
    pub use super::slot::Slot;
}
