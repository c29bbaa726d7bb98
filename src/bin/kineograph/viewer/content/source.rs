//! Which files to open, and how to turn them into a sheet.

use std::path::PathBuf;

use kineograph::{Clip, Error, Grid, Import, Progress, Result, Sheet, Timing};

use super::animation::{self, Animation};
use crate::viewer::reporter::Reporter;

/// The name of the clip that is made from [`Source::cells`].
const CELLS_CLIP: &str = "cells";

#[derive(Clone, Default)]
pub struct Source {
    pub paths: Vec<PathBuf>,
    pub import: Import,
    /// Cuts the image into frames.
    pub grid: Option<Grid>,
    /// Cells of the grid to make a clip of, as `Sheet::cells` takes them.
    pub cells: Option<String>,
    /// Replaces the file's timing.
    pub timing: Option<Timing>,
    /// The name of the animation to select.
    pub clip: Option<String>,
}

impl Source {
    /// A source for other files. It keeps only the memory limit, since the other options describe these files.
    pub fn for_other_paths(&self, paths: Vec<PathBuf>) -> Self {
        let mut other = Self { paths, ..Self::default() };
        other.import.max_bytes = self.import.max_bytes;
        other
    }

    /// Reads the files, and checks that the selected animation exists.
    pub fn open(&self, reporter: &impl Reporter) -> Result<Sheet> {
        let sheet = reporter.with_progress(|progress| self.import_with(progress).open(&self.paths))?;
        let sheet = self.prepare(sheet, reporter)?;
        self.animation(&sheet).map(|_| sheet)
    }

    pub fn import_with(&self, progress: Progress) -> Import {
        let mut import = self.import.clone();
        import.progress = progress;
        import
    }

    /// Reports the warnings of a sheet that has just been read, and applies the grid, the cells and the timing.
    pub fn prepare(&self, mut sheet: Sheet, reporter: &impl Reporter) -> Result<Sheet> {
        reporter.warnings(&sheet);
        if let Some(grid) = self.grid {
            sheet = sheet.cut(grid).map_err(|error| self.attach_path(error))?;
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

    /// The selected clip or motion.
    pub fn animation(&self, sheet: &Sheet) -> Result<Animation> {
        let name = self.clip.as_deref().or(self.cells.as_ref().map(|_| CELLS_CLIP));
        animation::find(sheet, name).map_err(|error| self.attach_path(error))
    }

    /// A short name for a title.
    pub fn name(&self) -> String {
        let first = self.paths.first().map(|path| path.file_name().unwrap_or(path.as_os_str())).unwrap_or_default();
        match self.paths.len() {
            0 | 1 => first.display().to_string(),
            count => format!("{} and {} more", first.display(), count - 1),
        }
    }

    /// Shortens the paths in a message by removing the folder that these files are in.
    pub fn strip_folder(&self, message: &str) -> String {
        let folder = self.paths.first().and_then(|path| path.parent()).filter(|folder| folder.file_name().is_some());
        folder.map_or_else(|| message.to_owned(), |folder| message.replace(&*folder.join("").to_string_lossy(), ""))
    }

    /// Makes an error about an invalid value name the file that the value does not fit.
    pub fn attach_path(&self, error: Error) -> Error {
        match (error, self.paths.first()) {
            (Error::Invalid(cause), Some(path)) => Error::file(path, cause),
            (error, _) => error,
        }
    }
}
