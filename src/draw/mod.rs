//! What to draw: sprites, shapes, text, meshes and retained layers.
//!
//! A [`Painter`] adds anything that implements [`Draw`] to a [`Batch`]. Nothing here touches the GPU: a
//! [`Renderer`](crate::Renderer) uploads the batch and draws it. For sprites that rarely change, use a
//! [`RetainedLayer`]; for one large animation, a [`Flipbook`].

mod batch;
pub(crate) mod births;
mod block;
mod cull;
mod fill;
mod filter;
mod flipbook;
mod footprint;
pub(crate) mod group;
pub(crate) mod map;
mod mesh;
mod overlaps;
mod painter;
mod parts;
pub(crate) mod path;
mod pick;
mod puppet;
mod radix;
pub(crate) mod record;
mod regroup;
pub(crate) mod resident;
pub(crate) mod retained;
mod runs;
mod seams;
mod shape;
mod sort;
mod sprite;
mod stream;
pub(crate) mod style;
mod text;

pub use batch::Batch;
pub(crate) use batch::{CHUNK_UNITS, Output};
pub use filter::Filter;
pub use flipbook::Flipbook;
pub use group::Group;
pub use painter::{Draw, Painter};
pub use parts::SpriteParts;
pub use path::{BuiltPath, Cap, FillRule, Join, Path, PlacedPath, Step};
pub use pick::Pick;
pub use retained::{Ease, EaseCurve, LayerAtTime, Loop, RetainedLayer, SpriteId, Tween};
pub(crate) use runs::{DrawState, Records, Run, ShaderTier, Source};
pub use shape::Shape;
pub use sort::Sort;
pub use sprite::Sprite;
pub use style::Style;
pub use text::{Align, Font, PlacedGlyph, Runs, Text, VerticalAlign};

pub use crate::id::MaterialId;
pub use crate::map::MapAtTime;
