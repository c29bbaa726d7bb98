//! Passes winit's events to the app, and drops the app when the loop ends.

use std::cell::RefCell;
use std::rc::Rc;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::app::App;
use crate::error::{Error, Result};
use crate::scene::Scene;

pub(super) struct Handler<S, F> {
    /// `None` once the loop has ended. It is shared because a web page also uses the app from outside the loop.
    app: Rc<RefCell<Option<App<S>>>>,
    /// Receives the first error, which ends the loop.
    on_error: F,
}

impl<S: Scene, F: FnMut(Error)> Handler<S, F> {
    pub fn new(app: App<S>, on_error: F) -> Self {
        Self { app: Rc::new(RefCell::new(Some(app))), on_error }
    }

    /// A function that asks the scene whether the page may be left, and returns its answer at once.
    #[cfg(target_arch = "wasm32")]
    pub fn may_leave(&self) -> impl FnMut() -> Result<bool> + use<S, F> {
        let app = Rc::clone(&self.app);
        move || {
            // The app is already borrowed if the scene is leaving the page itself, or has panicked.
            let Ok(mut app) = app.try_borrow_mut() else { return Ok(true) };
            app.as_mut().map_or(Ok(true), App::may_leave_page)
        }
    }

    fn with_app(&mut self, event_loop: &ActiveEventLoop, call: impl FnOnce(&mut App<S>) -> Result<()>) {
        let mut app = self.app.borrow_mut();
        let Some(app) = app.as_mut() else { return };
        if event_loop.exiting() {
            return;
        }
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
        if let Some(app) = self.app.borrow_mut().as_mut() {
            app.suspend();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_app(event_loop, |app| app.handle(&event));
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let Some(app) = self.app.borrow_mut().as_mut() {
            app.wake();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_app(event_loop, |app| app.before_waiting(event_loop));
    }

    /// When macOS logs out, the process ends as soon as this returns, so the scene has to be dropped here.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(app) = self.app.take() {
            app.end();
        }
    }
}
