//! A sprite as the GPU reads it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2};

use super::batch::Paint;
use crate::geom::{Blend, Color};
use crate::id::SERIAL_MASK;

/// One sprite. Twin: `Sprite` in `shaders/tables.wgsl`. All zeros draws nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    /// From the frame's pixels to the world: both axes, then the origin.
    axes: [Vec2; 3],
    /// A frame's serial number, unless a flag says otherwise, and the flags.
    word: u32,
    color: Color,
}

const _: () = assert!(size_of::<Record>() == 32);

/// In a retained layer: the number is that of a track.
pub(super) const ANIMATED: u32 = 1 << 29;
/// In a culled batch: the sprite is upright, and in place of the zeros of its axes is a box of pixels.
const CROPPED: u32 = 1 << 29;
/// In a culled batch, which has no details: the cropped sprite is drawn as one triangle.
const SPECK: u32 = 1 << 31;
const ADDITIVE: u32 = 1 << 30;
/// The number is the index of a [`Detail`].
pub(super) const DETAILED: u32 = 1 << 31;
/// With a detail: the axes are a triangle's corners in the world, and the detail has those in the frame.
const TRIANGLE: u32 = 1 << 29;

impl Record {
    /// A triangle of a mesh. Its corners are stored as they are, so that neighbours meet exactly.
    #[inline]
    pub(super) fn triangle([a, b, c]: [Vec2; 3], detail: u32, paint: Paint) -> Self {
        Self::new(Affine2::from_cols(a, b, c), DETAILED | TRIANGLE | detail, paint)
    }

    #[inline(always)]
    pub(super) fn new(world_from_frame: Affine2, word: u32, paint: Paint) -> Self {
        let Affine2 { matrix2, translation } = world_from_frame;
        Self {
            axes: [matrix2.x_axis, matrix2.y_axis, translation],
            word: word | if paint.blend == Blend::Add { ADDITIVE } else { 0 },
            color: paint.color,
        }
    }

    #[inline]
    pub(super) fn placement(&self) -> Affine2 {
        Affine2::from_cols(self.axes[0], self.axes[1], self.axes[2])
    }

    #[inline]
    pub(super) fn placed(self, placement: Affine2) -> Self {
        Self { axes: [placement.matrix2.x_axis, placement.matrix2.y_axis, placement.translation], ..self }
    }

    /// An upright sprite that draws only within these pixels.
    #[inline]
    pub(super) fn cropped(mut self, min: UVec2, max: UVec2) -> Self {
        [self.axes[0].y, self.axes[1].x] = [min, max].map(|corner| f32::from_bits(corner.x | corner.y << 16));
        self.word |= CROPPED;
        self
    }

    /// An upright sprite that covers just these pixels, and is drawn as one triangle around them.
    #[inline]
    pub(super) fn speck(self, min: UVec2, max: UVec2) -> Self {
        Self { word: self.word | CROPPED | SPECK, ..self.cropped(min, max) }
    }

    #[inline]
    pub(super) fn number(&self) -> u32 {
        self.word & SERIAL_MASK
    }

    #[inline]
    pub(super) fn is_speck(&self) -> bool {
        self.word & SPECK != 0
    }

    pub(super) fn track(&self) -> Option<u32> {
        (self.word & ANIMATED != 0).then_some(self.number())
    }

    /// Whether it leaves nothing of what is under its opaque texels, when alpha blended.
    #[inline]
    pub(super) fn can_hide(&self) -> bool {
        self.color.a == 255 && self.word & ADDITIVE == 0
    }

    #[inline]
    pub(super) fn is_tinted(&self) -> bool {
        self.color != Color::WHITE || self.word & ADDITIVE != 0
    }
}

/// An upright, untinted sprite with one scale, in half the bytes. Twin: `sprite_at` in `shaders/tables.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Compact {
    origin: Vec2,
    scale: f32,
    serial: u32,
}

impl Compact {
    #[inline(always)]
    pub(super) fn new(world_from_frame: Affine2, serial: u32, paint: Paint) -> Option<Self> {
        let [scale, skew_y, skew_x, scale_y] = world_from_frame.matrix2.to_cols_array();
        let fits = skew_x == 0.0 && skew_y == 0.0 && scale.to_bits() == scale_y.to_bits();
        (fits && paint.color == Color::WHITE && paint.blend == Blend::Alpha).then_some(Self {
            origin: world_from_frame.translation,
            scale,
            serial,
        })
    }

    #[inline]
    pub(super) fn expanded(self) -> Record {
        Record {
            axes: [Vec2::new(self.scale, 0.0), Vec2::new(0.0, self.scale), self.origin],
            word: self.serial,
            color: Color::WHITE,
        }
    }
}

/// What few sprites need, kept aside so that the rest do not pay for it.
/// Twin: `Detail` in `shaders/sprite_detailed.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Detail {
    /// The part of the frame to draw, or a shape's box. All of the frame if it is empty.
    pub(super) area: [Vec2; 2],
    pub(super) serial: u32,
    pub(super) flash: Color,
    pub(super) corner_radius: f32,
    /// Above 0 for a shape.
    pub(super) stroke: f32,
}

impl Detail {
    /// A triangle's corners in the frame. It is no shape, so the third takes the place of a shape's numbers.
    #[inline]
    pub(super) fn triangle([a, b, c]: [Vec2; 3], serial: u32, flash: Color) -> Self {
        Self { area: [a, b], serial, flash, corner_radius: c.x, stroke: c.y }
    }
}
