//! Running the `kineograph` program from a test.

use std::path::Path;
use std::process::{Command, Output};

use kineograph::image::RgbaImage;

/// The program with these arguments, split at spaces, and with no display.
pub fn kineograph(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kineograph"));
    command
        .args(arguments.split_whitespace())
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        // The viewer keeps its recent files and its drafts there.
        .env("XDG_STATE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/state"));
    command
}

/// The same under one of the shell's limits, such as `-n 64`.
#[cfg(unix)]
pub fn limited(limit: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit {limit}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_kineograph")]);
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", text(&output.stderr));
    output
}

/// Asserts this exit status, nothing on standard output, and a one-line message that contains all these words.
#[track_caller]
pub fn assert_fails(command: &mut Command, status: i32, words: &[&str]) {
    let output = command.output().unwrap();
    let message = text(&output.stderr);
    assert_eq!(
        (output.status.code(), message.lines().count(), text(&output.stdout)),
        (Some(status), 1, ""),
        "{command:?}: {message}"
    );
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

/// The picture that a command captures on the software adapter.
#[track_caller]
pub fn capture(command: &mut Command) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("capture.png");
    succeed(command.args(crate::support::in_software().then_some("--software")).arg("--capture").arg(&path));
    kineograph::image::open(path).unwrap().into_rgba8()
}

/// The rows of a trace that are complete so far: time in nanoseconds, frame and FPS.
pub fn trace(path: &Path) -> Vec<(u64, u64, f64)> {
    let content = std::fs::read_to_string(path).unwrap_or_default();
    let mut lines = content.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
    assert!(lines.next().is_none_or(|header| header == "time_ms,frame,fps"));
    let row = |line: &str| {
        let [time, frame, fps] = line.split(',').collect::<Vec<_>>().try_into().unwrap();
        (time.replace('.', "").parse().unwrap(), frame.parse().unwrap(), fps.parse().unwrap())
    };
    lines.map(row).collect()
}
