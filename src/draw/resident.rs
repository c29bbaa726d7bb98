//! Sprites that stay on the GPU from frame to frame. A batch holds only a reference to them.

use bytemuck::{Pod, Zeroable};

use super::births::ParticleDraw;
use super::map::tile_draw::TileDraw;
use super::record::ADDITIVE;
use super::retained::LayerDraw;
use super::runs::{DrawState, ShaderTier};
use super::style::StyleRecord;
use crate::geom::{Blend, Color};
use crate::paint::Paint;

/// Each kind implements `ResidentKind` in `src/gpu/sprites/`, and has a shader that finds its sprites.
#[derive(Clone, Debug)]
pub(crate) enum ResidentSprites {
    Layer(LayerDraw),
    Particles(ParticleDraw),
    Tiles(TileDraw),
}

/// One drawing of resident sprites. The vertex shader applies the paint and the style to each of them.
#[derive(Clone, Debug)]
pub(crate) struct Resident {
    pub sprites: ResidentSprites,
    pub paint: Paint,
    pub style: Option<StyleRecord>,
    /// Sprites that are out of view have no run in the batch.
    pub is_in_view: bool,
}

/// Twin: `PaintUniforms` in `shaders/sprite/resident.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PaintUniforms {
    pub color: Color,
    pub flash: Color,
    pub kept_bits: u32,
    pub added_bits: u32,
    pub style: StyleRecord,
}

impl Resident {
    pub fn uniforms(&self) -> PaintUniforms {
        let Paint { color, flash, blend, .. } = self.paint;
        PaintUniforms {
            color,
            flash,
            kept_bits: if blend == Blend::Alpha { u32::MAX } else { !ADDITIVE },
            added_bits: if blend == Blend::Add { ADDITIVE } else { 0 },
            style: self.style.unwrap_or(super::Style::new().0),
        }
    }

    /// Combines the draw state that the sprites need, `own`, with this drawing's paint and style.
    pub fn state(&self, own: DrawState) -> DrawState {
        let is_styled = self.style.is_some();
        let shader = own.shader.max(ShaderTier::for_sprite(is_styled || self.paint.flash.a != 0, false));
        let material = own.material.or(self.paint.material);
        DrawState { is_styled, ..DrawState::new(own.source, shader, self.paint.blend, material) }
    }
}
