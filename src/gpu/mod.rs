//! The device and the renderers.
//!
//! To draw sprites in your own wgpu program, have a [`Renderer`] [`prepare`](Renderer::prepare) a
//! [`Batch`](crate::Batch) into a [`View`], and [`render`](Renderer::render) that in your render pass. If you have no
//! device of your own, [`Gpu`] opens one, and [`Offscreen`] is an image to render into and read back.

mod clear;
mod device;
mod device_ref;
mod draw_kind;
mod error;
mod flipbook;
mod flipbook_textures;
mod offscreen;
mod old_gl;
mod pass;
mod readback;
mod resources;
mod retry;
mod sprites;
mod staging;
mod stats;
mod texture_copy;
mod uploader;

pub(crate) use clear::AreaClear;
pub use device::{AdapterChoice, Gpu};
pub(crate) use device_ref::DeviceRef;
pub use draw_kind::DrawKind;
pub(crate) use error::gpu_error;
pub(crate) use flipbook::{FlipbookPipeline, FlipbookQuad};
pub use offscreen::Offscreen;
pub use pass::PassFormat;
pub(crate) use readback::Readback;
pub(crate) use resources::{checked, texture_descriptor};
pub(crate) use retry::Retry;
pub use sprites::{Renderer, View};
pub use stats::{BatchBreaks, Stats};
