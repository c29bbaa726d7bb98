//! A window of the operating system.

use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Fullscreen, Window};

use crate::error::Result;
use crate::gpu::Gpu;
use crate::scene::{Options, WindowSettings};
use crate::window::event_loop::create_window;
use crate::window::surface::{Opening, Surface};

pub(in crate::window) struct Platform {
    /// See [`Gpu::instance`].
    instance: Option<wgpu::Instance>,
    pub window: Arc<Window>,
    display: OwnedDisplayHandle,
    was_fullscreen: bool,
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    x11: Option<Arc<super::x11::WindowState>>,
    #[cfg(target_os = "macos")]
    menu: Option<super::menu::AppMenu>,
}

impl Platform {
    /// Waits are cut to this, since an `Instant` cannot be arbitrarily far away.
    pub const MAX_WAIT: Duration = Duration::from_secs(3600);

    /// `waker` is woken by changes for which winit has no event.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub fn new(event_loop: &ActiveEventLoop, options: &Options, waker: Waker) -> Result<Self> {
        let size = winit::dpi::LogicalSize::new(options.size.x, options.size.y);
        let attributes = Window::default_attributes().with_title(&options.title).with_inner_size(size);
        let window = create_window(event_loop, attributes)?;
        Ok(Self {
            instance: None,
            display: event_loop.owned_display_handle(),
            was_fullscreen: false,
            #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
            x11: super::x11::WindowState::watch(&window, waker),
            // If this fails, winit's menu stays.
            #[cfg(target_os = "macos")]
            menu: super::menu::AppMenu::install().ok(),
            window,
        })
    }

    pub fn open_surface(&mut self, software: bool) -> Result<Opening> {
        let instance = self.instance.insert(Gpu::instance(Some(Box::new(self.display.clone())))?).clone();
        let window = Arc::clone(&self.window);
        Ok(Box::pin(async move { Surface::new(&instance, window.into(), software).await }))
    }

    pub fn is_wayland(&self) -> bool {
        self.display.display_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawDisplayHandle::Wayland(_)))
    }

    /// Whether the window is known to be minimised. Wayland never tells.
    pub fn is_hidden(&self) -> bool {
        #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
        if let Some(state) = &self.x11 {
            return state.is_minimised();
        }
        self.window.is_minimized() == Some(true)
    }

    fn is_fullscreen(&self) -> bool {
        #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
        if let Some(state) = &self.x11 {
            return state.is_fullscreen();
        }
        self.window.fullscreen().is_some()
    }

    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        // If the window manager changed the state, winit's record is stale, and it would ignore this request.
        #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
        if let Some(state) = &self.x11
            && self.window.fullscreen().is_some() == fullscreen
        {
            return state.set_fullscreen(fullscreen);
        }
        self.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
    }

    /// Whether the window is in full screen, if that has changed since the last call.
    pub fn take_fullscreen_change(&mut self) -> Option<bool> {
        let is_fullscreen = self.is_fullscreen();
        let was_fullscreen = std::mem::replace(&mut self.was_fullscreen, is_fullscreen);
        (is_fullscreen != was_fullscreen).then_some(is_fullscreen)
    }

    /// Whether the user has asked to quit the application since the last call, and not just to close its window.
    pub fn take_quit_request(&self) -> bool {
        #[cfg(target_os = "macos")]
        if let Some(menu) = &self.menu {
            return menu.take_quit();
        }
        false
    }

    /// Applies the settings that winit has no part in. On a desktop there are none.
    pub fn apply(&self, _: &WindowSettings) {}

    /// Reports a lost graphics context that wgpu does not notice. On a desktop there is none.
    pub fn check_context(&self) -> Result<()> {
        Ok(())
    }
}
