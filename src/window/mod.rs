//! Running a scene in a window. This needs the feature `window`.

mod app;
mod event_loop;
mod handler;
mod input;
mod surface;
mod timer;
mod watchdog;

use self::event_loop::without_location;
use crate::error::{Error, Result};
use crate::scene::{Context, Options, Scene, Stage};

/// Builds a scene and shows it until it quits or its window is closed.
///
/// Call it once, from the main thread. If the device or the window's surface is lost, it tries for ten seconds to open
/// another, and the scene goes on with its render targets cleared. Notices, such as that vsync cannot be turned off,
/// are [logged](crate::error).
///
/// While the system gives the window nothing to draw to, as when it is minimised, the scene gets no frames and the
/// program idles. The clock runs on, so the next update's `dt` includes that time.
///
/// If the connection to an X server breaks, this does not return: the process prints one line and exits with status 1.
///
/// # Errors
/// [`Error::NoDisplay`] if there is no display; any error of the scene or the device.
pub fn run<S: Scene>(options: Options, build: impl FnOnce(&mut Context) -> Result<S>) -> Result<()> {
    let stage = Stage::new(&Options { scale_factor: 1.0, ..options.clone() }, build)?;
    let event_loop = event_loop::create()?;
    stage.cx.waker.0.get_or_init(|| event_loop::waker(&event_loop));
    let mut handler = handler::Handler::new(app::App::new(options, stage));
    let ran = event_loop.run_app(&mut handler);
    handler.outcome?;
    ran.map_err(|cause| {
        Error::Other(format!("the connection to the display failed: {}", without_location(cause)).into())
    })
}
