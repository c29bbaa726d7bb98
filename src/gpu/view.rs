//! One batch's tables on the device, and the draw calls that were prepared for it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::pipelines::Pipelines;
use super::retained::LayerView;
use super::table::{Home, Table};
use super::{PassFormat, resources};
use crate::draw::{Batch, Filter};
use crate::error::Result;
use crate::geom::Rect;
use crate::id::next_revision;

/// Sprites to a table, and so to a draw call: 32 MiB, well within what any device allows.
pub(super) const CHUNK: usize = 1 << 20;
/// A quad's two triangles. Drawn by index, each corner is shaded once and not 1.5 times.
pub(super) const CORNERS: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// Twin: `ViewUniforms` in `shaders/tables.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    pixels_from_world: [Vec2; 3],
    clip_per_pixel: Vec2,
    slot_mask: u32,
    snap: u32,
    padding: [u32; 2],
}

/// Holds a [`Batch`] on the device, from [`prepare`](crate::Renderer::prepare) to
/// [`render`](crate::Renderer::render).
///
/// Queued writes all land before any drawing, so each batch in a submission needs a view of its own:
/// one for the world and one for the HUD. Keep them from frame to frame.
#[derive(Debug)]
pub struct View {
    pub(crate) format: PassFormat,
    pub(super) tables: Option<Tables>,
    pub(super) calls: Vec<Call>,
    /// The pixels to draw to and the target's size, unless they are the same.
    pub(super) scissor: Option<(Rect, UVec2)>,
}

impl View {
    /// A view to be rendered in passes of this format.
    pub fn new(format: PassFormat) -> Self {
        Self { format, tables: None, calls: Vec::new(), scissor: None }
    }
}

/// All that a draw call binds.
#[derive(Debug)]
pub(super) struct Call {
    pub pipeline: wgpu::RenderPipeline,
    pub groups: [Option<wgpu::BindGroup>; 3],
    pub indices: wgpu::Buffer,
    /// Of those that `indices` lists.
    pub quads: Range<u32>,
}

/// What a view has on one device.
#[derive(Debug)]
pub(super) struct Tables {
    pub shared: Shared,
    /// The records, and for each table its group and the revision of `shared` that it binds.
    chunks: Vec<(Table, wgpu::BindGroup, u64)>,
    /// One for each retained layer of the batch.
    pub layers: Vec<LayerView>,
}

/// What every draw call of a view binds.
#[derive(Debug)]
pub(super) struct Shared {
    device: wgpu::Device,
    /// That of the renderer which last prepared the view.
    pub layout: wgpu::BindGroupLayout,
    records_home: Home,
    uniforms: wgpu::Buffer,
    written: Option<Uniforms>,
    details: Table,
    no_records: Table,
    sampler: (wgpu::FilterMode, wgpu::Sampler),
    /// Changes when one of these is replaced.
    pub revision: u64,
}

impl Shared {
    /// The first group of a draw call of the batch's own sprites.
    fn bind(&self, records: &Table) -> wgpu::BindGroup {
        // Where a shader reads nothing, any table will do.
        self.bind_tables(records, [&self.details; 4])
    }

    /// The same for a retained layer's records, phases, clocks and steps.
    pub fn bind_layer(&self, tables: [&Table; 4]) -> wgpu::BindGroup {
        self.bind_tables(&self.no_records, tables)
    }

    fn bind_tables(&self, records: &Table, others: [&Table; 4]) -> wgpu::BindGroup {
        let [details, phases, clocks, steps] = others.map(Table::binding);
        let (uniforms, sampler) = (self.uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler.1));
        resources::group(
            &self.device,
            &self.layout,
            [uniforms, sampler, records.binding(), details, phases, clocks, steps],
        )
    }

    fn update(&mut self, queue: &wgpu::Queue, batch: &Batch, slot_mask: u32) -> Result<u64> {
        let camera = batch.camera.pixels_from_world(batch.screen);
        let uniforms = Uniforms {
            pixels_from_world: [camera.matrix2.x_axis, camera.matrix2.y_axis, camera.translation],
            clip_per_pixel: Vec2::new(2.0, -2.0) / batch.screen.pixels.as_vec2(),
            slot_mask,
            snap: batch.snap.into(),
            padding: [0; 2],
        };
        let mut bytes = 0;
        if self.written.replace(uniforms) != Some(uniforms) {
            bytes += resources::write_values(queue, &self.uniforms, 0, &[uniforms]);
        }
        let mode = if batch.filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
        if self.sampler.0 != mode {
            (self.sampler, self.revision) = ((mode, resources::sampler(&self.device, mode)), next_revision());
        }
        if self.details.reserve(&self.device, "a view's shapes and cut sprites", size_of_val(&*batch.details))? {
            self.revision = next_revision();
        }
        Ok(bytes + self.details.write(queue, 0, &batch.details))
    }
}

impl Tables {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines) -> Result<Self> {
        let shared = Shared {
            device: device.clone(),
            layout: pipelines.view_layout.clone(),
            records_home: pipelines.records_home,
            uniforms: resources::buffer(
                device,
                "a view's uniforms",
                size_of::<Uniforms>(),
                wgpu::BufferUsages::UNIFORM,
            )?,
            written: None,
            no_records: Table::new(device, pipelines.records_home, "a view's sprites", 0)?,
            details: Table::new(device, Home::Texture, "a view's shapes and cut sprites", 0)?,
            sampler: (wgpu::FilterMode::Linear, resources::sampler(device, wgpu::FilterMode::Linear)),
            revision: next_revision(),
        };
        Ok(Self { shared, chunks: Vec::new(), layers: Vec::new() })
    }

    /// Copies the batch to the device, with `records` for its own, and returns the bytes that it took.
    pub fn upload(&mut self, queue: &wgpu::Queue, batch: &Batch, records: &[impl Pod], slot_mask: u32) -> Result<u64> {
        const WHAT: &str = "a view's sprites";
        let Self { shared, chunks, layers } = self;
        let mut bytes = shared.update(queue, batch, slot_mask)?;
        layers.truncate(batch.layers.len());
        chunks.truncate(records.len().div_ceil(CHUNK).max(1));
        for (index, records) in records.chunks(CHUNK).enumerate() {
            if index == chunks.len() {
                let table = Table::new(&shared.device, shared.records_home, WHAT, size_of_val(records))?;
                chunks.push((table.clone(), shared.bind(&table), shared.revision));
            }
            let (table, group, revision) = &mut chunks[index];
            if table.reserve(&shared.device, WHAT, size_of_val(records))? || *revision != shared.revision {
                (*group, *revision) = (shared.bind(table), shared.revision);
            }
            bytes += table.write(queue, 0, records);
        }
        Ok(bytes)
    }

    /// The group that binds a chunk of the records that were uploaded.
    pub fn group(&self, chunk: usize) -> wgpu::BindGroup {
        self.chunks[chunk].1.clone()
    }
}
