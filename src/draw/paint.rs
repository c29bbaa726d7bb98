//! The settings that sprites, shapes and text share.

use crate::geom::{Blend, Color};
use crate::id::MaterialId;

/// Everything that decides how a quad is coloured and sorted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Paint {
    pub color: Color,
    pub flash: Color,
    pub blend: Blend,
    pub material: Option<MaterialId>,
    /// The sort layer.
    pub layer: i16,
    /// Takes the place of its y in a sort.
    pub sort_key: Option<f32>,
}

impl Paint {
    pub const DEFAULT: Self = Self {
        color: Color::WHITE,
        flash: Color::TRANSPARENT,
        blend: Blend::Alpha,
        material: None,
        layer: 0,
        sort_key: None,
    };
}
