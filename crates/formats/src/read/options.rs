//! The options of an import.

use std::path::PathBuf;

use crate::geom::Color;
use crate::progress::Progress;
use crate::sheet::MAX_BYTES;

/// Options for reading files. [`open`](crate::open) and [`decode`](crate::decode) use the defaults.
///
/// ```
/// # mod kineograph { pub use {kineograph_core::Color, kineograph_formats::Import}; }
/// # std::env::set_current_dir("../..").unwrap();
/// let import = kineograph::Import::default().with_color_key(kineograph::Color::hex(0xff00ff));
/// let sheet = import.open(&["assets/fox/1.png", "assets/fox/2.png"])?;
/// assert_eq!(sheet.frames().len(), 2);
/// # Ok::<(), kineograph_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "ImportOptions", alias = "loader")]
pub struct Import {
    /// The layers or groups of an Aseprite file or a map to show, by name or as `group/name`, even if they
    /// are hidden. If there are none, those that are visible in the file are shown. A leading `/` makes it a full path,
    /// so `/name` does not match a layer inside a group.
    pub layers: Vec<String>,
    /// The layers or groups to leave out.
    pub hidden_layers: Vec<String>,
    /// Whether each layer and each group of an Aseprite file also becomes a [part](crate::sheet::Sheet::parts) of the
    /// sheet, even if it is hidden in the file. Reference layers and `hidden_layers` do not.
    #[doc(alias = "split layers")]
    pub parts: bool,
    /// The level of an LDtk project to read, by its name, as `world/name`, or by its id. By default it is the first.
    pub level: Option<String>,
    /// Pixels of this colour become transparent. Its alpha is ignored.
    #[doc(alias = "chroma key")]
    pub color_key: Option<Color>,
    /// The image to use for a single-page atlas, instead of the one that the atlas names.
    pub image: Option<PathBuf>,
    /// Extra folders that an opened file may refer to.
    ///
    /// A file may always refer to files in its own root folder: its highest ancestor that is still below Downloads,
    /// Desktop, Documents, the home, the temporary folder or the top of the file system. Anything else counts as
    /// missing, so that a stranger's file cannot put your pictures into an export.
    #[doc(alias = "sandbox", alias = "search path")]
    pub roots: Vec<PathBuf>,
    /// The most memory that reading may take, with the decoded frames; 4 GiB by default, or 1 GiB in a browser. A lazy
    /// sheet counts one frame, and not their total.
    pub max_bytes: u64,
    /// Whether any warning is an error, so that a flawed file fails a build.
    #[doc(alias = "deny warnings")]
    pub strict: bool,
    /// Receives a report for each frame that is decoded.
    pub progress: Progress,
}

impl Default for Import {
    fn default() -> Self {
        Self {
            layers: Vec::new(),
            hidden_layers: Vec::new(),
            parts: false,
            level: None,
            color_key: None,
            image: None,
            roots: Vec::new(),
            max_bytes: MAX_BYTES,
            strict: false,
            progress: Progress::default(),
        }
    }
}

impl Import {
    /// Its limits and its root folders, without the options that suit only one file.
    #[must_use]
    pub fn for_other_files(&self) -> Self {
        Self { roots: self.roots.clone(), max_bytes: self.max_bytes, ..Self::default() }
    }

    /// Sets [`layers`](Self::layers).
    #[must_use]
    pub fn with_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { layers: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`hidden_layers`](Self::hidden_layers).
    #[must_use]
    pub fn with_hidden_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { hidden_layers: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`parts`](Self::parts).
    #[must_use]
    pub fn with_parts(self) -> Self {
        Self { parts: true, ..self }
    }

    /// Sets [`level`](Self::level).
    #[must_use]
    pub fn with_level(self, name: &str) -> Self {
        Self { level: Some(name.to_owned()), ..self }
    }

    /// Sets [`color_key`](Self::color_key).
    #[must_use]
    pub fn with_color_key(self, color: Color) -> Self {
        Self { color_key: Some(color), ..self }
    }

    /// Sets [`image`](Self::image).
    #[must_use]
    pub fn with_image(self, path: impl Into<PathBuf>) -> Self {
        Self { image: Some(path.into()), ..self }
    }

    /// Sets [`roots`](Self::roots).
    #[must_use]
    pub fn with_roots(self, folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { roots: folders.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`max_bytes`](Self::max_bytes).
    #[must_use]
    pub fn with_max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Sets [`strict`](Self::strict).
    #[must_use]
    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Sets [`progress`](Self::progress).
    #[must_use]
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }
}
