//! Scenes, their input, and running them with no window.
//!
//! Implement [`Scene`], and run it with `window::run` or with [`Headless`]. A scene never sees a window, so the same
//! one serves the screen, a capture and a [`Snapshot`] test. [`Embedded`] runs it in another program's loop.

mod canvas;
mod clock;
mod compositor;
mod context;
mod custom_pass;
mod embedded;
mod headless;
mod input;
mod intermediate;
mod offscreen_device;
mod options;
#[cfg(feature = "export")]
mod recording;
mod screenshot;
mod snapshot;
mod stage;
mod window_settings;

use std::time::Duration;

pub use canvas::Canvas;
pub use context::{Context, Status};
pub use custom_pass::CustomPass;
pub use embedded::Embedded;
pub use headless::Headless;
#[cfg(feature = "winit")]
pub(crate) use input::key_from_code;
pub use input::{Button, Gamepad, Input, Key, Side, Touch};
pub use options::Options;
pub use screenshot::Screenshot;
pub use snapshot::Snapshot;
#[cfg(feature = "winit")]
pub(crate) use stage::{MAX_CATCH_UP, Stage};
pub use window_settings::{Cursor, WindowSettings};

use crate::error::{Error, Result};

/// A game, or one screen of it: something that is updated and drawn in every frame.
#[doc(alias = "App", alias = "Game")]
pub trait Scene {
    /// Advances to `cx.time`, which is `cx.dt` after the last update, and handles the input.
    ///
    /// It is called once before each frame. With [`Stepping::Fixed`] it is called as often as is due, which may be
    /// never.
    ///
    /// When the next frame is far off, a key event does not wait for it: the scene is updated up to the event, and then
    /// again with the event and a `dt` of zero. A fixed timestep is never divided, so there the event waits for a step.
    ///
    /// # Errors
    /// An error ends the run, and is returned from it.
    fn update(&mut self, cx: &mut Context) -> Result<()>;

    /// Adds what is to be drawn to the canvas.
    fn draw(&self, canvas: &mut Canvas<'_>);

    /// How time is divided into calls of [`update`](Self::update).
    fn stepping(&self) -> Stepping {
        Stepping::EveryFrame
    }

    /// Records the wgpu commands that [`Canvas::custom_pass`] asked for with this `id`. Create pipelines and textures
    /// here when they are first needed, and drop them in [`release_device`](Self::release_device).
    ///
    /// # Errors
    /// As for `update`. The default is an error, since the pass would be missing from the picture.
    fn custom_pass(&mut self, id: u32, _pass: &mut CustomPass<'_>) -> Result<()> {
        Err(Error::invalid(format!("the scene draws custom pass {id}, but does not implement `Scene::custom_pass`")))
    }

    /// Called when the device is lost or replaced. Drop everything that was created on it: none of that works on the
    /// next device, and Direct3D 12 creates no new one while anything holds the old one.
    #[doc(alias = "device_lost")]
    fn release_device(&mut self) {}

    /// Called after each frame has been shown, for scenes that count or log frames.
    ///
    /// # Errors
    /// As for `update`.
    fn shown(&mut self, _cx: &Context) -> Result<()> {
        Ok(())
    }
}

impl<S: Scene + ?Sized> Scene for Box<S> {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        (**self).update(cx)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        (**self).draw(canvas);
    }

    fn stepping(&self) -> Stepping {
        (**self).stepping()
    }

    fn custom_pass(&mut self, id: u32, pass: &mut CustomPass<'_>) -> Result<()> {
        (**self).custom_pass(id, pass)
    }

    fn release_device(&mut self) {
        (**self).release_device();
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        (**self).shown(cx)
    }
}

/// How time is divided into a [`Scene`]'s updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "timestep")]
#[non_exhaustive]
pub enum Stepping {
    /// A variable timestep: one update for each frame. With no window, frames are simulated at the frame cap, or
    /// else at 60 a second, and more slowly under lag.
    EveryFrame,
    /// For a scene that is a function of time alone. In a window it is like `EveryFrame`; with no window it jumps to
    /// any moment in one update.
    Clock,
    /// A fixed timestep: as many updates of exactly this length as are due. A shorter length than 1 ms is raised to
    /// that. `Duration::from_secs(1) / 60` rounds down, and so gives 60 in the first second. In a window, a stall of
    /// over a second is cut to one second, so that the scene can catch up.
    Fixed(Duration),
}
