//! Which WGSL files make up each shader module. WGSL has no imports, so they are joined end to end.
//!
//! Each run gets the cheapest of seven shaders that can draw it.
//!
//! | Shader | Draws | In `shaders/sprite/` |
//! |---|---|---|
//! | Basic | Whole frames, tinted or additive | `basic.wgsl` |
//! | Pieces | The same, while the atlas has a frame in pieces | `basic.wgsl` and `pieces.wgsl` |
//! | Pixel art | Also the pixel-art filter | `pixel_art.wgsl` |
//! | Detailed | Also detailed records, materials, opaque blending and MSAA | `detailed_*.wgsl` |
//! | Mipmapped | Also frames with mipmaps, by a second texture read | The same, with a constant set |
//! | Extended | Also styles, masks, and materials that read the world or textures | Those and `extended_*.wgsl` |
//! | Paths | Also paths | Those and `path_*.wgsl` |
//!
//! Each gets its sprites from a function `sprite_at`, which `batch.wgsl` or `resident.wgsl` supplies.

use super::table::StorageKind;

macro_rules! wgsl {
    ($($name:literal),+) => {{
        const SOURCE: &str = concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+);
        #[cfg(target_arch = "wasm32")]
        let text = super::minify::minify!(SOURCE);
        #[cfg(not(target_arch = "wasm32"))]
        let text = SOURCE;
        text
    }};
}

/// What every module with a vertex shader has.
pub(super) const COMMON: &str = wgsl!("sprite/record", "sprite/common", "sprite/pieces", "color");

/// What both stages of the detailed shader have.
const BETWEEN_STAGES: &str = wgsl!("sprite/detailed_varyings", "sprite/path_table");

/// Where a vertex shader finds its records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum RecordSource {
    Batch(StorageKind),
    Layer,
    Particles,
    Tiles,
}

impl RecordSource {
    /// Defines `sprite_at` and `style_at`.
    fn wgsl(self) -> &'static str {
        match self {
            Self::Batch(StorageKind::Buffer) => wgsl!("sprite/math", "sprite/batch", "sprite/batch_in_buffer"),
            Self::Batch(StorageKind::Texture) => wgsl!("sprite/math", "sprite/batch", "sprite/batch_in_texture"),
            Self::Layer => wgsl!("sprite/math", "sprite/tween", "sprite/retained", "sprite/resident"),
            Self::Particles => wgsl!("sprite/math", "sprite/particles", "sprite/resident"),
            Self::Tiles => wgsl!("sprite/tiles", "sprite/resident"),
        }
    }
}

/// Both stages of the basic shader.
pub(super) fn basic(records: RecordSource) -> String {
    [COMMON, records.wgsl(), wgsl!("sprite/basic")].concat()
}

/// Both stages of the basic shader with the pixel-art filter.
pub(super) fn pixel_art(records: RecordSource) -> String {
    [COMMON, records.wgsl(), wgsl!("sprite/pixel_art")].concat()
}

pub(super) fn detailed_vertex(records: RecordSource) -> String {
    let stages = wgsl!("sprite/detailed_vertex", "sprite/extended_vertex", "sprite/path_vertex");
    [COMMON, records.wgsl(), BETWEEN_STAGES, stages].concat()
}

/// The material of a group's outline.
pub(super) const OUTLINE: &str = wgsl!("sprite/outline");

/// Is appended to a material whose uniform needs no padding. See `material::pad_uniform`.
pub(super) const NO_UNIFORM_COPY: &str = "\nfn kineograph_copy_uniform() {}";

/// The detailed fragment shader is a module of its own, so that a material's names cannot clash with the vertex shader's.
/// The material comes first, to keep its line numbers.
pub(super) fn detailed_fragment(material: Option<&str>, is_extended: bool) -> String {
    let plain = ["fn shade(fragment: Fragment) -> vec4f { return fragment.color; }", NO_UNIFORM_COPY].concat();
    let interface = if is_extended { wgsl!("sprite/material_extended") } else { wgsl!("sprite/material_plain") };
    let stages =
        wgsl!("sprite/detailed_fragment", "sprite/extended_fragment", "sprite/path_fragment", "sprite/pieces", "color");
    [material.unwrap_or(&plain), "\n", interface, BETWEEN_STAGES, stages].concat()
}

pub(super) fn create_module(device: &wgpu::Device, wgsl: String) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("sprites"), source })
}
