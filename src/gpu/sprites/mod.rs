//! The sprite renderer. `renderer` is its public face, and `device_state` turns a batch into draw calls.

mod atlas_textures;
mod device_state;
mod layouts;
mod material;
mod pipelines;
mod renderer;
mod retained;
mod shaders;
mod stats;
mod table;
#[cfg(test)]
mod tests;
mod view;
mod view_buffers;

pub(super) use layouts::Layouts;
pub(super) use pipelines::{ShaderStage, create_pipeline};
pub use renderer::Renderer;
pub(super) use shaders::{COMMON, create_module};
pub use stats::Stats;
pub(super) use table::StorageKind;
pub use view::View;
