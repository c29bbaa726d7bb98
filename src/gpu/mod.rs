//! The device and the renderers.
//!
//! To draw sprites in your own wgpu program, have a [`Renderer`] [`prepare`](Renderer::prepare) a
//! [`Batch`](crate::Batch) into a [`View`], and [`render`](Renderer::render) that in your render pass. If you have no
//! device of your own, [`Gpu`] opens one, and [`Offscreen`] is an image to render into and read back.

mod device;
mod flipbook;
mod flipbook_textures;
mod offscreen;
mod pass;
mod resources;
mod retry;
mod software;
mod sprites;
mod tuning;

pub use device::Gpu;
pub(crate) use flipbook::{FlipbookPipeline, FlipbookQuad};
pub use offscreen::Offscreen;
pub use pass::PassFormat;
pub(crate) use retry::Retry;
pub use sprites::{Renderer, Stats, View};
pub use tuning::Tuning;
