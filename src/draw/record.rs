//! A sprite as the GPU reads it. Every struct and constant here has a twin in `shaders/sprite/record.wgsl`.
//!
//! A record has the smallest [`Layout`] that holds it, so a sprite uploads only what it uses. The largest is followed by
//! a [`Detail`], whose [`Kind`] gives the types of both payloads. A [`POSED`] record has a [`Pose`] in place of an `Affine`.
//!
//! | Kind | The record's payload | The detail's payload |
//! |---|---|---|
//! | `Frame` | [`Affine`] | none |
//! | `SourceRect` | [`Affine`] | [`SourceRect`] |
//! | `RoundedBox` | [`Affine`] | [`RoundedBox`] |
//! | `Triangle` | [`Triangle`], in the world | [`Triangle`], in the frame |
//! | `Repeated` | [`Affine`] | [`SourceRect`], which reaches beyond the frame and is filled with copies of it |
//! | `Window` | [`Affine`] | [`SourceRect`], an area of a render target that counts as a whole frame |
//! | `PathCell`, `PathSegment` | [`Affine`] | [`PathPiece`] |
//!
//! A payload is at most 24 bytes, typed as floats. To add a kind:
//!
//! 1. Give it a number and a payload type, here and in the WGSL. List both in `src/gpu/sprites/tests/twins.rs`. All the
//!    numbers below [`STYLE_SHIFT`] are taken, so raise that first, and keep the kinds of paths last.
//! 2. Add a `Geometry` variant in `batch/push.rs`, and its arm in `push_unusual`. A setting in `Paint` must instead be
//!    tested in `Batch::push`, or the fast path drops it, and be stored or refused in `retained/store.rs`.
//! 3. Draw it in `detailed_vertex.wgsl`, and if it is work for each pixel, in `detailed_varyings.wgsl` and
//!    `detailed_fragment.wgsl`. A device may allow only 15 varyings.
//! 4. Give its bounds in `cull.rs` and `footprint.rs`.
//! 5. Add the public builder, with a `paint` and `paint_methods!`. Add it to `tests/suite/paint.rs`, and test its pixels.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};

use super::block::Block;
use crate::geom::{Blend, Color, rotation_by_turns};
use crate::id::SERIAL_MASK;

/// A bit of a header: the sprite is blended additively.
pub(crate) const ADDITIVE: u32 = 1 << 31;
/// A bit of a header: the y axis that a small layout leaves out is anticlockwise from the x axis, and not clockwise.
pub(crate) const MIRRORED: u32 = 1 << 30;
/// A bit of a header in a batch: the payload is a [`Pose`].
pub(crate) const POSED: u32 = 1 << 29;
/// A bit of a header: quads that share a corner in the world share it exactly on the target, and are not snapped.
pub(crate) const WATERTIGHT: u32 = 1 << 28;

pub(crate) const STYLE_SHIFT: u32 = 3;

const _: () = assert!(WATERTIGHT == SERIAL_MASK + 1);

/// Every record is a whole number of these.
pub(crate) type Unit = [u32; 2];

/// How a record is stored, from the smallest. Each layout can hold any record that a smaller one can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layout {
    /// An [`UprightRecord`].
    #[default]
    Upright = 0,
    /// A [`UniformRecord`].
    Uniform = 1,
    /// A [`Record`].
    Full = 2,
    /// A [`Record`] and then a [`Detail`].
    Detailed = 3,
}

impl Layout {
    /// The size of a record, in [`Unit`]s.
    #[inline(always)]
    pub const fn units(self) -> u32 {
        [2, 3, 4, 8][self as usize]
    }
}

/// Where a record is among a batch's units, and its layout. Later records have higher addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Address(pub u32);

impl Address {
    /// The low two bits are the layout, the next is `SPECIAL`, and the offset is above those.
    pub const OFFSET_SHIFT: u32 = 3;
    /// The record's draw state is not the default, so a sort has to look it up.
    const SPECIAL: u32 = 4;
    /// The number of units that can be addressed.
    pub const LIMIT: usize = 1 << (32 - Self::OFFSET_SHIFT);

    pub fn new(offset: usize, layout: Layout, is_special: bool) -> Self {
        Self((offset as u32) << Self::OFFSET_SHIFT | if is_special { Self::SPECIAL } else { 0 } | layout as u32)
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        (self.0 >> Self::OFFSET_SHIFT) as usize
    }

