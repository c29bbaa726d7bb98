//! The files that `--capture` and `--trace` write, which follow the rules of an export.

use std::path::{Path, PathBuf};

use kineograph::formats::Destination;

use super::flags::SceneFlags;

/// A file that is replaced only with `--force`, and never if it is one of `inputs`.
pub fn destination(path: &Path, force: bool, inputs: &[PathBuf]) -> Destination {
    let mut destination = Destination::new(path);
    destination.replace = force;
    destination.protect = inputs.to_vec();
    destination
}

/// Whether an output file already exists. If so, the scene's inputs must be known before it starts, to protect them.
pub fn may_replace(flags: &SceneFlags) -> bool {
    flags.capture.iter().chain(&flags.trace).any(|output| output.is_file())
}
