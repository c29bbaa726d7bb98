//! Passes winit's events to the app, and drops the app when the loop ends.

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::app::App;
use crate::error::{Error, Result};
use crate::scene::Scene;

pub(super) struct Handler<S, F> {
    /// `None` once the loop has ended.
    app: Option<App<S>>,
    /// Receives the first error, which ends the loop.
    on_error: F,
}

impl<S, F: FnMut(Error)> Handler<S, F> {
    pub fn new(app: App<S>, on_error: F) -> Self {
        Self { app: Some(app), on_error }
    }

    fn with_app(&mut self, event_loop: &ActiveEventLoop, call: impl FnOnce(&mut App<S>) -> Result<()>) {
        let Some(app) = self.app.as_mut().filter(|_| !event_loop.exiting()) else { return };
        if let Err(error) = call(app) {
            event_loop.exit();
            (self.on_error)(error);
        }
    }
}

impl<S: Scene, F: FnMut(Error)> ApplicationHandler for Handler<S, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.with_app(event_loop, |app| app.open(event_loop));
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.app.iter_mut().for_each(App::drop_surface);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_app(event_loop, |app| app.handle(&event));
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.app.iter_mut().for_each(App::wake);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.app.iter_mut().for_each(|app| app.before_waiting(event_loop));
    }

    /// After Cmd+Q on macOS the process ends as soon as this returns, so the scene has to be dropped here.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.take().iter_mut().for_each(App::drop_surface);
    }
}
