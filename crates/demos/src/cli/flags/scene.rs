//! The flags of every command that shows a scene.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use kineograph::Options;
use kineograph::glam::UVec2;

use super::values;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Debug, clap::Args)]
pub struct SceneFlags {
    /// Wait for the display's refresh between frames
    #[arg(
        long,
        value_name = "on|off",
        default_value = "on",
        hide_possible_values = true,
        ignore_case = true,
        overrides_with = "no_vsync"
    )]
    vsync: Switch,
    /// The same as --vsync off
    #[arg(long, overrides_with = "vsync")]
    no_vsync: bool,
    /// Limit the frame rate to N; may be fractional; 0 is no cap
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::fps_cap)]
    fps_cap: f64,
    /// Stall every frame this long, to watch frames being skipped
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds)]
    lag: Duration,
    /// The size of the window or capture, in logical pixels [default: 800x600, and 1200x760 for the viewer's window]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<UVec2>,
    /// Render on the CPU, except on macOS, which cannot. WGPU_BACKEND=vulkan|gl|dx12|metal is honoured too
    #[arg(long)]
    software: bool,
    /// Play no sound
    #[arg(long)]
    pub mute: bool,
    /// The seed for all random numbers
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Hide the FPS line, the help and the viewer's panels
    #[arg(long)]
    pub no_overlay: bool,
    /// Close the window after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    exit_after: Option<Duration>,
    /// Write time_ms,frame,fps as CSV, a row for each frame that is shown
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Let --capture and --trace replace files that exist; an input is never replaced
    #[arg(long)]
    pub force: bool,
    /// Open no window, and save an image (.png) or a recording (.gif, .apng)
    #[arg(long, value_name = "FILE", value_parser = values::capture_file, help_heading = "Capture")]
    pub capture: Option<PathBuf>,
    /// The time of the image, or the start of the recording [default: 0]
    #[arg(long, value_name = "SECONDS", requires = "capture", value_parser = values::seconds, help_heading = "Capture")]
    pub at: Option<Duration>,
    /// The length of the recording [default: 2]
    #[arg(long, value_name = "N", requires = "capture", value_parser = values::positive_seconds, help_heading = "Capture")]
    pub seconds: Option<Duration>,
    /// The recording's frame rate [default: 25]
    #[arg(long, value_name = "N", requires = "capture", value_parser = values::capture_rate, help_heading = "Capture")]
    pub capture_fps: Option<f64>,
    /// Physical pixels per logical pixel [default: 1]
    #[arg(long, value_name = "N", requires = "capture", value_parser = values::scale_factor, help_heading = "Capture")]
    scale_factor: Option<f32>,
}

impl SceneFlags {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.size = self.size.unwrap_or(options.size);
        options.scale_factor = self.scale_factor.unwrap_or(1.0);
        options.software = self.software;
        options.mute = self.mute;
        options.exit_after = self.exit_after;
        options.pacing.vsync = self.vsync == Switch::On && !self.no_vsync;
        options.pacing.fps_cap = self.fps_cap;
        options.pacing.lag = self.lag;
        options
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Args {
        #[command(flatten)]
        flags: SceneFlags,
    }

    /// These flags act only in a window, which the integration tests can open only where there is Xvfb.
    #[test]
    fn window_flags_reach_the_options() {
        let parsed = |flags: &str| {
            let options = Args::parse_from(format!("kineograph {flags}").split_whitespace()).flags.options();
            (options.pacing.vsync, options.mute, options.exit_after)
        };
        assert_eq!(["", "--no-vsync --vsync on"].map(parsed), [(true, false, None); 2]);
        assert_eq!(["--vsync off", "--vsync on --no-vsync"].map(parsed), [(false, false, None); 2]);
        assert_eq!(parsed("--mute"), (true, true, None));
        assert_eq!(parsed("--exit-after 1.5"), (true, false, Some(Duration::from_millis(1500))));
    }
}
