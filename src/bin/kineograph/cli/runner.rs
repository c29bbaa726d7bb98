//! Runs a scene in a window, or captures it to a file.

use std::path::Path;
use std::time::Duration;

use kineograph::{Context, Error, Headless, Result, window};

use super::flags::SceneFlags;
use super::progress;
use super::trace::Trace;
use crate::demos::shared::Demo;
use crate::overlay::Overlay;

const RECORDING_LENGTH: Duration = Duration::from_secs(2);
const RECORDING_RATE: f64 = 25.0;

/// Adds the overlay and the trace that the flags ask for.
pub fn with_overlay(demo: Box<dyn Demo>, flags: &SceneFlags) -> Result<Overlay> {
    let mut trace = flags.trace.as_deref().map(Trace::create).transpose()?;
    let write_trace = move |cx: &Context, frame| trace.as_mut().map_or(Ok(()), |trace| trace.write_row(cx, frame));
    Ok(Overlay::new(demo, !flags.no_overlay, write_trace))
}

/// Opens a window or, with `--capture`, writes a file.
pub fn run(flags: &SceneFlags, name: &str, build: impl FnOnce(&mut Context) -> Result<Overlay>) -> Result<()> {
    let options = flags.options().with_title(&format!("kineograph: {name}"));
    match &flags.capture {
        Some(path) => capture(Headless::new(options, build)?, flags, path),
        None => window::run(options, build).map_err(|error| match error {
            Error::NoDisplay(cause) => Error::NoDisplay(format!("{cause}; --capture FILE.png needs no display")),
            other => other,
        }),
    }
}

/// Records a scene at the default length and frame rate.
pub fn record_with_defaults(
    flags: &SceneFlags,
    path: &Path,
    build: impl FnOnce(&mut Context) -> Result<Overlay>,
) -> Result<()> {
    record(Headless::new(flags.options(), build)?, path, RECORDING_LENGTH, RECORDING_RATE)
}

fn capture(mut run: Headless<Overlay>, flags: &SceneFlags, path: &Path) -> Result<()> {
    if let Some(at) = flags.at.filter(|at| !at.is_zero()) {
        run.advance_drawing(at)?;
    }
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if is_png && flags.seconds.is_none() {
        return progress::save_png(path, &run.render()?);
    }
    record(run, path, flags.seconds.unwrap_or(RECORDING_LENGTH), flags.capture_fps.unwrap_or(RECORDING_RATE))
}

fn record(mut run: Headless<Overlay>, path: &Path, length: Duration, rate: f64) -> Result<()> {
    progress::interruptible("recording", |progress| {
        run.set_progress(progress);
        run.record(path, length, rate)
    })
}
