//! Ends the program when GL hangs on a broken X11 connection.
//!
//! Xlib prints a line and exits with status 1 when it finds its connection broken. But if that happens during a frame,
//! Mesa's `eglSwapBuffers` can loop for ever, so Xlib never notices. Only another thread can exit then.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use kineograph::window::winit::window::Window;

use super::console;

/// With its window gone, a scene that shows no frame for this long is stuck.
const GRACE: Duration = Duration::from_secs(2);

/// Stops watching when dropped. The scene owns it, so that happens when the run ends.
#[derive(Default)]
pub struct Watchdog {
    frames: Arc<AtomicU64>,
}

impl Watchdog {
    pub fn frame_shown(&self, window: Option<&Arc<Window>>) {
        let is_first = self.frames.fetch_add(1, Ordering::Relaxed) == 0;
        if is_first && let Some(wait_until_gone) = window.and_then(|window| watch(window)) {
            let frames = Arc::downgrade(&self.frames);
            // Without the thread the program still runs, only unguarded.
            let _ = std::thread::Builder::new().name("watchdog".to_owned()).spawn(move || {
                wait_until_gone();
                exit_if_stuck(&frames);
            });
        }
    }
}

fn exit_if_stuck(frames: &Weak<AtomicU64>) {
    let count = || frames.upgrade().map(|frames| frames.load(Ordering::Relaxed));
    let before = count();
    std::thread::sleep(GRACE);
    if before.is_some() && count() == before {
        console::message("error: the connection to the X server is broken");
        #[expect(clippy::exit, reason = "the main thread is stuck")]
        std::process::exit(1);
    }
}

/// For an X11 window, a function that blocks until the window is destroyed or the server ends. It listens on a
/// connection of its own.
#[cfg(target_os = "linux")]
fn watch(window: &Window) -> Option<impl FnOnce() + use<>> {
    use kineograph::window::winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::connection::Connection;
    use x11rb::protocol::Event;
    use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};

    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    let (connection, _) = x11rb::connect(None).ok()?;
    let events = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
    connection.change_window_attributes(handle.window as u32, &events).ok()?.check().ok()?;
    Some(move || while connection.wait_for_event().is_ok_and(|event| !matches!(event, Event::DestroyNotify(_))) {})
}

#[cfg(not(target_os = "linux"))]
fn watch(_: &Window) -> Option<fn()> {
    None
}
