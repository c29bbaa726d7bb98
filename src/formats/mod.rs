//! Files: bytes to sheets, and sheets and pictures to bytes.

mod animation;
mod aseprite;
mod draft;
mod dragonbones;
mod export;
mod file;
mod import;
mod job;
mod json;
mod listing;
mod locate;
mod names;
mod packed;
mod parallel;
mod progress;
mod sequence;
mod sniff;
mod still;
mod text;
#[cfg(feature = "watch")]
mod watch;

use std::path::Path;

pub(crate) use export::Recording;
pub use export::{Export, save_png};
pub use import::Import;
pub use progress::Progress;
#[cfg(feature = "watch")]
pub use watch::Watcher;

use crate::error::Result;
use crate::sheet::Sheet;

/// Reads whatever an artist saved into a sheet, using every core. [`Import`] does so with options.
///
/// `path` is one of these, recognised by its content:
///
/// - A PNG, JPEG, BMP, TGA or WebP picture; a folder of them; or a pattern such as `run_%03d.png`.
///   They are taken in natural order, so 2 comes before 10.
/// - A GIF, APNG or animated WebP.
/// - An Aseprite file.
/// - An atlas, with its pictures beside it: Aseprite or TexturePacker JSON, a libGDX or Spine
///   `.atlas`, or Starling or Sparrow XML.
/// - A DragonBones skeleton, `x_ske.json`, with `x_tex.json` and its picture beside it.
///
/// What is odd but readable, such as a gap in the numbers, is among the sheet's
/// [`warnings`](Sheet::warnings).
///
/// # Errors
/// If a file cannot be read or is corrupt, a side is over 16,384 pixels, there are over 1,048,576
/// frames, or they take over 4 GiB once decoded. The message names the file.
pub fn open(path: impl AsRef<Path>) -> Result<Sheet> {
    Import::default().open(&[path])
}

/// Like [`open`], for files that are in memory, each with its name: pictures, or one file of any
/// other kind along with those that it refers to. The disk is not touched.
///
/// ```
/// let bee = kineograph::decode(&[("bee.png", include_bytes!("../../assets/critters/bee.png"))])?;
/// assert_eq!(bee.frames()[0].image.dimensions(), (384, 64));
/// # Ok::<(), kineograph::Error>(())
/// ```
///
/// # Errors
/// As for [`open`].
pub fn decode(files: &[(&str, &[u8])]) -> Result<Sheet> {
    Import::default().decode(files)
}