    #[inline(always)]
    pub fn layout(self) -> Layout {
        [Layout::Upright, Layout::Uniform, Layout::Full, Layout::Detailed][self.0 as usize % 4]
    }

    #[inline(always)]
    pub fn is_special(self) -> bool {
        self.0 & Self::SPECIAL != 0
    }

    /// The address this many units later.
    #[inline(always)]
    pub fn moved(self, units: usize) -> Self {
        Self(self.0.wrapping_add((units as u32) << Self::OFFSET_SHIFT))
    }
}

/// What a record with a detail draws. Any kind can have a flash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A whole frame.
    Frame = 0,
    /// Part of a frame.
    SourceRect = 1,
    /// An anti-aliased shape.
    RoundedBox = 2,
    /// One triangle of a mesh.
    Triangle = 3,
    /// Copies of a frame, side by side.
    Repeated = 4,
    /// Part of a render target, which counts as a whole frame. It is the picture of a group.
    Window = 5,
    /// A rectangle of a filled path.
    PathCell = 6,
    /// One segment of a stroked path.
    PathSegment = 7,
}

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
    pub origin: Vec2,
    pub x_axis: Vec2,
    pub y_axis: Vec2,
}

/// An [`Affine`] as position, angle and scale, which leaves the cosine and sine to the vertex shader. On the CPU they
/// would take as long as all the other work on a sprite.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Pose {
    pub position: Vec2,
    /// In units of 1 / 2^32 of a turn.
    pub angle: u32,
    pub scale: f32,
    /// The point of the frame that is put at the position.
    pub anchor: Vec2,
}

impl Pose {
    /// Converts turns to the units of `angle`. It works for up to 2^19 turns either way.
    #[inline(always)]
    pub fn angle_of(turns: f64) -> u32 {
        // Adding 1.5 * 2^20 leaves 32 bits of the fraction at the low end.
        (turns + 1_572_864.0).to_bits() as u32
    }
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

/// A piece of a path, which the batch's table of paths describes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PathPiece {
    /// Its bounds.
    pub min: Vec2,
    pub max: Vec2,
    /// Half of the index of the path's header. Indices are floats, since a GPU may flush small integers to zero when
    /// they pass through a payload.
    pub header_pair: f32,
    /// The index of the piece's own entry, counted from the header.
    pub entry: f32,
}

/// One sprite, shape, glyph or triangle. A record of all zeros draws nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    /// The frame's serial number, with the flags `ADDITIVE`, `MIRRORED`, `POSED` and `WATERTIGHT` above it.
    pub header: u32,
    /// The tint.
    pub color: Color,
    pub payload: Payload,
}

/// A record without the last vector of its payload, which the shader works out. That is an `Affine`'s y axis, if it is
/// as long as the x axis and at a right angle to it, or a `Pose`'s anchor, if that is the middle of the frame.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct UniformRecord {
    pub header: u32,
    pub color: Color,
    pub payload: [Vec2; 2],
}

/// A sprite that is scaled equally along both axes, and neither rotated nor tinted.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct UprightRecord {
    pub header: u32,
    pub scale: f32,
    pub origin: Vec2,
}

/// Where a quad goes: the payload of its record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    payload: Payload,
    /// `MIRRORED`, `POSED` and `WATERTIGHT`.
    bits: u32,
    /// Whether a `UniformRecord` holds it.
    pub is_uniform: bool,
}

impl From<Affine2> for Placement {
    #[inline(always)]
    fn from(world_from_frame: Affine2) -> Self {
        let clockwise = world_from_frame.matrix2.x_axis.perp();
        let y_axis = world_from_frame.matrix2.y_axis;
        let is_mirrored = y_axis != clockwise;
        Self::affine(world_from_frame, !is_mirrored || y_axis == -clockwise, is_mirrored)
    }
}

impl Placement {
    #[inline(always)]
    pub fn affine(Affine2 { matrix2, translation }: Affine2, is_uniform: bool, is_mirrored: bool) -> Self {
        let payload = pack(Affine { origin: translation, x_axis: matrix2.x_axis, y_axis: matrix2.y_axis });
        Self { payload, bits: if is_mirrored { MIRRORED } else { 0 }, is_uniform }
    }

    #[inline(always)]
    pub fn posed(pose: Pose, is_centered: bool, is_mirrored: bool) -> Self {
        Self { payload: pack(pose), bits: POSED | if is_mirrored { MIRRORED } else { 0 }, is_uniform: is_centered }
    }

