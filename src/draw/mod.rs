//! What to draw: sprites, shapes, text, meshes and retained layers.
//!
//! A [`Painter`] adds anything that implements [`Draw`] to a [`Batch`]. Nothing here touches the GPU: a
//! [`Renderer`](crate::Renderer) uploads the batch and draws it. For sprites that rarely change, use a
//! [`RetainedLayer`]; for one large animation, a [`Flipbook`].

mod batch;
mod fill;
mod flipbook;
mod font;
mod mesh;
mod paint;
mod painter;
mod puppet;
pub(crate) mod record;
pub(crate) mod retained;
mod runs;
mod shape;
mod sort;
mod sprite;
mod text;

pub use batch::{Batch, Filter};
pub use flipbook::Flipbook;
pub use font::Font;
pub use painter::{Draw, Painter};
pub use retained::{Loop, RetainedLayer, SpriteId};
pub(crate) use runs::{DrawState, Run, ShaderTier, TextureSource};
pub use shape::Shape;
pub use sort::Sort;
pub use sprite::Sprite;
pub use text::{Align, Text};

pub use crate::id::MaterialId;
