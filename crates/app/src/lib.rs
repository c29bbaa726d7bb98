//! The program `kineograph`, which uses only the library's public API.
//!
//! This library serves that program and the web site, and may change in any version.
//!
//! - [`viewer`] is the scene behind `play`. It knows nothing of flags or the terminal, so a page can run it.
//! - [`workloads`] are what `bench` draws.
//! - `cli` has a module for each command.

#![allow(missing_docs)]

#[cfg(feature = "cli")]
pub mod cli;
pub mod viewer;
pub mod workloads;