    /// The same place, for a quad that must meet its neighbours exactly.
    pub fn watertight(self) -> Self {
        Self { bits: self.bits | WATERTIGHT, ..self }
    }
}

#[inline(always)]
fn blend_bit(blend: Blend) -> u32 {
    if blend == Blend::Add { ADDITIVE } else { 0 }
}

impl Record {
    /// A record of any kind but `Triangle`.
    #[inline(always)]
    pub(super) fn quad(placement: Placement, serial: u32, color: Color, blend: Blend) -> Self {
        Self { header: blend_bit(blend) | placement.bits | serial, color, payload: placement.payload }
    }

    #[inline]
    pub(super) fn triangle(in_world: Triangle, serial: u32, color: Color, blend: Blend) -> Self {
        Self { header: blend_bit(blend) | serial, color, payload: pack(in_world) }
    }

    /// Whether this record fits an `UprightRecord`, given that it fits a `UniformRecord`.
    #[inline(always)]
    pub(super) fn is_upright(&self) -> bool {
        self.header & POSED == 0 && bytemuck::cast::<_, u32>(self.color) == u32::MAX && self.payload[1].y == 0.0
    }

    /// The y axis that goes with an x axis.
    #[inline]
    fn y_axis(header: u32, x_axis: Vec2) -> Vec2 {
        if header & MIRRORED == 0 { x_axis.perp() } else { -x_axis.perp() }
    }

    /// The transform of any kind but `Triangle`.
    #[inline]
    pub fn world_from_frame(&self) -> Affine2 {
        if self.header & POSED == 0 {
            let Affine { origin, x_axis, y_axis } = bytemuck::cast(self.payload);
            return Affine2::from_cols(x_axis, y_axis, origin);
        }
        let Pose { position, angle, scale, anchor } = bytemuck::cast(self.payload);
        let x_axis = rotation_by_turns(f64::from(angle) / 4_294_967_296.0) * scale;
        let y_axis = Self::y_axis(self.header, x_axis);
        Affine2::from_cols(x_axis, y_axis, position - (x_axis * anchor.x + y_axis * anchor.y))
    }

    /// Reads a record that was encoded in `layout`. Its frame has this `size`.
    #[inline]
    pub(super) fn decode(layout: Layout, units: &[Unit], size: Vec2) -> Self {
        let [header, second_word] = units[0];
        let vector = |index: usize| bytemuck::cast::<Unit, Vec2>(units[index]);
        let (color, second) = match layout {
            Layout::Upright => (Color::WHITE, Vec2::new(f32::from_bits(second_word), 0.0)),
            _ => (bytemuck::cast(second_word), vector(2)),
        };
        let third = match layout {
            Layout::Full | Layout::Detailed => vector(3),
            _ if header & POSED != 0 => size / 2.0,
            _ => Self::y_axis(header, second),
        };
        Self { header, color, payload: [vector(1), second, third] }
    }

    /// Appends the record in `layout`, which must fit it. With `Layout::Detailed`, the caller appends the detail next.
    #[inline(always)]
    pub(super) fn encode(self, layout: Layout, block: &mut Block) {
        let Self { header, color, payload: [first, second, _] } = self;
        match layout {
            Layout::Upright => block.push::<2>(UprightRecord { header, scale: second.x, origin: first }),
            Layout::Uniform => block.push::<3>(UniformRecord { header, color, payload: [first, second] }),
            Layout::Full | Layout::Detailed => block.push::<4>(self),
        }
    }
}

/// The rest of a record that is more than a whole, tinted frame.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Detail {
    /// A [`Kind`], and from [`STYLE_SHIFT`] up the number of its style, counted from 1.
    pub kind: u32,
    pub flash: Color,
    pub payload: Payload,
}

impl Detail {
    #[inline]
    pub(super) fn new(kind: Kind, payload: impl Pod, flash: Color) -> Self {
        Self { kind: kind as u32, flash, payload: pack(payload) }
    }

    pub(super) fn is_path(&self) -> bool {
        self.kind % (1 << STYLE_SHIFT) >= Kind::PathCell as u32
    }

    /// Adjusts it for a batch in which this many styles and entries of paths come before those of its own.
    pub(super) fn renumber(&mut self, styles: usize, path_entries: usize) {
        if self.kind >> STYLE_SHIFT != 0 {
            self.kind += (styles as u32) << STYLE_SHIFT;
        }
        if self.is_path() {
            bytemuck::cast_mut::<_, PathPiece>(&mut self.payload).header_pair += (path_entries / 2) as f32;
        }
    }
}
