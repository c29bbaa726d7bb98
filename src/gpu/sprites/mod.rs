//! The sprite renderer. `renderer` is its public API, `prepare` turns a batch into draw calls, and `view` records them.
//!
//! | Word | Meaning |
//! |---|---|
//! | Record, detail | A sprite as the GPU reads it; the extra data that a few kinds of record need |
//! | Address | Where a record is in a batch, with its layout |
//! | Tile, region | A frame once it is trimmed and padded; where it is in the atlas, as the shader reads it |
//! | Serial number | The number in a `FrameId`. None is used twice |
//! | Revision | A number that changes whenever something does, so that a copy can tell that it is stale |
//! | Table | An array that a vertex shader reads by index |
//! | Look | One tile of a map's cell, as the shader reads it |
//! | Twin | The WGSL struct or constant that mirrors a Rust one. A test compares them all |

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
#[cfg(any(test, target_arch = "wasm32"))]
mod minify;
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
