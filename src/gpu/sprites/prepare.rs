//! Turns a batch into uploads and draw calls.

use super::device_state::DeviceState;
use super::inputs::InputGroup;
use super::material::Materials;
use super::particles::{EmitterTables, EmitterView, pieces};
use super::pipelines::{PipelineKey, SpriteSource};
use super::quad_indices::MAX_QUADS;
use super::retained::{LayerTables, LayerView};
use super::tiles::{TileTables, TileView};
use super::view::{DrawCall, Shading, View};
use super::view_buffers::ViewBuffers;
use crate::atlas::Atlas;
use crate::draw::births::ParticleDraw;
use crate::draw::map::tile_draw::TileDraw;
use crate::draw::retained::LayerDraw;
use crate::draw::{Batch, DrawState, Filter, Records, Resident, Run, ShaderTier, Source};
use crate::error::Result;
use crate::gpu::pass::PassFormat;
use crate::gpu::stats::Stats;

/// What [`Renderer::prepare`](crate::Renderer::prepare) was given.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub queue: &'a wgpu::Queue,
    pub atlas: &'a Atlas,
    pub batch: &'a Batch,
    pub materials: &'a Materials,
}

/// A view whose draw calls are being listed.
struct Preparing<'a> {
    state: &'a mut DeviceState,
    inputs: Inputs<'a>,
    /// Where the atlas is in `DeviceState::atlases`.
    atlas_index: usize,
    format: PassFormat,
    min_shader: ShaderTier,
    buffers: &'a ViewBuffers,
    draws: &'a mut Vec<DrawCall>,
    input_groups: &'a mut Vec<InputGroup>,
    /// How many of those this batch has used.
    input_groups_used: usize,
    sampled_targets: &'a mut Vec<u32>,
    /// The state of the last draw call.
    previous: Option<DrawState>,
    stats: Stats,
}

/// Uploads a batch and lists its draw calls in `view`.
pub(super) fn prepare(state: &mut DeviceState, inputs: Inputs<'_>, view: &mut View) -> Result<Stats> {
    let Inputs { queue, atlas, batch, .. } = inputs;
    let (compiled_before, (atlas_index, mut uploaded_bytes)) =
        (state.compiled_count(), state.upload_atlas(queue, atlas)?);
    let View { format, buffers, layers, emitters, tile_layers, inputs: input_groups, draws, sampled_targets, .. } =
        view;
    if buffers.take_if(|buffers| buffers.layouts != state.layouts).is_some() {
        layers.clear();
        emitters.clear();
        tile_layers.clear();
        input_groups.clear();
    }
    let buffers = match buffers {
        Some(buffers) => buffers,
        None => buffers.insert(ViewBuffers::new(&state.device, &state.layouts)?),
    };
    uploaded_bytes += buffers.update(&state.device, queue, batch, state.atlases[atlas_index].slot_mask());

    let min_shader =
        if batch.mask.is_some() { ShaderTier::Detailed } else { format.min_shader(batch.filter == Filter::PixelArt) };
    let sprites = batch.sprite_count() as u64;
    // The blank records of retained layers and emitters are never read.
    if sprites > 0 {
        uploaded_bytes += buffers.write_records(&state.device, queue, batch)?;
    }

    let stats = Stats { sprites, uploaded_bytes, ..Stats::default() };
    let mut view = Preparing {
        state,
        inputs,
        atlas_index,
        format: *format,
        min_shader,
        buffers,
        draws,
        input_groups,
        input_groups_used: 0,
        sampled_targets,
        previous: None,
        stats,
    };
    let (mut layers_used, mut emitters_used, mut tile_layers_used) = (0, 0, 0);
    for run in batch.runs() {
        let Source::Resident(index) = run.state.source else {
            view.add_run(Run { state: run.state.at_least(min_shader), ..*run })?;
            continue;
        };
        let device = &view.state.device;
        match &batch.residents[index as usize] {
            Resident::Layer(draw) => {
                let is_wanted = |known: &LayerView| known.layer.ptr_eq(&draw.store.identity());
                let layer = reuse(layers, &mut layers_used, is_wanted, || LayerView::new(device, &draw.store))?;
                view.add_layer(run.state.source, draw, layer)?;
            }
            Resident::Particles(draw) => {
                let is_wanted = |known: &EmitterView| known.ring.ptr_eq(&draw.births.identity());
                let emitter = reuse(emitters, &mut emitters_used, is_wanted, || EmitterView::new(device, draw))?;
                view.add_particles(run.state.source, draw, emitter)?;
            }
            Resident::Tiles(draw) => {
                let is_wanted = |known: &TileView| known.layer.ptr_eq(&draw.cells.identity());
                let layer = reuse(tile_layers, &mut tile_layers_used, is_wanted, || TileView::new(device, draw))?;
                view.add_tiles(run.state.source, draw, layer)?;
            }
        }
    }
    layers.truncate(layers_used);
    emitters.truncate(emitters_used);
    tile_layers.truncate(tile_layers_used);
    view.input_groups.truncate(view.input_groups_used);
    let compiled_pipelines = view.state.compiled_count() - compiled_before;
    Ok(Stats { draws: view.draws.len() as u32, compiled_pipelines, ..view.stats })
}

