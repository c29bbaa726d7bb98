//! What differs between a desktop and a browser: the window, opening a device, and who runs the event loop.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_os = "macos")]
mod menu;
#[cfg(target_arch = "wasm32")]
mod messages;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(any(target_arch = "wasm32", test))]
mod shortcuts;
#[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
mod x11;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use desktop::Platform;
#[cfg(target_arch = "wasm32")]
pub(super) use messages::{show_error, show_panics};
#[cfg(target_arch = "wasm32")]
pub(super) use page::{Platform, confirm_leaving};
