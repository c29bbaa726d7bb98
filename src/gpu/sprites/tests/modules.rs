//! Every shader module of the library, compiled by naga.

use wgpu::naga;

use crate::gpu::sprites::shaders::{self, RecordSource};
use crate::gpu::sprites::table::StorageKind;
use crate::gpu::{clear, flipbook, texture_copy};

const EVERY_INPUT: &str = "fn kineograph_copy_uniform() {}
fn shade(fragment: Fragment) -> vec4f { return companion_color(fragment.world) + texture_color(2, texture_size(1)); }";

pub(super) fn all_modules() -> Vec<naga::Module> {
    let sources = [
        RecordSource::Batch(StorageKind::Buffer),
        RecordSource::Batch(StorageKind::Texture),
        RecordSource::Layer,
        RecordSource::Particles,
        RecordSource::Tiles,
    ];
    let vertex_modules = sources
        .into_iter()
        .flat_map(|records| [shaders::basic(records), shaders::pixel_art(records), shaders::detailed_vertex(records)]);
    let others = [clear::SHADER, flipbook::SHADER, texture_copy::SHADER].map(str::to_owned);
    let all = vertex_modules
        .chain([shaders::detailed_fragment(None, false), shaders::detailed_fragment(Some(EVERY_INPUT), true)])
        .chain(others);
    all.map(|wgsl| compile(&wgsl)).collect()
}

/// wgpu's own error does not say what is wrong with a shader, or where.
pub(super) fn compile(wgsl: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    module
}
