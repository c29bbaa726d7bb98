//! The mark by which an export knows the PNGs that an earlier one wrote. It removes no others.
//!
//! The mark holds the file's own name, so a renamed file counts as the user's. A page's mark continues with a slash and
//! the name of its sheet.
//!
//! It is the private PNG chunk `knFR`. PNG requires an editor to drop such a chunk, so a file that was edited counts as
//! the user's too.

use std::path::Path;

use png::chunk::ChunkType;

use crate::files::{HEAD_BYTES, InputFile};

/// Its letter case makes the chunk ancillary, private and unsafe to copy, so PNG requires an editor that changes the
/// pixels to drop it.
pub const CHUNK: ChunkType = ChunkType(*b"knFR");
/// Where the chunk begins: after PNG's magic number and its `IHDR` chunk.
const OFFSET: usize = 8 + 25;

pub fn of_frame(frame: &Path) -> String {
    frame.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn of_page(page: &Path, sheet: &Path) -> String {
    format!("{}/{}", of_frame(page), of_frame(sheet))
}

/// A link, or a file that cannot be read, has no mark.
pub fn read(path: &Path) -> Option<String> {
    if path.is_symlink() {
        return None;
    }
    let head = InputFile::on_disk(path.to_owned()).head(HEAD_BYTES).ok()?;
    let (length, rest) = head.get(OFFSET..)?.split_first_chunk()?;
    let text = rest.strip_prefix(&CHUNK.0)?.get(..u32::from_be_bytes(*length) as usize)?;
    String::from_utf8(text.to_vec()).ok()
}

/// The name of the sheet that this file was written as a page of.
pub fn sheet_of(page: &Path) -> Option<String> {
    let signature = read(page)?;
    let (own_name, sheet) = signature.split_once('/')?;
    (own_name == of_frame(page) && Path::new(sheet).file_name() == Some(sheet.as_ref())).then(|| sheet.to_owned())
}
