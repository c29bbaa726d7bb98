//! Plain values that describe where and in what colour things are.

mod camera;
mod color;
mod mesh;
mod rect;
mod transform;

pub use camera::{Camera, Scaling, Screen};
pub use color::{Blend, Color};
pub(crate) use color::{premultiply, unpremultiply};
pub use mesh::Mesh;
pub use rect::Rect;
pub use transform::Transform;
