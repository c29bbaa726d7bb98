//! Counts of the work that drawing takes.

use crate::draw::{DrawState, Source};

/// What a frame, or one batch of it, costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The sprites, glyphs, shapes, mesh triangles and particles that were drawn. It leaves out those that were culled.
    pub sprites: u64,
    /// Draw calls.
    pub draws: u32,
    /// Bytes uploaded to the GPU.
    pub uploaded_bytes: u64,
    /// Why a batch took more than one draw call.
    pub breaks: BatchBreaks,
    /// Pipelines that had to be compiled, each of which can drop a frame. See
    /// [`Renderer::precompile`](crate::Renderer::precompile).
    pub compiled_pipelines: u32,
}

/// The draw calls after each batch's first, by their cause. Each is counted under the first cause that applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchBreaks {
    /// A retained layer or a large emitter began or ended.
    pub layer_or_emitter: u32,
    /// The texture changed between the atlas and a render target, or between two targets.
    pub texture: u32,
    /// The material changed.
    pub material: u32,
    /// The blend mode changed, other than between alpha and additive.
    pub blend: u32,
    /// A long run of sprites kept a cheaper shader than its neighbours' flashes, shapes, source rectangles, meshes, styles or
    /// mipmaps need. That saves time, and happens at most 128 times between other breaks.
    pub shader: u32,
    /// A long run kept smaller records than its neighbours', or was more than one call draws. That costs next to nothing.
    pub size: u32,
}

impl BatchBreaks {
    /// Counts the break between draw calls in these two states.
    pub(super) fn count(&mut self, one: DrawState, next: DrawState) {
        let counter = match (one.source, next.source) {
            (Source::Resident(_), _) | (_, Source::Resident(_)) if one.source != next.source => {
                &mut self.layer_or_emitter
            }
            _ if one.source != next.source => &mut self.texture,
            _ if one.material != next.material => &mut self.material,
            _ if one.blend != next.blend => &mut self.blend,
            _ if (one.shader, one.is_styled) != (next.shader, next.is_styled) => &mut self.shader,
            _ => &mut self.size,
        };
        *counter += 1;
    }
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        self.sprites += more.sprites;
        self.draws += more.draws;
        self.uploaded_bytes += more.uploaded_bytes;
        self.compiled_pipelines += more.compiled_pipelines;
        let BatchBreaks { layer_or_emitter, texture, material, blend, shader, size } = more.breaks;
        self.breaks.layer_or_emitter += layer_or_emitter;
        self.breaks.texture += texture;
        self.breaks.material += material;
        self.breaks.blend += blend;
        self.breaks.shader += shader;
        self.breaks.size += size;
    }
}
