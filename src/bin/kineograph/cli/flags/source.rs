//! The flags that say what to open, which `play`, `info` and `export` share.

use std::path::PathBuf;
use std::time::Duration;

use kineograph::glam::UVec2;
use kineograph::{Color, Grid, Import, Timing};

use super::values;
use crate::viewer::content::Source;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Source")]
pub struct SourceFlags {
    /// An image, animation, Aseprite file, atlas or DragonBones skeleton; a folder; a pattern such as run_%03d.png; or several images
    #[arg(value_name = "PATH", required = true, help_heading = None)]
    paths: Vec<PathBuf>,
    /// The clip to use [default: all, or a skeleton's first animation]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Show only this layer or group of an Aseprite file; may be repeated
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// Leave out this layer or group; may be repeated
    #[arg(long, value_name = "NAME")]
    hide_layer: Vec<String>,
    /// Cut the image into cells of this size, row by row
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
    /// Make a clip of these cells, given as COLUMNS,ROWS counted from 1: 1-8,1 or 2,3-1
    #[arg(long, value_name = "SPEC", requires = "grid", conflicts_with = "clip")]
    cells: Option<String>,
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
    /// The memory limit for decoded images, in MiB [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = values::mebibytes)]
    max_memory: Option<u64>,
}

impl SourceFlags {
    pub fn source(&self) -> Source {
        let mut import = Import::default();
        import.layers.clone_from(&self.layer);
        import.hidden_layers.clone_from(&self.hide_layer);
        import.image.clone_from(&self.image);
        import.color_key = self.color_key;
        import.max_bytes = self.max_memory.unwrap_or(import.max_bytes);
        let grid = self.grid.map(|cell| {
            let grid = Grid::new(cell.x, cell.y).margin(self.margin.unwrap_or(0)).spacing(self.spacing.unwrap_or(0));
            self.count.map_or(grid, |count| grid.count(count))
        });
        Source {
            paths: self.paths.clone(),
            import,
            grid,
            cells: self.cells.clone(),
            timing: self.fps.map(Timing::Rate).or(self.period.map(Timing::Period)),
            clip: self.clip.clone(),
        }
    }
}
