//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use kineograph::glam::UVec2;

use crate::bench::BenchArgs;
use crate::export::ExportArgs;
use crate::info::InfoArgs;
use crate::viewer::PlayArgs;
use crate::{console, values};

/// A 2D sprite renderer and frame-animation library on wgpu. With no command, it shows the showcase.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true, args_override_self = true)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show one of the demo scenes
    Demo(Box<DemoArgs>),
    /// View a sprite animation, and reload it when it is saved
    Play(Box<PlayArgs>),
    /// Describe a file's frames and clips
    Info(Box<InfoArgs>),
    /// Write frames, a GIF, an APNG or a packed sheet
    Export(Box<ExportArgs>),
    /// Measure a workload, with no window
    Bench(BenchArgs),
    /// List the graphics adapters
    Adapters,
}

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

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum SceneName {
    /// The flipbook and the sprite batch together
    Showcase,
    /// The flipbook alone, with its own frames or yours
    Sequence,
    /// All that a sprite can do, and a crowd
    Batch,
    /// Three ways to pick the frame, under lag
    Lag,
    /// A character to walk about, from one sprite sheet
    Walker,
    /// A game: steer a plane with the pointer, and shoot
    Shooter,
    /// A game: fly through the night, trailing a rainbow
    Rainbow,
    /// A skeleton that walks, waves and reaches, beside two meshes
    Puppet,
}

impl SceneName {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug, clap::Args)]
pub struct DemoArgs {
    /// The scene
    #[arg(default_value = "showcase", ignore_case = true)]
    pub scene: SceneName,
    #[command(flatten)]
    pub flags: Flags,
    /// sequence: a folder, or a pattern such as run_%03d.png, in place of the built-in frames
    #[arg(long, value_name = "PATH", help_heading = "Scenes")]
    pub frames: Option<PathBuf>,
    /// sequence: the time that all the frames take [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = values::positive_seconds, help_heading = "Scenes")]
    pub period: Option<Duration>,
    /// batch: the size of the crowd [default: 200]
    #[arg(long, value_name = "N", value_parser = values::sprites, help_heading = "Scenes")]
    pub sprites: Option<usize>,
}

impl Args {
    /// The arguments, or else the exit status, once help or a one-line error has been printed.
    pub fn read() -> Result<Self, ExitCode> {
        // So that `--fps-cap -1` is a bad value for that flag, and not an unknown flag.
        let take_negatives = |command: clap::Command| {
            command
                .args_override_self(true)
                .mut_args(|arg| if arg.get_action().takes_values() { arg.allow_negative_numbers(true) } else { arg })
        };
        let command = take_negatives(Self::command()).mut_subcommands(take_negatives);
        let complaint = match command.try_get_matches().and_then(|matches| Self::from_arg_matches(&matches)) {
            Ok(args) => match args.misplaced_flag() {
                None => return Ok(args),
                Some(complaint) => complaint,
            },
            Err(help) if !help.use_stderr() => {
                let Err(error) = console::result(help.to_string().trim_end()) else { return Err(ExitCode::SUCCESS) };
                console::message(format_args!("error: {error}"));
                return Err(ExitCode::FAILURE);
            }
            Err(error) => in_one_line(&error),
        };
        console::message(complaint);
        Err(ExitCode::from(2))
    }

    fn misplaced_flag(&self) -> Option<String> {
        let Some(Command::Demo(demo)) = &self.command else { return None };
        let flags = [
            ("--frames", demo.frames.is_some(), SceneName::Sequence),
            ("--period", demo.period.is_some(), SceneName::Sequence),
            ("--sprites", demo.sprites.is_some(), SceneName::Batch),
        ];
        let (flag, _, scene) = flags.into_iter().find(|(_, given, scene)| *given && *scene != demo.scene)?;
        Some(format!("error: {flag} is for `demo {}`, not `demo {}`", scene.name(), demo.scene.name()))
    }
}

/// clap's complaint and its tips, without the usage that follows them.
fn in_one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let complaint = text.split("\n\n").take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    let mut parts: Vec<String> = complaint.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    if error.kind() == ErrorKind::ArgumentConflict && error.get(ContextKind::InvalidSubcommand).is_some() {
        parts.push("flags go after the command".to_owned());
    }
    parts.join("; ")
}
