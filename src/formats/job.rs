//! What the readers of one sheet share.

use std::fmt::Display;
use std::path::PathBuf;

use glam::UVec2;

use super::Import;
use super::file::File;
use super::locate::{Index, Store};
use crate::sheet::{check_count, check_size};

/// More would bury the first ones, which usually name the cause.
const MAX_WARNINGS: usize = 20;

pub(super) struct Job<'a> {
    pub import: &'a Import,
    pub store: Store<'a>,
    pub index: Index,
    pub warnings: Vec<String>,
    /// The files that were read, and those that were looked for in vain.
    pub consulted: Vec<PathBuf>,
    bytes: u64,
    frames: usize,
}

impl<'a> Job<'a> {
    pub fn new(import: &'a Import, store: Store<'a>) -> Self {
        Self {
            import,
            store,
            index: Index::default(),
            warnings: Vec::new(),
            consulted: Vec::new(),
            bytes: 0,
            frames: 0,
        }
    }

    pub fn warn(&mut self, file: &File<'_>, cause: impl Display) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(format!("{}: {cause}", file.path.display())),
            MAX_WARNINGS => self.warnings.push("further warnings are left out".to_owned()),
            _ => {}
        }
    }

    /// Counts memory against the limit, before it is allocated.
    pub fn reserve(&mut self, bytes: u64) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.import.max_bytes {
            return Err(format!(
                "the frames would take {} MiB, over the limit of {} MiB; --max-memory or `Import::max_bytes` raises it",
                self.bytes.div_ceil(1 << 20),
                self.import.max_bytes >> 20
            ));
        }
        Ok(())
    }

    /// Counts so many frames of one size against every limit.
    pub fn reserve_frames(&mut self, count: usize, size: UVec2) -> Result<(), String> {
        check_size(size)?;
        self.frames = self.frames.saturating_add(count);
        check_count(self.frames)?;
        self.reserve(count as u64 * bytes_of(size))
    }
}

/// What a picture of this size takes once decoded.
pub(super) fn bytes_of(size: UVec2) -> u64 {
    size.as_u64vec2().element_product().saturating_mul(4)
}
