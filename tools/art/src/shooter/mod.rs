//! Air combat over a tropical sea, from straight above. Everything flies to the right.

mod airframe;
mod blast;
mod enemies;
mod island;
mod plane;
mod sea;
mod shots;

pub use airframe::FRAMES;
pub use blast::{explosion, puff};
pub use enemies::enemies;
pub use island::island;
pub use plane::plane;
pub use sea::sea;
pub use shots::shots;
