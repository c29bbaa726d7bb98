//! The `kineograph` program. It uses only what the library makes public.

mod args;
mod bake;
mod bench;
mod catalogue;
mod console;
mod demos;
mod export;
mod figure;
mod flags;
mod info;
mod overlay;
mod progress;
mod random;
mod show;
mod source;
mod trace;
mod values;
mod viewer;

use std::process::ExitCode;

use kineograph::{Error, Gpu, Result};

use crate::args::{Args, Command};

fn main() -> ExitCode {
    let args = match Args::read() {
        Ok(args) => args,
        Err(status) => return status,
    };
    #[cfg(target_os = "linux")]
    quieten_wayland();
    // Past the limit on a file's size, a write then fails as on a full disk, and the draft is removed.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    match run(args) {
        Ok(()) => ExitCode::SUCCESS,
        // What a shell reports for a program that Ctrl-C ended.
        Err(Error::Interrupted) => {
            console::message("interrupted; nothing was written");
            ExitCode::from(130)
        }
        Err(error) => {
            console::message(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Mesa looks for a Wayland display even when none is wanted, and where this variable is unset, as in a
/// container, libwayland then prints errors that are none. Safe code can set it only for a new process.
#[cfg(target_os = "linux")]
fn quieten_wayland() {
    use std::os::unix::process::CommandExt;
    const VARIABLE: &str = "XDG_RUNTIME_DIR";
    let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if let (true, Ok(program)) = (is_unset(VARIABLE) && is_unset("WAYLAND_DISPLAY"), std::env::current_exe()) {
        // If this fails, the program goes on as it is, with the noise.
        let _ =
            std::process::Command::new(program).args(std::env::args_os().skip(1)).env(VARIABLE, "/nonexistent").exec();
    }
}

fn run(args: Args) -> Result<()> {
    match args.command {
        None => show::showcase(&args.flags),
        Some(Command::Demo(demo)) => show::show(&demo.flags, demo.scene.name(), |cx| demos::build(&demo, cx)),
        Some(Command::Play(play)) => viewer::run(&play),
        Some(Command::Info(info)) => info::run(&info),
        Some(Command::Export(export)) => export::run(&export),
        Some(Command::Bench(bench)) => bench::run(&bench),
        Some(Command::Adapters) => list_adapters(),
    }
}

fn list_adapters() -> Result<()> {
    for adapter in Gpu::adapters()? {
        let driver = format!("{} {}", adapter.driver, adapter.driver_info);
        let kind = format!("{:?}", adapter.device_type);
        console::result(format_args!(
            "{:<7} {kind:<13} {}, driver {}",
            adapter.backend.to_str(),
            adapter.name,
            driver.trim()
        ))?;
    }
    Ok(())
}
