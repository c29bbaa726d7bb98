//! One prepared batch: its buffers on the GPU, and its draw calls.

use glam::UVec2;

use super::inputs::InputGroup;
use super::residents::{ResidentCall, ResidentView};
use super::view_buffers::ViewBuffers;
use crate::draw::group::Lease;
use crate::draw::record::Address;
use crate::geom::Rect;
use crate::gpu::pass::PassFormat;
use crate::id::TargetId;

/// Holds a [`Batch`](crate::Batch) on the GPU, from [`prepare`](crate::Renderer::prepare) to
/// [`render`](crate::Renderer::render). It is not a wgpu texture view.
///
/// All uploads are done before any drawing, so each batch in a submission needs a view of its own:
/// one for the world and one for the HUD, say. Keep them from frame to frame.
#[derive(Debug)]
#[doc(alias = "PreparedBatch")]
pub struct View {
    pub(crate) format: PassFormat,
    pub(super) buffers: Option<ViewBuffers>,
    /// One for each resident of the batch.
    pub(super) residents: Vec<ResidentView>,
    /// Scratch space.
    pub(super) resident_calls: Vec<ResidentCall>,
    /// The batch's list, with the numbers for families. It is empty if no family is drawn.
    pub(super) numbered_list: Vec<Address>,
    pub(super) inputs: Vec<InputGroup>,
    pub(super) draws: Vec<DrawCall>,
    /// The serial numbers of the render targets that the draw calls sample.
    pub(crate) sampled_targets: Vec<u32>,
    /// The scissor rectangle and the render target's size; `None` if the scissor would cover the whole target.
    pub(super) scissor: Option<(Rect, UVec2)>,
    /// A view for each of the batch's groups, with the page that it is drawn on in this frame.
    pub(super) groups: Vec<(Option<TargetId>, View)>,
    pub(super) group_passes: Vec<GroupPass>,
    pub(super) group_leases: Vec<Lease>,
}

/// A render pass that draws the groups of one page.
#[derive(Debug)]
pub(super) struct GroupPass {
    pub page: TargetId,
    pub attachment: wgpu::TextureView,
    pub format: PassFormat,
}

impl View {
    /// A view to be rendered in render passes of this format.
    pub fn new(format: PassFormat) -> Self {
        Self {
            format,
            buffers: None,
            residents: Vec::new(),
            resident_calls: Vec::new(),
            numbered_list: Vec::new(),
            inputs: Vec::new(),
            draws: Vec::new(),
            sampled_targets: Vec::new(),
            scissor: None,
            groups: Vec::new(),
            group_passes: Vec::new(),
            group_leases: Vec::new(),
        }
    }

    /// Makes it render nothing.
    pub(super) fn clear(&mut self) {
        self.draws.clear();
        self.sampled_targets.clear();
        self.group_passes.clear();
        self.group_leases.clear();
        for (drawn_on, group) in &mut self.groups {
            *drawn_on = None;
            group.clear();
        }
    }

    /// Lets go of the textures and tables that it last drew with, which may otherwise be unused by now.
    pub(super) fn release_inputs(&mut self) {
        self.residents.clear();
        self.inputs.clear();
    }
}

/// A pipeline, and bind groups 2 and 3 if it has them.
#[derive(Clone, Debug)]
pub(super) struct Shading {
    pub pipeline: wgpu::RenderPipeline,
    pub material: Option<wgpu::BindGroup>,
    pub inputs: Option<wgpu::BindGroup>,
}

impl From<wgpu::RenderPipeline> for Shading {
    fn from(pipeline: wgpu::RenderPipeline) -> Self {
        Self { pipeline, material: None, inputs: None }
    }
}

/// Everything that a draw call binds.
#[derive(Debug)]
pub(super) struct DrawCall {
    pub shading: Shading,
    /// The sprites, and the textures.
    pub bind_groups: [wgpu::BindGroup; 2],
    pub index_buffer: wgpu::Buffer,
    /// Says where its sprites start. It is passed as the index of the only instance, the one number that a draw call can
    /// hand to a shader on every back end.
    pub first: u32,
    pub quads: u32,
}

impl DrawCall {
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.shading.pipeline);
        let [sprites, textures] = &self.bind_groups;
        pass.set_bind_group(0, sprites, &[]);
        pass.set_bind_group(1, textures, &[]);
        if let Some(material) = &self.shading.material {
            pass.set_bind_group(2, material, &[]);
        }
        if let Some(inputs) = &self.shading.inputs {
            pass.set_bind_group(3, inputs, &[]);
        }
        pass.set_index_buffer(self.index_buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.quads * 6, 0, self.first..self.first + 1);
    }
}
