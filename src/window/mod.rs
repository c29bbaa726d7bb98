//! Running a scene in a window, or in a web page. This needs the feature `window`.

mod app;
mod clock;
mod error;
mod event_loop;
mod frame_texture;
#[cfg(feature = "gamepad")]
mod gamepads;
mod handler;
mod input;
mod platform;
mod settings;
mod surface;
mod timer;
mod visibility;

pub use winit;

#[doc(hidden)]
pub use self::{error::no_display, event_loop::check_display};
use winit::event_loop::EventLoop;

use self::app::App;
use self::handler::Handler;
use crate::error::Result;
use crate::scene::{Context, Options, Scene, Stage};

/// Builds a scene and shows it until it quits or its window is closed.
///
/// Call it once, from the main thread. If the device or the window's surface is lost, it tries for ten seconds to open
/// another, and the scene goes on with its render targets cleared. Notices, such as that vsync cannot be turned off,
/// are [logged](crate::error).
///
/// While the window is minimised or its tab is hidden, the scene gets no frames and the program idles. The scene's
/// clock stops too, unless it [counts that time](crate::scene::WindowSettings::counts_hidden_time).
///
/// If the connection to an X server breaks, Xlib prints a line and ends the process with status 1.
///
/// In a browser this function returns at once, and the scene must be `'static`. See `docs/web.md`.
///
/// # Errors
/// [`NoDisplay`](crate::error::ErrorKind::NoDisplay) if there is no display; any error of the scene or the device.
#[cfg(not(target_arch = "wasm32"))]
pub fn run<S: Scene>(options: Options, build: impl FnOnce(&mut Context) -> Result<S>) -> Result<()> {
    let (event_loop, app) = create(options, build)?;
    let mut outcome = Ok(());
    let ran = event_loop.run_app(&mut Handler::new(app, |error| outcome = Err(error)));
    outcome?;
    ran.map_err(|cause| {
        let cause = event_loop::without_location(cause);
        crate::Error::new(crate::error::ErrorKind::Other, format!("the connection to the display failed: {cause}"))
    })
}

/// Fetches [`Options::preload`], builds a scene and shows it in the page's `<canvas id="kineograph">`, or else in a new
/// canvas that fills the page. It returns at once, and the browser runs the scene from then on.
///
/// # Errors
/// None: errors and panics are shown on the page.
#[cfg(target_arch = "wasm32")]
pub fn run<S: Scene + 'static>(
    options: Options,
    build: impl FnOnce(&mut Context) -> Result<S> + 'static,
) -> Result<()> {
    use winit::platform::web::EventLoopExtWebSys;

    platform::show_panics();
    let downloads: Vec<_> = options.preload.iter().map(|path| crate::web::fetch(path)).collect();
    let start = async move {
        for download in downloads {
            download.await?;
        }
        create(options, build)
    };
    wasm_bindgen_futures::spawn_local(async {
        match start.await {
            Ok((event_loop, app)) => {
                let handler = Handler::new(app, platform::show_error);
                let mut may_leave = handler.may_leave();
                platform::confirm_leaving(move || {
                    match may_leave() {
                        Ok(agrees) => agrees,
                        // The scene may have failed to save, so keep the page open with the error on it.
                        Err(error) => {
                            platform::show_error(error);
                            false
                        }
                    }
                });
                event_loop.spawn_app(handler);
            }
            Err(error) => platform::show_error(error),
        }
    });
    Ok(())
}

/// The scene is built first, so that a bad file is reported without a window.
fn create<S: Scene>(
    options: Options,
    build: impl FnOnce(&mut Context) -> Result<S>,
) -> Result<(EventLoop<()>, App<S>)> {
    let stage = Stage::new(&Options { scale_factor: 1.0, ..options.clone() }, build)?;
    let event_loop = event_loop::create()?;
    stage.cx.waker.0.get_or_init(|| event_loop::waker(&event_loop));
    Ok((event_loop, App::new(options, stage)))
}
