//! Finds, opens and watches files. It knows their names and nothing of their contents.

mod input;
mod listing;
mod locate;
#[cfg(feature = "watch")]
mod monitor;
mod root;
mod store;

pub(super) use input::{HEAD_BYTES, InputFile, Reader, TRUNCATED};
pub use listing::is_junk;
pub(super) use listing::{list, no_images, relative_name, walk, within_root};
pub(super) use locate::{Locator, resolve};
#[cfg(feature = "watch")]
pub(super) use monitor::{Monitor, StopOnDrop};
pub(super) use root::{Root, future_path, real_path};
pub(super) use store::Store;
