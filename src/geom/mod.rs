//! Plain values that describe where and in what colour things are.

mod camera;
mod color;
mod rect;
mod transform;

pub use camera::{Camera, Scaling, Screen};
pub use color::Color;
pub(crate) use color::{premultiply, unpremultiply};
pub use rect::Rect;
pub use transform::Transform;
