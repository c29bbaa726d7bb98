//! The program `kineograph`, which uses only the library's public API.
//!
//! This library serves that program and the web site, and may change in any version.
//!
//! - [`content`] says what is opened, and [`export`] draws what has no frames of its own. The commands and the viewer
//!   share them.
//! - [`viewer`] is the editor behind `play`. It knows nothing of flags or the terminal, so a page can run it.
//! - [`workloads`] are what `bench` draws.
//! - `cli` has a module for each command.

#![allow(missing_docs)]

#[cfg(feature = "cli")]
pub mod cli;
pub mod content;
pub mod export;
pub mod text;
pub mod viewer;
pub mod workloads;
