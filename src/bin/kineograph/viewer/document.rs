//! The files that are open, and following their saves.

use std::path::PathBuf;

use kineograph::{Context, Error, Rect, Result, Sheet, SheetHandle, Watcher};

use crate::catalogue::{self, Entry};
use crate::console::printable;
use crate::progress;
use crate::source::Source;

/// Frames with a longer side are likely to be shrunk, and would sparkle without mipmaps.
const MIPMAP_SIDE: u32 = 512;

pub type Clips = [Entry];

pub struct Document {
    pub source: Source,
    pub sheet: SheetHandle,
    pub clips: Vec<Entry>,
    pub frames: Vec<Details>,
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
    watcher: Option<Watcher>,
}

/// What an atlas does not keep of a frame.
pub struct Details {
    pub name: String,
    pub rects: Vec<(String, Rect)>,
}

impl Document {
    /// The document, and the name of the clip to start on.
    pub fn open(source: Source, watch: bool, cx: &mut Context) -> Result<(Self, String)> {
        let (sheet, watcher) = progress::with_bar("reading", |progress| match source.import(progress) {
            import if watch => Watcher::open(&import, &source.paths).map(|(sheet, watcher)| (sheet, Some(watcher))),
            import => import.open(&source.paths).map(|sheet| (sheet, None)),
        })?;
        let sheet = source.shape(sheet)?;
        let first = source.entry(&sheet)?.name;
        watcher.iter().for_each(|watcher| watcher.set_waker(cx.waker()));
        Ok((Self { watcher, ..Self::new(source, sheet, cx)? }, first))
    }

    fn new(source: Source, sheet: Sheet, cx: &mut Context) -> Result<Self> {
        let longest =
            sheet.frames().iter().map(|frame| frame.image.width().max(frame.image.height())).max().unwrap_or(0);
        // Left to the renderer, this would end the run. Tiles have a border of a pixel.
        if let Some(most) =
            cx.gpu().map(|gpu| gpu.device.limits().max_texture_dimension_2d - 2).filter(|most| longest > *most)
        {
            let cause = format!("a side is {longest} pixels, but on this device it may be {most} at most");
            return Err(Error::file(source.name(), cause));
        }
        let details =
            sheet.frames().iter().map(|frame| Details { name: printable(&frame.name), rects: frame.rects.clone() });
        Ok(Self {
            clips: catalogue::entries(&sheet),
            frames: details.collect(),
            warnings: sheet.warnings().iter().map(|warning| source.shorten(warning)).collect(),
            source,
            files: sheet.files().to_vec(),
            watcher: None,
            sheet: cx.atlas.add(if longest > MIPMAP_SIDE { sheet.with_mipmaps() } else { sheet })?,
        })
    }

    /// Takes in the latest save, if there is one. After an error it is as it was.
    pub fn reload(&mut self, cx: &mut Context) -> Option<Result<()>> {
        let saved = self.watcher.as_ref()?.poll()?.and_then(|sheet| self.source.shape(sheet));
        Some(saved.and_then(|sheet| Self::new(self.source.clone(), sheet, cx)).map(|new| {
            cx.atlas.remove(&self.sheet);
            *self = Self { watcher: self.watcher.take(), ..new };
        }))
    }
}
