//! A window of the operating system.

use std::sync::Arc;
use std::time::Duration;

use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::window::Window;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::scene::Options;
use crate::window::event_loop::create_window;
use crate::window::surface::{Opening, Surface};

pub(in crate::window) struct Platform {
    /// See [`Gpu::instance`].
    instance: Option<wgpu::Instance>,
    pub window: Arc<Window>,
    display: OwnedDisplayHandle,
    was_fullscreen: bool,
}

impl Platform {
    /// Waits are cut to this, since an `Instant` cannot be arbitrarily far away.
    pub const MAX_WAIT: Duration = Duration::from_secs(3600);

    pub fn new(event_loop: &ActiveEventLoop, options: &Options) -> Result<Self> {
        let size = winit::dpi::LogicalSize::new(options.size.x, options.size.y);
        let attributes = Window::default_attributes().with_title(&options.title).with_inner_size(size);
        let window = create_window(event_loop, attributes)?;
        Ok(Self { instance: None, window, display: event_loop.owned_display_handle(), was_fullscreen: false })
    }

    pub fn open_surface(&mut self, software: bool) -> Result<Opening> {
        let instance = self.instance.insert(Gpu::instance(Some(Box::new(self.display.clone())))?).clone();
        let window = Arc::clone(&self.window);
        Ok(Box::pin(async move { Surface::new(&instance, window.into(), software).await }))
    }

    /// Whether the window has entered or left full screen since the last call.
    pub fn take_fullscreen_change(&mut self) -> bool {
        std::mem::replace(&mut self.was_fullscreen, self.window.fullscreen().is_some()) != self.was_fullscreen
    }

    /// Reports a loss that wgpu does not. On a desktop there is none.
    pub fn check_context(&self) -> Result<()> {
        Ok(())
    }
}
