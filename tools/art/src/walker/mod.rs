//! A raccoon with a wooden sword, and a lawn to practise on, in three-quarter view from above.

mod dummy;
mod grass;
pub mod hero;
mod panel;
mod plants;

pub use dummy::{WOBBLE, dummy};
pub use grass::grass;
pub use panel::{PANEL_CORNER, panel};
pub use plants::{bush, tree};

use glam::Vec2;

/// The width and height of a cell of the hero or the dummy.
pub const CELL: usize = 96;
/// Where the hero and the dummy stand in a cell.
pub const PIVOT: Vec2 = Vec2::new(48.0, 72.0);
