//! What both programs share: flags, the terminal, and running a scene in a window or into a file.

pub mod console;
pub mod demo;
pub mod flags;
pub mod outputs;
mod own_sequence;
pub mod process;
pub mod progress;
pub mod runner;
mod tour;
pub mod trace;
pub mod watchdog;
