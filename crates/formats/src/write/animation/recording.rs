//! Writes a scene's frames to a file as they are drawn.

use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::encoder::{Container, Encoder};
use crate::anim::Repeat;
use crate::error::{Cause, Error, Result};
use crate::write::output::{Destination, Output};

/// A GIF or APNG that is being written.
#[doc(hidden)]
pub struct Recording {
    /// Declared before the output, so that the file is closed before its folder is deleted.
    encoder: Encoder,
    output: Output,
    destination: Destination,
}

impl Recording {
    /// Starts a file whose frames end at these times, in the format that the extension names.
    pub fn create(destination: Destination, size: UVec2, ends: &[Duration], plays: Repeat) -> Result<Self> {
        let path = &destination.path;
        let container = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Container::Gif,
            Some("apng" | "png") => Container::Apng,
            _ => {
                let cause = Cause::invalid_input("a recording's name must end in .gif, .apng or .png");
                return Err(Error::in_file(path, cause));
            }
        };
        let (output, file) = destination.stage()?;
        Ok(Self { encoder: Encoder::new(file, container, size, ends, plays, false)?, output, destination })
    }

    /// Adds the next frame.
    pub fn push(&mut self, image: RgbaImage) -> Result<()> {
        self.encoder.push(image)
    }

    /// Commits the file, with a notice for each thing that the format could not hold.
    pub fn finish(self) -> Result<()> {
        self.destination.commit(self.output, self.encoder.finish()?)
    }
}
