//! A small immediate-mode interface: a widget is a call that takes the next space, draws, and says if it was used.
//!
//! There is one layout mechanism. A panel is cut from an edge of the window, its widgets flow like words in a
//! paragraph, and it scrolls if they do not fit.

mod glyphs;
mod layout;
mod state;
pub mod style;
mod widgets;

pub use self::glyphs::Glyphs;
pub use self::layout::Edge;
pub use self::state::{Item, Ui};
