//! The controls around the stage.

mod bars;
mod clips;
mod export;
mod grid;
mod settings;
mod side;
mod timeline;

pub use self::side::{Panels, Tab};
