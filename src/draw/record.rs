//! A sprite as the GPU reads it. Every struct and constant here has a twin in `shaders/sprite/record.wgsl`.
//!
//! A [`Record`] has a [`Kind`], which gives the type of its payload and says what its index refers to:
//!
//! | Kind | The record's payload | The index refers to | The detail's payload |
//! |---|---|---|---|
//! | `Frame` | [`Affine`] | a frame: it is the serial number | |
//! | `Animated` | [`Affine`] | a retained layer's track | |
//! | `Flashed` | [`Affine`] | a [`Detail`] | none |
//! | `SourceRect` | [`Affine`] | a [`Detail`] | [`SourceRect`] |
//! | `RoundedBox` | [`Affine`] | a [`Detail`] | [`RoundedBox`] |
//! | `Triangle` | [`Triangle`], in the world | a [`Detail`] | [`Triangle`], in the frame |
//!
//! A payload is at most 24 bytes, typed as floats, so a shader bitcasts any colour in it. A record has one kind. One that
//! needs more room, or combines two, pushes several details in a row and reads `detail_at(index + 1)` and so on.
//!
//! To add a kind:
//!
//! 1. Give it the next number (up to 31) and a payload type, here and in the WGSL. List both in `gpu/sprites/tests/twins.rs`.
//! 2. Add a `Geometry` variant in `batch.rs`, and its arm in `prepare_unusual`. A setting in `Paint` must instead be
//!    tested in `Batch::push`, or the fast path drops it, and be stored or refused in `retained/store.rs`.
//! 3. Draw it in `detailed_vertex.wgsl`, and if it is work for each pixel, in `detailed_varyings.wgsl` and
//!    `detailed_fragment.wgsl`. A device may allow only 15 varyings.
//! 4. Add the public builder, and a pixel test in one of the modules that `tests/suite/tuning.rs` lists.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};

use super::paint::Paint;
use crate::geom::{Blend, Color};
use crate::id::SERIAL_MASK;

/// The top bit of a header: the sprite is blended additively.
pub(crate) const ADDITIVE: u32 = 1 << 31;
/// The low bits of a header hold the index, and the five above them the kind.
pub(crate) const INDEX_BITS: u32 = 26;

/// What a record draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A whole frame. Its serial number is three bits longer than an index, so it takes the kinds 0 to 7.
    Frame = 0,
    /// A retained sprite whose frame the vertex shader picks.
    Animated = 8,
    /// A whole frame, mixed towards a colour. The kinds below can have a flash as well.
    Flashed = 9,
    /// Part of a frame.
    SourceRect = 10,
    /// An anti-aliased shape.
    RoundedBox = 11,
    /// One triangle of a mesh.
    Triangle = 12,
}

const _: () = assert!((Kind::Animated as u32) << INDEX_BITS == SERIAL_MASK + 1);

/// Room for any of the payload types below.
pub(crate) type Payload = [Vec2; 3];

/// Copies a typed payload into its place, and fills the rest with zeros.
#[inline(always)]
fn pack<T: Pod>(value: T) -> Payload {
    const { assert!(size_of::<T>() <= size_of::<Payload>()) };
    let mut payload = Payload::zeroed();
    bytemuck::bytes_of_mut(&mut payload)[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    payload
}

/// The transform from a frame's pixels to the world. Unlike glam's `Affine2`, it has no padding.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Affine {
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    pub origin: Vec2,
}

/// Three corners. They are stored as they are, and not as a transform, so that neighbouring triangles meet exactly.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Triangle {
    pub a: Vec2,
    pub b: Vec2,
    pub c: Vec2,
}

/// The part of a frame to draw, in its pixels.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SourceRect {
    pub min: Vec2,
    pub max: Vec2,
}

/// A box from the origin to `size`, filled inwards from its edge to the depth of `stroke`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RoundedBox {
    pub size: Vec2,
    pub corner_radius: f32,
    pub stroke: f32,
}

/// One sprite, shape, glyph or triangle. A record of all zeros draws nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    pub payload: Payload,
    /// [`ADDITIVE`], the kind and the index.
    pub header: u32,
    /// The tint.
    pub color: Color,
}

const _: () = assert!(size_of::<Record>() == 32);

impl Record {
    /// A record of any kind but `Triangle`.
    #[inline(always)]
    pub(super) fn quad(world_from_frame: Affine2, (kind, index): (Kind, u32), paint: Paint) -> Self {
        let Affine2 { matrix2, translation } = world_from_frame;
        Self::new(
            pack(Affine { x_axis: matrix2.x_axis, y_axis: matrix2.y_axis, origin: translation }),
            kind,
            index,
            paint,
        )
    }

    #[inline]
    pub(super) fn triangle(in_world: Triangle, detail: u32, paint: Paint) -> Self {
        Self::new(pack(in_world), Kind::Triangle, detail, paint)
    }

    #[inline(always)]
    fn new(payload: Payload, kind: Kind, index: u32, paint: Paint) -> Self {
        let additive = if paint.blend == Blend::Add { ADDITIVE } else { 0 };
        Self { payload, header: additive | (kind as u32) << INDEX_BITS | index, color: paint.color }
    }

    /// The payload of any kind but `Triangle`.
    #[inline]
    pub fn world_from_frame(&self) -> Affine2 {
        let Affine { x_axis, y_axis, origin } = bytemuck::cast(self.payload);
        Affine2::from_cols(x_axis, y_axis, origin)
    }

    /// The index of its track, if its kind is `Animated`.
    pub(super) fn track(&self) -> Option<u32> {
        let is_animated = (self.header & !ADDITIVE) >> INDEX_BITS == Kind::Animated as u32;
        is_animated.then_some(self.header % (1 << INDEX_BITS))
    }
}

/// A `Frame` record in half the bytes, for a sprite that is unrotated, uniformly scaled, untinted and alpha blended.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CompactRecord {
    pub origin: Vec2,
    pub scale: f32,
    pub serial: u32,
}

impl CompactRecord {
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
        let (x_axis, y_axis) = (Vec2::new(self.scale, 0.0), Vec2::new(0.0, self.scale));
        Record::new(pack(Affine { x_axis, y_axis, origin: self.origin }), Kind::Frame, self.serial, Paint::DEFAULT)
    }
}

/// The rest of a record whose kind needs more than 32 bytes. Details are a table of their own, so records stay small.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Detail {
    pub payload: Payload,
    /// The frame's serial number.
    pub serial: u32,
    pub flash: Color,
}

impl Detail {
    #[inline]
    pub(super) fn new(payload: impl Pod, serial: u32, flash: Color) -> Self {
        Self { payload: pack(payload), serial, flash }
    }
}
