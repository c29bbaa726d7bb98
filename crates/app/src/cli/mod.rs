//! The commands, and what they share beyond what the demos have.

pub mod commands;
mod host;
mod inputs;
mod json;
mod source_flags;
mod values;
