//! What a renderer keeps on one device, and how it turns a batch into draw calls with that.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use super::material::{Material, Materials};
use super::mirror::Mirror;
use super::pipelines::{Pipelines, Variant};
use super::retained::{LayerMirror, LayerView};
use super::table::Home;
use super::view::{CHUNK, CORNERS, Call, Tables};
use super::{Stats, Tuning, resources};
use crate::atlas::Atlas;
use crate::draw::{Batch, Source, State};
use crate::error::Result;
use crate::id::MaterialId;

pub(super) struct Resident {
    pub device: wgpu::Device,
    pub tuning: Tuning,
    pub pipelines: Pipelines,
    pub atlases: Vec<Mirror>,
    layers: Vec<LayerMirror>,
    /// Each material's buffer and group, and the revision that the buffer holds.
    uniforms: HashMap<MaterialId, (wgpu::Buffer, wgpu::BindGroup, u64)>,
    indices: Option<wgpu::Buffer>,
}

/// One view being prepared.
pub(super) struct Job<'a> {
    pub queue: &'a wgpu::Queue,
    pub atlas: &'a Atlas,
    /// The index of the atlas's mirror.
    pub mirror: usize,
    pub batch: &'a Batch,
    pub materials: &'a mut Materials,
    pub tables: &'a mut Tables,
    /// What the batch's sprites need, if they are alpha blended and have no material.
    pub variant: Variant,
    pub calls: &'a mut Vec<Call>,
    pub stats: Stats,
}

