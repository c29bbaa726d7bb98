//! Creating winit's event loop and window, and waking the loop.

use std::sync::Arc;
use std::task::{Wake, Waker};

use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowAttributes};

use crate::error::Result;
use crate::window::error::no_display;

/// A waker that sends the event loop a user event.
pub(super) fn waker(event_loop: &EventLoop<()>) -> Waker {
    Arc::new(ProxyWaker(event_loop.create_proxy())).into()
}

struct ProxyWaker(EventLoopProxy<()>);

impl Wake for ProxyWaker {
    fn wake(self: Arc<Self>) {
        // Once the window has closed there is nobody to wake.
        let _ = self.0.send_event(());
    }
}

pub(super) fn create() -> Result<EventLoop<()>> {
    check_display()?;
    let builder = &mut EventLoop::builder();
    // A test has a thread of its own.
    #[cfg(all(test, target_os = "linux"))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(builder, true);
    builder.build().map_err(no_display)
}

/// Fails where winit would panic, for a program that creates an event loop of its own.
#[doc(hidden)]
pub fn check_display() -> Result<()> {
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let on_x11 = is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET");
        if on_x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err(no_display("libxkbcommon-x11 is missing; on Debian and Ubuntu, install libxkbcommon-x11-0"));
        }
    }
    Ok(())
}

pub(super) fn create_window(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Arc<Window>> {
    event_loop.create_window(attributes).map(Arc::new).map_err(no_display)
}

/// winit's messages begin with a place in its source, which tells a user nothing.
pub(super) fn without_location(error: impl std::fmt::Display) -> String {
    let message = error.to_string();
    let reason = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    reason.map_or(&*message, |(_, reason)| reason).trim_end_matches('.').to_owned()
}
