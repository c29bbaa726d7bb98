//! The GPU's copy of one batch: its uniforms, records and details.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::super::{resources, wgpu};
use super::layouts::Layouts;
use super::table::{StorageKind, Table};
use crate::draw::{Batch, Filter};
use crate::error::Result;
use crate::id::next_revision;

/// The most records in one table, and so in one draw call: 32 MiB, well within what any device allows.
pub(super) const CHUNK: usize = 1 << 20;

/// The indices of a quad's two triangles. With an index buffer each corner is shaded once, and not 1.5 times.
pub(super) fn quad_indices(quad: u32) -> [u32; 6] {
    [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)
}
pub(super) const QUAD_INDEX_BYTES: usize = size_of::<[u32; 6]>();

/// Twin: `ViewUniforms` in `shaders/sprite/common.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniforms {
    pub camera_x_axis: Vec2,
    pub camera_y_axis: Vec2,
    pub camera_origin: Vec2,
    pub clip_per_pixel: Vec2,
    pub slot_mask: u32,
    pub snap_to_pixels: u32,
    pub pixel_art: u32,
    pub padding: u32,
}

#[derive(Debug)]
pub(super) struct ViewBuffers {
    /// Those of the renderer that made these buffers.
    pub layouts: Layouts,
    uniforms: wgpu::Buffer,
    written_uniforms: Option<ViewUniforms>,
    sampler: (wgpu::FilterMode, wgpu::Sampler),
    details: Table,
    /// Changes when the sampler or the details' table is replaced, which outdates bind groups.
    pub revision: u64,
    chunks: Vec<Chunk>,
}

#[derive(Debug)]
struct Chunk {
    records: Table,
    bind_group: wgpu::BindGroup,
    /// The revision that the bind group was made at.
    revision: u64,
}

const DETAILS: &str = "a batch's shapes, triangles, flashes and source rectangles";
const RECORDS: &str = "a batch's sprites";

impl ViewBuffers {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Result<Self> {
        let usage = wgpu::BufferUsages::UNIFORM;
        Ok(Self {
            layouts: layouts.clone(),
            uniforms: resources::buffer(device, "a view's uniforms", size_of::<ViewUniforms>(), usage)?,
            written_uniforms: None,
            sampler: (wgpu::FilterMode::Linear, resources::sampler(device, wgpu::FilterMode::Linear)),
            details: Table::new(device, StorageKind::Texture, DETAILS, 0)?,
            revision: next_revision(),
            chunks: Vec::new(),
        })
    }

    /// Uploads all of the batch but its records, and returns the number of bytes.
    pub fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, batch: &Batch, slot_mask: u32) -> Result<u64> {
        let camera = batch.camera.pixels_from_world(batch.screen);
        let uniforms = ViewUniforms {
            camera_x_axis: camera.matrix2.x_axis,
            camera_y_axis: camera.matrix2.y_axis,
            camera_origin: camera.translation,
            clip_per_pixel: Vec2::new(2.0, -2.0) / batch.screen.pixels.as_vec2(),
            slot_mask,
            snap_to_pixels: batch.snap_to_pixels.into(),
            pixel_art: (batch.filter == Filter::PixelArt).into(),
            padding: 0,
        };
        let mut bytes = 0;
        if self.written_uniforms.replace(uniforms) != Some(uniforms) {
            bytes += resources::write_values(queue, &self.uniforms, 0, &[uniforms]);
        }
        let mode = if batch.filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
        if self.sampler.0 != mode {
            (self.sampler, self.revision) = ((mode, resources::sampler(device, mode)), next_revision());
        }
        if self.details.reserve(device, DETAILS, size_of_val(&*batch.details))? {
            self.revision = next_revision();
        }
        Ok(bytes + self.details.write(queue, 0, &batch.details))
    }

    /// Uploads records of any layout, after [`update`](Self::update), and returns the number of bytes.
    pub fn write_records(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, records: &[impl Pod]) -> Result<u64> {
        let mut bytes = 0;
        self.chunks.truncate(records.len().div_ceil(CHUNK).max(1));
        for (index, records) in records.chunks(CHUNK).enumerate() {
            let size = size_of_val(records);
            if index == self.chunks.len() {
                self.chunks
                    .push(self.bind_chunk(device, Table::new(device, self.layouts.record_storage, RECORDS, size)?));
            }
            if self.chunks[index].records.reserve(device, RECORDS, size)?
                || self.chunks[index].revision != self.revision
            {
                self.chunks[index] = self.bind_chunk(device, self.chunks[index].records.clone());
            }
            bytes += self.chunks[index].records.write(queue, 0, records);
        }
        Ok(bytes)
    }

    fn bind_chunk(&self, device: &wgpu::Device, records: Table) -> Chunk {
        let bind_group = self.bind(device, &self.layouts.batch, &[&records, &self.details]);
        Chunk { records, bind_group, revision: self.revision }
    }

    /// A bind group 0: the uniforms and the sampler, followed by `tables`.
    pub fn bind(&self, device: &wgpu::Device, layout: &wgpu::BindGroupLayout, tables: &[&Table]) -> wgpu::BindGroup {
        let own = [self.uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler.1)];
        resources::bind_group(device, layout, own.into_iter().chain(tables.iter().map(|table| table.binding())))
    }

    /// The bind group for a chunk of the records that were written.
    pub fn chunk_bind_group(&self, chunk: usize) -> wgpu::BindGroup {
        self.chunks[chunk].bind_group.clone()
    }
}