impl Resident {
    /// The one in `slot`, or a new one there if that is on another device.
    pub fn on<'a>(slot: &'a mut Option<Self>, device: &wgpu::Device, tuning: Option<Tuning>) -> Result<&'a mut Self> {
        slot.take_if(|resident| resident.device != *device);
        Ok(match slot {
            Some(resident) => resident,
            None => slot.insert(Self::new(device, tuning)?),
        })
    }

    fn new(device: &wgpu::Device, tuning: Option<Tuning>) -> Result<Self> {
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let tuning = tuning.unwrap_or(if is_software { Tuning::Software } else { Tuning::GraphicsCard });
        // Some GL devices let a vertex shader read no buffer.
        let in_buffer = (tuning == Tuning::GraphicsCard).then(|| Pipelines::new(device, Home::Buffer).ok()).flatten();
        Ok(Self {
            device: device.clone(),
            tuning,
            pipelines: in_buffer.map_or_else(|| Pipelines::new(device, Home::Texture), Ok)?,
            atlases: Vec::new(),
            layers: Vec::new(),
            uniforms: HashMap::new(),
            indices: None,
        })
    }

    /// Brings the atlas's mirror up to date. Returns its index, and the bytes that were uploaded.
    pub fn mirror(&mut self, queue: &wgpu::Queue, atlas: &Atlas) -> Result<(usize, u64)> {
        self.atlases.retain(|mirror| mirror.atlas.strong_count() > 0);
        self.layers.retain(|mirror| mirror.layer.strong_count() > 0);
        let wanted = atlas.watch();
        let index = self.atlases.iter().position(|mirror| mirror.atlas.ptr_eq(&wanted)).unwrap_or(self.atlases.len());
        if index == self.atlases.len() {
            self.atlases.push(Mirror::new(&self.device, &self.pipelines.texture_layout, atlas)?);
        }
        Ok((index, self.atlases[index].update(&self.device, queue, atlas)?))
    }

    pub fn forget(&mut self, material: MaterialId) {
        self.uniforms.remove(&material);
        self.pipelines.forget(material);
    }

    /// Adds the draw calls for a run of the records that were uploaded.
    pub fn add_run(&mut self, job: &mut Job<'_>, run: Range<usize>, state: State) -> Result<()> {
        let mirror = &mut self.atlases[job.mirror];
        let texture = match state.source {
            Source::Atlas => mirror.pages(),
            Source::Target(serial) => match mirror.target_group(&self.device, job.atlas, serial)? {
                Some(group) => group,
                None => return Ok(()),
            },
            Source::Layer(index) => return self.add_layer(job, index as usize),
        };
        let material = state.material.map(|id| job.materials.get(id)).transpose()?.map(|material| &*material);
        let variant = Variant { blend: state.blend, material: state.material, ..job.variant };
        let pipeline = self.pipelines.get(&self.device, variant, material)?;
        let uniforms = state
            .material
            .zip(material)
            .map(|(id, material)| self.uniforms(job.queue, id, material, &mut job.stats))
            .transpose()?;
        let indices = self.indices(job.queue, run.end.min(CHUNK), &mut job.stats)?;
        for chunk in run.start / CHUNK..run.end.div_ceil(CHUNK) {
            let within = |index: usize| index.saturating_sub(chunk * CHUNK).min(CHUNK) as u32;
            job.calls.push(Call {
                pipeline: pipeline.clone(),
                groups: [Some(job.tables.group(chunk)), Some(texture.clone()), uniforms.clone()],
                indices: indices.clone(),
                quads: within(run.start)..within(run.end),
            });
        }
        Ok(())
    }

    fn add_layer(&mut self, job: &mut Job<'_>, index: usize) -> Result<()> {
        let (device, (layer, time)) = (&self.device, &job.batch.layers[index]);
        let wanted = layer.watch();
        let mirror = match self.layers.iter().position(|mirror| mirror.layer.ptr_eq(&wanted)) {
            Some(known) => &mut self.layers[known],
            None => self.layers.push_mut(LayerMirror::new(device, layer)?),
        };
        let Tables { shared, layers: views, .. } = job.tables;
        if views.get(index).is_none_or(|view| !view.layer.ptr_eq(&wanted)) {
            views.truncate(index);
            views.push(LayerView::new(device, layer)?);
        }
        let (view, mut store) = (&mut views[index], layer.lock());
        job.stats.uploaded_bytes += mirror.update(device, job.queue, &mut store)?;
        job.stats.uploaded_bytes += view.update(device, job.queue, &store, job.batch.reach(), *time)?;
        job.stats.sprites += u64::from(view.sprites());

        let variant = Variant {
            retained: true,
            details: false,
            mipmaps: store.mipmaps,
            meshes: false,
            culled: false,
            tinted: true,
            specks: false,
            one_page: false,
            ..job.variant
        };
        if view.sprites() > 0 {
            job.calls.push(Call {
                pipeline: self.pipelines.get(device, variant, None)?,
                groups: [Some(view.group(shared, mirror)), Some(self.atlases[job.mirror].pages()), None],
                indices: view.indices.clone(),
                quads: 0..view.sprites(),
            });
        }
        Ok(())
    }

    /// An index buffer for at least so many quads in a row.
    fn indices(&mut self, queue: &wgpu::Queue, quads: usize, stats: &mut Stats) -> Result<wgpu::Buffer> {
        if let Some(buffer) =
            self.indices.as_ref().filter(|buffer| buffer.size() >= (quads * size_of_val(&CORNERS)) as u64)
        {
            return Ok(buffer.clone());
        }
        let quads = quads.max(1024).next_power_of_two() as u32;
        let indices: Vec<[u32; 6]> = (0..quads).map(|quad| CORNERS.map(|corner| quad * 4 + corner)).collect();
        let buffer =
            resources::buffer(&self.device, "an index buffer", size_of_val(&*indices), wgpu::BufferUsages::INDEX)?;
        stats.uploaded_bytes += resources::write_values(queue, &buffer, 0, &indices);
        Ok(self.indices.insert(buffer).clone())
    }

    /// The group that binds a material's uniform, brought up to date.
    fn uniforms(
        &mut self,
        queue: &wgpu::Queue,
        id: MaterialId,
        material: &Material,
        stats: &mut Stats,
    ) -> Result<wgpu::BindGroup> {
        let (buffer, group, revision) = match self.uniforms.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                let buffer = resources::buffer(
                    &self.device,
                    &material.name,
                    material.uniforms.len(),
                    wgpu::BufferUsages::UNIFORM,
                )?;
                let group =
                    resources::group(&self.device, &self.pipelines.material_layout, [buffer.as_entire_binding()]);
                vacant.insert((buffer, group, 0))
            }
        };
        if std::mem::replace(revision, material.revision) != material.revision {
            stats.uploaded_bytes += resources::write_values(queue, buffer, 0, &material.uniforms);
        }
        Ok(group.clone())
    }
}
