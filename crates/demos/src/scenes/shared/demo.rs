//! The trait that every demo implements.

use kineograph::{Key, Scene};

/// A scene that reports its state, for an overlay or a trace to show.
pub trait Demo: Scene {
    /// The index of the frame that its main animation shows.
    fn frame(&self) -> usize;

    /// How many frames of that animation were never shown, if it counts them.
    fn skipped(&self) -> Option<u64> {
        None
    }

    /// Help for its keys, with two spaces between entries.
    fn keys(&self) -> &'static str {
        ""
    }

    /// Whether it has its own use for a key now, as while text is typed, so that the overlay must leave the key alone.
    fn takes_key(&self, _: Key) -> bool {
        false
    }

    /// A line above the keys.
    fn caption(&self) -> &str {
        ""
    }
}
