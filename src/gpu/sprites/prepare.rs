//! Turns a batch into uploads and draw calls.

use std::ops::Range;

use super::device_state::DeviceState;
use super::inputs::{InputGroup, MaskInput};
use super::material::Textures;
use super::materials::Materials;
use super::mixed_runs::MixedRuns;
use super::pipelines::{PipelineKey, SpriteSource};
use super::quad_indices::MAX_QUADS;
use super::residents::{OwnedState, ResidentCall, ResidentContext, ResidentKind, ResidentView};
use super::reused::Reused;
use super::uniform::Uniform;
use super::view::{DrawCall, Shading, View};
use super::view_buffers::ViewBuffers;
use crate::atlas::Atlas;
use crate::draw::record::Address;
use crate::draw::resident::{Resident, ResidentSprites};
use crate::draw::{Batch, CHUNK_UNITS, DrawState, Filter, Output, Run, ShaderTier, Source};
use crate::error::Result;
use crate::gpu::pass::PassFormat;
use crate::gpu::stats::Stats;
use crate::gpu::uploader::Uploader;

/// What [`Renderer::prepare`](crate::Renderer::prepare) was given.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub atlas: &'a Atlas,
    pub batch: &'a Batch,
    pub output: Output,
    pub materials: &'a Materials,
}

/// A view whose draw calls are being listed.
struct Preparing<'a> {
    state: &'a mut DeviceState,
    uploader: Uploader<'a>,
    inputs: Inputs<'a>,
    /// Where the atlas is in `DeviceState::atlases`.
    atlas_index: usize,
    format: PassFormat,
    min_shader: ShaderTier,
    buffers: &'a ViewBuffers,
    draws: &'a mut Vec<DrawCall>,
    residents: Reused<'a, ResidentView>,
    resident_calls: &'a mut Vec<ResidentCall>,
    numbered_list: &'a mut Vec<Address>,
    input_groups: Reused<'a, InputGroup>,
    sampled_targets: &'a mut Vec<u32>,
    /// The state of the last draw call.
    previous: Option<DrawState>,
    stats: Stats,
}

/// Uploads a batch and lists its draw calls in `view`.
pub(super) fn prepare<'a>(
    state: &'a mut DeviceState,
    mut uploader: Uploader<'a>,
    inputs: Inputs<'a>,
    view: &'a mut View,
) -> Result<Stats> {
    let Inputs { atlas, batch, output, .. } = inputs;
    let compiled_before = state.compiled_count();
    let atlas_index = state.upload_atlas(&mut uploader, atlas)?;

    // The view was last prepared by another renderer, or on another device.
    if view.buffers.take_if(|buffers| buffers.layouts != state.layouts).is_some() {
        view.residents.clear();
        view.inputs.clear();
    }
    let buffers = match &mut view.buffers {
        Some(buffers) => buffers,
        none => none.insert(ViewBuffers::new(&state.device, &state.layouts)?),
    };
    buffers.update(&mut uploader, batch, output, state.atlases[atlas_index].slot_mask());
    let sprites = batch.sprite_count() as u64;
    // The blank records of residents are never read.
    if sprites > 0 {
        buffers.write_records(&mut uploader, batch)?;
    }

    let is_pixel_art = batch.filter == Filter::PixelArt;
    let min_shader = if batch.mask.is_some() { ShaderTier::Detailed } else { view.format.min_shader(is_pixel_art) };
    let min_shader = min_shader.max(ShaderTier::for_atlas(atlas.has_pieces()));
    view.numbered_list.clear();
    let mut preparing = Preparing {
        state,
        uploader,
        inputs,
        atlas_index,
        format: view.format,
        min_shader,
        buffers,
        draws: &mut view.draws,
        residents: Reused::new(&mut view.residents),
        resident_calls: &mut view.resident_calls,
        numbered_list: &mut view.numbered_list,
        input_groups: Reused::new(&mut view.inputs),
        sampled_targets: &mut view.sampled_targets,
        previous: None,
        stats: Stats { sprites, ..Stats::default() },
    };
    preparing.add_runs()?;
    if sprites > 0 {
        let list = if preparing.numbered_list.is_empty() { &batch.list } else { &*preparing.numbered_list };
        preparing.buffers.write_list(&mut preparing.uploader, list);
    }
    for (resident, index) in batch.residents.iter().zip(0..) {
        if !resident.is_in_view {
            preparing.add_resident(index)?;
        }
    }
    preparing.residents.drop_unused();
    preparing.input_groups.drop_unused();
    Ok(Stats {
        draws: preparing.draws.len() as u32,
        uploaded_bytes: preparing.uploader.bytes,
        compiled_pipelines: preparing.state.compiled_count() - compiled_before,
        ..preparing.stats
    })
}

