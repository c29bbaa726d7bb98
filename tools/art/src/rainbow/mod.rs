//! A baby sky-whale, and what it meets in the night sky, from the side.

mod coin;
mod flier;
mod sky;
mod storm;

pub use coin::coin;
pub use flier::flier;
pub use sky::{moon, star, stripes};
pub use storm::storm;
