//! What a renderer keeps on one device, and how it turns a batch into draw calls with that.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::super::pass::PassFormat;
use super::super::software::SoftwarePath;
use super::super::texture_copy::TextureCopy;
use super::super::{resources, wgpu};
use super::atlas_textures::AtlasTextures;
use super::layouts::Layouts;
use super::material::{Material, Materials};
use super::pipelines::{PipelineKey, Pipelines, Records};
use super::retained::{LayerTables, LayerView};
use super::view::{DrawCall, View};
use super::view_buffers::{CHUNK, QUAD_INDEX_BYTES, ViewBuffers, quad_indices};
use crate::atlas::Atlas;
use crate::draw::{Batch, DrawState, Filter, Run, ShaderTier, TextureSource};
use crate::error::{Result, notice};
use crate::geom::Rect;
use crate::gpu::stats::Stats;
use crate::gpu::tuning::Tuning;
use crate::id::MaterialId;

pub(super) struct DeviceState {
    pub device: wgpu::Device,
    layouts: Layouts,
    pipelines: Pipelines,
    atlases: Vec<AtlasTextures>,
    retained_layers: Vec<LayerTables>,
    material_uniforms: HashMap<MaterialId, MaterialUniform>,
    /// Materials that are valid WGSL, but that this device's own shader compiler refuses.
    refused_materials: HashSet<MaterialId>,
    /// Lists quads 0, 1, 2 and so on, for every batch.
    index_buffer: Option<wgpu::Buffer>,
    /// Only with [`Tuning::Software`].
    software: Option<SoftwarePath>,
    pub texture_copy: TextureCopy,
    /// Scratch space for the runs of the batch that is being prepared.
    runs: Vec<Run>,
}

struct MaterialUniform {
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    /// The material's revision that the buffer holds.
    revision: u64,
}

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
    inputs: Inputs<'a>,
    /// Where the atlas is in `DeviceState::atlases`.
    atlas_index: usize,
    format: PassFormat,
    records: Records,
    buffers: &'a ViewBuffers,
    retained_layers: &'a mut Vec<LayerView>,
    draws: &'a mut Vec<DrawCall>,
    stats: Stats,
}

impl DeviceState {
    pub fn new(device: &wgpu::Device, tuning: Tuning) -> Result<Self> {
        let (software, layouts) = match tuning {
            Tuning::GraphicsCard => (None, Layouts::for_gpu(device)?),
            Tuning::Software => (Some(SoftwarePath::default()), SoftwarePath::layouts(device)?),
        };
        Ok(Self {
            device: device.clone(),
            layouts,
            pipelines: Pipelines::default(),
            atlases: Vec::new(),
            retained_layers: Vec::new(),
            material_uniforms: HashMap::new(),
            refused_materials: HashSet::new(),
            index_buffer: None,
            software,
            texture_copy: TextureCopy::default(),
            runs: Vec::new(),
        })
    }

    /// Uploads a batch and lists its draw calls in `view`. `clip_rect` is the pixels that may be drawn to.
    pub fn prepare(&mut self, inputs: Inputs<'_>, clip_rect: Rect, view: &mut View) -> Result<Stats> {
        let Inputs { queue, atlas, batch, .. } = inputs;
        let (atlas_index, mut uploaded_bytes) = self.upload_atlas(queue, atlas)?;
        let View { format, buffers, retained_layers, draws, .. } = view;
        if buffers.take_if(|buffers| buffers.layouts != self.layouts).is_some() {
            retained_layers.clear();
        }
        retained_layers.truncate(batch.retained_layers.len());
        let buffers = match buffers {
            Some(buffers) => buffers,
            None => buffers.insert(ViewBuffers::new(&self.device, &self.layouts)?),
        };
        uploaded_bytes += buffers.update(&self.device, queue, batch, self.atlases[atlas_index].slot_mask())?;

        // The basic shader has no pixel-art filter. Nor does it clamp texture coordinates, which multisampling needs:
        // that shades pixels whose centres lie outside the quad.
        let needs_detailed = batch.filter == Filter::PixelArt || format.samples > 1;
        let mut runs = std::mem::take(&mut self.runs);
        batch.merge_runs(if needs_detailed { ShaderTier::Detailed } else { ShaderTier::Basic }, &mut runs);

        let sprites = batch.len() - batch.retained_layers.len();
        let culled = self.software.as_mut().and_then(|software| software.cull(batch, atlas, clip_rect, &mut runs));
        let records = if culled.is_none() && !batch.compact.is_empty() { Records::Compact } else { Records::Whole };
        uploaded_bytes += match culled {
            // The blank records of retained layers are never read.
            _ if sprites == 0 => buffers.write_records(&self.device, queue, &batch.records[..0]),
            Some(culled) => buffers.write_records(&self.device, queue, culled),
            None if records == Records::Compact => buffers.write_records(&self.device, queue, &batch.compact),
            None => buffers.write_records(&self.device, queue, &batch.records),
        }?;

        let stats = Stats { sprites: sprites as u64, draws: 0, uploaded_bytes };
        let mut view =
            Preparing { inputs, atlas_index, format: *format, records, buffers, retained_layers, draws, stats };
        runs.iter().try_for_each(|run| self.add_run(&mut view, run))?;
        self.runs = runs;
        Ok(Stats { draws: view.draws.len() as u32, ..view.stats })
    }

