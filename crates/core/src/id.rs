//! Opaque ids for frames, render targets and materials.
//!
//! Every id comes from one counter and is never given out twice, so a stale id, or one from another
//! atlas, can never refer to another frame's pixels.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec2, Vec2};

use crate::error::{Result, require_within_limit};

/// The bits of a frame id that hold its serial number. The rest are flags.
#[doc(hidden)]
pub const SERIAL_MASK: u32 = (1 << 28) - 1;

/// The next unused serial number, from 1.
#[doc(hidden)]
pub fn next_serial() -> Result<NonZeroU32> {
    static ISSUED: AtomicU64 = AtomicU64::new(0);
    let before = ISSUED.fetch_add(1, Ordering::Relaxed);
    require_within_limit!(
        before + 1 < u64::from(SERIAL_MASK),
        "this process has used all of its {SERIAL_MASK} frame ids; replace sheets instead of adding them"
    );
    Ok(NonZeroU32::MIN.saturating_add(before as u32))
}

/// A number that no other call returns, to tell one state of a resource from every other.
#[doc(hidden)]
pub fn next_revision() -> u64 {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    LATEST.fetch_add(1, Ordering::Relaxed) + 1
}

/// An image that a `Sprite` can show: a frame of a sheet, or a render target.
///
/// It carries its size and pivot, so sprites are placed without a lookup in the
/// `Atlas`. With another atlas, or once its sheet is removed, it draws nothing. Once its sheet is replaced it draws
/// the new frame, with the new size and pivot, and `Atlas::current` gives an id that says so.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "TextureRegion", alias = "TextureId")]
pub struct FrameId {
    bits: u32,
    size: [u16; 2],
    pivot: Vec2,
}

impl FrameId {
    const PIVOT: u32 = 1 << 29;
    const MIPMAPS: u32 = 1 << 30;
    const TARGET: u32 = 1 << 31;

    /// One white pixel, which every atlas holds.
    #[doc(hidden)]
    pub const WHITE: Self = Self::new(0, UVec2::ONE);

    /// A frame that no atlas holds, since its serial number is never given out.
    #[doc(hidden)]
    pub const NOTHING: Self = Self::new(SERIAL_MASK, UVec2::ONE);

    #[doc(hidden)]
    pub const fn new(serial: u32, size: UVec2) -> Self {
        Self { bits: serial, size: [size.x as u16, size.y as u16], pivot: Vec2::ZERO }
    }

    #[doc(hidden)]
    pub fn with_pivot(mut self, pivot: Option<Vec2>) -> Self {
        if let Some(pivot) = pivot {
            self.bits |= Self::PIVOT;
            self.pivot = pivot;
        }
        self
    }

    #[doc(hidden)]
    pub fn with_mipmaps(mut self, mipmaps: bool) -> Self {
        self.bits |= if mipmaps { Self::MIPMAPS } else { 0 };
        self
    }

    #[doc(hidden)]
    pub fn into_target(mut self) -> Self {
        self.bits |= Self::TARGET;
        self
    }

    /// Whether it has the same size, pivot and flags too. `==` asks only whether it is the same frame.
    #[doc(hidden)]
    pub fn is_identical(self, other: Self) -> bool {
        let pivot = |id: Self| id.pivot.to_array().map(f32::to_bits);
        self.bits == other.bits && self.size == other.size && pivot(self) == pivot(other)
    }

    /// The width and height in pixels, before trimming.
    #[inline]
    pub fn size(self) -> Vec2 {
        Vec2::new(self.size[0].into(), self.size[1].into())
    }

    /// The point of the frame that a sprite puts at its position, if the sheet gave one.
    #[inline]
    pub fn pivot(self) -> Option<Vec2> {
        (self.bits & Self::PIVOT != 0).then_some(self.pivot)
    }

    #[inline]
    #[doc(hidden)]
    pub fn pivot_or_corner(self) -> Vec2 {
        self.pivot
    }

    #[inline]
    #[doc(hidden)]
    pub fn serial(self) -> u32 {
        self.bits & SERIAL_MASK
    }

    #[doc(hidden)]
    pub fn without_mipmaps(mut self) -> Self {
        self.bits &= !Self::MIPMAPS;
        self
    }

    #[inline]
    #[doc(hidden)]
    pub fn has_mipmaps(self) -> bool {
        self.bits & Self::MIPMAPS != 0
    }

    /// Whether the frame is neither a render target nor mipmapped.
    #[inline]
    #[doc(hidden)]
    pub fn is_plain(self) -> bool {
        self.bits & (Self::MIPMAPS | Self::TARGET) == 0
    }

    /// The serial number, if this is a render target.
    #[inline]
    #[doc(hidden)]
    pub fn target(self) -> Option<u32> {
        (self.bits & Self::TARGET != 0).then_some(self.serial())
    }
}

impl PartialEq for FrameId {
    fn eq(&self, other: &Self) -> bool {
        self.serial() == other.serial()
    }
}

impl Eq for FrameId {}

impl Hash for FrameId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.serial().hash(state);
    }
}

/// A render target: a texture to draw into, from `Atlas::add_target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "RenderTarget", alias = "RenderTexture")]
pub struct TargetId(#[doc(hidden)] pub FrameId);

impl TargetId {
    /// The target's image, to show with a `Sprite`.
    pub fn frame(self) -> FrameId {
        self.0
    }
}

/// A custom fragment shader, from `Renderer::add_material`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "ShaderId")]
pub struct MaterialId(#[doc(hidden)] pub NonZeroU32);

impl MaterialId {
    /// The outline of a group, which every renderer has.
    #[doc(hidden)]
    pub const OUTLINE: Self = Self(NonZeroU32::MAX);
}
