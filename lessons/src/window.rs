//! The window and its event loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::uvec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

use crate::{Args, Gpu, Lesson, Result, SwapChain};

/// Opens a window, builds the lesson, and draws it until the window is closed.
pub fn run<L: Lesson>(title: &str, mut args: Args, build: impl Fn(&Gpu) -> Result<L>) -> Result<()> {
    let vsync = !args.flag("--no-vsync");
    args.finish()?;
    let mut app = App { title, vsync, build: &build, running: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App<'a, L> {
    title: &'a str,
    vsync: bool,
    build: &'a dyn Fn(&Gpu) -> Result<L>,
    /// `None` until the event loop lets us open a window.
    running: Option<Running<L>>,
    outcome: Result<()>,
}

struct Running<L> {
    lesson: L,
    gpu: Gpu,
    swap_chain: SwapChain,
    window: Arc<Window>,
    start: Instant,
    next_frame: Instant,
}

impl<L: Lesson> App<'_, L> {
    async fn open(&self, event_loop: &ActiveEventLoop) -> Result<Running<L>> {
        let attributes =
            Window::default_attributes().with_title(self.title).with_inner_size(LogicalSize::new(800, 600));
        // The surface keeps a clone of the `Arc`, so it cannot outlive the window.
        let window = Arc::new(event_loop.create_window(attributes)?);

        // OpenGL needs the display handle. `from_env` lets `WGPU_BACKEND` choose the back end.
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(Arc::clone(&window))?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;

        let swap_chain = SwapChain::new(surface, &adapter, self.vsync)?;
        let gpu = Gpu::new(&adapter, swap_chain.format()).await?;
        let info = adapter.get_info();
        println!("{} on {}, with the present mode {:?}", info.name, info.backend, swap_chain.present_mode);

        let lesson = (self.build)(&gpu)?;
        let start = Instant::now();
        Ok(Running { lesson, gpu, swap_chain, window, start, next_frame: start })
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl<L: Lesson> Running<L> {
    fn redraw(&mut self) -> Result<()> {
        let size = self.window.inner_size();
        let size = uvec2(size.width, size.height);
        self.next_frame = if self.swap_chain.draw(&self.gpu, size, &mut self.lesson, self.start.elapsed())? {
            self.start + self.lesson.next_frame_at()
        } else {
            // Trying again at once would keep a core busy while the window is hidden.
            Instant::now() + Duration::from_millis(20)
        };
        if let Some(title) = self.lesson.take_title() {
            self.window.set_title(&title);
        }
        Ok(())
    }
}

impl<L: Lesson> ApplicationHandler for App<'_, L> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.running.is_none() {
            let opened = pollster::block_on(self.open(event_loop)).map(|running| self.running = Some(running));
            self.exit_on_error(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = running.redraw();
                self.exit_on_error(event_loop, drawn);
            }
            _ => {}
        }
    }

    /// Called when no events are left. It asks for the next frame, or sleeps until that is due.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(running) = &self.running else { return };
        let wait = running.next_frame.saturating_duration_since(Instant::now());
        if wait.is_zero() {
            running.window.request_redraw();
            event_loop.set_control_flow(ControlFlow::Wait);
        } else {
            event_loop.set_control_flow(ControlFlow::wait_duration(wait));
        }
    }

    /// The surface has to go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}
