//! Running a scene in a window. This needs the feature `window`.

mod app;
mod input;
mod surface;

use std::sync::Arc;
use std::task::Wake;

use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::error::{Error, Result, notice};
use crate::scene::{Context, Options, Scene, Stage};

/// Builds a scene and shows it until it quits or its window is closed.
///
/// Call it once, from the main thread. If the device is lost, another is opened and the scene goes
/// on, with its render targets clear. Notices, such as that vsync cannot be turned off, go to
/// standard error.
///
/// # Errors
/// [`Error::NoDisplay`] if there is no display; any error of the scene or the device.
pub fn run<S: Scene>(options: Options, build: impl FnOnce(&mut Context) -> Result<S>) -> Result<()> {
    let stage = Stage::new(&Options { scale_factor: 1.0, ..options.clone() }, build)?;
    let event_loop = event_loop()?;
    stage.cx.alarm.0.get_or_init(|| Arc::new(Doorbell(event_loop.create_proxy())).into());
    let mut app = app::App::new(options, stage);
    let ran = event_loop.run_app(&mut app);
    app.finish()?;
    ran.map_err(|cause| {
        Error::Other(format!("the connection to the display failed: {}", without_location(cause)).into())
    })
}

struct Doorbell(EventLoopProxy<()>);

impl Wake for Doorbell {
    fn wake(self: Arc<Self>) {
        // Once the window has closed there is nobody to wake.
        let _ = self.0.send_event(());
    }
}

fn event_loop() -> Result<EventLoop<()>> {
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let on_x11 = is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET");
        // winit would panic.
        if on_x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err(Error::NoDisplay(
                "libxkbcommon-x11 is missing; on Debian and Ubuntu, install libxkbcommon-x11-0".into(),
            ));
        }
    }
    EventLoop::new().map_err(|cause| Error::NoDisplay(without_location(cause)))
}

/// winit's messages begin with a place in its source, which tells a user nothing.
fn without_location(error: impl std::fmt::Display) -> String {
    let message = error.to_string();
    let reason = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    reason.map_or(&*message, |(_, reason)| reason).trim_end_matches('.').to_owned()
}
