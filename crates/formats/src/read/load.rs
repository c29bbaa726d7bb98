//! Decodes all the frames of a lazy sheet.

use glam::UVec2;
use image::RgbaImage;

use super::job::decoded_bytes;
use super::options::Import;
use crate::damage::DamageLog;
use crate::error::{Error, Remedy, Result};
use crate::memory::Need;
use crate::parallel::parallel_map_on;
use crate::progress::Progress;
use crate::sheet::{Format, FrameImage, LazySheet, Overhead, Sheet, Trimmed};
use crate::warnings;

impl Import {
    /// Decodes every frame of a lazy sheet, on all cores. A corrupt frame is left transparent, with a warning.
    ///
    /// # Errors
    /// If the frames would take more than [`max_bytes`](Self::max_bytes), which is known before any is decoded; the
    /// message says how much they need. Also if none can be decoded, or a file cannot be read.
    pub fn load(&self, sheet: LazySheet) -> Result<Sheet> {
        let mut decoding = Decoding::new(self, &sheet, true)?;
        decoding.decode(&sheet, usize::MAX, &self.progress, |image, size| image.padded(size).into_owned())?;
        decoding.into_sheet(self, sheet, |size| RgbaImage::new(size.x, size.y))
    }

    /// Decodes every frame of a lazy sheet and keeps none, to add a warning for those that are corrupt.
    ///
    /// # Errors
    /// If no frame can be decoded, or a file cannot be read.
    pub fn verify(&self, sheet: &mut LazySheet) -> Result<()> {
        let mut decoding = Decoding::new(self, sheet, false)?;
        decoding.decode(sheet, usize::MAX, &self.progress, |_, _| ())?;
        sheet.source.warnings.extend(decoding.log.finish()?);
        self.check_strict(sheet)
    }

    pub(crate) fn check_strict(&self, sheet: &LazySheet) -> Result<()> {
        let warnings = &sheet.source.warnings;
        let path = match warnings.first() {
            Some(_) if !self.strict => return Ok(()),
            // A project's frames may be in memory, and so have no file.
            Some(first) if sheet.format() == Format::Project => first.path(),
            _ => sheet.frames[0].image.path(),
        };
        warnings::refuse(path, warnings)
    }
}

/// The decoding of a lazy sheet, which may be done a few frames at a time. Each frame is kept as a `T`.
#[doc(hidden)]
pub struct Decoding<T> {
    /// The frames' indices, in the order that decodes fastest.
    order: Vec<usize>,
    /// The frames so far, in that order. A corrupt one is `None`.
    decoded: Vec<Option<T>>,
    log: DamageLog,
    /// The most threads that there is memory for.
    pub threads: usize,
}

impl<T: Send> Decoding<T> {
    /// Checks that there is enough memory. `keeps_pixels` says whether a `T` is about as large as its frame.
    pub fn new(import: &Import, sheet: &LazySheet, keeps_pixels: bool) -> Result<Self> {
        let mut order: Vec<usize> = (0..sheet.frames.len()).collect();
        order.sort_by_cached_key(|&index| sheet.frames[index].image.decoding_order());
        let sizes = sheet.frames.iter().map(|frame| decoded_bytes(frame.size()));
        let overhead = sheet.frames.iter().map(|frame| frame.image.overhead()).fold(Overhead::default(), Overhead::max);
        let mut need = Need { kept: 0, shared: overhead.cache, each_thread: overhead.each_thread };
        if keeps_pixels {
            need.kept = sizes.fold(0, u64::saturating_add);
        } else {
            need.each_thread += sizes.max().unwrap_or(0);
        }
        let threads = need.threads(import.max_bytes, Remedy::MaxBytes);
        let threads = threads.map_err(|cause| Error::in_file(sheet.frames[0].image.path(), cause))?;
        Ok(Self { order, decoded: Vec::new(), log: DamageLog::default(), threads })
    }

    /// The number of frames that have been decoded.
    pub fn count(&self) -> usize {
        self.decoded.len()
    }

    /// Decodes up to `count` more frames. `keep` is given each one's pixels and its whole size.
    pub fn decode(
        &mut self,
        sheet: &LazySheet,
        count: usize,
        progress: &Progress,
        keep: impl Fn(Trimmed<'_>, UVec2) -> T + Sync,
    ) -> Result<()> {
        let rest = &self.order[self.count()..];
        let decoded = parallel_map_on(self.threads, &rest[..count.min(rest.len())], progress, |&index| {
            let image = &sheet.frames[index].image;
            Ok(self.log.decode(index, image)?.map(|trimmed| keep(trimmed, image.size())))
        })?;
        self.decoded.extend(decoded);
        Ok(())
    }

    /// The sheet, once all its frames are decoded. `blank` makes a transparent frame of a size, for a corrupt one.
    pub fn into_sheet(self, import: &Import, mut sheet: LazySheet, blank: impl Fn(UVec2) -> T) -> Result<Sheet<T>> {
        sheet.source.warnings.extend(self.log.finish()?);
        import.check_strict(&sheet)?;
        let mut images: Vec<Option<T>> = self.order.iter().map(|_| None).collect();
        for (index, image) in self.order.into_iter().zip(self.decoded) {
            images[index] = image;
        }
        let mut images = images.into_iter();
        Ok(sheet.map_images(|lazy| images.next().flatten().unwrap_or_else(|| blank(lazy.size()))))
    }
}
