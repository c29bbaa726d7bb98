//! Puts a demo in a window, or in a file.

use std::path::Path;
use std::time::Duration;

use kineograph::{Context, Error, Headless, Options, Result, window};

use crate::demos::{Demo, Showcase};
use crate::flags::{Flags, Switch};
use crate::overlay::Overlaid;
use crate::{console, progress};

const RECORDING_LENGTH: Duration = Duration::from_secs(2);
const RECORDING_RATE: f64 = 25.0;

pub fn show(flags: &Flags, name: String, build: impl FnOnce(&mut Context) -> Result<Box<dyn Demo>>) -> Result<()> {
    run(flags, &name, |cx| Overlaid::new(build(cx)?, flags))
}

pub fn run(flags: &Flags, name: &str, build: impl FnOnce(&mut Context) -> Result<Overlaid>) -> Result<()> {
    let options = options(flags).with_title(&format!("kineograph: {name}"));
    match &flags.capture {
        Some(path) => capture(Headless::new(options, build)?, flags, path),
        None => window::run(options, build).map_err(|error| match error {
            Error::NoDisplay(cause) => Error::NoDisplay(format!("{cause}; --capture FILE.png needs no display")),
            other => other,
        }),
    }
}

/// Shows the showcase or, if there is no display, records it: a first run should show something.
pub fn showcase(flags: &Flags) -> Result<()> {
    let build = |cx: &mut Context| Ok(Box::new(Showcase::new(cx, flags.seed)?) as Box<dyn Demo>);
    let why = match show(flags, "showcase".to_owned(), build) {
        Err(why @ Error::NoDisplay(_)) => why,
        shown => return shown,
    };
    console::message(format_args!("note: {why}"));
    console::message("note: recording the showcase instead; a web browser plays it");
    let path = std::env::temp_dir().join(format!("kineograph-showcase-{}.apng", std::process::id()));
    let run = Headless::new(options(flags), |cx| Overlaid::new(build(cx)?, flags))?;
    record(run, &path, RECORDING_LENGTH, RECORDING_RATE)?;
    console::result(path.display())
}

fn options(flags: &Flags) -> Options {
    let mut options = Options::default();
    options.size = flags.size;
    options.scale_factor = flags.scale_factor.unwrap_or(1.0);
    options.software = flags.software;
    options.mute = flags.mute;
    options.exit_after = flags.exit_after;
    options.pacing.vsync = flags.vsync == Switch::On && !flags.no_vsync;
    options.pacing.fps_cap = flags.fps_cap;
    options.pacing.lag = flags.lag;
    options
}

fn capture(mut run: Headless<Overlaid>, flags: &Flags, path: &Path) -> Result<()> {
    if let Some(at) = flags.at.filter(|at| !at.is_zero()) {
        run.advance(at)?;
    }
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if is_png && flags.seconds.is_none() {
        return progress::save_png(path, &run.render()?);
    }
    record(run, path, flags.seconds.unwrap_or(RECORDING_LENGTH), flags.capture_fps.unwrap_or(RECORDING_RATE))
}

fn record(mut run: Headless<Overlaid>, path: &Path, length: Duration, rate: f64) -> Result<()> {
    progress::while_writing("recording", |progress| {
        run.set_progress(progress);
        run.record(path, length, rate)
    })
}
