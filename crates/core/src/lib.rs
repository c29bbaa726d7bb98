//! The model behind kineograph: time, clips, sheets, skeletons, maps, geometry and errors.
//!
//! It names no graphics API and no file format, so any engine can use it. `kineograph-formats` reads files into its
//! [`Sheet`]. `kineograph` draws sheets, and re-exports this crate's items under the same names.
//!
//! Items that are hidden from this reference serve those two crates, and may change in any version.

pub mod anim;
pub mod error;
pub mod geom;
#[doc(hidden)]
pub mod id;
pub mod map;
#[doc(hidden)]
pub mod paint;
#[doc(hidden)]
pub mod reload;
pub mod sheet;
pub mod skeleton;
pub mod timing;

pub use anim::{Clip, Controller, Event, Player, Repeat, Timing};
pub use error::{Error, Result};
pub use geom::{Blend, Camera, Color, Mesh, Rect, Scaling, Screen, Transform};
#[doc(inline)]
pub use id::{FrameId, MaterialId, TargetId};
pub use sheet::{Frame, Grid, Sheet};
pub use skeleton::{Puppet, Skeleton, rig};
pub use {glam, image};
