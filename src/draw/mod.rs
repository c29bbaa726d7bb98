//! What to draw. Nothing here touches a device: it all ends as records in a [`Batch`].

mod batch;
mod cull;
mod fill;
mod flipbook;
mod font;
mod mesh;
mod painter;
mod puppet;
mod record;
pub(crate) mod retained;
mod shape;
mod sort;
mod sprite;
mod text;

pub use batch::{Batch, Filter};
pub(crate) use batch::{Source, State};
pub(crate) use cull::Culled;
pub use flipbook::Flipbook;
pub use font::Font;
pub use painter::{Draw, Painter};
pub(crate) use record::Record;
pub use retained::{Loop, RetainedLayer, SpriteId};
pub use shape::Shape;
pub use sort::Sort;
pub use sprite::Sprite;
pub use text::{Align, Text};

pub use crate::id::MaterialId;