/// The first wanted item after those that are `used`, or else a new one. It is moved up to those, and counted among them.
fn reuse<'a, T>(
    items: &'a mut Vec<T>,
    used: &mut usize,
    is_wanted: impl Fn(&T) -> bool,
    new: impl FnOnce() -> Result<T>,
) -> Result<&'a mut T> {
    let found = items[*used..].iter().position(is_wanted).map_or(items.len(), |index| *used + index);
    if found == items.len() {
        items.push(new()?);
    }
    items.swap(*used, found);
    *used += 1;
    Ok(&mut items[*used - 1])
}

impl Preparing<'_> {
    /// Adds the draw calls for a run of the records that were uploaded.
    fn add_run(&mut self, mut run: Run) -> Result<()> {
        if self.lacks_material(run.state) {
            return Ok(());
        }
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
        let shading = self.shading(SpriteSource::Batch, run.state)?;
        while run.count > 0 {
            let (piece, chunk) = self.inputs.batch.first_piece(run, MAX_QUADS);
            let (sprites, first) = self.buffers.locate(piece.records, chunk);
            self.add_draw(run.state, &shading, [&sprites, &textures], (first, piece.count))?;
            run = run.skip(piece.count);
        }
        Ok(())
    }

    fn add_layer(&mut self, source: Source, draw: &LayerDraw, view: &mut LayerView) -> Result<()> {
        let (DeviceState { device, layers, atlases, .. }, Inputs { queue, batch, .. }) =
            (&mut *self.state, self.inputs);
        let tables = match layers.iter().position(|tables| tables.layer.ptr_eq(&view.layer)) {
            Some(known) => &mut layers[known],
            None => layers.push_mut(LayerTables::new(device, &draw.store)?),
        };
        let mut store = draw.store.lock();
        self.stats.uploaded_bytes += tables.update(device, queue, &mut store)?;
        self.stats.uploaded_bytes += view.update(device, queue, (draw, &store), batch.cull_bounds())?;
        let (sprites, textures) =
            (view.bind_group(device, self.buffers, tables), atlases[self.atlas_index].bind_group.clone());
        for run in view.runs() {
            let Records::Listed(first) = run.records else { unreachable!("a layer's sprites are listed") };
            let state = DrawState { source, ..draw.state(run.state) }.at_least(self.min_shader);
            if self.lacks_material(state) {
                continue;
            }
            let shading = self.shading(SpriteSource::Layer, state)?;
            for done in (0..run.count).step_by(MAX_QUADS as usize) {
                self.add_draw(state, &shading, [&sprites, &textures], (first + done, MAX_QUADS.min(run.count - done)))?;
            }
            self.stats.sprites += u64::from(run.count);
        }
        Ok(())
    }

    fn add_particles(&mut self, source: Source, draw: &ParticleDraw, view: &mut EmitterView) -> Result<()> {
        let (DeviceState { device, emitters, atlases, .. }, queue) = (&mut *self.state, self.inputs.queue);
        let tables = match emitters.iter().position(|tables| tables.ring.ptr_eq(&view.ring)) {
            Some(known) => &mut emitters[known],
            None => emitters.push_mut(EmitterTables::new(device, draw)?),
        };
        self.stats.uploaded_bytes += tables.update(device, queue, draw)? + view.uniforms.set(queue, draw.uniforms);
        self.stats.sprites += draw.alive as u64;
        let (births, textures) =
            (view.bind_groups(device, self.buffers, tables), atlases[self.atlas_index].bind_group.clone());
        let state = DrawState::new(source, (false, draw.mipmaps), draw.blend, None).at_least(self.min_shader);
        let shading = self.shading(SpriteSource::Particles, state)?;
        for (table, first, numbers) in pieces(draw.births.ring(), draw.births.numbers()) {
            let quads = (first as u32, (numbers.end - numbers.start) as u32);
            self.add_draw(state, &shading, [&births[table], &textures], quads)?;
        }
        Ok(())
    }

    fn add_tiles(&mut self, source: Source, draw: &TileDraw, view: &mut TileView) -> Result<()> {
        if self.lacks_material(draw.state) {
            return Ok(());
        }
        let (DeviceState { device, tile_layers, atlases, .. }, queue) = (&mut *self.state, self.inputs.queue);
        let tables = match tile_layers.iter().position(|tables| tables.layer.ptr_eq(&view.layer)) {
            Some(known) => &mut tile_layers[known],
            None => tile_layers.push_mut(TileTables::new(device, draw)?),
        };
        let cells = draw.cells.lock();
        self.stats.uploaded_bytes +=
            tables.update(device, queue, &cells)? + view.update(device, queue, self.buffers, (draw, &cells))?;
        self.stats.sprites += u64::from(draw.quads);
        let (sprites, overview) = view.bind_groups(device, self.buffers, tables);
        let textures = overview.unwrap_or_else(|| atlases[self.atlas_index].bind_group.clone());
        let state = DrawState { source, ..draw.state }.at_least(self.min_shader);
        let shading = self.shading(SpriteSource::Tiles, state)?;
        for done in (0..draw.quads).step_by(MAX_QUADS as usize) {
            self.add_draw(state, &shading, [&sprites, &textures], (done, MAX_QUADS.min(draw.quads - done)))?;
        }
        Ok(())
    }

    fn lacks_material(&mut self, state: DrawState) -> bool {
        self.state.lacks_material(self.inputs.materials, state.material)
    }

    fn shading(&mut self, sprites: SpriteSource, state: DrawState) -> Result<Shading> {
        let (DrawState { material, blend, shader, is_styled, .. }, Inputs { queue, atlas, batch, materials }) =
            (state, self.inputs);
        let extended = material.map(|id| materials.get(id)).transpose()?.filter(|material| material.is_extended);
        let is_extended = is_styled || batch.mask.is_some() || extended.is_some();
        let key = PipelineKey { format: self.format, sprites, shader, blend, material, is_extended };
        let mut shading = self.state.shading(queue, materials, key, &mut self.stats)?;
        if is_extended {
            let DeviceState { device, layouts, atlases, .. } = &mut *self.state;
            let frames = extended.map_or_else(Default::default, |material| material.textures);
            let is_wanted = |group: &InputGroup| group.frames == frames;
            let group = match self.input_groups[..self.input_groups_used].iter().position(is_wanted) {
                Some(used) => &mut self.input_groups[used],
                None => reuse(self.input_groups, &mut self.input_groups_used, is_wanted, || {
                    InputGroup::new(device, frames)
                })?,
            };
            let (group, bytes) =
                group.update((device, queue, &layouts.inputs), (atlas, &mut atlases[self.atlas_index]), batch)?;
            (shading.inputs, self.stats.uploaded_bytes) = (Some(group), self.stats.uploaded_bytes + bytes);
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
        (first, quads): (u32, u32),
    ) -> Result<()> {
        let (index_buffer, bytes) = self.state.quad_indices.get(&self.state.device, self.inputs.queue, quads)?;
        self.stats.uploaded_bytes += bytes;
        if let Some(previous) = self.previous.replace(state) {
            self.stats.breaks.count(previous, state);
        }
        let (shading, bind_groups) = (shading.clone(), bind_groups.map(Clone::clone));
        self.draws.push(DrawCall { shading, bind_groups, index_buffer, first, quads });
        Ok(())
    }
}
