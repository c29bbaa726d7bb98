//! The GPU's copy of one batch: its uniforms, its records, and the addresses of those that are listed.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::layouts::Layouts;
use super::table::{StorageKind, Table};
use super::uniform::Uniform;
use crate::draw::record::{Address, Layout, Unit};
use crate::draw::{Batch, CHUNK_UNITS, Filter, Output, Records};
use crate::error::Result;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;
use crate::id::next_revision;

/// Marks a draw call whose records are listed. Twin: `LISTED` in `shaders/sprite/batch.wgsl`.
pub(super) const LISTED: u32 = 1 << 30;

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
    pub first_style: u32,
}

#[derive(Debug)]
pub(super) struct ViewBuffers {
    /// The bind group layouts of the renderer that made these buffers.
    pub layouts: Layouts,
    uniforms: Uniform<ViewUniforms>,
    sampler: (wgpu::FilterMode, wgpu::Sampler),
    addresses: Table,
    /// It is made when the batch first has a path.
    paths: Option<Table>,
    /// Changes when the sampler or the table of addresses is replaced, which outdates bind groups.
    pub revision: u64,
    chunks: Vec<Chunk>,
}

/// The records that begin within one stretch of `CHUNK_UNITS`.
#[derive(Debug)]
struct Chunk {
    records: Table,
    bind_group: wgpu::BindGroup,
    /// The revision that the bind group was made at.
    revision: u64,
}

const ADDRESSES: &str = "the order of a batch's sprites";
const PATHS: &str = "a batch's paths";
const RECORDS: &str = "a batch's sprites";

impl ViewBuffers {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Result<Self> {
        Ok(Self {
            layouts: layouts.clone(),
            uniforms: Uniform::new(device, "a view's uniforms")?,
            sampler: (wgpu::FilterMode::Linear, resources::sampler(device, wgpu::FilterMode::Linear)),
            addresses: Table::new(device, StorageKind::Texture, ADDRESSES, 0)?,
            paths: None,
            revision: next_revision(),
            chunks: Vec::new(),
        })
    }

    /// Uploads the batch's camera and settings.
    pub fn update(&mut self, uploader: &mut Uploader<'_>, batch: &Batch, output: Output, slot_mask: u32) {
        let mode = if batch.filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
        if self.sampler.0 != mode {
            self.sampler = (mode, resources::sampler(uploader.device, mode));
            self.revision = next_revision();
        }
        let camera = batch.camera.pixels_from_world(batch.screen);
        let uniforms = ViewUniforms {
            camera_x_axis: camera.matrix2.x_axis,
            camera_y_axis: camera.matrix2.y_axis,
            camera_origin: camera.translation + output.shift,
            clip_per_pixel: Vec2::new(2.0, -2.0) / output.size.as_vec2(),
            slot_mask,
            snap_to_pixels: batch.snap_to_pixels.into(),
            pixel_art: (batch.filter == Filter::PixelArt).into(),
            first_style: if batch.styles.is_empty() { 0 } else { batch.list.len() as u32 / 4 },
        };
        self.uniforms.set(uploader, uniforms);
    }

    /// Uploads the batch's records, after [`update`](Self::update).
    pub fn write_records(&mut self, uploader: &mut Uploader<'_>, batch: &Batch) -> Result<()> {
        self.write_styles(uploader, batch)?;
        self.write_paths(uploader, batch)?;
        let chunks = batch.stream.len().div_ceil(CHUNK_UNITS);
        self.chunks.truncate(chunks.max(1));
        for index in 0..chunks {
            // A chunk's last record may reach into the next.
            let start = index * CHUNK_UNITS;
            let end = batch.stream.len().min(start + CHUNK_UNITS + Layout::Detailed.units() as usize);
            let table = self.reserve_chunk(uploader.device, index, (end - start) * size_of::<Unit>())?;
            for (offset, units) in batch.stream.blocks() {
                let [first, last] = [start, end].map(|bound| bound.saturating_sub(offset).min(units.len()));
                table.write::<[Unit; 2]>(uploader, offset.saturating_sub(start) / 2, units[first..last].as_chunks().0);
            }
        }
        Ok(())
    }

    /// Uploads the batch's list of addresses, after [`write_records`](Self::write_records).
    pub fn write_list(&self, uploader: &mut Uploader<'_>, list: &[Address]) {
        self.addresses.write::<[Address; 4]>(uploader, 0, list.as_chunks().0);
    }

    /// Makes room for the batch's addresses, and uploads its styles to follow them.
    fn write_styles(&mut self, uploader: &mut Uploader<'_>, batch: &Batch) -> Result<()> {
        let bytes = size_of_val(&*batch.list) + size_of_val(&*batch.styles);
        if self.addresses.reserve(uploader.device, ADDRESSES, bytes)? {
            self.revision = next_revision();
        }
        self.addresses.write::<[u32; 4]>(uploader, batch.list.len() / 4, bytemuck::cast_slice(&batch.styles));
        Ok(())
    }

    fn write_paths(&mut self, uploader: &mut Uploader<'_>, batch: &Batch) -> Result<()> {
        if batch.path_table.is_empty() {
            return Ok(());
        }
        let bytes = size_of_val(&*batch.path_table);
        let table = match &mut self.paths {
            Some(table) => table,
            none => none.insert(Table::new(uploader.device, StorageKind::Texture, PATHS, bytes)?),
        };
        table.reserve(uploader.device, PATHS, bytes)?;
        table.write(uploader, 0, &batch.path_table);
        Ok(())
    }

    /// The table of paths. If there are none, any table can be bound in its place.
    pub fn paths(&self) -> &Table {
        self.paths.as_ref().unwrap_or(&self.addresses)
    }

    /// The table of a chunk, with room for `bytes`. The chunk must exist, or be the next to be added.
    fn reserve_chunk(&mut self, device: &wgpu::Device, index: usize, bytes: usize) -> Result<&Table> {
        if index == self.chunks.len() {
            self.chunks.push(self.bind_chunk(device, Table::new(device, self.layouts.record_storage, RECORDS, bytes)?));
        }
        if self.chunks[index].records.reserve(device, RECORDS, bytes)? || self.chunks[index].revision != self.revision {
            self.chunks[index] = self.bind_chunk(device, self.chunks[index].records.clone());
        }
        Ok(&self.chunks[index].records)
    }

    fn bind_chunk(&self, device: &wgpu::Device, records: Table) -> Chunk {
        let bind_group = self.bind(device, &self.layouts.batch, [records.binding(), self.addresses.binding()]);
        Chunk { records, bind_group, revision: self.revision }
    }

    /// A bind group 0: the uniforms and the sampler, followed by `others`.
    pub fn bind<'a>(
        &'a self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        others: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        self.bind_with(device, layout, None, others)
    }

    /// Like `bind`, but `sampler` replaces the view's sampler if it is given.
    pub fn bind_with<'a>(
        &'a self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        sampler: Option<&'a wgpu::Sampler>,
        others: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let own = [self.uniforms.binding(), wgpu::BindingResource::Sampler(sampler.unwrap_or(&self.sampler.1))];
        resources::bind_group(device, layout, own.into_iter().chain(others))
    }

    /// The bind group for records in a chunk that was written, and what the shader's `sprite_at` takes as `first`.
    pub fn locate(&self, records: Records, chunk: usize) -> (wgpu::BindGroup, u32) {
        let first = match records {
            Records::From(address) => Address::new(address.offset() % CHUNK_UNITS, address.layout(), false).0,
            Records::Listed(index) => LISTED | index,
        };
        (self.chunks[chunk].bind_group.clone(), first)
    }
}
