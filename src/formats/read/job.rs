//! The state of one import: its options, its files, its warnings and its memory budget.

use std::fmt::Display;

use glam::UVec2;

use super::options::Import;
use crate::error::{Cause, Remedy, Result};
use crate::formats::files::{InputFile, Locator, Store};
use crate::formats::warnings::Warnings;
use crate::sheet::{check_count, check_size};

pub(in crate::formats) struct Job<'a> {
    pub import: &'a Import,
    pub locator: Locator<'a>,
    pub warnings: Warnings,
    /// The memory and the frames that have been reserved so far.
    bytes: u64,
    frames: usize,
}

impl<'a> Job<'a> {
    pub fn new(import: &'a Import, store: Store<'a>) -> Self {
        Self { import, locator: Locator::new(store), warnings: Warnings::default(), bytes: 0, frames: 0 }
    }

    pub fn warn(&mut self, file: &InputFile<'_>, message: impl Display) {
        self.warnings.add(&file.path, message);
    }

    /// The image of an atlas page: the one in the options, or else the one that the atlas names.
    pub fn find_page(&mut self, atlas: &InputFile<'_>, name: &str, is_only_page: bool) -> Result<InputFile<'a>> {
        match &self.import.image {
            None => self.locator.page(atlas, name, is_only_page, &mut self.warnings),
            Some(path) if is_only_page => self.locator.exact(path),
            Some(_) => Err(atlas.error(Cause::invalid_input("one image was given for it, but it has several pages"))),
        }
    }

    /// Counts memory against the limit. Call it before allocating.
    pub fn reserve(&mut self, bytes: u64) -> Result<(), Cause> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.import.max_bytes {
            let (needed, limit) = (self.bytes.div_ceil(1 << 20), self.import.max_bytes >> 20);
            let message = format!("the frames would take {needed} MiB, over the limit of {limit} MiB");
            return Err(Cause::past_limit(message).with_remedy(Remedy::MaxBytes));
        }
        Ok(())
    }

    /// Counts `count` frames of one size against the limits on size, count and memory.
    pub fn reserve_frames(&mut self, count: usize, size: UVec2) -> Result<(), Cause> {
        check_size(size)?;
        self.frames = self.frames.saturating_add(count);
        check_count(self.frames)?;
        self.reserve(count as u64 * decoded_bytes(size))
    }
}

/// The bytes that an image of this size takes as RGBA.
pub(super) fn decoded_bytes(size: UVec2) -> u64 {
    size.as_u64vec2().element_product().saturating_mul(4)
}
