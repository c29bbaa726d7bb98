//! The frames of one export, which are decoded as they are written, and the warnings that arise.

use std::path::Path;

use glam::UVec2;
use image::RgbaImage;

use super::options::Export;
use crate::anim::Clip;
use crate::error::{Error, Result, one_line};
use crate::formats::damage::DamageLog;
use crate::formats::parallel::threads_for;
use crate::formats::warnings;
use crate::sheet::{FrameImage, Sheet, Trimmed, check_size};

pub(super) struct Frames<'a, I> {
    pub export: &'a Export,
    pub sheet: &'a Sheet<I>,
    pub path: &'a Path,
    /// The size that holds each of the clip's frames, before scaling.
    pub largest: UVec2,
    damage: DamageLog,
}

impl<'a, I: FrameImage> Frames<'a, I> {
    pub fn new(export: &'a Export, sheet: &'a Sheet<I>, clip: &Clip<usize>, path: &'a Path) -> Result<Self> {
        let largest = clip.frames().iter().fold(UVec2::ONE, |size, &index| size.max(sheet.frames[index].size()));
        let frames = Self { export, sheet, path, largest, damage: DamageLog::default() };
        frames.scaled(largest).map(|_| frames)
    }

    /// A size after scaling, unless that is too large.
    pub fn scaled(&self, size: UVec2) -> Result<UVec2> {
        let (scale, size) = (self.export.scale, size.saturating_mul(UVec2::splat(self.export.scale)));
        check_size(size)
            .map(|()| size)
            .map_err(|cause| Error::in_file(self.path, cause.prefixed(format!("at a scale of {scale}, "))))
    }

    /// How many frames to work on at once. Each takes about three copies of itself.
    pub fn threads(&self) -> usize {
        threads_for(3 * 4 * (self.largest * self.export.scale).as_u64vec2().element_product())
    }

    /// The pixels of the sheet's frame at `index`. There are none if it is corrupt.
    pub fn decode(&self, index: usize) -> Result<Trimmed<'a>> {
        let decoded = self.damage.decode(index, &self.sheet.frames[index].image)?;
        Ok(decoded.unwrap_or_else(|| Trimmed::whole(RgbaImage::new(0, 0))))
    }

    /// Calls `commit`, unless no frame could be decoded, or the export is strict and has warnings. Returns those of the
    /// frames, the `own` ones of the output, and those of the commit.
    pub fn finish(self, own: Vec<String>, commit: impl FnOnce() -> Result<Vec<String>>) -> Result<Vec<String>> {
        let with_path = |warning: String| one_line(format!("{}: {warning}", self.path.display()));
        let mut all = self.damage.finish()?;
        all.extend(own.into_iter().map(with_path));
        if self.export.strict {
            warnings::refuse(self.path, &all)?;
        }
        all.extend(commit()?.into_iter().map(with_path));
        Ok(all)
    }
}
