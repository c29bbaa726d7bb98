//! Measuring and limiting the frame rate.
//!
//! [`Pacing`] holds the settings: vsync and an FPS cap. The window runner applies them with a [`FramePacer`], and
//! measures the result with an [`FpsCounter`]; a loop of your own can use both. The time is always passed in, so
//! neither reads the system clock.

mod fps;
mod pacer;

pub use fps::FpsCounter;
pub use pacer::{FramePacer, Pacing};
