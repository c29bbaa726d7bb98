//! Decodes all the frames of a lazy sheet.

use image::RgbaImage;

use super::job::{check_memory, decoded_bytes};
use super::options::Import;
use crate::error::{Error, Result};
use crate::formats::parallel::parallel_map;
use crate::formats::warnings::{self, Warnings};
use crate::sheet::{FrameImage, LazyImage, LazySheet, Sheet};

impl Import {
    /// Decodes every frame of a lazy sheet, on all cores. A corrupt frame is left transparent, with a warning.
    ///
    /// # Errors
    /// If the frames would take more than [`max_bytes`](Self::max_bytes), which is known before any is decoded; the
    /// message says how much they need. Also if none can be decoded, or a file cannot be read.
    pub fn load(&self, mut sheet: LazySheet) -> Result<Sheet> {
        let bytes = sheet.frames.iter().map(|frame| decoded_bytes(frame.size())).fold(0, u64::saturating_add);
        check_memory(self, bytes).map_err(|cause| Error::in_file(sheet.frames[0].image.path(), cause))?;
        let mut images = self.decode_each(&mut sheet, LazyImage::decode)?.into_iter();
        Ok(sheet.map_images(|lazy| images.next().flatten().unwrap_or_else(|| RgbaImage::new(lazy.size().x, lazy.size().y))))
    }

    /// Decodes every frame of a lazy sheet and keeps none, to add a warning for those that are corrupt.
    ///
    /// # Errors
    /// If no frame can be decoded, or a file cannot be read.
    pub fn verify(&self, sheet: &mut LazySheet) -> Result<()> {
        self.decode_each(sheet, |image| image.trimmed().map(drop)).map(drop)
    }

    fn decode_each<T: Send>(
        &self,
        sheet: &mut LazySheet,
        decode: impl Fn(&LazyImage) -> Result<T> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let mut order: Vec<usize> = (0..sheet.frames.len()).collect();
        order.sort_by_key(|&index| sheet.frames[index].image.decoding_order());
        let results = parallel_map(&order, &self.progress, |&index| Ok(decode(&sheet.frames[index].image)))?;
        let (mut decoded, mut warnings) = (Vec::from_iter(order.iter().map(|_| None)), Warnings::default());
        for (index, result) in order.into_iter().zip(results) {
            decoded[index] = warnings.forgive(result, "the frame is left transparent")?;
        }
        if let Some(error) = warnings.first_loss().filter(|_| decoded.iter().all(Option::is_none)) {
            return Err(error);
        }
        sheet.warnings.extend(warnings.take());
        self.check_strict(sheet).map(|()| decoded)
    }

    pub(super) fn check_strict(&self, sheet: &LazySheet) -> Result<()> {
        if self.strict { warnings::refuse(sheet.frames[0].image.path(), &sheet.warnings) } else { Ok(()) }
    }
}
