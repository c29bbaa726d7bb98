//! The flags that say what to open, which `play`, `info` and `export` share.

use std::path::PathBuf;
use std::time::Duration;

use kineograph::glam::UVec2;
use kineograph::{Clip, Color, Error, Grid, Import, Progress, Result, Sheet, Timing};

use crate::catalogue::{self, Entry};
use crate::{console, progress, values};

/// The name of the clip that `--cells` makes.
const CELLS: &str = "cells";

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Source")]
pub struct Source {
    /// A picture, animation, Aseprite file, atlas or DragonBones skeleton; a folder; a pattern such as run_%03d.png; or several pictures
    #[arg(value_name = "PATH", required = true, help_heading = None)]
    pub paths: Vec<PathBuf>,
    /// The clip [default: all, or a skeleton's first animation]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Show only this layer or group of an Aseprite file; may be repeated
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// Leave out this layer or group; may be repeated
    #[arg(long, value_name = "NAME")]
    hide_layer: Vec<String>,
    /// Cut the picture into cells of this size, row by row
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    grid: Option<UVec2>,
    /// Pixels before the first column and row [default: 0]
    #[arg(long, value_name = "N", requires = "grid", value_parser = values::pixels)]
    margin: Option<u32>,
    /// Pixels between cells [default: 0]
    #[arg(long, value_name = "N", requires = "grid", value_parser = values::pixels)]
    spacing: Option<u32>,
    /// Take only the first N cells
    #[arg(long, value_name = "N", requires = "grid", value_parser = values::frames)]
    count: Option<usize>,
    /// A clip of cells, columns then rows from 1: 1-8,1 or 2,3-1
    #[arg(long, value_name = "SPEC", requires = "grid", conflicts_with = "clip")]
    cells: Option<String>,
    /// Frames a second, in place of the file's timing
    #[arg(long, value_name = "N", value_parser = values::rate)]
    fps: Option<f64>,
    /// The time that a clip's frames take, in place of the file's timing
    #[arg(long, value_name = "SECONDS", conflicts_with = "fps", value_parser = values::positive_seconds)]
    period: Option<Duration>,
    /// Make this colour transparent
    #[arg(long, value_name = "RRGGBB", value_parser = values::color)]
    color_key: Option<Color>,
    /// The picture of an atlas, in place of the one that it names
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// The most memory for decoded pictures, in MiB [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = values::mebibytes)]
    max_memory: Option<u64>,
}

impl Source {
    /// Other files, without the flags that were about these.
    pub fn elsewhere(&self, paths: Vec<PathBuf>) -> Self {
        Self { paths, max_memory: self.max_memory, ..Self::default() }
    }

    /// The clip or motion that is asked for.
    pub fn entry(&self, sheet: &Sheet) -> Result<Entry> {
        let name = self.clip.as_deref().or(self.cells.as_ref().map(|_| CELLS));
        catalogue::find(sheet, name).map_err(|cause| self.blame(cause))
    }

    /// What to call it in a title.
    pub fn name(&self) -> String {
        let first = self.paths.first().map(|path| path.file_name().unwrap_or(path.as_os_str())).unwrap_or_default();
        match self.paths.len() {
            0 | 1 => first.display().to_string(),
            count => format!("{} and {} more", first.display(), count - 1),
        }
    }

    /// A message without the folder that these files are in.
    pub fn shorten(&self, message: &str) -> String {
        let folder = self.paths.first().and_then(|path| path.parent()).filter(|folder| folder.file_name().is_some());
        folder.map_or_else(|| message.to_owned(), |folder| message.replace(&*folder.join("").to_string_lossy(), ""))
    }

    pub fn import(&self, progress: Progress) -> Import {
        let mut import = Import::default();
        import.layers.clone_from(&self.layer);
        import.hidden_layers.clone_from(&self.hide_layer);
        import.image.clone_from(&self.image);
        import.color_key = self.color_key;
        import.max_bytes = self.max_memory.unwrap_or(import.max_bytes);
        import.progress = progress;
        import
    }

    /// Cuts and times a sheet that has been read, and prints its warnings.
    pub fn shape(&self, mut sheet: Sheet) -> Result<Sheet> {
        console::warnings(&sheet);
        if let Some(cell) = self.grid {
            let grid = Grid::new(cell.x, cell.y).margin(self.margin.unwrap_or(0)).spacing(self.spacing.unwrap_or(0));
            sheet = sheet.cut(self.count.map_or(grid, |count| grid.count(count))).map_err(|cause| self.blame(cause))?;
        }
        if let Some(spec) = &self.cells {
            let (frames, each) =
                (sheet.cells(spec).map_err(|cause| self.blame(cause))?, sheet.clip("all")?.durations()[0]);
            sheet.set_clip(CELLS, Clip::new(frames, Timing::Each(each))?)?;
        }
        if let Some(timing) = self.fps.map(Timing::Rate).or(self.period.map(Timing::Period)) {
            sheet.set_timing(timing)?;
        }
        Ok(sheet)
    }

    pub fn open(&self) -> Result<Sheet> {
        let sheet = self.shape(progress::with_bar("reading", |progress| self.import(progress).open(&self.paths))?)?;
        self.entry(&sheet).map(|_| sheet)
    }

    pub fn blame(&self, error: Error) -> Error {
        match (error, self.paths.first()) {
            (Error::Invalid(cause), Some(path)) => Error::file(path, cause),
            (error, _) => error,
        }
    }
}

/// Refuses to write over a file that was read.
pub fn protect<'a>(inputs: &[PathBuf], outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let is_input = |real: PathBuf| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real));
    match outputs.into_iter().find(|output| output.canonicalize().is_ok_and(is_input)) {
        Some(output) => {
            Err(kineograph::Error::file(output, "it is an input, which is never changed; choose another name"))
        }
        None => Ok(()),
    }
}
