//! Decodes all the frames of a lazy sheet.

use glam::UVec2;
use image::RgbaImage;

use super::job::decoded_bytes;
use super::options::Import;
use crate::damage::DamageLog;
use crate::error::{Error, Remedy, Result};
use crate::memory::Need;
use crate::parallel::parallel_map_on;
use crate::sheet::{FrameImage, LazySheet, Overhead, Sheet, Trimmed};
use crate::warnings;

impl Import {
    /// Decodes every frame of a lazy sheet, on all cores. A corrupt frame is left transparent, with a warning.
    ///
    /// # Errors
    /// If the frames would take more than [`max_bytes`](Self::max_bytes), which is known before any is decoded; the
    /// message says how much they need. Also if none can be decoded, or a file cannot be read.
    pub fn load(&self, mut sheet: LazySheet) -> Result<Sheet> {
        let bytes = sheet.frames.iter().map(|frame| decoded_bytes(frame.size())).fold(0, u64::saturating_add);
        let mut images =
            self.decode_each(&mut sheet, Some(bytes), |image, size| image.padded(size).into_owned())?.into_iter();
        let blank = |size: UVec2| RgbaImage::new(size.x, size.y);
        Ok(sheet.map_images(|lazy| images.next().flatten().unwrap_or_else(|| blank(lazy.size()))))
    }

    /// Decodes every frame of a lazy sheet and keeps none, to add a warning for those that are corrupt.
    ///
    /// # Errors
    /// If no frame can be decoded, or a file cannot be read.
    pub fn verify(&self, sheet: &mut LazySheet) -> Result<()> {
        self.decode_each(sheet, None, |_, _| ()).map(drop)
    }

    /// `kept` is the total size of the results in bytes, or `None` if the frames are discarded.
    fn decode_each<T: Send>(
        &self,
        sheet: &mut LazySheet,
        kept: Option<u64>,
        keep: impl Fn(Trimmed<'_>, UVec2) -> T + Sync,
    ) -> Result<Vec<Option<T>>> {
        let mut order: Vec<usize> = (0..sheet.frames.len()).collect();
        order.sort_by_key(|&index| sheet.frames[index].image.decoding_order());
        let largest = sheet.frames.iter().map(|frame| decoded_bytes(frame.size())).max().unwrap_or(0);
        let overhead = sheet.frames.iter().map(|frame| frame.image.overhead()).fold(Overhead::default(), Overhead::max);
        let each_thread = overhead.each_thread + if kept.is_some() { 0 } else { largest };
        let need = Need { kept: kept.unwrap_or(0), shared: overhead.cache, each_thread };
        let threads = need.threads(self.max_bytes, Remedy::MaxBytes);
        let threads = threads.map_err(|cause| Error::in_file(sheet.frames[0].image.path(), cause))?;
        let log = DamageLog::default();
        let results = parallel_map_on(threads, &order, &self.progress, |&index| {
            let image = &sheet.frames[index].image;
            Ok(log.decode(index, image)?.map(|trimmed| keep(trimmed, image.size())))
        })?;
        let mut decoded: Vec<_> = order.iter().map(|_| None).collect();
        for (index, result) in order.into_iter().zip(results) {
            decoded[index] = result;
        }
        sheet.source.warnings.extend(log.finish()?);
        self.check_strict(sheet)?;
        Ok(decoded)
    }

    pub(super) fn check_strict(&self, sheet: &LazySheet) -> Result<()> {
        if self.strict { warnings::refuse(sheet.frames[0].image.path(), &sheet.source.warnings) } else { Ok(()) }
    }
}
