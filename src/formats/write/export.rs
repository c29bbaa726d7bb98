//! Chooses the writer for a path.

use std::path::Path;

use super::frames::Frames;
use super::options::Export;
use super::{animation, folder, packed};
use crate::error::{Cause, Error, Result, require};
use crate::sheet::{FrameImage, LazySheet, Sheet};

impl Export {
    /// Writes the sheet in the format that the path's extension names. Returns warnings, such as about what the
    /// format could not hold.
    ///
    /// | Path ends in | Writes |
    /// |---|---|
    /// | `/`, or no extension | The clip's frames in their listed order, as `0000.png`, `0001.png` and so on |
    /// | `.gif`, `.apng` | The clip as it plays, with its frames' pivots on one point, or else centred |
    /// | `.json` | A packed sheet in Aseprite's JSON, and its `.png` beside it |
    ///
    /// The output appears whole or not at all, and two exports to one place never mix. In a folder, the only other
    /// files that are removed are surplus frames that an earlier export wrote.
    ///
    /// # Errors
    /// If the extension or the clip is unknown, an image would be too large, a file is in the way, or writing fails.
    /// The old files are then in place; if even restoring them fails, the message says where they are.
    pub fn write(&self, sheet: &Sheet, path: impl AsRef<Path>) -> Result<Vec<String>> {
        self.write_any(sheet, path.as_ref())
    }

    /// Like [`write`](Self::write), for a lazy sheet. Only a few frames are in memory at a time, so it can be of any
    /// length. A corrupt frame is written transparent, with a warning.
    ///
    /// # Errors
    /// As for `write`, or if a frame's file cannot be read.
    pub fn write_lazy(&self, sheet: &LazySheet, path: impl AsRef<Path>) -> Result<Vec<String>> {
        self.write_any(sheet, path.as_ref())
    }

    fn write_any<I: FrameImage>(&self, sheet: &Sheet<I>, path: &Path) -> Result<Vec<String>> {
        let clip = sheet.clip(&self.clip)?;
        require!(self.scale > 0, "the scale must be 1 or more");
        let frames = Frames::new(self, sheet, &clip, path)?;
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        match path.extension().filter(|_| !is_folder).map(|extension| extension.to_ascii_lowercase()) {
            None => folder::write(frames, &clip),
            Some(extension) if extension == "json" => packed::write(frames, &clip),
            Some(extension) if extension == "gif" || extension == "apng" => animation::write(frames, &clip),
            Some(_) => {
                let cause = Cause::invalid_input("the name must end in .gif, .apng or .json, or in / for a folder");
                Err(Error::in_file(path, cause))
            }
        }
    }
}
