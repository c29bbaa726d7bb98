//! One sheet for a loader to read.

use std::path::PathBuf;

use crate::error::Result;
use crate::formats::Import;
use crate::sheet::LazySheet;

type Read = dyn FnOnce(&Import) -> Result<LazySheet> + Send;

/// One sheet for a [`Loader`](crate::Loader) to read.
#[must_use]
pub struct Load {
    pub(super) read: Box<Read>,
    pub(super) import: Import,
    pub(super) preload: Vec<String>,
}

impl Load {
    /// Reads a file or a folder, as [`open`](crate::open) does.
    pub fn open(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::new(move |import| import.open_lazy(&[path]))
    }

    /// Gets a [`Sheet`](crate::Sheet) or a [`LazySheet`] from `read`, which may cut it, and set its pivots and clips.
    ///
    /// A page waits while `read` runs, so there return a lazy sheet where you can. Its frames are decoded one by one.
    pub fn with<S: Into<LazySheet>>(read: impl FnOnce() -> Result<S> + Send + 'static) -> Self {
        Self::new(|_| read().map(Into::into))
    }

    fn new(read: impl FnOnce(&Import) -> Result<LazySheet> + Send + 'static) -> Self {
        Self { read: Box::new(read), import: Import::default(), preload: Vec::new() }
    }

    /// Sets how [`open`](Self::open) reads the file. The frames of any load are decoded within its
    /// [`max_bytes`](Import::max_bytes), and as [strictly](Import::strict) as it asks.
    pub fn with_import(self, import: Import) -> Self {
        Self { import, ..self }
    }

    /// Names the files that a page has to fetch first, as [`Options::with_preload`](crate::Options::with_preload) does.
    /// They are fetched while the scene runs. On a desktop they are ignored.
    pub fn with_preload(mut self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.preload.extend(paths.into_iter().map(Into::into));
        self
    }
}

impl std::fmt::Debug for Load {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Load").field("preload", &self.preload).finish_non_exhaustive()
    }
}
