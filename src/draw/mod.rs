//! What to draw. Nothing here touches a device: it all ends as records in a [`Batch`].

mod batch;
mod fill;
mod flipbook;
mod font;
mod painter;
mod shape;
mod sort;
mod sprite;
mod text;

pub(crate) use batch::Record;
pub use batch::{Batch, Blend, Filter};
pub use flipbook::Flipbook;
pub use font::Font;
pub use painter::{Draw, Painter};
pub use shape::Shape;
pub use sort::Sort;
pub use sprite::Sprite;
pub use text::{Align, Text};
