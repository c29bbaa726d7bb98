//! The `kineograph` program. It uses only the library's public API.
//!
//! Each module uses only those listed before it:
//!
//! - `task`: work on another thread.
//! - `demos`: the demo scenes, any of which can be copied into another project.
//! - `viewer`: the scene behind `play`. Like the demos, it knows nothing of flags or the terminal.
//! - `overlay`: the status panel and the keys that all scenes share. The web site is built from these four.
//! - `cli`: shared flags, terminal output, and running a scene in a window or into a file.
//! - `commands`: one module for each command.

mod cli;
mod commands;
mod demos;
mod overlay;
mod task;
mod viewer;

use std::process::ExitCode;

use kineograph::Error;

use crate::cli::console;
use crate::commands::Args;

fn main() -> ExitCode {
    let args = match Args::read() {
        Ok(args) => args,
        Err(status) => return status,
    };
    #[cfg(target_os = "linux")]
    silence_wayland_errors();
    // With a handler, a write past the file size limit fails as on a full disk, and the temporary file is removed.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    match args.run() {
        Ok(()) => ExitCode::SUCCESS,
        // 130 is the status that a shell reports after Ctrl-C.
        Err(Error::Interrupted) => {
            console::message("interrupted; nothing was written");
            ExitCode::from(130)
        }
        Err(error) => {
            console::error(&error);
            ExitCode::FAILURE
        }
    }
}

/// Mesa looks for a Wayland display even when none is wanted. If `XDG_RUNTIME_DIR` is unset, as in a container,
/// libwayland then prints spurious errors. Safe code can set a variable only for a new process, so this re-executes.
#[cfg(target_os = "linux")]
fn silence_wayland_errors() {
    use std::os::unix::process::CommandExt;
    const VARIABLE: &str = "XDG_RUNTIME_DIR";
    let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if let (true, Ok(program)) = (is_unset(VARIABLE) && is_unset("WAYLAND_DISPLAY"), std::env::current_exe()) {
        // If this fails, the program carries on, and the errors are printed.
        let _ =
            std::process::Command::new(program).args(std::env::args_os().skip(1)).env(VARIABLE, "/nonexistent").exec();
    }
}
