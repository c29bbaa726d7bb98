//! Writing sheets and pictures.

mod apng;
mod folder;
mod gif;
mod output;
mod packing;
mod palette;
mod recording;
mod sheet_json;

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;
pub use output::save_png;
pub(crate) use recording::Recording;
pub(super) use sheet_json::EXTENSION_VERSION;

use super::Progress;
use crate::anim::{Clip, Player, Repeat};
use crate::error::{Error, Result, one_line, require};
use crate::sheet::{MAX_FRAMES, Sheet, check_size};

/// How to write a [`Sheet`] to files. It needs no adapter.
///
/// ```
/// let folder = tempfile::tempdir().unwrap();
/// let fox = kineograph::open("assets/fox")?;
/// kineograph::Export::default().write(&fox, folder.path().join("fox.json"))?;
/// assert_eq!(kineograph::open(folder.path().join("fox.json"))?.frames().len(), 22);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The clip to write; `all` by default. A packed sheet of `all` keeps the other clips too.
    pub clip: String,
    /// Each pixel becomes a square of this side; 1 by default.
    pub scale: u32,
    /// Whether files that exist are replaced. Those that the sheet was read from never are.
    pub replace: bool,
    /// Hears of each frame that is written.
    pub progress: Progress,
}

impl Default for Export {
    fn default() -> Self {
        Self { clip: "all".to_owned(), scale: 1, replace: false, progress: Progress::default() }
    }
}

impl Export {
    /// Writes what the path's ending asks for, whole or not at all, and returns a line about each
    /// thing that the format could not hold.
    ///
    /// | Ending | Writes |
    /// |---|---|
    /// | `/`, or no extension | The clip's frames as listed, `0000.png` on |
    /// | `.gif`, `.apng` | The clip as it plays; frames of different sizes are centred |
    /// | `.json` | A packed sheet in Aseprite's JSON, and its `.png` beside it |
    ///
    /// # Errors
    /// If the ending or the clip is unknown, a picture would be too large, a file is in the way, or
    /// writing fails.
    pub fn write(&self, sheet: &Sheet, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let (path, clip) = (path.as_ref(), sheet.clip(&self.clip)?);
        require!(self.scale > 0, "the scale must be 1 or more");
        let largest = clip.frames().iter().fold(UVec2::ONE, |size, &index| size.max(sheet.frames[index].size()));
        let largest = largest.saturating_mul(UVec2::splat(self.scale));
        check_size(largest).map_err(|cause| Error::file(path, format!("at a scale of {}, {cause}", self.scale)))?;
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let warnings = match path.extension().filter(|_| !is_folder).map(|ending| ending.to_ascii_lowercase()) {
            None => folder::write(self, sheet, &clip, path).map(|()| Vec::new()),
            Some(ending) if ending == "json" => sheet_json::write(self, sheet, &clip, path),
            Some(ending) if ending == "gif" || ending == "apng" => self.animation(sheet, &clip, largest, path),
            Some(_) => Err(Error::file(path, "the name must end in .gif, .apng or .json, or in / for a folder")),
        }?;
        Ok(warnings.iter().map(|warning| one_line(format!("{}: {warning}", path.display()))).collect())
    }

    fn animation(&self, sheet: &Sheet, clip: &Clip<usize>, size: UVec2, path: &Path) -> Result<Vec<String>> {
        self.check_free(sheet, [path])?;
        // A ping-pong that ends is no whole number of cycles, so it is written out and played once.
        let cycle = clip.clone().with_repeat(Repeat::Forever).length();
        let (length, plays) = match clip.length().as_nanos() {
            _ if clip.repeat() == Repeat::Forever => (cycle, Repeat::Forever),
            whole if whole % cycle.as_nanos() == 0 => (cycle, Repeat::Times((whole / cycle.as_nanos()) as u32)),
            _ => (clip.length(), Repeat::ONCE),
        };
        let mut player = Player::new(clip.clone());
        let (mut frames, mut ends, mut time) = (Vec::new(), Vec::new(), Duration::ZERO);
        while time < length {
            if frames.len() == MAX_FRAMES {
                return Err(Error::file(path, format!("it would have over {MAX_FRAMES} frames, which is the limit")));
            }
            player.seek(time);
            time += clip.durations()[player.index()];
            frames.push(player.frame());
            ends.push(time);
        }
        let mut recording = Recording::create(path, size, &ends, plays)?;
        for (done, &index) in (1..).zip(&frames) {
            let frame = self.scaled(&sheet.frames[index].image);
            // In whole pixels of the original, so that enlarged ones stay on one grid.
            let corner = (size - UVec2::from(frame.dimensions())) / self.scale / 2 * self.scale;
            let mut canvas = RgbaImage::new(size.x, size.y);
            image::imageops::replace(&mut canvas, &*frame, corner.x.into(), corner.y.into());
            recording.push(canvas)?;
            self.progress.report(done, frames.len())?;
        }
        recording.finish()
    }

    fn scaled<'a>(&self, image: &'a RgbaImage) -> Cow<'a, RgbaImage> {
        let scale = self.scale;
        if scale == 1 {
            return Cow::Borrowed(image);
        }
        let (width, height) = (image.width() * scale, image.height() * scale);
        Cow::Owned(RgbaImage::from_fn(width, height, |x, y| image[(x / scale, y / scale)]))
    }

    /// Refuses to write at paths that are the sheet's own files or, unless asked to, any that exist.
    fn check_free<'p>(&self, sheet: &Sheet, paths: impl IntoIterator<Item = &'p Path>) -> Result<()> {
        let taken: Vec<&Path> = paths.into_iter().filter(|path| path.symlink_metadata().is_ok()).collect();
        output::check_not_input(sheet, &taken)?;
        match taken.first() {
            Some(path) if !self.replace => {
                Err(Error::file(path, "it exists; --force or `Export::replace` replaces it"))
            }
            _ => Ok(()),
        }
    }
}
