//! The sprite renderer. `renderer` is its public face, and `prepare` turns a batch into draw calls.

mod atlas_textures;
mod device_state;
mod inputs;
mod layouts;
pub(super) mod material;
mod material_state;
mod particles;
mod pipelines;
mod precompile;
mod prepare;
mod quad_indices;
mod renderer;
mod retained;
pub(super) mod settings;
mod shaders;
mod table;
#[cfg(test)]
mod tests;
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
