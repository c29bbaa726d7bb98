//! Skeletal animation: time goes in, and a pose comes out. Nothing here reads a clock or a pixel.

mod attachment;
mod bone;
mod build;
mod curve;
mod ik;
mod keys;
mod motion;
mod names;
mod playback;
mod pose;
mod puppet;
mod shared;
mod slot;
mod wardrobe;
mod weights;
mod worn;

pub(crate) use attachment::MAX_DEPTH;
pub(crate) use bone::{Local, short_way};
pub(crate) use curve::bezier_at;
pub use puppet::Puppet;
pub use shared::Skeleton;
pub(crate) use worn::Piece;

/// The parts for building a [`Skeleton`] in code. [`Rig`](rig::Rig) has an example.
pub mod rig {
    pub use super::attachment::Attachment;
    pub use super::bone::Bone;
    pub use super::build::Rig;
    pub use super::curve::Curve;
    pub use super::ik::Ik;
    pub use super::motion::Motion;
    pub use super::slot::Slot;
}
