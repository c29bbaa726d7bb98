//! Plain value types for position, shape and colour.
//!
//! - [`Rect`] is an axis-aligned rectangle, [`Transform`] a 2D transform by its parts, and [`Mesh`] textured triangles.
//! - A [`Camera`] maps the world to a [`Screen`]; its [`Scaling`] fits a fixed resolution to any window.
//! - [`Color`] is sRGB with straight alpha, and [`Blend`] is a blend mode.
//!
//! Vectors and matrices are [`glam`]'s. The y axis points down, and angles are radians, clockwise on screen.

mod camera;
mod color;
mod mesh;
mod rect;
mod rotation;
mod transform;

pub use camera::{Camera, Scaling, Screen};
pub use color::{Blend, Color};
#[doc(hidden)]
pub use color::{premultiply, unpremultiply};
pub use mesh::Mesh;
pub use rect::Rect;
#[doc(hidden)]
pub use rotation::{rotation, rotation_by_turns};
pub use transform::Transform;
