//! The program `kineograph`.

use std::process::ExitCode;

use kineograph_app::cli::commands::Args;
use kineograph_demos::cli::process;

fn main() -> ExitCode {
    match Args::read() {
        Ok(args) => process::run(|| args.run()),
        Err(status) => status,
    }
}