    /// The attachment for drawing into a render target; `None` if the atlas has no such target.
    pub fn attachment(&mut self, queue: &wgpu::Queue, atlas: &Atlas, serial: u32) -> Result<Option<wgpu::TextureView>> {
        let (index, _) = self.upload_atlas(queue, atlas)?;
        Ok(self.atlases[index].target(&self.device, atlas, serial)?.map(|target| target.attachment.clone()))
    }

    pub fn remove_material(&mut self, material: MaterialId) {
        self.material_uniforms.remove(&material);
        self.refused_materials.remove(&material);
        self.pipelines.remove_material(material);
    }

    /// Frees what it holds for materials that are no longer among `materials`.
    pub fn free_removed_materials(&mut self, materials: &Materials) {
        let known = self.material_uniforms.keys().chain(&self.refused_materials);
        let removed: Vec<_> = known.copied().filter(|id| !materials.0.contains_key(id)).collect();
        removed.into_iter().for_each(|id| self.remove_material(id));
    }

    /// Brings the atlas's textures up to date, and frees those of dropped atlases and retained layers.
    /// Returns the atlas's index, and the number of bytes that were uploaded.
    fn upload_atlas(&mut self, queue: &wgpu::Queue, atlas: &Atlas) -> Result<(usize, u64)> {
        self.atlases.retain(|textures| textures.atlas.strong_count() > 0);
        self.retained_layers.retain(|tables| tables.layer.strong_count() > 0);
        let wanted = atlas.identity();
        let index =
            self.atlases.iter().position(|textures| textures.atlas.ptr_eq(&wanted)).unwrap_or(self.atlases.len());
        if index == self.atlases.len() {
            self.atlases.push(AtlasTextures::new(&self.device, &self.layouts.atlas, atlas)?);
        }
        Ok((index, self.atlases[index].update(&self.device, queue, atlas)?))
    }

    /// Adds the draw calls for a run of the records that were uploaded.
    fn add_run(&mut self, view: &mut Preparing<'_>, run: &Run) -> Result<()> {
        let Inputs { queue, atlas, materials, .. } = view.inputs;
        let DrawState { source, material: material_id, blend, shader } = run.state;
        let textures = &mut self.atlases[view.atlas_index];
        let texture_group = match source {
            TextureSource::Atlas => textures.bind_group.clone(),
            TextureSource::Target(serial) => match textures.target(&self.device, atlas, serial)? {
                Some(target) => target.bind_group.clone(),
                None => return Ok(()),
            },
            TextureSource::RetainedLayer(index) => return self.add_retained_layer(view, index as usize, run.state),
        };
        let key = PipelineKey { format: view.format, records: view.records, shader, blend, material: None };
        let mut with_material = None;
        if let Some(id) = material_id {
            let material = materials.get(id)?;
            if let Some(pipeline) = self.material_pipeline(key, id, material)? {
                with_material = Some((pipeline, Some(self.upload_uniform(queue, id, material, &mut view.stats)?)));
            }
        }
        let (pipeline, material_group) = match (with_material, self.software.as_mut()) {
            (Some(with_material), _) => with_material,
            (None, Some(software)) if software.has_culled(run.state) => {
                (software.pipeline(&self.device, &self.layouts, view.format, blend)?, None)
            }
            (None, _) => (self.pipelines.get(&self.device, &self.layouts, key, None)?, None),
        };
        let index_buffer = self.index_buffer(queue, run.records.end.min(CHUNK), &mut view.stats)?;
        for chunk in run.records.start / CHUNK..run.records.end.div_ceil(CHUNK) {
            let within_chunk = |index: usize| index.saturating_sub(chunk * CHUNK).min(CHUNK) as u32;
            view.draws.push(DrawCall {
                pipeline: pipeline.clone(),
                bind_groups: [
                    Some(view.buffers.chunk_bind_group(chunk)),
                    Some(texture_group.clone()),
                    material_group.clone(),
                ],
                index_buffer: index_buffer.clone(),
                quads: within_chunk(run.records.start)..within_chunk(run.records.end),
            });
        }
        Ok(())
    }

