//! Drawing tools for any character.
//!
//! A [`Shape`] is geometry, which a [`Spine`] can bend. A [`Region`] is a shape turned into
//! coverage, which can be combined and blurred. A [`Canvas`] takes colour through either.

mod canvas;
mod region;
mod shape;
mod spine;

pub use canvas::{Canvas, Colour, rgb};
pub use region::{Cover, Region};
pub use shape::{Knot, Shape};
pub use spine::Spine;
