//! The layers of a summer meadow, lit for a sky of `#b5e0f2`.

mod ground;
mod hills;
mod scatter;
mod sky;
mod trees;

pub use ground::ground;
pub use hills::hills;
pub use sky::{cloud, sun};
pub use trees::trees;

pub(crate) use ground::{PETALS, flower, tuft};
pub(crate) use scatter::Scatter;
pub(crate) use trees::foliage;

use crate::draw::{Region, Shape};
use crate::motion::wave;
use glam::vec2;

/// Everything in a tile below a rolling line about `level`.
///
/// Each swell is `(crests per tile, height, phase)`. A whole number of crests keeps it seamless.
fn land(width: usize, height: usize, level: f32, swells: &[(u8, f32, f32)]) -> Region {
    let width = width as f32;
    let line = (0..=width as usize).map(|x| vec2(x as f32, skyline(x as f32 / width, level, swells)));
    let floor = [vec2(width, height as f32), vec2(0.0, height as f32)];
    Region::of(&Shape::polygon(line.chain(floor)))
}

/// The top of [`land`], a fraction `across` of the way over the tile.
fn skyline(across: f32, level: f32, swells: &[(u8, f32, f32)]) -> f32 {
    let rise = |&(crests, height, peak): &(u8, f32, f32)| height * wave(across * f32::from(crests), peak);
    level - swells.iter().map(rise).sum::<f32>()
}
