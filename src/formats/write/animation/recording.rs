//! Writes a scene's frames to a file as they are drawn.

use std::path::Path;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::encoder::{Container, Encoder};
use crate::anim::Repeat;
use crate::error::{Cause, Error, Result};
use crate::formats::write::output::OutputFile;
use crate::formats::write::transaction::{Existing, Transaction};

/// A GIF or APNG that is being written.
pub(crate) struct Recording {
    /// Declared before the transaction, so that the file is closed before its folder is deleted.
    encoder: Encoder,
    transaction: Transaction,
}

impl Recording {
    /// Starts a file whose frames end at these times, in the format that the extension names. It replaces any
    /// existing file when it is finished.
    pub fn create(path: &Path, size: UVec2, ends: &[Duration], plays: Repeat) -> Result<Self> {
        let container = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Container::Gif,
            Some("apng" | "png") => Container::Apng,
            _ => {
                let cause = Cause::invalid_input("a recording's name must end in .gif, .apng or .png");
                return Err(Error::in_file(path, cause));
            }
        };
        let mut transaction = Transaction::new(Existing::Replace);
        let file = OutputFile::Staged(transaction.add_file(path)?);
        Ok(Self { encoder: Encoder::new(file, container, size, ends, plays, false)?, transaction })
    }

    /// Adds the next frame.
    pub fn push(&mut self, image: RgbaImage) -> Result<()> {
        self.encoder.push(image)
    }

    /// Commits the file, and returns a warning for each thing that the format could not hold.
    pub fn finish(self) -> Result<Vec<String>> {
        Ok([self.encoder.finish()?, self.transaction.commit()?].concat())
    }
}
