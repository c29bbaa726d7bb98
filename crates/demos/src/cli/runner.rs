//! Runs a scene in a window, or captures it to a file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::error::ErrorKind;
use kineograph::formats::Destination;
use kineograph::{Context, Error, Headless, Result, window};

use super::flags::SceneFlags;
use super::trace::Trace;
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
    /// Whether it shows its own status and keys.
    pub has_own_panels: bool,
}

impl From<Box<dyn Demo>> for Built {
    fn from(demo: Box<dyn Demo>) -> Self {
        Self { demo, inputs: Vec::new(), has_own_panels: false }
    }
}

/// Adds the overlay and the trace that the flags ask for.
fn with_overlay(built: Built, flags: &SceneFlags) -> Result<Overlay> {
    let destination = flags.trace.as_ref().map(|path| outputs::destination(path, flags.force, &built.inputs));
    let mut trace = destination.map(Trace::create).transpose()?;
    #[cfg(target_os = "linux")]
    let watchdog = super::watchdog::Watchdog::default();
    let frame_shown = move |cx: &Context, frame| {
        #[cfg(target_os = "linux")]
        watchdog.frame_shown(cx);
        match &mut trace {
            Some(trace) => trace.write_row(cx, frame),
            None => Ok(()),
        }
    };
    let overlay = Overlay::new(built.demo, !flags.no_overlay, frame_shown);
    Ok(if built.has_own_panels { overlay.without_panels() } else { overlay })
}

/// Opens a window or, with `--capture`, writes a file.
pub fn run(flags: &SceneFlags, name: &str, build: impl FnOnce(&mut Context) -> Result<Built>) -> Result<()> {
    let options = flags.options().with_title(&format!("kineograph: {name}"));
    let Some(path) = &flags.capture else {
        return window::run(options, |cx| with_overlay(build(cx)?, flags)).map_err(|error| match error.kind() {
            ErrorKind::NoDisplay => Error::new(error.kind(), format!("{error}; --capture FILE.png needs no display")),
            _ => error,
        });
    };
    if flags.trace.as_ref().is_some_and(|trace| std::path::absolute(trace).ok() == std::path::absolute(path).ok()) {
        return Err(Error::file(path, "--capture and --trace cannot both write it"));
    }
    let mut destination = outputs::destination(path, flags.force, &[]);
    let run = Headless::new(options, |cx| {
        let built = build(cx)?;
        destination.protect.clone_from(&built.inputs);
        // Check before the trace writes its first row, so that a refused capture changes no file.
        destination.check()?;
        with_overlay(built, flags)
    })?;
    capture(run, flags, destination)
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

fn capture(mut run: Headless<Overlay>, flags: &SceneFlags, destination: Destination) -> Result<()> {
    if let Some(at) = flags.at.filter(|at| !at.is_zero()) {
        run.advance(at)?;
    }
    let is_png = destination.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if is_png && flags.seconds.is_none() {
        return progress::save_png(destination, &run.render()?);
    }
    record(run, destination, flags.seconds.unwrap_or(RECORDING_LENGTH), flags.capture_fps.unwrap_or(RECORDING_RATE))
}

fn record(mut run: Headless<Overlay>, destination: Destination, length: Duration, rate: f64) -> Result<()> {
    progress::interruptible("recording", |progress| {
        run.set_progress(progress);
        run.record(destination, length, rate)
    })
}
