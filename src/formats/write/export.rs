//! Chooses the writer for a path.

use std::path::Path;

use glam::UVec2;

use super::options::Export;
use super::{animation, folder, packed};
use crate::error::{Cause, Error, Result, one_line, require};
use crate::sheet::{Sheet, check_size};

impl Export {
    /// Writes the sheet in the format that the path's extension names. Returns warnings, such as about what the
    /// format could not hold.
    ///
    /// | Path ends in | Writes |
    /// |---|---|
    /// | `/`, or no extension | The clip's frames in their listed order, as `0000.png`, `0001.png` and so on |
    /// | `.gif`, `.apng` | The clip as it plays; frames of different sizes are centred |
    /// | `.json` | A packed sheet in Aseprite's JSON, and its `.png` beside it |
    ///
    /// The output appears whole or not at all, and two exports to one place never mix. In a folder, the only other
    /// files that are removed are surplus frames that an earlier export wrote.
    ///
    /// # Errors
    /// If the extension or the clip is unknown, an image would be too large, a file is in the way, or writing fails.
    /// The old files are then in place; if even restoring them fails, the message says where they are.
    pub fn write(&self, sheet: &Sheet, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let (path, clip) = (path.as_ref(), sheet.clip(&self.clip)?);
        require!(self.scale > 0, "the scale must be 1 or more");
        let largest = clip.frames().iter().fold(UVec2::ONE, |size, &index| size.max(sheet.frames[index].size()));
        let largest = largest.saturating_mul(UVec2::splat(self.scale));
        check_size(largest)
            .map_err(|cause| Error::in_file(path, cause.prefixed(format!("at a scale of {}, ", self.scale))))?;
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let warnings = match path.extension().filter(|_| !is_folder).map(|extension| extension.to_ascii_lowercase()) {
            None => folder::write(self, sheet, &clip, path),
            Some(extension) if extension == "json" => packed::write(self, sheet, &clip, path),
            Some(extension) if extension == "gif" || extension == "apng" => {
                animation::write(self, sheet, &clip, largest, path)
            }
            Some(_) => {
                let cause = Cause::invalid_input("the name must end in .gif, .apng or .json, or in / for a folder");
                Err(Error::in_file(path, cause))
            }
        }?;
        Ok(warnings.iter().map(|warning| one_line(format!("{}: {warning}", path.display()))).collect())
    }
}