impl Preparing<'_> {
    fn add_runs(&mut self) -> Result<()> {
        let Inputs { batch, materials, .. } = self.inputs;
        // In a batch of several chunks, addresses have no bits to spare for a family's numbers.
        let may_mix = batch.stream.len() <= CHUNK_UNITS;
        let mut rest = batch.runs();
        while !rest.is_empty() {
            let mixed = if may_mix { MixedRuns::at_start_of(rest, materials) } else { None };
            let (runs, later) = rest.split_at(mixed.as_ref().map_or(1, |mixed| mixed.runs.len()));
            rest = later;
            if let Some(mixed) = mixed
                && self.add_mixed(&mixed)?
            {
                continue;
            }
            for run in runs {
                if let Source::Resident(index) = run.state.source {
                    self.add_resident(index)?;
                } else if !self.lacks_material(run.state) {
                    self.add_run(*run, self.textures_of(run.state))?;
                }
            }
        }
        Ok(())
    }

    /// Adds one draw call for several materials, and returns whether it could.
    fn add_mixed(&mut self, mixed: &MixedRuns<'_>) -> Result<bool> {
        let Inputs { batch, materials, .. } = self.inputs;
        let key = self.pipeline_key(SpriteSource::Batch, mixed.whole.state)?;
        if !self.state.can_use_family(materials, key) {
            return Ok(false);
        }
        if self.numbered_list.is_empty() {
            self.numbered_list.extend(&batch.list);
        }
        mixed.number_sprites(self.numbered_list, materials);
        self.add_run(mixed.whole, mixed.textures)?;
        Ok(true)
    }

    /// Adds the draw calls for a run of the records that were uploaded. `frames` are its material's textures.
    fn add_run(&mut self, mut run: Run, frames: Textures) -> Result<()> {
        run.state = run.state.at_least(self.min_shader);
        let DeviceState { device, atlases, .. } = &mut *self.state;
        let textures = match run.state.source {
            Source::Target(serial) => match atlases[self.atlas_index].target(device, self.inputs.atlas, serial)? {
                Some(target) => {
                    self.sampled_targets.push(serial);
                    target.bind_group.clone()
                }
                None => return Ok(()),
            },
            _ => atlases[self.atlas_index].bind_group.clone(),
        };
        let shading = self.shading(SpriteSource::Batch, run.state, frames)?;
        while run.count > 0 {
            let (piece, chunk) = self.inputs.batch.first_piece(run, MAX_QUADS);
            let (sprites, first) = self.buffers.locate(piece.records, chunk);
            self.add_draw(run.state, &shading, [&sprites, &textures], first..first + piece.count)?;
            run = run.skip(piece.count);
        }
        Ok(())
    }

    fn add_resident(&mut self, index: u32) -> Result<()> {
        let source = Source::Resident(index);
        let resident = &self.inputs.batch.residents[index as usize];
        match &resident.sprites {
            ResidentSprites::Layer(draw) => self.add_resident_of_kind(source, resident, draw),
            ResidentSprites::Particles(draw) => self.add_resident_of_kind(source, resident, draw),
            ResidentSprites::Tiles(draw) => self.add_resident_of_kind(source, resident, draw),
        }
    }

    fn add_resident_of_kind<K: ResidentKind>(&mut self, source: Source, resident: &Resident, draw: &K) -> Result<()> {
        let device = self.uploader.device;
        let owner = draw.owner();
        let all_tables = &mut self.state.residents;
        let tables = match all_tables.iter().position(|tables| tables.is_for(&owner)) {
            Some(known) => &mut all_tables[known],
            None => all_tables.push_mut(OwnedState::new(draw.owner(), draw.new_tables(device)?)),
        };
        let new_view = || {
            let own = OwnedState::new(draw.owner(), draw.new_view(device)?);
            Ok(ResidentView { paint: Uniform::new(device, "a paint's uniforms")?, own })
        };
        let view = self.residents.take(|view| view.own.is_for(&owner), new_view)?;
        if !resident.is_in_view {
            // It has its buffers now, so coming into view will create none.
            return Ok(());
        }
        view.paint.set(&mut self.uploader, resident.uniforms());

        let mut calls = std::mem::take(self.resident_calls);
        let cx = ResidentContext {
            uploader: &mut self.uploader,
            buffers: self.buffers,
            paint: view.paint.binding(),
            pieces: &self.state.atlases[self.atlas_index].pieces,
            cull_bounds: self.inputs.batch.cull_bounds(),
            margin: resident.style.map_or(0.0, |style| style.margin),
            calls: &mut calls,
        };
        draw.prepare(tables.get(), view.own.get(), cx)?;

        for call in calls.drain(..) {
            let state = resident.state(DrawState { source, ..call.state }).at_least(self.min_shader);
            if self.lacks_material(state) {
                continue;
            }
            let shading = self.shading(K::SOURCE, state, self.textures_of(state))?;
            let textures = call.textures.unwrap_or_else(|| self.state.atlases[self.atlas_index].bind_group.clone());
            for first in call.quads.clone().step_by(MAX_QUADS as usize) {
                let end = call.quads.end.min(first.saturating_add(MAX_QUADS));
                self.add_draw(state, &shading, [&call.sprites, &textures], first..end)?;
            }
            self.stats.sprites += u64::from(call.sprite_count);
        }
        *self.resident_calls = calls;
        Ok(())
    }

    fn lacks_material(&mut self, state: DrawState) -> bool {
        self.state.lacks_material(self.inputs.materials, state.material)
    }

    /// The textures of a state's material.
    fn textures_of(&self, state: DrawState) -> Textures {
        let material = state.material.and_then(|id| self.inputs.materials.live.get(&id));
        material.filter(|material| material.is_extended).map_or_else(Default::default, |material| material.textures)
    }

    fn pipeline_key(&self, sprites: SpriteSource, state: DrawState) -> Result<PipelineKey> {
        let DrawState { material, blend, shader, is_styled, .. } = state;
        let Inputs { batch, materials, .. } = self.inputs;
        let needs_extended =
            material.map(|id| materials.get(id)).transpose()?.is_some_and(|material| material.is_extended);
        let is_extended = is_styled || batch.mask.is_some() || needs_extended;
        Ok(PipelineKey { format: self.format, sprites, shader, blend, material, is_extended })
    }

    fn shading(&mut self, sprites: SpriteSource, state: DrawState, frames: Textures) -> Result<Shading> {
        let Inputs { atlas, batch, output, materials } = self.inputs;
        let key = self.pipeline_key(sprites, state)?;
        let mut shading = self.state.shading(&mut self.uploader, materials, key)?;
        if key.is_extended {
            let DeviceState { device, layouts, atlases, .. } = &mut *self.state;
            let group = self.input_groups.share(|group| group.frames == frames, || InputGroup::new(device, frames))?;
            let on_device = &mut atlases[self.atlas_index];
            let paths = self.buffers.paths();
            let mask = MaskInput::new(batch, output, atlas);
            shading.inputs = Some(group.update(&mut self.uploader, &layouts.inputs, atlas, on_device, mask, paths)?);
            let read = frames.into_iter().chain([batch.mask.map(|mask| mask.target.frame())]).flatten();
            self.sampled_targets.extend(read.filter_map(|frame| frame.target()));
        }
        Ok(shading)
    }

    fn add_draw(
        &mut self,
        state: DrawState,
        shading: &Shading,
        bind_groups: [&wgpu::BindGroup; 2],
        quads: Range<u32>,
    ) -> Result<()> {
        let count = quads.end - quads.start;
        let index_buffer = self.state.quad_indices.get(&mut self.uploader, count)?;
        if let Some(previous) = self.previous.replace(state) {
            self.stats.breaks.count(previous, state);
        }
        self.draws.push(DrawCall {
            shading: shading.clone(),
            bind_groups: bind_groups.map(Clone::clone),
            index_buffer,
            first: quads.start,
            quads: count,
        });
        Ok(())
    }
}
