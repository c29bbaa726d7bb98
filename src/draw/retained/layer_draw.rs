//! One drawing of a retained layer: its time and its offset.

use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::store::{SharedStore, Store};
use super::tween::{microseconds, wide};

/// Twin: `LayerUniforms` in `shaders/sprite/retained.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LayerUniforms {
    pub offset: Vec2,
    /// In microseconds.
    pub time: UVec2,
    pub modifier_count: u32,
    pub unused: u32,
    pub padding: UVec2,
}

#[derive(Clone, Debug)]
pub(crate) struct LayerDraw {
    pub store: SharedStore,
    pub time: Duration,
    pub offset: Vec2,
}

impl LayerDraw {
    pub fn uniforms(&self, store: &Store) -> LayerUniforms {
        LayerUniforms {
            offset: self.offset,
            // Only tweens read the time. Without tweens it stays zero, which saves an upload every frame.
            time: if store.tween_sets.is_empty() { UVec2::ZERO } else { wide(microseconds(self.time).cast_unsigned()) },
            modifier_count: store.modifiers.len() as u32,
            unused: 0,
            padding: UVec2::ZERO,
        }
    }
}
