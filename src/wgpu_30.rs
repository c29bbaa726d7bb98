//! The renderer for a host on wgpu 30, such as egui. This needs the feature `wgpu-30`.
//!
//! These types are built from the same source as their namesakes in [`gpu`](crate::gpu) and [`scene`](crate::scene), and
//! take wgpu 30's devices and render passes. Everything else serves both versions: sheets, atlases, batches and scenes.
//!
//! - The feature turns on no back end of wgpu 30. The host's own dependency on wgpu does that.
//! - A scene's [custom pass](crate::Canvas::custom_pass) is written for wgpu 31, so here it is an error.
//! - wgpu 30 cannot tell the devices of two `Instance`s apart. Before you change to another instance's device, call
//!   `release_device` and drop your [`View`]s.

pub use ::wgpu_30 as wgpu;

pub use crate::gpu::wgpu_30::{PassFormat, Renderer, View};
pub use crate::scene::wgpu_30::Embedded;
