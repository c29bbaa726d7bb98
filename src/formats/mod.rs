//! Reads and writes files.
//!
//! - [`open`] reads images, animations, Aseprite files, texture atlases and skeletons into a [`Sheet`](crate::Sheet),
//!   and [`decode`] reads them from memory. [`Import`] holds the options of both.
//! - [`find_assets`] lists what can be opened in a folder.
//! - [`Export`] writes a sheet as PNGs, an animation, a video or a packed sheet. [`save_png`] writes one image,
//!   and a [`Destination`] says what that may replace.
//! - [`Progress`] reports on long work, and can cancel it.
//! - `Watcher`, with the feature `watch`, reloads a sheet when its files change.

// `files` finds and watches files, `read` decodes them, and `write` encodes them. Each uses only those before it.
mod damage;
mod files;
mod memory;
mod names;
mod parallel;
mod progress;
mod read;
mod warnings;
#[cfg(feature = "watch")]
mod watcher;
mod write;

pub use progress::Progress;
#[cfg(feature = "maps")]
pub use read::decode_map;
pub use read::{Asset, Import, decode, find_assets, open};
#[cfg(feature = "watch")]
pub use watcher::Watcher;
pub(crate) use write::Recording;
pub use write::{Destination, Encoded, Export, JsonFormat, save_png};
