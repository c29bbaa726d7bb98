//! The fox's colours and the light that falls on them.

use crate::draw::{Canvas, Colour, Region, rgb};

pub const ORANGE: Colour = rgb(0xf2782b);
pub const RUST: Colour = rgb(0xd9531f);
pub const GOLD: Colour = rgb(0xffa94f);
pub const CREAM: Colour = rgb(0xfff6e8);
/// Well short of black, so that the legs show against a dark background.
pub const STOCKING: Colour = rgb(0x6e3f33);
pub const INK: Colour = rgb(0x35201f);
/// For [`Canvas::shade`].
pub const SHADOW: Colour = rgb(0xc9a0a6);
pub const SUNLIGHT: Colour = rgb(0xffd9a0);

/// A thin light along the top of a part, which also lifts it off a dark background.
pub fn sunlight(canvas: &mut Canvas, part: &Region) {
    canvas.tint(&part.rim(-1, 3, 0.7), SUNLIGHT * 0.34);
}
