//! The renderers' files, built a second time against wgpu 30.
#![allow(clippy::duplicate_mod)]

#[path = "../clear.rs"]
mod clear;
#[path = "../device_ref.rs"]
mod device_ref;
#[path = "../flipbook.rs"]
mod flipbook;
#[path = "../flipbook_textures.rs"]
mod flipbook_textures;
#[path = "../pass.rs"]
mod pass;
#[path = "../resources.rs"]
mod resources;
#[path = "../software/mod.rs"]
mod software;
#[path = "../texture_copy.rs"]
mod texture_copy;
mod version;

#[path = "../sprites"]
mod sprites {
    mod atlas_textures;
    mod device_state;
    mod inputs;
    mod layouts;
    mod material_state;
    mod particles;
    mod pipelines;
    mod precompile;
    mod prepare;
    mod quad_indices;
    mod renderer;
    mod retained;
    mod shaders;
    mod table;
    mod tiles;
    mod uniform;
    mod view;
    mod view_buffers;

    pub(super) use layouts::Layouts;
    pub(super) use pipelines::{ShaderStage, create_pipeline};
    pub use renderer::Renderer;
    pub(super) use shaders::{COMMON, create_module};
    pub(super) use table::StorageKind;
    pub use view::View;

    // These hold nothing of a device, so all versions share them.
    use crate::gpu::sprites::{material, settings};
}

pub(crate) use clear::AreaClear;
pub(crate) use device_ref::DeviceRef;
pub(crate) use flipbook::{FlipbookPipeline, FlipbookQuad};
pub use pass::PassFormat;
pub(crate) use resources::checked;
pub use sprites::{Renderer, View};
pub(crate) use wgpu_30 as wgpu;
