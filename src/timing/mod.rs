//! Measuring and pacing frames. The time is always passed in, so tests need no clock.

mod fps;
mod pacer;

pub use fps::FpsCounter;
pub use pacer::{FramePacer, Pacing};