    /// The pipeline of `key` with a material. If the device refuses the material, it says so once and returns `None`.
    /// That depends on the player's driver, so it must not end a game that worked on its author's.
    fn material_pipeline(
        &mut self,
        key: PipelineKey,
        id: MaterialId,
        material: &Material,
    ) -> Result<Option<wgpu::RenderPipeline>> {
        if self.refused_materials.contains(&id) {
            return Ok(None);
        }
        let with_material = PipelineKey { material: Some(id), ..key };
        let refusal = match self.pipelines.get(&self.device, &self.layouts, with_material, Some(material)) {
            Ok(pipeline) => return Ok(Some(pipeline)),
            Err(refusal) => refusal,
        };
        // If this fails too, the fault is not the material's.
        self.pipelines.get(&self.device, &self.layouts, key, None)?;
        notice(format_args!("{refusal}; its sprites are drawn without the material"));
        self.refused_materials.insert(id);
        Ok(None)
    }

    fn add_retained_layer(&mut self, view: &mut Preparing<'_>, index: usize, state: DrawState) -> Result<()> {
        let Inputs { queue, batch, .. } = view.inputs;
        let (device, (layer, time)) = (&self.device, &batch.retained_layers[index]);
        let wanted = layer.identity();
        let tables = match self.retained_layers.iter().position(|tables| tables.layer.ptr_eq(&wanted)) {
            Some(known) => &mut self.retained_layers[known],
            None => self.retained_layers.push_mut(LayerTables::new(device, layer)?),
        };
        if view.retained_layers.get(index).is_none_or(|known| !known.layer.ptr_eq(&wanted)) {
            view.retained_layers.truncate(index);
            view.retained_layers.push(LayerView::new(device, layer)?);
        }
        let (layer_view, mut store) = (&mut view.retained_layers[index], layer.lock());
        view.stats.uploaded_bytes += tables.update(device, queue, &mut store)?;
        view.stats.uploaded_bytes += layer_view.update(device, queue, &store, batch.cull_bounds(), *time)?;
        view.stats.sprites += u64::from(layer_view.sprite_count());
        if layer_view.sprite_count() == 0 {
            return Ok(());
        }
        let shader = if store.mipmaps { ShaderTier::Mipmapped } else { state.shader };
        let key =
            PipelineKey { format: view.format, records: Records::Retained, shader, blend: state.blend, material: None };
        let atlas_group = self.atlases[view.atlas_index].bind_group.clone();
        view.draws.push(DrawCall {
            pipeline: self.pipelines.get(device, &self.layouts, key, None)?,
            bind_groups: [Some(layer_view.bind_group(device, view.buffers, tables)), Some(atlas_group), None],
            index_buffer: layer_view.index_buffer.clone(),
            quads: 0..layer_view.sprite_count(),
        });
        Ok(())
    }

    /// An index buffer for at least this many quads.
    fn index_buffer(&mut self, queue: &wgpu::Queue, quads: usize, stats: &mut Stats) -> Result<wgpu::Buffer> {
        if let Some(buffer) =
            self.index_buffer.as_ref().filter(|buffer| buffer.size() >= (quads * QUAD_INDEX_BYTES) as u64)
        {
            return Ok(buffer.clone());
        }
        let indices: Vec<[u32; 6]> = (0..quads.max(1024).next_power_of_two() as u32).map(quad_indices).collect();
        let buffer =
            resources::buffer(&self.device, "an index buffer", size_of_val(&*indices), wgpu::BufferUsages::INDEX)?;
        stats.uploaded_bytes += resources::write_values(queue, &buffer, 0, &indices);
        Ok(self.index_buffer.insert(buffer).clone())
    }

    /// Brings a material's uniform buffer up to date, and returns its bind group.
    fn upload_uniform(
        &mut self,
        queue: &wgpu::Queue,
        id: MaterialId,
        material: &Material,
        stats: &mut Stats,
    ) -> Result<wgpu::BindGroup> {
        let uniform = match self.material_uniforms.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                let (size, usage) = (material.uniforms.len(), wgpu::BufferUsages::UNIFORM);
                let buffer = resources::buffer(&self.device, &material.name, size, usage)?;
                let bind_group =
                    resources::bind_group(&self.device, &self.layouts.material, [buffer.as_entire_binding()]);
                vacant.insert(MaterialUniform { buffer, bind_group, revision: 0 })
            }
        };
        if std::mem::replace(&mut uniform.revision, material.revision) != material.revision {
            stats.uploaded_bytes += resources::write_values(queue, &uniform.buffer, 0, &material.uniforms);
        }
        Ok(uniform.bind_group.clone())
    }
}
