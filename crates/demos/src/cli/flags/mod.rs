//! Parsing the command line, and the flags of a scene.
//!
//! To add a flag:
//!
//! 1. Both programs share `SceneFlags`, in `scene.rs`. Pass a flag of those on in its `options()`, or use it in
//!    `runner::run`. That function sets the window's title, and the tour changes it as it goes. A flag for opening
//!    files goes in `crates/app/src/cli/source_flags.rs`, and any other with its command. One that is for a single demo
//!    also goes in `misplaced_flag`.
//! 2. If it names a file to write, write that through `outputs::destination`, which applies `--force` and protects the
//!    inputs.
//! 3. Add a case for its effect on each command to `tests/suite/flag_effects`, which fails until you do. If only a
//!    window shows the effect, open one with `Desktop` of `tests/suite/window.rs`, and mark the test `#[ignore]`. If
//!    nothing can show it, list it in `UNOBSERVABLE`.
//! 4. Describe it in `docs/cli.md`.

mod parse;
mod scene;
pub mod values;

pub use parse::{parse, usage_error};
pub use scene::SceneFlags;
