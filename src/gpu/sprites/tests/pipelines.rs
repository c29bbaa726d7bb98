//! The pipelines, and the names that their shaders leave free for materials.

use std::collections::BTreeSet;

use super::modules::compile;
use crate::draw::ShaderTier;
use crate::geom::Blend;
use crate::gpu::sprites::layouts::Layouts;
use crate::gpu::sprites::material::Material;
use crate::gpu::sprites::pipelines::{PipelineKey, Pipelines, SpriteSource};
use crate::gpu::sprites::shaders;
use crate::gpu::sprites::table::StorageKind;
use crate::gpu::{AdapterChoice, Gpu, PassFormat};
use crate::id::{MaterialId, next_serial};

#[test]
fn the_names_that_share_a_module_with_a_material_have_the_prefix() {
    let module = compile(&shaders::detailed_fragment(None, false));
    let names = (module.types.iter().map(|(_, ty)| ty.name.clone()))
        .chain(module.constants.iter().map(|(_, constant)| constant.name.clone()))
        .chain(module.overrides.iter().map(|(_, constant)| constant.name.clone()))
        .chain(module.global_variables.iter().map(|(_, variable)| variable.name.clone()))
        .chain(module.functions.iter().map(|(_, function)| function.name.clone()))
        .chain(module.entry_points.iter().map(|entry| Some(entry.name.clone())));
    let unprefixed: BTreeSet<String> = names.flatten().filter(|name| !name.starts_with("kineograph_")).collect();
    assert_eq!(unprefixed, ["Fragment", "frame_color", "shade"].map(str::to_owned).into());
}

#[test]
fn every_pipeline_can_be_built_before_there_is_anything_to_draw() {
    use ShaderTier::{Basic, Detailed, Mipmapped, Pieces, PixelArt};
    let gpu = Gpu::new(AdapterChoice::Software).unwrap();
    let wgsl = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";
    let id = MaterialId(next_serial().unwrap());
    let material = Material::compile("swap", wgsl).unwrap();
    let mut keys = Vec::new();
    let mut add = |sprites, blend, shaders: &[ShaderTier], material| {
        let format = PassFormat::OFFSCREEN;
        let key = |shader, is_extended| PipelineKey { format, sprites, shader, blend, material, is_extended };
        keys.extend(shaders.iter().map(|&shader| key(shader, false)).chain([key(Detailed, true)]));
    };
    add(SpriteSource::Particles, Blend::Alpha, &[Basic, Pieces, PixelArt, Detailed, Mipmapped], None);
    add(SpriteSource::Layer, Blend::Alpha, &[Basic, Pieces, PixelArt, Detailed, Mipmapped], None);
    add(SpriteSource::Layer, Blend::Alpha, &[Detailed], Some(id));
    for blend in [Blend::Alpha, Blend::Multiply, Blend::Screen, Blend::Opaque] {
        let tiers: &[ShaderTier] = if blend == Blend::Opaque {
            &[Detailed, Mipmapped]
        } else {
            &[Basic, Pieces, PixelArt, Detailed, Mipmapped]
        };
        add(SpriteSource::Batch, blend, tiers, None);
        add(SpriteSource::Batch, blend, &[Detailed, Mipmapped], Some(id));
    }
    for storage in [StorageKind::Buffer, StorageKind::Texture] {
        let layouts = Layouts::with_records_in(&gpu.device, storage).unwrap();
        let mut pipelines = Pipelines::default();
        for &key in &keys {
            let built = pipelines.get(&gpu.device, &layouts, key, key.material.map(|_| &material));
            assert!(built.is_ok(), "{key:?}: {built:?}");
        }
    }
}
