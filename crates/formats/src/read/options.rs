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
/// let mut import = kineograph::Import::default();
/// import.color_key = Some(kineograph::Color::hex(0xff00ff));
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
    /// The level of an LDtk project to read, by name or as `world/name`. By default it is the first.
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
