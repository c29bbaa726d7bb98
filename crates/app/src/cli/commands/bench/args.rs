//! The arguments of `kineograph bench`.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::cli::values;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum WorkloadName {
    /// 20,000 moving sprites of 32 pixels: the fill rate
    Crowd,
    /// 200,000 moving sprites of 4 pixels: the geometry rate
    Specks,
    /// 1,000,000 stationary sprites in a retained layer: the cost of what is off screen
    World,
    /// Specks, turned and tinted: the CPU's cost of an ordinary sprite
    Busy,
    /// Busy, sorted by y: the cost of a top-down game
    Sorted,
    /// 1,000,000 particles from one emitter
    Particles,
    /// 1,000,000 retained sprites that sway, turn and fade in the shader
    Drift,
    /// A map of 4096x4096 tiles, a quarter of them animated, in which one changes in each frame
    Tiles,
    /// A top-down game: a map, 20,000 actors with three materials, skeletons, labels, particles and lights
    Game,
    /// 10,000 translucent polylines of 16 points, which change in every frame
    Lines,
    /// Each of the others in turn, as a table
    All,
}

#[derive(Debug, clap::Args)]
pub struct BenchArgs {
    /// What to draw
    pub workload: WorkloadName,
    /// A sheet with 22 cells of 32x32, instead of the built-in one
    #[arg(long, value_name = "FILE")]
    pub sheet: Option<PathBuf>,
    /// The number of sprites, instead of the workload's own
    #[arg(long, value_name = "N", value_parser = values::sprites)]
    pub sprites: Option<usize>,
    /// The number of frames to measure, after three to warm up
    #[arg(long, value_name = "N", default_value = "20", value_parser = values::frames)]
    pub frames: usize,
    /// world: spread the sprites over N times the area
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub area: u16,
    /// tiles: the camera's zoom; 0.005 shows the whole map
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::scale)]
    pub zoom: f64,
    /// Add one flashed sprite, a circle and a label
    #[arg(long)]
    pub extras: bool,
    /// Fill the batch on N threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// Prepare each frame while the GPU draws the previous one, as a window does
    #[arg(long)]
    pub overlap: bool,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png", value_parser = values::png_file)]
    pub capture: Option<PathBuf>,
    /// Let --capture replace a file that exists; an input is never replaced
    #[arg(long)]
    pub force: bool,
    /// Print the medians as JSON
    ///
    /// `fill_ms` is the time to move the sprites and fill the batch. `cpu_ms` adds uploading and submitting, and `frame_ms`
    /// waiting for the device. `device_ms` is the render pass by the device's own clock, or null if it has no timestamp
    /// queries.
    #[arg(long)]
    pub json: bool,
    /// Render on the CPU, except on macOS, which cannot
    #[arg(long)]
    pub software: bool,
}
