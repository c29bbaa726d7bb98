//! Scenes, and running them with no window. A scene never sees a window, so the same one serves the
//! screen, a capture and a snapshot test.

mod canvas;
mod compositor;
mod context;
mod headless;
mod input;
mod key;
mod snapshot;
mod stage;

use std::time::Duration;

pub use canvas::Canvas;
pub use context::{Context, Options, Status};
pub use headless::Headless;
pub use input::Input;
pub use key::Key;
#[cfg(feature = "window")]
pub(crate) use key::key_from_code;
pub use snapshot::Snapshot;
#[cfg(feature = "window")]
pub(crate) use stage::Stage;

use crate::error::Result;

/// Something that moves and is drawn.
pub trait Scene {
    /// Moves on to `cx.time`, which is `cx.dt` after the last update, and answers the input.
    ///
    /// It is called before each frame, and also between slow frames when a key is pressed.
    ///
    /// # Errors
    /// An error ends the run, and is returned from it.
    fn update(&mut self, cx: &mut Context) -> Result<()>;

    /// Says what to draw.
    fn draw(&self, canvas: &mut Canvas<'_>);

    /// How time is handed to [`update`](Self::update).
    fn stepping(&self) -> Stepping {
        Stepping::EveryFrame
    }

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

    fn shown(&mut self, cx: &Context) -> Result<()> {
        (**self).shown(cx)
    }
}

/// How time is handed to a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stepping {
    /// An update for each frame, however long. With no window, frames are simulated at the cap or
    /// else 60 a second, and slower under lag.
    EveryFrame,
    /// The same in a window. But the scene is a function of time, so with no window it jumps to any
    /// moment in one update.
    Clock,
    /// As many updates of exactly this length as are due. A length under a millisecond counts as one.
    /// `Duration::from_secs(1) / 60` rounds down, and so gives 60 in the first second.
    /// In a window, a stall of over a second is cut to one second, so that the scene can catch up.
    Fixed(Duration),
}
