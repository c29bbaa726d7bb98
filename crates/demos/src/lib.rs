//! kineograph's demos. They use only its public API.
//!
//! This library serves the programs of this repository and its web site, and may change in any version. To build on a
//! demo, [copy it](scenes).
//!
//! - [`scenes`] has the demos.
//! - [`overlay`] adds the status panel, and the keys that all scenes share.
//! - `cli` has the flags and the terminal, and runs a scene in a window or into a file.

#![allow(missing_docs)]

#[cfg(feature = "cli")]
pub mod cli;
pub mod overlay;
pub mod scenes;
pub mod task;
pub mod text;
