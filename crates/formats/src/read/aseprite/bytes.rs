//! Reads the little-endian values of an Aseprite file, under the names that its specification uses.

use glam::{UVec2, Vec2};

use crate::error::Cause;
use crate::files::TRUNCATED;
use crate::geom::Rect;

/// The bytes that have not been read yet.
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Cause> {
        self.0.split_off(..count).ok_or_else(|| Cause::corrupt(TRUNCATED))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub fn byte(&mut self) -> Result<u8, Cause> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u16, Cause> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn short(&mut self) -> Result<i16, Cause> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn dword(&mut self) -> Result<u32, Cause> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn size(&mut self) -> Result<UVec2, Cause> {
        Ok(UVec2::new(self.word()?.into(), self.word()?.into()))
    }

    pub fn point(&mut self) -> Result<Vec2, Cause> {
        Ok(Vec2::new(self.dword()?.cast_signed() as f32, self.dword()?.cast_signed() as f32))
    }

    pub fn rect(&mut self) -> Result<Rect, Cause> {
        Ok(Rect::at(self.point()?, self.point()?))
    }

    pub fn raw_string(&mut self) -> Result<&'a [u8], Cause> {
        let length = self.word()?;
        self.take(length.into())
    }

    pub fn string(&mut self) -> Result<String, Cause> {
        Ok(String::from_utf8_lossy(self.raw_string()?).into_owned())
    }

    /// A frame or a chunk. Its stored length includes the four bytes of the length itself.
    pub fn block(&mut self) -> Result<Self, Cause> {
        let length =
            self.dword()?.checked_sub(4).ok_or_else(|| Cause::corrupt("it is corrupt: a chunk has no length"))?;
        self.take(length as usize).map(Self)
    }
}
