//! The state of one import: its options, its files, its warnings and its memory budget.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::PathBuf;

use glam::UVec2;

use super::options::Import;
use super::text::{self, Value};
use crate::error::{Cause, Error, Remedy, Result};
use crate::files::{InputFile, Locator, Store};
use crate::memory::{self, Need};
use crate::sheet::{
    FRAME_OVERHEAD_BYTES, LazyImage, LazySheet, Overhead, SPARE_BYTES, check_available, check_count, check_size,
};
use crate::warnings::Warnings;

/// Four atlas pages of 4096x4096.
const MAX_CACHE_BYTES: u64 = 256 << 20;

pub(crate) struct Job {
    pub import: Import,
    pub locator: Locator,
    pub warnings: Warnings,
    /// The stills of an earlier import whose files have not changed. A sequence replaces them with its own.
    pub known_stills: HashMap<PathBuf, KnownStill>,
    /// The folder whose subfolders are being read as clips.
    pub root: Option<PathBuf>,
    /// The memory and the frames that have been reserved so far.
    bytes: u64,
    frames: usize,
}

/// What the header of a still image says.
#[derive(Clone)]
pub(crate) struct KnownStill {
    pub image: LazyImage,
    pub caveat: Option<&'static str>,
}

impl Job {
    pub fn new(import: &Import, store: Store) -> Self {
        Self {
            import: import.clone(),
            locator: Locator::new(store, &import.roots),
            warnings: Warnings::default(),
            known_stills: HashMap::new(),
            root: None,
            bytes: 0,
            frames: 0,
        }
    }

    pub fn warn(&mut self, file: &InputFile, message: impl Display) {
        self.warnings.add(&file.path, message);
    }

    /// Leaves out one bad entry of a file with a warning, and gives `None`. Limits and disk errors stay errors.
    pub fn forgive<T>(&mut self, entry: Result<T>) -> Result<Option<T>> {
        self.warnings.forgive(entry, "it is left out")
    }

    /// Reads a list of named entries, such as tags, and leaves out those that are bad.
    pub fn read_entries<T>(
        &mut self,
        file: &InputFile,
        kind: &str,
        entries: &[Value],
        read: impl Fn(String, &Value) -> Result<T, Cause>,
    ) -> Result<Vec<T>> {
        let read = |entry: &Value| {
            let name: String = entry.required("name").map_err(|cause| cause.prefixed(format!("a {kind}: ")))?;
            read(name.clone(), entry).map_err(|cause| cause.prefixed(format!("the {kind} {name:?}: ")))
        };
        let mut good = Vec::new();
        for entry in entries {
            let entry = read(entry).map_err(|cause| file.error(cause));
            good.extend(self.forgive(entry)?);
        }
        Ok(good)
    }

    /// Warns of the values that were left out of a tree for their type. Call it once the tree has been read.
    pub fn warn_of_mistyped(&mut self, file: &InputFile, tree: &Value) {
        tree.visit_mistyped("", &mut |message| self.warn(file, message));
    }

    pub fn read_text(&mut self, file: &InputFile) -> Result<String> {
        let too_large = |cause| file.error(cause);
        // The bytes and the text are in memory together. A file past the limit on text has an error of its own.
        let length = file.length()?;
        if length <= text::MAX_TEXT_BYTES {
            self.check_working(2 * length).map_err(too_large)?;
        }
        let (text, is_guessed) = text::decode(&file.bytes(text::MAX_TEXT_BYTES)?);
        self.check_working(text::parsed_bytes(&text)).map_err(too_large)?;
        if is_guessed {
            self.warn(file, "it is neither UTF-8 nor UTF-16, so its names are read as Latin-1");
            self.locator.garbled.insert(file.path.clone());
        }
        Ok(text)
    }

    /// The error for a file of which nothing can be used: its first bad entry, if it had one.
    pub fn nothing_usable(&mut self, file: &InputFile) -> Error {
        self.warnings.first_loss().unwrap_or_else(|| file.error(Cause::corrupt("it has no frames")))
    }

    /// The image of an atlas page: the one in the options, or else the one that the atlas names.
    pub fn find_page(&mut self, atlas: &InputFile, name: &str, is_only_page: bool) -> Result<InputFile> {
        match &self.import.image {
            None => self.locator.page(atlas, name, is_only_page, &mut self.warnings),
            Some(path) if is_only_page => self.locator.exact(path),
            Some(_) => Err(atlas.error(Cause::invalid_input("one image was given for it, but it has several pages"))),
        }
    }

    /// Counts memory that the sheet keeps against the limit. Call it before allocating.
    pub fn reserve(&mut self, bytes: u64) -> Result<(), Cause> {
        let before = self.bytes;
        self.bytes = before.saturating_add(bytes);
        memory::check_limit(self.bytes, self.import.max_bytes, Remedy::MaxBytes)?;
        // Many small amounts add up, so available memory is checked again after every `SPARE_BYTES`.
        if self.bytes / SPARE_BYTES > before / SPARE_BYTES {
            check_available(bytes.max(SPARE_BYTES))?;
        }
        Ok(())
    }

    /// Counts the frames that a picture was cut into, which stay in memory.
    pub fn reserve_cut(&mut self, cut: &LazySheet) -> Result<(), Cause> {
        self.reserve(cut.frames.iter().map(|frame| decoded_bytes(frame.size()) + FRAME_OVERHEAD_BYTES).sum())
    }

    /// The files and folders that have been read, each once.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        self.locator.consulted.iter().filter(|path| seen.insert(*path) && crate::fs::exists(path)).cloned().collect()
    }

    /// Refuses a file if decoding one of its frames, of this size, takes too much memory.
    pub fn check_decoding(&self, size: UVec2, overhead: Overhead) -> Result<(), Cause> {
        let need = Need { kept: decoded_bytes(size), shared: overhead.cache, each_thread: overhead.each_thread };
        need.check(self.import.max_bytes, Remedy::MaxBytes)
    }

    /// Refuses memory that is needed for a while, such as a parser's tree.
    pub fn check_working(&self, bytes: u64) -> Result<(), Cause> {
        Need { shared: bytes, ..Need::default() }.check(self.import.max_bytes, Remedy::MaxBytes)
    }

    /// Checks `count` frames of one size against the limits on size and count, and one such frame against the memory
    /// limit.
    pub fn reserve_frames(&mut self, count: usize, size: UVec2) -> Result<(), Cause> {
        check_size(size)?;
        self.frames = self.frames.saturating_add(count);
        check_count(self.frames)?;
        check_memory(&self.import, decoded_bytes(size))
    }

    /// The most bytes that a file's frames may cache in total, such as for decoded pages.
    pub fn cache_budget(&self) -> u64 {
        (self.import.max_bytes / 4).min(MAX_CACHE_BYTES)
    }
}

/// Refuses memory that is needed all at once.
pub(super) fn check_memory(import: &Import, bytes: u64) -> Result<(), Cause> {
    Need::kept(bytes).check(import.max_bytes, Remedy::MaxBytes)
}

/// The bytes that an image of this size takes as RGBA.
pub(crate) fn decoded_bytes(size: UVec2) -> u64 {
    size.as_u64vec2().element_product().saturating_mul(4)
}
