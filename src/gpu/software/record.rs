//! A sprite after culling. The struct and the constants have twins in `culled.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2};

use crate::draw::record::{ADDITIVE, Record};
use crate::geom::Color;
use crate::id::SERIAL_MASK;

/// The kind is in the two bits between a header's serial number and its additive bit.
pub(in crate::gpu) const KIND_SHIFT: u32 = 29;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::gpu) enum CulledKind {
    /// Any sprite. The payload is the bits of two floats: the y of its x axis, and the x of its y axis.
    Transformed = 0,
    /// An axis-aligned sprite. The payload is the box of pixels that it may draw to: two corners, 16 bits a coordinate.
    Cropped = 1,
    /// The same, for a sprite so small that it is drawn as one triangle around the box.
    Speck = 2,
}

/// What culling has decided about a sprite that is not hidden.
#[derive(Clone, Copy)]
pub(super) enum Crop {
    None,
    To(UVec2, UVec2),
    Speck(UVec2, UVec2),
}

/// A whole frame with the camera already applied.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct CulledRecord {
    /// The x of its x axis, and the y of its y axis.
    pub scale: Vec2,
    pub payload: UVec2,
    pub origin: Vec2,
    pub header: u32,
    pub color: Color,
}

impl CulledRecord {
    #[inline]
    pub(super) fn new(record: Record, pixels_from_frame: Affine2, crop: Crop) -> Self {
        let [scale_x, skew_y, skew_x, scale_y] = pixels_from_frame.matrix2.to_cols_array();
        let corners = |min: UVec2, max: UVec2| UVec2::new(min.x | min.y << 16, max.x | max.y << 16);
        let (kind, payload) = match crop {
            Crop::None => (CulledKind::Transformed, UVec2::new(skew_y.to_bits(), skew_x.to_bits())),
            Crop::To(min, max) => (CulledKind::Cropped, corners(min, max)),
            Crop::Speck(min, max) => (CulledKind::Speck, corners(min, max)),
        };
        Self {
            scale: Vec2::new(scale_x, scale_y),
            payload,
            origin: pixels_from_frame.translation,
            header: record.header & (ADDITIVE | SERIAL_MASK) | (kind as u32) << KIND_SHIFT,
            color: record.color,
        }
    }
}
