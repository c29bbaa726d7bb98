//! The commands. Each module has one command's arguments and the function that runs it.

mod adapters;
mod bench;
mod export;
mod info;
mod play;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use kineograph::Result;

use self::bench::BenchArgs;
use self::export::ExportArgs;
use self::info::InfoArgs;
use self::play::PlayArgs;
use kineograph_demos::cli::demo::{self, DemoArgs};
use kineograph_demos::cli::flags;
use kineograph_demos::cli::flags::SceneFlags;

/// A 2D sprite renderer and frame-animation library on wgpu. With no command, it shows the showcase, and `kineograph PATH` plays a file or browses a folder.
#[derive(Debug, Parser)]
#[command(name = "kineograph", version, args_conflicts_with_subcommands = true, args_override_self = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: SceneFlags,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Show one of the demo scenes
    Demo(Box<DemoArgs>),
    /// View a sprite animation and reload it when it is saved, or browse a folder of them
    Play(Box<PlayArgs>),
    /// Describe a file's frames and clips
    Info(Box<InfoArgs>),
    /// Write an animation, a video, a strip, numbered frames, or a packed sheet for an engine; or all that a project file lists
    Export(Box<ExportArgs>),
    /// Measure a workload, with no window
    Bench(BenchArgs),
    /// List the graphics adapters
    Adapters,
}

impl Args {
    /// The program's arguments. After printing help or a one-line error, it returns the exit status instead.
    pub fn read() -> Result<Self, ExitCode> {
        let args: Self = flags::parse()?;
        match &args.command {
            Some(Command::Demo(demo)) if let Some(message) = demo.misplaced_flag() => Err(flags::usage_error(&message)),
            Some(Command::Export(export)) if let Some(message) = export.mistake() => Err(flags::usage_error(message)),
            _ => Ok(args),
        }
    }

    pub fn run(&self) -> Result<()> {
        match &self.command {
            None => demo::run_default(&self.flags),
            Some(Command::Demo(args)) => demo::run(args),
            Some(Command::Play(args)) => play::run(args),
            Some(Command::Info(args)) => info::run(args),
            Some(Command::Export(args)) => export::run(args),
            Some(Command::Bench(args)) => bench::run(args),
            Some(Command::Adapters) => adapters::run(),
        }
    }
}
