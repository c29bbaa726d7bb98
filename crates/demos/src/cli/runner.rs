//! Runs a scene in a window, or captures it to a file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::error::ErrorKind;
use kineograph::formats::Destination;
use kineograph::{Context, Error, Headless, Result, Scene, window};

use super::flags::SceneFlags;
use super::trace::Trace;
use super::watchdog::Watchdog;
use super::{outputs, progress};
use crate::overlay::Overlay;
use crate::scenes::shared::Demo;

const RECORDING_LENGTH: Duration = Duration::from_secs(2);
const RECORDING_RATE: f64 = 25.0;

/// A scene that is ready to run.
pub struct Built {
    pub demo: Box<dyn Demo>,
    /// The files that it reads, which no output may replace.
    pub inputs: Vec<PathBuf>,
}

impl From<Box<dyn Demo>> for Built {
    fn from(demo: Box<dyn Demo>) -> Self {
        Self { demo, inputs: Vec::new() }
    }
}

/// Adds the overlay and the trace that the flags ask for.
fn with_overlay(built: Built, flags: &SceneFlags) -> Result<Overlay> {
    let mut trace = Trace::of(flags, &built.inputs)?;
    let watchdog = Watchdog::default();
    let frame_shown = move |cx: &Context, frame| {
        watchdog.frame_shown(cx.window());
        trace.as_mut().map_or(Ok(()), |trace| trace.write_row(cx.time, frame, cx.status().fps))
    };
    Ok(Overlay::new(built.demo, !flags.no_overlay, frame_shown))
}

/// Opens a window or, with `--capture`, writes a file.
pub fn run(flags: &SceneFlags, name: &str, build: impl FnOnce(&mut Context) -> Result<Built>) -> Result<()> {
    let options = flags.options().with_title(&format!("kineograph: {name}"));
    let Some(path) = &flags.capture else {
        return window::run(options, |cx| with_overlay(build(cx)?, flags)).map_err(suggest_capture);
    };
    let mut destination = Destination::new(path);
    let run = Headless::new(options, |cx| {
        let built = build(cx)?;
        destination = capture_destination(flags, path, &built.inputs)?;
        with_overlay(built, flags)
    })?;
    capture(run, flags, destination)
}

pub fn suggest_capture(error: Error) -> Error {
    match error.kind() {
        ErrorKind::NoDisplay => Error::new(error.kind(), format!("{error}; --capture FILE.png needs no display")),
        _ => error,
    }
}

/// Call it before the trace writes its first row, so that a refused capture changes no file.
pub fn capture_destination(flags: &SceneFlags, path: &Path, inputs: &[PathBuf]) -> Result<Destination> {
    if flags.trace.as_ref().is_some_and(|trace| std::path::absolute(trace).ok() == std::path::absolute(path).ok()) {
        return Err(Error::file(path, "--capture and --trace cannot both write it"));
    }
    let destination = outputs::destination(path, flags.force, inputs);
    destination.check()?;
    Ok(destination)
}

/// Records a scene at the default length and frame rate.
pub fn record_with_defaults(
    flags: &SceneFlags,
    path: &Path,
    build: impl FnOnce(&mut Context) -> Result<Built>,
) -> Result<()> {
    let run = Headless::new(flags.options(), |cx| with_overlay(build(cx)?, flags))?;
    record(run, Destination::new(path), RECORDING_LENGTH, RECORDING_RATE)
}

pub fn capture(mut run: Headless<impl Scene>, flags: &SceneFlags, destination: Destination) -> Result<()> {
    if let Some(at) = flags.at.filter(|at| !at.is_zero()) {
        run.advance(at)?;
    }
    let is_png = destination.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if is_png && flags.seconds.is_none() {
        return progress::save_png(destination, &run.render()?);
    }
    record(run, destination, flags.seconds.unwrap_or(RECORDING_LENGTH), flags.capture_fps.unwrap_or(RECORDING_RATE))
}

fn record(mut run: Headless<impl Scene>, destination: Destination, length: Duration, rate: f64) -> Result<()> {
    progress::interruptible("recording", |progress| {
        run.set_progress(progress);
        run.record(destination, length, rate)
    })
}
