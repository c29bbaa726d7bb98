//! The command line.

use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::bench::BenchArgs;
use crate::console;
use crate::demos::DemoArgs;
use crate::export::ExportArgs;
use crate::flags::Flags;
use crate::info::InfoArgs;
use crate::viewer::PlayArgs;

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
            Ok(Self { command: Some(Command::Demo(demo)), .. }) if let Some(complaint) = demo.misplaced_flag() => {
                complaint
            }
            Ok(args) => return Ok(args),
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
