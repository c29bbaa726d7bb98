//! Plays what is open, and perhaps another version beside it.

mod document;
mod guides;
mod pane;
mod playback;
mod viewport;
mod visits;
mod workspace;

pub use self::document::Picture;
pub use self::pane::Pane;
pub use self::viewport::BACKGROUNDS;
pub use self::workspace::Workspace;
