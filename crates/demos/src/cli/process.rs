//! Sets the process up, and turns the outcome of a command into its exit status.

use std::process::ExitCode;

use kineograph::{ErrorKind, Result};

use super::console;

pub fn run(command: impl FnOnce() -> Result<()>) -> ExitCode {
    #[cfg(target_os = "linux")]
    silence_wayland_errors();
    // With a handler, a write past the file size limit fails as on a full disk, and the temporary file is removed.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    console::print_notices();
    match command() {
        Ok(()) => ExitCode::SUCCESS,
        // 130 is the status that a shell reports after Ctrl-C.
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            let is_plain = error.message() == "interrupted";
            console::message(if is_plain { "interrupted; nothing was written" } else { error.message() });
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
    if is_unset(VARIABLE)
        && is_unset("WAYLAND_DISPLAY")
        && let Ok(program) = std::env::current_exe()
    {
        // If this fails, the program carries on, and the errors are printed.
        let _ =
            std::process::Command::new(program).args(std::env::args_os().skip(1)).env(VARIABLE, "/nonexistent").exec();
    }
}
