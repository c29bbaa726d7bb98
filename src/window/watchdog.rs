//! Ending the program when GL hangs on a broken X11 connection.
//!
//! Xlib prints a line and exits with status 1 when it finds its connection broken. But if that happens during a frame,
//! Mesa's `eglSwapBuffers` can loop for ever, and Xlib never gets to look. Only another thread can end that.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use winit::window::Window;

/// With the window gone, a present that lasts this long is stuck.
const GRACE: Duration = Duration::from_millis(500);

/// It stops watching when it is dropped.
pub(super) struct Watchdog {
    is_presenting: Arc<AtomicBool>,
}

impl Watchdog {
    pub fn start(window: &Window) -> Self {
        let watchdog = Self { is_presenting: Arc::default() };
        if let Some(wait_until_gone) = x11::watch(window) {
            let is_presenting = Arc::downgrade(&watchdog.is_presenting);
            // Without the thread the program still runs, only unguarded.
            let _ = std::thread::Builder::new().name("kineograph watchdog".to_owned()).spawn(move || {
                wait_until_gone();
                exit_if_stuck(&is_presenting);
            });
        }
        watchdog
    }

    pub fn guard(&self, present: impl FnOnce()) {
        self.is_presenting.store(true, Ordering::Relaxed);
        present();
        self.is_presenting.store(false, Ordering::Relaxed);
    }
}

fn exit_if_stuck(is_presenting: &Weak<AtomicBool>) {
    let mut was_presenting = false;
    while let Some(is_presenting) = is_presenting.upgrade().map(|flag| flag.load(Ordering::Relaxed)) {
        if is_presenting && was_presenting {
            crate::error::notice("the connection to the X server is broken, so the program ends");
            std::process::exit(1);
        }
        was_presenting = is_presenting;
        std::thread::sleep(GRACE);
    }
}

#[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
mod x11 {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::connection::Connection;
    use x11rb::protocol::Event;
    use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};

    /// For an X11 window, a function that blocks until the window is destroyed or the server ends. It listens on a
    /// connection of its own.
    pub fn watch(window: &winit::window::Window) -> Option<impl FnOnce() + use<>> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        let (connection, _) = x11rb::connect(None).ok()?;
        let events = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
        connection.change_window_attributes(handle.window as u32, &events).ok()?.check().ok()?;
        Some(move || while connection.wait_for_event().is_ok_and(|event| !matches!(event, Event::DestroyNotify(_))) {})
    }
}

#[cfg(not(all(unix, not(target_vendor = "apple"), not(target_os = "android"))))]
mod x11 {
    pub fn watch(_: &winit::window::Window) -> Option<fn()> {
        None
    }
}
