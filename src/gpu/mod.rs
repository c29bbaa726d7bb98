//! All that touches wgpu: the adapter, the two pipelines and offscreen targets.

mod adapter;
mod flipbook;
mod flipbook_pages;
mod material;
mod mirror;
mod offscreen;
mod pass;
mod pipelines;
mod renderer;
mod resident;
mod resources;
mod retained;
mod source;
mod table;
mod view;

pub use adapter::Gpu;
pub(crate) use flipbook::{FlipbookPipeline, FlipbookQuad};
pub use offscreen::Offscreen;
pub use pass::PassFormat;
pub use renderer::{Renderer, Stats, Tuning};
pub use view::View;
