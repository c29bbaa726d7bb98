//! The commands, and their shared code. The code that the demos also need is in `kineograph_demos::cli`.

pub mod commands;
mod inputs;
mod json;
mod source_flags;
mod values;
