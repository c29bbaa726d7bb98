//! The options of an export.

use std::ops::Range;
use std::path::PathBuf;

use crate::error::{Result, require};
use crate::files::Root;
use crate::geom::Color;
use crate::progress::Progress;
use crate::sheet::{MAX_BYTES, MAX_SIDE};

/// Options for writing a [`Sheet`](crate::sheet::Sheet) to files. Exporting needs no GPU. An option that does not apply
/// to the format gives a warning.
///
/// ```
/// # use kineograph_formats as kineograph;
/// # std::env::set_current_dir("../..").unwrap();
/// let folder = tempfile::tempdir().unwrap();
/// let fox = kineograph::open("assets/fox")?;
/// kineograph::Export::default().write(&fox, folder.path().join("fox.json"))?;
/// assert_eq!(kineograph::open(folder.path().join("fox.json"))?.frames().len(), 22);
/// # Ok::<(), kineograph_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "ExportOptions", alias = "save")]
pub struct Export {
    /// The clip to write; `all` by default. A packed sheet of `all` keeps the other clips too.
    pub clip: String,
    /// Whether to write each clip but `all` to an output of its own, in place of [`clip`](Self::clip). The path must
    /// have `{clip}` in it, which is replaced by a safe form of the clip's name. Missing folders are created. A frame
    /// that is in no clip and no series counts as a clip of its own name.
    pub each_clip: bool,
    /// The part of the clip to write, as indices into its frames. By default it is written whole.
    pub frames: Option<Range<usize>>,
    /// Whether to crop all frames to the one rectangle that holds what is drawn in any of them.
    #[doc(alias = "trim")]
    pub crop: bool,
    /// The factor to scale by; 1 by default. A whole number repeats each pixel. With any other, each new pixel is the
    /// mean of the area that it covers.
    #[doc(alias = "downscale", alias = "resize", alias = "shrink", alias = "resample")]
    pub scale: f64,
    /// The colour to flatten the frames onto. Its alpha is ignored.
    #[doc(alias = "matte")]
    pub background: Option<Color>,
    /// Whether a GIF that has too many colours is dithered. The pattern is fixed, so still areas stay still.
    pub dither: bool,
    /// The most bytes that a GIF may take. A larger one is reduced by fewer colours, lossy coding and dropped frames,
    /// whichever mix stays closest to the original. Its speed does not change.
    #[doc(alias = "lossy", alias = "optimize")]
    pub max_file_size: Option<u64>,
    /// The cells in each row of a `.png`. By default it has one row.
    pub columns: Option<u32>,
    /// The transparent pixels between frames. The default is 1 in a packed sheet, and 0 in a `.png`.
    #[doc(alias = "spacing")]
    pub padding: Option<u32>,
    /// How many times the edge pixels of each frame are repeated around it, in a packed sheet or a `.png`.
    pub extrude: u32,
    /// Whether transparent pixels take the colour of the visible ones near them, so that an engine which filters straight
    /// alpha shows no dark fringe. By default they do in a `.atlas` and a `.tres`. A `.png` or a `.json` has to ask.
    #[doc(alias = "alpha bleeding", alias = "dilate")]
    pub bleed: Option<bool>,
    /// Trimming and cropping take pixels whose alpha is at most this for empty; 0 by default.
    pub trim_threshold: u8,
    /// Whether the sides of a packed sheet's pages are powers of two.
    #[doc(alias = "POT")]
    pub power_of_two: bool,
    /// The longest side of a packed sheet's page; 16,384 by default. Frames that do not fit go on further pages.
    pub max_size: u32,
    /// The kind of JSON that a `.json` has.
    pub json_format: JsonFormat,
    /// Whether existing files are overwritten, and an earlier export's surplus frames and pages removed. Files that
    /// the sheet was read from are never touched, and nor are the pages of another sheet.
    #[doc(alias = "overwrite", alias = "force")]
    pub replace: bool,
    /// Whether the output's folder is created if it is missing.
    pub create_folders: bool,
    /// The folders that the output must stay within, if a project file has named it.
    pub(crate) root: Option<Root>,
    /// Further files that are never touched, such as those that the sheet was made from.
    pub protect: Vec<PathBuf>,
    /// The most memory that decoding and encoding may take; 4 GiB by default, or 1 GiB in a browser.
    pub max_bytes: u64,
    /// Whether any warning of the export is an error, in which case nothing is written.
    pub strict: bool,
    /// Receives a report for each frame that is written.
    pub progress: Progress,
}

/// The kinds of JSON that can describe a packed sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JsonFormat {
    /// Aseprite's array form. It opens again with nothing lost.
    #[default]
    Aseprite,
    /// TexturePacker's hash form, which Phaser and PixiJS load.
    TexturePacker,
}

impl Default for Export {
    fn default() -> Self {
        Self {
            clip: "all".to_owned(),
            each_clip: false,
            frames: None,
            crop: false,
            scale: 1.0,
            background: None,
            dither: false,
            columns: None,
            padding: None,
            extrude: 0,
            bleed: None,
            trim_threshold: 0,
            power_of_two: false,
            max_file_size: None,
            create_folders: false,
            root: None,
            max_size: MAX_SIDE,
            json_format: JsonFormat::default(),
            replace: false,
            protect: Vec::new(),
            max_bytes: MAX_BYTES,
            strict: false,
            progress: Progress::default(),
        }
    }
}

impl Export {
    /// The longest side that a page can have.
    pub(super) fn page_side(&self) -> u32 {
        if self.power_of_two { 1 << self.max_size.ilog2() } else { self.max_size }
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { scale, max_size, .. } = *self;
        require!(scale > 0.0 && scale.is_finite(), "the scale must be above 0, not {scale}");
        require!(self.columns != Some(0), "there must be 1 column or more");
        require!((1..=MAX_SIDE).contains(&max_size), "a page's side must be from 1 to {MAX_SIDE}, not {max_size}");
        let border = self.extrude.max(self.padding.unwrap_or(0));
        require!(border <= MAX_SIDE, "padding and extrusion may be {MAX_SIDE} pixels at most, not {border}");
        Ok(())
    }
}
