//! Compiles pipelines before they are needed. GL drivers and others finish compiling one only when it is first drawn
//! with, so each also draws a blank quad into a texture of one pixel.

use super::atlas_textures::AtlasTextures;
use super::device_state::DeviceState;
use super::inputs::InputGroup;
use super::layouts::LAYER_TABLES;
use super::material::Materials;
use super::pipelines::{PipelineKey, SpriteSource};
use super::table::{StorageKind, Table};
use super::uniform::Uniform;
use super::view::{DrawCall, Shading};
use super::view_buffers::ViewBuffers;
use crate::atlas::Atlas;
use crate::draw::{Batch, DrawState, Source};
use crate::error::Result;
use crate::geom::Blend;
use crate::gpu::draw_kind::DrawKind;
use crate::gpu::pass::PassFormat;
use crate::gpu::resources;
use crate::gpu::stats::Stats;
use crate::id::MaterialId;

/// The keys of ordinary sprites, in every combination with `kinds` and `materials`. Some may come twice.
fn keys<'a>(
    format: PassFormat,
    kinds: &'a [DrawKind],
    materials: &'a Materials,
) -> impl Iterator<Item = PipelineKey> + 'a {
    let with = move |kind| [false, true].into_iter().filter(move |&wanted| !wanted || kinds.contains(&kind));
    let blends = kinds.iter().filter_map(|kind| if let DrawKind::Blend(blend) = kind { Some(*blend) } else { None });
    let settings = [Blend::Alpha].into_iter().chain(blends).flat_map(move |blend| {
        with(DrawKind::Mipmaps)
            .flat_map(move |mipmaps| with(DrawKind::PixelArt).map(move |sharp| (blend, mipmaps, sharp)))
    });
    let settings = settings.flat_map(move |it| with(DrawKind::StylesAndMasks).map(move |is_styled| (it, is_styled)));
    settings.flat_map(move |((blend, mipmaps, pixel_art), is_styled)| {
        let key = move |sprites, (has_detail, material): (bool, Option<MaterialId>)| {
            let state = DrawState::new(Source::Atlas, (has_detail || is_styled, mipmaps), blend, material);
            let shader = state.shader.max(format.min_shader(pixel_art));
            let is_extended = is_styled || material.is_some_and(|id| materials.live[&id].is_extended);
            PipelineKey { format, sprites, shader, blend: state.blend, material, is_extended }
        };
        let paints =
            || [(false, None), (true, None)].into_iter().chain(materials.live.keys().map(|&id| (true, Some(id))));
        let has_layers = kinds.contains(&DrawKind::RetainedLayers) && blend == Blend::Alpha;
        let layers = paints().filter(move |_| has_layers).map(move |paint| key(SpriteSource::Layer, paint));
        let has_tiles = kinds.contains(&DrawKind::TileMaps) && blend == Blend::Alpha;
        let tiles = paints()
            .filter(move |paint| has_tiles && *paint != (true, None))
            .map(move |paint| key(SpriteSource::Tiles, paint));
        let particles = kinds.contains(&DrawKind::Particles).then(|| key(SpriteSource::Particles, (false, None)));
        paints().map(move |paint| key(SpriteSource::Batch, paint)).chain(layers).chain(tiles).chain(particles)
    })
}

pub(super) fn precompile(
    state: &mut DeviceState,
    queue: &wgpu::Queue,
    materials: &Materials,
    format: PassFormat,
    kinds: &[DrawKind],
) -> Result<()> {
    let mut shadings = Vec::new();
    for key in keys(format, kinds, materials) {
        if state.precompiled.contains(&key) {
            continue;
        }
        shadings.push((key, state.shading(queue, materials, key, &mut Stats::default())?));
        state.precompiled.insert(key);
    }
    if shadings.is_empty() { Ok(()) } else { draw_blanks(state, queue, format, shadings) }
}

fn draw_blanks(
    state: &mut DeviceState,
    queue: &wgpu::Queue,
    format: PassFormat,
    shadings: Vec<(PipelineKey, Shading)>,
) -> Result<()> {
    const WHAT: &str = "a blank quad";
    let DeviceState { device, layouts, quad_indices, .. } = state;
    let (view, uniform) = (ViewBuffers::new(device, layouts)?, Uniform::<[u32; 32]>::new(device, WHAT)?);
    let [records, table] =
        [layouts.record_storage, StorageKind::Texture].map(|storage| Table::new(device, storage, WHAT, 0));
    let (records, table) = (records?, table?);
    let resident = |tables| [uniform.binding()].into_iter().chain(std::iter::repeat_n(table.binding(), tables));
    let atlas = Atlas::new();
    let mut textures = AtlasTextures::new(device, &layouts.atlas, &atlas)?;
    let mut inputs = InputGroup::new(device, Default::default())?;
    let (inputs, _) = inputs.update((device, queue, &layouts.inputs), (&atlas, &mut textures), &Batch::new())?;
    let (index_buffer, _) = quad_indices.get(device, queue, 1)?;

    let commands = resources::checked(device, WHAT, || {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = format.begin_scratch(device, &mut encoder);
        for (key, mut shading) in shadings {
            shading.inputs = key.is_extended.then(|| inputs.clone());
            let sprites = match key.sprites {
                SpriteSource::Batch => view.bind(device, &layouts.batch, [records.binding(), table.binding()]),
                SpriteSource::Layer => view.bind(device, &layouts.layer, resident(LAYER_TABLES)),
                SpriteSource::Particles => view.bind(device, &layouts.particles, resident(2)),
                SpriteSource::Tiles => view.bind(device, &layouts.tiles, resident(3)),
            };
            let (bind_groups, index_buffer) = ([sprites, textures.bind_group.clone()], index_buffer.clone());
            DrawCall { shading, bind_groups, index_buffer, first: 0, quads: 1 }.record(&mut pass);
        }
        drop(pass);
        encoder.finish()
    })?;
    queue.submit([commands]);
    Ok(())
}
