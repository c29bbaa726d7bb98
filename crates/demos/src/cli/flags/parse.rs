//! Runs clap, and turns its errors into one line.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use clap::error::{ContextKind, ErrorKind};

use crate::cli::console;

/// Parses the program's arguments. After printing help or a one-line error, it returns the exit status instead.
pub fn parse<A: Parser>() -> Result<A, ExitCode> {
    // So that `--fps-cap -1` is a bad value for that flag, and not an unknown flag.
    let allow_negatives = |command: clap::Command| {
        command
            .args_override_self(true)
            .mut_args(|arg| if arg.get_action().takes_values() { arg.allow_negative_numbers(true) } else { arg })
    };
    let command = allow_negatives(A::command()).mut_subcommands(allow_negatives);
    let mut arguments = arguments();
    if arguments.get(1).is_some_and(|first| is_path(first, &command)) {
        arguments.insert(1, "play".into());
    }
    match command.try_get_matches_from(arguments).and_then(|matches| A::from_arg_matches(&matches)) {
        Ok(args) => Ok(args),
        Err(error) if error.use_stderr() => Err(usage_error(&in_one_line(&error))),
        Err(help) => Err(print_help(&help.to_string())),
    }
}

/// Whether the first argument is something to play. A bare word that names no file is more likely a mistyped command.
fn is_path(argument: &OsStr, command: &clap::Command) -> bool {
    let text = argument.to_string_lossy();
    let is_command = argument == "help" || command.find_subcommand(argument).is_some();
    let has_path_syntax = text.contains(|character| character == '.' || std::path::is_separator(character));
    !is_command && !text.starts_with('-') && (has_path_syntax || Path::new(argument).exists())
}

/// The program's arguments. Windows shells leave it to the program to expand wildcards.
fn arguments() -> Vec<OsString> {
    // `wild` also takes `run[1].png` for a pattern that matches `run1.png`. Brackets are common in file names, while
    // `*` and `?` cannot be in one, so only those two turn expansion on. The `?` of a `\\?\` prefix does not count.
    #[cfg(windows)]
    if std::env::args_os().any(|argument| argument.to_string_lossy().trim_start_matches(r"\\?\").contains(['*', '?'])) {
        return wild::args_os().collect();
    }
    std::env::args_os().collect()
}

/// Prints what is wrong with the arguments, and returns the exit status for that.
pub fn usage_error(message: &str) -> ExitCode {
    console::message(message);
    ExitCode::from(2)
}

fn print_help(help: &str) -> ExitCode {
    match console::result(help.trim_end()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::error(&error);
            ExitCode::FAILURE
        }
    }
}

/// clap's message and its tips, without the usage that follows them.
fn in_one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let message = text.split("\n\n").take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    let mut parts: Vec<String> = message.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    if error.kind() == ErrorKind::ArgumentConflict && error.get(ContextKind::InvalidSubcommand).is_some() {
        parts.push("flags go after the command".to_owned());
    }
    parts.join("; ")
}
