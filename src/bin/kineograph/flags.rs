//! The flags of every command that shows a scene.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use kineograph::glam::UVec2;

use crate::values;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Debug, clap::Args)]
pub struct Flags {
    /// Wait for the display between frames
    #[arg(
        long,
        value_name = "on|off",
        default_value = "on",
        hide_possible_values = true,
        ignore_case = true,
        overrides_with = "no_vsync"
    )]
    pub vsync: Switch,
    /// The same as --vsync off
    #[arg(long, overrides_with = "vsync")]
    pub no_vsync: bool,
    /// At most N frames a second; may be fractional; 0 is no cap
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::fps_cap)]
    pub fps_cap: f64,
    /// Stall every frame this long, to watch frames being skipped
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds)]
    pub lag: Duration,
    /// The size of the window or picture, in logical pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = values::size)]
    pub size: UVec2,
    /// Draw on the CPU. WGPU_BACKEND=vulkan|gl|dx12|metal is honoured too
    #[arg(long)]
    pub software: bool,
    /// No sound
    #[arg(long)]
    pub mute: bool,
    /// Seeds all randomness
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// No FPS line, help or timeline
    #[arg(long)]
    pub no_overlay: bool,
    /// Close the window by itself
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub exit_after: Option<Duration>,
    /// Write time_ms,frame,fps as CSV, a row for each frame that is shown
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// No window: save a picture (.png) or a recording (.gif, .apng)
    #[arg(long, value_name = "FILE", value_parser = values::capture_file, help_heading = "Capture")]
    pub capture: Option<PathBuf>,
    /// The time of the picture, or the start of the recording [default: 0]
    #[arg(long, value_name = "SECONDS", requires = "capture", value_parser = values::seconds, help_heading = "Capture")]
    pub at: Option<Duration>,
    /// The length of the recording [default: 2]
    #[arg(long, value_name = "N", requires = "capture", value_parser = values::positive_seconds, help_heading = "Capture")]
    pub seconds: Option<Duration>,
    /// The recording's frames a second [default: 25]
    #[arg(long, value_name = "N", requires = "capture", value_parser = values::capture_rate, help_heading = "Capture")]
    pub capture_fps: Option<f64>,
    /// Physical pixels to a logical one [default: 1]
    #[arg(long, value_name = "N", requires = "capture", value_parser = values::scale_factor, help_heading = "Capture")]
    pub scale_factor: Option<f32>,
}
