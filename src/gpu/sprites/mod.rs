//! The sprite renderer. `renderer` is its public API, `prepare` turns a batch into draw calls, and `view` records them.

mod atlas_textures;
mod background;
mod device_state;
mod family;
mod groups;
mod inputs;
mod layouts;
mod material;
mod material_state;
mod materials;
mod mixed_runs;
mod page_upload;
mod particles;
mod pipelines;
mod precompile;
mod prepare;
mod quad_indices;
mod rename;
mod renderer;
mod residents;
mod retained;
mod reused;
mod shaders;
mod table;
#[cfg(test)]
mod tests;
mod tile_overview;
mod tiles;
mod uniform;
mod view;
mod view_buffers;

pub use renderer::Renderer;
pub use view::View;
