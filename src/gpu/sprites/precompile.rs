//! Compiles pipelines before they are needed. GL drivers and others finish compiling a pipeline only at its first
//! draw call, so this also draws a blank quad with each pipeline, into a texture of one pixel.

use std::collections::HashSet;

use super::atlas_textures::AtlasTextures;
use super::background::BackgroundCompile;
use super::device_state::DeviceState;
use super::inputs::InputGroup;
use super::layouts::LAYER_TABLES;
use super::materials::Materials;
use super::pipelines::{PipelineKey, SpriteSource};
use super::table::{StorageKind, Table};
use super::uniform::Uniform;
use super::view::{DrawCall, Shading};
use super::view_buffers::ViewBuffers;
use crate::atlas::Atlas;
use crate::draw::{DrawState, ShaderTier, Source};
use crate::error::Result;
use crate::geom::Blend;
use crate::gpu::draw_kind::DrawKind;
use crate::gpu::pass::PassFormat;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;
use crate::id::MaterialId;

/// The keys of ordinary sprites, in every combination with `kinds` and `materials`. Some may come twice.
fn keys(format: PassFormat, kinds: &[DrawKind], materials: &Materials) -> Vec<PipelineKey> {
    let without_and_with = |kind| if kinds.contains(&kind) { &[false, true][..] } else { &[false] };
    let mut blends = vec![Blend::Alpha];
    let mut sources = vec![SpriteSource::Batch];
    for kind in kinds {
        match kind {
            DrawKind::Blend(blend) => blends.push(*blend),
            DrawKind::RetainedLayers => sources.push(SpriteSource::Layer),
            DrawKind::TileMaps => sources.push(SpriteSource::Tiles),
            DrawKind::Particles => sources.push(SpriteSource::Particles),
            DrawKind::Mipmaps | DrawKind::PixelArt | DrawKind::StylesAndMasks | DrawKind::Paths | DrawKind::Groups => {}
        }
    }

    // For each kind of paint: the cheapest shader that can draw it, and its material.
    let mut paints = vec![(ShaderTier::Basic, None), (ShaderTier::Detailed, None), (ShaderTier::Pieces, None)];
    let families = materials.families.iter().map(|(id, family)| (id, family));
    paints.extend(materials.live.iter().chain(families).map(|material| (ShaderTier::Detailed, Some(material))));
    // For each combination of settings: the cheapest shader that can draw it, and whether it is styled.
    let mut settings = Vec::new();
    for &mipmaps in without_and_with(DrawKind::Mipmaps) {
        for &pixel_art in without_and_with(DrawKind::PixelArt) {
            for &is_styled in without_and_with(DrawKind::StylesAndMasks) {
                settings
                    .push((ShaderTier::for_sprite(is_styled, mipmaps).max(format.min_shader(pixel_art)), is_styled));
            }
        }
    }
    if kinds.contains(&DrawKind::Paths) {
        settings.push((ShaderTier::Paths, true));
    }

    let mut keys = Vec::new();
    if kinds.contains(&DrawKind::Groups) && format == PassFormat::OFFSCREEN {
        // An outline, and a mask.
        keys.extend([Some(MaterialId::OUTLINE), None].map(|material| PipelineKey {
            format,
            sprites: SpriteSource::Batch,
            shader: ShaderTier::Detailed,
            blend: Blend::Alpha,
            material,
            is_extended: true,
        }));
    }
    for &blend in &blends {
        for &(least, is_styled) in &settings {
            for &(shader, paint) in &paints {
                let material = paint.map(|(id, _)| *id);
                let DrawState { shader, blend, .. } = DrawState::new(Source::Atlas, shader.max(least), blend, material);
                let is_extended = is_styled || paint.is_some_and(|(_, material)| material.is_extended);
                let key = |&sprites| PipelineKey { format, sprites, shader, blend, material, is_extended };
                // Only a batch has paths, and a number for each sprite.
                let is_family = paint.is_some_and(|(_, material)| material.is_family());
                let is_for_batch = is_family || shader == ShaderTier::Paths;
                keys.extend(if is_for_batch { &[SpriteSource::Batch][..] } else { &sources }.iter().map(key));
            }
        }
    }
    keys
}

