//! What the commands share: flags, the terminal, and running a scene in a window or into a file.

pub mod console;
pub mod flags;
pub mod host;
pub mod inputs;
pub mod outputs;
pub mod progress;
pub mod runner;
mod trace;
