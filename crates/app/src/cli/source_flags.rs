//! The flags that say what to open, which `play`, `info` and `export` share.

use std::path::PathBuf;
use std::time::Duration;

use kineograph::glam::UVec2;
use kineograph::{Color, Import, Timing};

use super::values;
use crate::content::{Cells, Cutting, Source};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Source", group = clap::ArgGroup::new("any_grid").args(["grid", "grid_count"]))]
pub struct SourceFlags {
    /// A project file, image, animation, video, Aseprite file, atlas, Godot scene, Unity clip, DragonBones skeleton, or Tiled or LDtk map; a folder; a pattern such as run_%03d.png; or several images
    #[arg(value_name = "PATH", required = true, help_heading = None)]
    paths: Vec<PathBuf>,
    /// The clip to use [default: all, or a skeleton's first animation]
    #[arg(long, value_name = "NAME")]
    clip: Vec<String>,
    /// Show only this layer or group of an Aseprite file or a map; may be repeated
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// Leave out this layer or group; may be repeated
    #[arg(long, value_name = "NAME")]
    hide_layer: Vec<String>,
    /// The level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Cut the image into cells of this size, row by row. With auto, the grid is found and its rows become clips
    #[arg(long, value_name = "WxH|auto", value_parser = cell_size)]
    grid: Option<CellSize>,
    /// Cut the image into this many columns and rows
    #[arg(long, value_name = "CxR", value_parser = values::columns_and_rows)]
    grid_count: Option<UVec2>,
    /// Cut the image into its islands of pixels, for a sheet that has no grid
    #[arg(long, conflicts_with = "any_grid")]
    islands: bool,
    /// Pixels before the first column and row [default: 0]
    #[arg(long, value_name = "N|X,Y", requires = "any_grid", value_parser = values::pixels_xy)]
    margin: Option<UVec2>,
    /// Pixels between cells [default: 0]
    #[arg(long, value_name = "N|X,Y", requires = "any_grid", value_parser = values::pixels_xy)]
    spacing: Option<UVec2>,
    /// Take only the first N cells
    #[arg(long, value_name = "N", requires = "any_grid", value_parser = values::frames)]
    count: Option<usize>,
    /// Make a clip of these cells, given as COLUMNS,ROWS counted from 1: 1-8,1 or 2,3-1
    #[arg(long, value_name = "SPEC", requires = "any_grid", conflicts_with = "clip")]
    cells: Vec<String>,
    /// Play at this frame rate, instead of the file's timing
    #[arg(long, value_name = "N", value_parser = values::rate)]
    fps: Option<f64>,
    /// Divide this time evenly among each clip's frames, instead of the file's timing
    #[arg(long, value_name = "SECONDS", conflicts_with = "fps", value_parser = values::positive_seconds)]
    period: Option<Duration>,
    /// Make this colour transparent
    #[arg(long, value_name = "RRGGBB", value_parser = values::color)]
    color_key: Option<Color>,
    /// Use this image for an atlas, instead of the one that the atlas names
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Files may also name what is in this folder; may be repeated
    #[arg(long, value_name = "DIR")]
    root: Vec<PathBuf>,
    /// The memory limit for reading and exporting, in MiB, and the size of play's cache [default: 4096 and 384]
    #[arg(long, value_name = "MIB", value_parser = values::mebibytes)]
    max_memory: Option<u64>,
    /// Fail on any warning, and decode every frame to look for one
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, Debug)]
enum CellSize {
    Auto,
    Given(UVec2),
}

fn cell_size(text: &str) -> Result<CellSize, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(CellSize::Auto);
    }
    values::size(text).map(CellSize::Given).map_err(|expected| format!("{expected}, or auto"))
}

impl SourceFlags {
    pub fn source(&self) -> Source {
        let mut import = Import::default();
        import.layers.clone_from(&self.layer);
        import.hidden_layers.clone_from(&self.hide_layer);
        import.level.clone_from(&self.level);
        import.image.clone_from(&self.image);
        import.roots.clone_from(&self.root);
        import.color_key = self.color_key;
        import.max_bytes = self.max_memory.unwrap_or(import.max_bytes);
        Source {
            paths: self.paths.clone(),
            sequence: None,
            import,
            cutting: self.cutting(),
            cells: self.cells.last().cloned(),
            timing: self.fps.map(Timing::Rate).or(self.period.map(Timing::Period)),
            clip: self.clip.last().cloned(),
            cache_size: self.max_memory,
            strict: self.strict,
            warnings: self.warnings(),
        }
    }

    fn cutting(&self) -> Option<Cutting> {
        let margin = self.margin.unwrap_or_default();
        let spacing = self.spacing.unwrap_or_default();
        let cells = |size| Cells { size, margin, spacing, count: self.count, rows_are_clips: false };
        match (self.grid, self.grid_count) {
            (Some(CellSize::Auto), _) => Some(Cutting::Detect(self.count)),
            (Some(CellSize::Given(size)), _) => Some(Cutting::Cells(cells(size))),
            (None, Some(count)) => Some(Cutting::Divide(cells(count))),
            (None, None) => self.islands.then_some(Cutting::Islands),
        }
    }

    /// Warnings about flags that are ignored.
    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (flag, values) in [("--clip", &self.clip), ("--cells", &self.cells)] {
            if let [_, .., last] = &values[..] {
                warnings.push(format!("only the last {flag} is used, which is {last:?}"));
            }
        }
        if matches!(self.grid, Some(CellSize::Auto)) && (self.margin.is_some() || self.spacing.is_some()) {
            warnings.push("--grid auto finds the margin and the spacing, so those flags are not used".to_owned());
        }
        warnings
    }
}