pub(super) fn precompile(
    state: &mut DeviceState,
    uploader: &mut Uploader<'_>,
    materials: &Materials,
    format: PassFormat,
    kinds: &[DrawKind],
) -> Result<()> {
    let mut shadings = Vec::new();
    for key in keys(format, kinds, materials) {
        if state.precompiled.contains(&key) {
            continue;
        }
        shadings.push((key, state.shading(uploader, materials, key)?));
        state.precompiled.insert(key);
    }
    if shadings.is_empty() { Ok(()) } else { draw_blanks(state, uploader, format, shadings) }
}

/// Does the part of `precompile` that one frame can afford: one pipeline, which another thread compiles where it can.
/// Returns the number of pipelines that are left.
pub(super) fn precompile_next(
    state: &mut DeviceState,
    uploader: &mut Uploader<'_>,
    materials: &Materials,
    formats: impl Iterator<Item = PassFormat>,
    kinds: &[DrawKind],
) -> Result<u32> {
    let mut pending: Vec<PipelineKey> = formats.flat_map(|format| keys(format, kinds, materials)).collect();
    let mut seen = HashSet::new();
    pending.retain(|key| !state.precompiled.contains(key) && seen.insert(*key));

    let mut ready = None;
    if let Some(mut finished) = state.background.take_if(|background| background.is_finished())
        && let Some(index) = pending.iter().position(|key| *key == finished.key)
    {
        if let Some(copy) = finished.join() {
            state.pipelines.adopt(copy, finished.key);
        }
        ready = Some(pending.remove(index));
    }
    if state.background.is_none()
        && let Some(&key) = pending.first()
    {
        if !state.pipelines.has(key) {
            let material = key.material.map(|id| materials.get(id)).transpose()?;
            state.background = BackgroundCompile::start(&state.device, &state.layouts, &state.pipelines, key, material);
        }
        if state.background.is_none() && ready.is_none() {
            ready = Some(pending.remove(0));
        }
    }
    if let Some(key) = ready {
        let shading = state.shading(uploader, materials, key)?;
        state.precompiled.insert(key);
        draw_blanks(state, uploader, key.format, vec![(key, shading)])?;
    }
    Ok(pending.len() as u32)
}

fn draw_blanks(
    state: &mut DeviceState,
    uploader: &mut Uploader<'_>,
    format: PassFormat,
    shadings: Vec<(PipelineKey, Shading)>,
) -> Result<()> {
    const WHAT: &str = "a blank quad";
    let DeviceState { device, layouts, quad_indices, .. } = state;
    let view = ViewBuffers::new(device, layouts)?;
    let uniform = Uniform::<[u32; 32]>::new(device, WHAT)?;
    let [records, table] =
        [layouts.record_storage, StorageKind::Texture].map(|storage| Table::new(device, storage, WHAT, 0));
    let records = records?;
    let table = table?;
    let resident =
        |tables| [uniform.binding(), uniform.binding()].into_iter().chain(std::iter::repeat_n(table.binding(), tables));
    let atlas = Atlas::new();
    let mut textures = AtlasTextures::new(device, &layouts.atlas, &atlas)?;
    let mut inputs = InputGroup::new(device, Default::default())?;
    let inputs = inputs.update(uploader, &layouts.inputs, &atlas, &mut textures, Default::default(), &table)?;
    let index_buffer = quad_indices.get(uploader, 1)?;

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
            let bind_groups = [sprites, textures.bind_group.clone()];
            let index_buffer = index_buffer.clone();
            DrawCall { shading, bind_groups, index_buffer, first: 0, quads: 1 }.record(&mut pass);
        }
        drop(pass);
        encoder.finish()
    })?;
    uploader.submit();
    uploader.queue.submit([commands]);
    Ok(())
}
