//! The little-endian values that an Aseprite file is made of.

use glam::{UVec2, Vec2};

use crate::formats::file::CUT_SHORT;
use crate::geom::Rect;

/// What is left to read.
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..count).ok_or_else(|| CUT_SHORT.to_owned())
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub fn byte(&mut self) -> Result<u8, String> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u16, String> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn short(&mut self) -> Result<i16, String> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn dword(&mut self) -> Result<u32, String> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn size(&mut self) -> Result<UVec2, String> {
        Ok(UVec2::new(self.word()?.into(), self.word()?.into()))
    }

    pub fn point(&mut self) -> Result<Vec2, String> {
        Ok(Vec2::new(self.dword()?.cast_signed() as f32, self.dword()?.cast_signed() as f32))
    }

    pub fn rect(&mut self) -> Result<Rect, String> {
        Ok(Rect::at(self.point()?, self.point()?))
    }

    pub fn raw_string(&mut self) -> Result<&'a [u8], String> {
        let length = self.word()?;
        self.take(length.into())
    }

    pub fn string(&mut self) -> Result<String, String> {
        Ok(String::from_utf8_lossy(self.raw_string()?).into_owned())
    }

    /// A frame or a chunk, whose length counts its own four bytes.
    pub fn block(&mut self) -> Result<Self, String> {
        let length = self.dword()?.checked_sub(4).ok_or("it is corrupt: a chunk has no length")?;
        self.take(length as usize).map(Self)
    }
}
