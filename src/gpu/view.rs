//! One batch's buffers on the device, and the draw calls that were prepared for it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::{PassFormat, resources};
use crate::draw::{Batch, Filter, Record};
use crate::error::Result;
use crate::geom::Rect;

/// Sprites to a buffer, and so to a draw call: 32 MiB, well within what any device can bind.
pub(super) const CHUNK: usize = 1 << 20;

/// Twin: `ViewUniforms` in `shaders/sprite.wgsl`.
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
    pub(super) buffers: Option<Buffers>,
    pub(super) calls: Vec<Call>,
    /// The pixels to draw to and the target's size, unless they are the same.
    pub(super) scissor: Option<(Rect, UVec2)>,
}

impl View {
    /// A view to be rendered in passes of this format.
    pub fn new(format: PassFormat) -> Self {
        Self { format, buffers: None, calls: Vec::new(), scissor: None }
    }
}

/// All that a draw call binds.
#[derive(Debug)]
pub(super) struct Call {
    pub pipeline: wgpu::RenderPipeline,
    pub groups: [Option<wgpu::BindGroup>; 3],
    pub indices: wgpu::Buffer,
    /// Within the chunk that the first group binds.
    pub sprites: Range<u32>,
}

#[derive(Debug)]
pub(super) struct Buffers {
    pub device: wgpu::Device,
    uniforms: wgpu::Buffer,
    written: Option<Uniforms>,
    details: Option<wgpu::Buffer>,
    sampler: Option<(wgpu::FilterMode, wgpu::Sampler)>,
    chunks: Vec<Chunk>,
}

#[derive(Debug, Default)]
struct Chunk {
    records: Option<wgpu::Buffer>,
    group: Option<wgpu::BindGroup>,
}

/// Makes sure that `slot` has a storage buffer of at least `bytes`, and says whether it is new.
fn reserve<'a>(
    device: &wgpu::Device,
    slot: &'a mut Option<wgpu::Buffer>,
    bytes: usize,
) -> Result<(&'a wgpu::Buffer, bool)> {
    Ok(match slot.take().filter(|buffer| buffer.size() >= bytes as u64) {
        Some(roomy) => (slot.insert(roomy), false),
        None => {
            let size = bytes.max(4096).next_power_of_two();
            (slot.insert(resources::buffer(device, "a buffer of sprites", size, wgpu::BufferUsages::STORAGE)?), true)
        }
    })
}

impl Buffers {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        let uniforms =
            resources::buffer(device, "a view's uniforms", size_of::<Uniforms>(), wgpu::BufferUsages::UNIFORM)?;
        Ok(Self { device: device.clone(), uniforms, written: None, details: None, sampler: None, chunks: Vec::new() })
    }

    /// Copies the batch to the device, and returns the bytes that it took.
    pub fn upload(
        &mut self,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        batch: &Batch,
        slot_mask: u32,
    ) -> Result<u64> {
        let device = &self.device;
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
            bytes += resources::write_values(queue, &self.uniforms, &[uniforms]);
        }

        let (details, new_details) = reserve(device, &mut self.details, size_of_val(&*batch.details))?;
        bytes += resources::write_values(queue, details, &batch.details);
        let mode = if batch.filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
        let new_sampler = self.sampler.take_if(|(old, _)| *old != mode).is_some();
        let (_, sampler) = self.sampler.get_or_insert_with(|| (mode, resources::sampler(device, mode)));

        if new_details || new_sampler {
            self.chunks.iter_mut().for_each(|chunk| chunk.group = None);
        }
        self.chunks.resize_with(batch.records.len().div_ceil(CHUNK), Chunk::default);
        for (chunk, records) in self.chunks.iter_mut().zip(batch.records.chunks(CHUNK)) {
            let (buffer, new_buffer) = reserve(device, &mut chunk.records, size_of_val::<[Record]>(records))?;
            bytes += resources::write_values(queue, buffer, records);
            if new_buffer || chunk.group.is_none() {
                let [uniforms, buffer, details] =
                    [&self.uniforms, buffer, details].map(wgpu::Buffer::as_entire_binding);
                let bindings = [uniforms, buffer, details, wgpu::BindingResource::Sampler(sampler)];
                chunk.group =
                    Some(resources::checked(device, "a view", || resources::group(device, layout, bindings))?);
            }
        }
        Ok(bytes)
    }

    /// The group that binds a chunk of the batch that was uploaded.
    pub fn group(&self, chunk: usize) -> Option<wgpu::BindGroup> {
        self.chunks[chunk].group.clone()
    }
}
