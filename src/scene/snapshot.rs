//! Comparing an image with a reference file.

use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};

use crate::error::{Error, Result};
use crate::formats::{open, save_png};

const UPDATE_VARIABLE: &str = "KINEOGRAPH_UPDATE_SNAPSHOTS";

/// A reference image for a test: an ordinary PNG.
///
/// On a mismatch, `NAME.new.png` and `NAME.diff.png` are left beside it. A missing reference is a
/// failure too. With `KINEOGRAPH_UPDATE_SNAPSHOTS=1` set, a reference that does not match is
/// written instead.
#[derive(Clone, Debug)]
#[doc(alias = "golden")]
#[must_use]
pub struct Snapshot {
    path: PathBuf,
    tolerance: u8,
    outliers: usize,
}

impl Snapshot {
    /// The reference at `path`. Each channel of each pixel, alpha too, may be off by 2.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), tolerance: 2, outliers: 0 }
    }

    /// How far a channel may be off.
    pub fn tolerance(mut self, per_channel: u8) -> Self {
        self.tolerance = per_channel;
        self
    }

    /// How many pixels may be off by more than the tolerance, as on edges that drivers round differently.
    pub fn outliers(mut self, pixels: usize) -> Self {
        self.outliers = pixels;
        self
    }

    /// Compares `image` with the reference.
    ///
    /// # Errors
    /// If they differ, or the reference cannot be read.
    pub fn check(&self, image: &RgbaImage) -> Result<()> {
        let [new, diff] = ["new.png", "diff.png"].map(|extension| self.path.with_extension(extension));
        for stale in [&new, &diff] {
            // Usually the file does not exist.
            let _ = std::fs::remove_file(stale);
        }
        let Some((mismatch, differences)) = self.mismatch(image) else { return Ok(()) };
        let folder = self.path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
        if std::env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1") {
            return save_png(&self.path, image);
        }
        save_png(&new, image)?;
        let mut saved_files = new.display().to_string();
        if let Some(differences) = differences {
            save_png(&diff, &differences)?;
            saved_files = format!("{saved_files} and {}", diff.display());
        }
        Err(Error::file(
            &self.path,
            format!("{mismatch}; look at {saved_files}, and to accept it set {UPDATE_VARIABLE}=1"),
        ))
    }

    /// Describes the mismatch, if there is one. If the sizes agree, it also returns the wrong pixels in magenta on a
    /// dimmed copy.
    fn mismatch(&self, image: &RgbaImage) -> Option<(String, Option<RgbaImage>)> {
        let sheet = match open(&self.path) {
            Ok(sheet) => sheet,
            Err(error) => return Some((format!("cannot read the reference: {}", error.message()), None)),
        };
        let reference = &sheet.frames()[0].image;
        let (width, height) = reference.dimensions();
        if image.dimensions() != (width, height) {
            return Some((format!("the image is {}x{}, not {width}x{height}", image.width(), image.height()), None));
        }
        let mut wrong = 0;
        let mut worst = 0;
        let differences = RgbaImage::from_fn(width, height, |x, y| {
            let Rgba(expected) = reference[(x, y)];
            let Rgba(seen) = image[(x, y)];
            let off = expected.into_iter().zip(seen).map(|(expected, seen)| expected.abs_diff(seen)).max().unwrap_or(0);
            worst = worst.max(off);
            wrong += usize::from(off > self.tolerance);
            Rgba(if off > self.tolerance { [255, 0, 255, 255] } else { [seen[0] / 4, seen[1] / 4, seen[2] / 4, 255] })
        });
        (wrong > self.outliers).then(|| (format!("{wrong} pixels differ, by up to {worst}"), Some(differences)))
    }
}
