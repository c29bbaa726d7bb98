//! Lesson 1: a window, a device and a swap chain. The other lessons stand on this code.

mod args;
mod gpu;
mod swap_chain;
mod window;

pub use args::Args;
pub use gpu::{Gpu, Lesson, Target};
pub use swap_chain::SwapChain;
pub use window::run;

/// Every error here ends the program with a message, so its type does not matter.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
