//! What `cargo run` starts: the demos, without the viewer and the exporter.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use kineograph_demos::cli::demo::{self, DemoArgs};
use kineograph_demos::cli::flags::{self, SceneFlags};
use kineograph_demos::cli::process;

const OTHER_COMMANDS: &str = "To view, describe or export files, use `cargo kine` in place of `cargo run --`.";

/// kineograph's demos. With no command, it shows the showcase.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = OTHER_COMMANDS)]
struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: SceneFlags,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Show one of the demo scenes
    Demo(Box<DemoArgs>),
    #[command(external_subcommand)]
    Other(#[expect(dead_code, reason = "clap needs a place for them")] Vec<OsString>),
}

fn main() -> ExitCode {
    let args: Args = match flags::parse() {
        Ok(args) => args,
        Err(status) => return status,
    };
    match &args.command {
        None => process::run(|| demo::run_default(&args.flags)),
        Some(Command::Demo(demo)) => match demo.misplaced_flag() {
            Some(message) => flags::usage_error(&message),
            None => process::run(|| demo::run(demo)),
        },
        Some(Command::Other(_)) => {
            flags::usage_error(&format!("error: the only command here is `demo`. {OTHER_COMMANDS}"))
        }
    }
}
