//! One drawing of a retained layer: its time, and what applies to all of its sprites.

use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::store::{SharedStore, Store};
use super::tween::{microseconds, wide};
use crate::draw::paint::Paint;
use crate::draw::runs::{DrawState, ShaderTier};
use crate::geom::Color;

/// Twin: `LayerUniforms` in `shaders/sprite/retained.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LayerUniforms {
    pub offset: Vec2,
    /// In microseconds.
    pub time: UVec2,
    pub color: Color,
    pub flash: Color,
    pub modifier_count: u32,
    pub padding: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct LayerDraw {
    pub store: SharedStore,
    pub time: Duration,
    pub offset: Vec2,
    pub(in crate::draw) paint: Paint,
}

impl LayerDraw {
    pub fn uniforms(&self, store: &Store) -> LayerUniforms {
        LayerUniforms {
            offset: self.offset,
            // Only tweens read it, so without them there is nothing to upload as it passes.
            time: if store.tween_sets.is_empty() { UVec2::ZERO } else { wide(microseconds(self.time).cast_unsigned()) },
            color: self.paint.color,
            flash: self.paint.flash,
            modifier_count: store.modifiers.len() as u32,
            padding: 0,
        }
    }

    /// The state to draw sprites in that by themselves need `own`.
    pub fn state(&self, own: DrawState) -> DrawState {
        let material = own.material.or(self.paint.material);
        let is_detailed = material.is_some() || self.paint.flash.a != 0;
        DrawState { material, ..own }.at_least(if is_detailed { ShaderTier::Detailed } else { ShaderTier::Basic })
    }
}
