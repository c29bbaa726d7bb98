//! Which files to open, and how to turn them into a sheet.

use std::path::{Path, PathBuf};

use kineograph::error::ErrorKind;
use kineograph::formats::Progress;
use kineograph::sheet::{Format, LazySheet};
use kineograph::{Clip, Error, Grid, Import, Result, Timing};

use super::animation::{self, Animation};
use super::cutting::{self, Cutting};
use crate::text::with_flags;

/// The name of the clip that is made from [`Source::cells`].
pub const CELLS_CLIP: &str = "cells";
/// A sheet up to this size is decoded on opening, which is quick and finds any corrupt frames. A browser has no threads
/// to decode with later, so there every sheet is decoded on opening.
const MAX_EAGER_BYTES: u64 = 64 << 20;
/// The largest picture to search for a grid: 4096x4096, which takes under a second.
const MAX_HINT_BYTES: u64 = 64 << 20;

#[derive(Clone, Default)]
pub struct Source {
    pub paths: Vec<PathBuf>,
    /// The path to show for several images that are one sequence. It need not exist.
    pub sequence: Option<PathBuf>,
    pub import: Import,
    /// Cuts the image into frames.
    pub cutting: Option<Cutting>,
    /// Cells of the grid to make a clip of, as `Sheet::cells` takes them.
    pub cells: Option<String>,
    /// Replaces the file's timing.
    pub timing: Option<Timing>,
    /// The name of the animation to select.
    pub clip: Option<String>,
    /// The size of the viewer's frame cache in bytes, or `None` for the library's default.
    pub cache_size: Option<u64>,
    /// Whether any warning is a failure.
    pub strict: bool,
    /// Warnings about the options themselves.
    pub warnings: Vec<String>,
}

impl Source {
    /// A source for other files. It keeps only the memory limit and root folders; other options are file-specific.
    pub fn for_other_paths(&self, paths: Vec<PathBuf>) -> Self {
        Self { paths, import: self.import.for_other_files(), ..Self::default() }
    }

    /// Decodes a sheet that has just been opened, if it is small, and applies the cutting, the cells and the timing.
    pub fn prepare(&self, mut sheet: LazySheet, progress: Progress) -> Result<LazySheet> {
        let mut import = self.import.clone();
        import.progress = progress;
        self.check(&sheet)?;
        if let Some(cutting) = self.cutting {
            sheet = cutting.apply(&import, sheet).map_err(|error| self.attach_path(error))?;
        } else if !self.is_long(&sheet) {
            sheet = import.load(sheet)?.into();
        } else if self.strict {
            import.verify(&mut sheet)?;
        }
        if let Some(spec) = &self.cells {
            let frames = sheet.cells(spec).map_err(|error| self.attach_path(error))?;
            let frame_duration = sheet.clip("all")?.durations()[0];
            sheet.set_clip(CELLS_CLIP, Clip::new(frames, Timing::Each(frame_duration))?)?;
        }
        if let Some(timing) = self.timing.clone() {
            sheet.set_timing(timing)?;
        }
        Ok(sheet)
    }

    /// Refuses options that such a sheet has no use for.
    pub fn check(&self, sheet: &LazySheet) -> Result<()> {
        if sheet.map().is_some() && self.timing.is_some() {
            let cause = "a map's tiles each keep their own timing, so --fps and --period do not apply";
            return Err(self.attach_path(Error::invalid(cause)));
        }
        Ok(())
    }

    /// Whether any playback option is set. If so, even a folder of several assets is played instead of browsed.
    pub fn has_options(&self) -> bool {
        let Import { layers, hidden_layers, color_key, image, level, .. } = &self.import;
        self.cutting.is_some()
            || self.timing.is_some()
            || self.clip.is_some()
            || self.strict
            || color_key.is_some()
            || image.is_some()
            || level.is_some()
            || !layers.is_empty()
            || !hidden_layers.is_empty()
    }

    /// Whether a sheet is too large to decode on opening, so that its frames are decoded on demand.
    pub fn is_long(&self, sheet: &LazySheet) -> bool {
        decoded_bytes(sheet) > MAX_EAGER_BYTES.min(self.import.max_bytes / 4) && !cfg!(target_arch = "wasm32")
    }

    /// Reports the warnings of a sheet that has just been read. If the source is strict, a warning is an error.
    pub fn report(&self, sheet: &LazySheet, warn: impl FnOnce(&[String])) -> Result<()> {
        let mut warnings = self.warnings.clone();
        warnings.extend(sheet.warnings().iter().map(ToString::to_string));
        if let Some(Cutting::Cells(cells)) = self.cutting
            && let Some(warning) = cutting::mistaken_for_count(cells, sheet.frames().len())
        {
            warnings.push(format!("{}: {warning}", self.name()));
        }
        warn(&warnings);
        if self.strict && !warnings.is_empty() {
            return Err(self.attach_path(Error::invalid("it has warnings, and --strict allows none")));
        }
        Ok(())
    }

    /// A hint for the user if the sheet is a single picture that looks like a grid, and was not cut.
    pub fn grid_hint(&self, sheet: &LazySheet) -> Option<String> {
        let is_picture =
            self.cutting.is_none() && sheet.format() == Format::Still && decoded_bytes(sheet) <= MAX_HINT_BYTES;
        if !is_picture {
            return None;
        }
        let picture = self.import.load(sheet.clone()).ok()?;
        let frame = &picture.frames()[0];
        let cells = picture.cut(Grid::detect(&frame.image, &frame.name)?).ok()?;
        let count = cells.frames().len();
        let (width, height) = cells.frames()[0].image.dimensions();
        (count > 1).then(|| format!("it looks like a grid of {count} frames of {width}x{height}"))
    }

    /// The selected clip or motion.
    pub fn animation(&self, sheet: &LazySheet) -> Result<Animation> {
        animation::find(sheet, self.chosen_clip()).map_err(|error| self.attach_path(error))
    }

    pub fn chosen_clip(&self) -> Option<&str> {
        self.clip.as_deref().or(self.cells.as_ref().map(|_| CELLS_CLIP))
    }

    /// A short name for a title.
    pub fn name(&self) -> String {
        let name = self.path().file_name().unwrap_or(self.path().as_os_str()).display();
        match self.paths.len() {
            count @ 2.. if self.sequence.is_none() => format!("{name} and {} more", count - 1),
            _ => name.to_string(),
        }
    }

    /// The one path that stands for all the files.
    pub fn path(&self) -> &Path {
        self.sequence.as_ref().or(self.paths.first()).map_or(Path::new(""), |path| path)
    }

    /// A message as the window shows it: with flags, and without the folder that these files are in.
    pub fn strip_folder(&self, message: &str) -> String {
        let folder = self.paths.first().and_then(|path| path.parent()).filter(|folder| folder.file_name().is_some());
        let message = with_flags(message);
        match folder {
            Some(folder) => message.replace(&*folder.join("").to_string_lossy(), ""),
            None => message,
        }
    }

    /// Adds the source's path to an error about an invalid value or a limit, if the error has no path.
    pub fn attach_path(&self, error: Error) -> Error {
        let is_about_a_value = matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::LimitExceeded);
        match self.paths.first() {
            Some(path) if is_about_a_value && error.path().is_none() => error.with_path(path),
            _ => error,
        }
    }
}

/// The bytes that a sheet's frames take once they are decoded.
pub fn decoded_bytes(sheet: &LazySheet) -> u64 {
    let sizes = sheet.frames().iter().map(|frame| frame.image.dimensions());
    sizes.map(|(width, height)| 4 * u64::from(width) * u64::from(height)).sum()
}
