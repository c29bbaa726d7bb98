//! The open files, which are reloaded when they are saved.

use std::path::PathBuf;

use kineograph::{Context, Error, Rect, Result, Sheet, SheetHandle, Watcher};

use super::content::text::printable;
use super::content::{Animation, Source, animation};
use super::reporter::Reporter;

/// Frames with a longer side are likely to be minified, and would shimmer without mipmaps.
const MIPMAP_THRESHOLD: u32 = 512;

pub struct Document {
    pub source: Source,
    pub sheet: SheetHandle,
    pub clips: Vec<Animation>,
    pub frames: Vec<FrameInfo>,
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
    watcher: Option<Watcher>,
}

/// The parts of a frame that the atlas does not keep.
pub struct FrameInfo {
    pub name: String,
    pub rects: Vec<(String, Rect)>,
}

impl Document {
    /// Returns the document, and the name of the clip to start on.
    pub fn open(source: Source, watch: bool, reporter: &impl Reporter, cx: &mut Context) -> Result<(Self, String)> {
        let (sheet, watcher) = reporter.with_progress(|progress| match source.import_with(progress) {
            import if watch => Watcher::open(&import, &source.paths).map(|(sheet, watcher)| (sheet, Some(watcher))),
            import => import.open(&source.paths).map(|sheet| (sheet, None)),
        })?;
        let sheet = source.prepare(sheet, reporter)?;
        let first = source.animation(&sheet)?.name;
        watcher.iter().for_each(|watcher| watcher.set_waker(cx.waker()));
        Ok((Self { watcher, ..Self::new(source, sheet, cx)? }, first))
    }

    fn new(source: Source, sheet: Sheet, cx: &mut Context) -> Result<Self> {
        let longest =
            sheet.frames().iter().map(|frame| frame.image.width().max(frame.image.height())).max().unwrap_or(0);
        // The renderer would end the run over a frame that is too large. The atlas pads each side by one texel.
        if let Some(max_side) =
            cx.gpu().map(|gpu| gpu.device.limits().max_texture_dimension_2d - 2).filter(|max_side| longest > *max_side)
        {
            let cause = format!("a side is {longest} pixels, but on this device it may be {max_side} at most");
            return Err(Error::file(source.name(), cause));
        }
        let info =
            sheet.frames().iter().map(|frame| FrameInfo { name: printable(&frame.name), rects: frame.rects.clone() });
        Ok(Self {
            clips: animation::list(&sheet),
            frames: info.collect(),
            warnings: sheet.warnings().iter().map(|warning| source.strip_folder(warning)).collect(),
            source,
            files: sheet.files().to_vec(),
            watcher: None,
            sheet: cx.atlas.add(if longest > MIPMAP_THRESHOLD { sheet.with_mipmaps() } else { sheet })?,
        })
    }

    /// Loads the latest save, if there is one. On an error the document is unchanged.
    pub fn reload(&mut self, reporter: &impl Reporter, cx: &mut Context) -> Option<Result<()>> {
        let saved = self.watcher.as_ref()?.poll()?.and_then(|sheet| self.source.prepare(sheet, reporter));
        Some(saved.and_then(|sheet| Self::new(self.source.clone(), sheet, cx)).map(|new| {
            cx.atlas.remove(&self.sheet);
            *self = Self { watcher: self.watcher.take(), ..new };
        }))
    }
}
