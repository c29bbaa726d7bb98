//! One prepared batch: its buffers on the GPU, and its draw calls.

use std::ops::Range;

use glam::UVec2;

use super::super::pass::PassFormat;
use super::super::wgpu;
use super::retained::LayerView;
use super::view_buffers::ViewBuffers;
use crate::geom::Rect;

/// Holds a [`Batch`](crate::Batch) on the GPU, from [`prepare`](crate::Renderer::prepare) to
/// [`render`](crate::Renderer::render). It is not a wgpu texture view.
///
/// wgpu applies all queued writes before any drawing, so each batch in a submission needs a view of its own:
/// one for the world and one for the HUD, say. Keep them from frame to frame.
#[derive(Debug)]
#[doc(alias = "PreparedBatch")]
pub struct View {
    pub(crate) format: PassFormat,
    pub(super) buffers: Option<ViewBuffers>,
    /// One for each retained layer of the batch.
    pub(super) retained_layers: Vec<LayerView>,
    pub(super) draws: Vec<DrawCall>,
    /// The pixels to draw to and the render target's size, unless they are the same.
    pub(super) scissor: Option<(Rect, UVec2)>,
}

impl View {
    /// A view to be rendered in render passes of this format.
    pub fn new(format: PassFormat) -> Self {
        Self { format, buffers: None, retained_layers: Vec::new(), draws: Vec::new(), scissor: None }
    }
}

/// Everything that a draw call binds.
#[derive(Debug)]
pub(super) struct DrawCall {
    pub pipeline: wgpu::RenderPipeline,
    pub bind_groups: [Option<wgpu::BindGroup>; 3],
    pub index_buffer: wgpu::Buffer,
    /// A range of the quads in the index buffer.
    pub quads: Range<u32>,
}
