//! The trait that every demo implements.

use kineograph::Scene;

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

    /// A line of text to show above the key help.
    fn caption(&self) -> &str {
        ""
    }
}
