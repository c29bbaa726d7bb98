//! Files: bytes to sheets, and pictures to bytes.

mod apng;
mod file;
mod gif;
mod listing;
mod names;
mod output;
mod recording;
mod sequence;
mod still;

use std::path::Path;

pub(crate) use output::save_png;
pub(crate) use recording::Recording;

use self::file::File;
use crate::error::Result;
use crate::sheet::Sheet;

/// Reads pictures into a sheet, a frame for each, using every core.
///
/// `path` is a PNG, JPEG or BMP file, a folder of them, or a pattern such as `run_%03d.png`. Files
/// are taken in natural order, so 2 comes before 10. A gap in their numbers is one of the sheet's
/// [`warnings`](Sheet::warnings).
///
/// # Errors
/// If there is no picture, one cannot be read or is corrupt, a side is over 16,384 pixels, or they
/// take over 4 GiB once decoded. The message names the file.
pub fn open(path: impl AsRef<Path>) -> Result<Sheet> {
    sequence::read(listing::list(path.as_ref())?.into_iter().map(File::on_disk).collect())
}

/// Like [`open`], for files that are in memory, each with its name.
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
    sequence::read(files.iter().map(|(name, bytes)| File::in_memory(name, bytes)).collect())
}
