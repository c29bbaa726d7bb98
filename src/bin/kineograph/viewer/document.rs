//! The open files, which are read in the background and reloaded when they are saved.

use std::time::Duration;

use kineograph::image::RgbaImage;
use kineograph::sheet::LazySheet;
use kineograph::stream::FrameStream;
use kineograph::{Context, Error, Frame, Progress, Result, Sheet, SheetHandle, Watcher};

use super::content::{Animation, Source, animation};
use super::reporter::Reporter;
use crate::task::Task;

/// Frames with a longer side are likely to be minified, and would shimmer without mipmaps.
const MIPMAP_THRESHOLD: u32 = 512;

pub struct Document {
    pub source: Source,
    pub sheet: LazySheet,
    pub stream: FrameStream,
    /// The sheet in the atlas, if it has skeletons, since they show many of its frames at once.
    pub parts: Option<SheetHandle>,
    pub clips: Vec<Animation>,
    /// Whether the sheet was too large to decode when it was opened.
    pub is_long: bool,
    /// The warnings, and any hint.
    pub notices: Vec<String>,
    watcher: Option<Watcher<Contents>>,
}

/// All that is made of the files off the main thread.
pub struct Contents {
    sheet: LazySheet,
    parts: Option<Sheet>,
    hint: Option<String>,
}

/// Files that are being read.
pub struct Opening {
    pub source: Source,
    task: Task<(Contents, Option<Watcher<Contents>>)>,
}

impl Contents {
    fn new(source: &Source, sheet: LazySheet) -> Result<Self> {
        let sheet = source.prepare(sheet, Progress::default())?;
        let sheet = if longest_side(&sheet) > MIPMAP_THRESHOLD { sheet.with_mipmaps() } else { sheet };
        let parts = sheet.skeletons().next().map(|_| source.import.load(sheet.clone())).transpose()?;
        Ok(Self { hint: source.grid_hint(&sheet), sheet, parts })
    }

    /// Reports the warnings, and refuses what cannot be shown.
    fn check(&self, source: &Source, reporter: &impl Reporter, cx: &Context) -> Result<()> {
        source.report(&self.sheet, reporter)?;
        // The renderer would end the run over a frame that is too large. The atlas pads each side by one texel.
        let max_side = cx.gpu().map_or(u32::MAX, |gpu| gpu.device.limits().max_texture_dimension_2d - 2);
        match longest_side(&self.sheet) {
            longest if longest > max_side => {
                let cause = format!("a side is {longest} pixels, but on this device it may be {max_side} at most");
                Err(Error::file(source.name(), cause))
            }
            _ => Ok(()),
        }
    }
}

fn longest_side(sheet: &LazySheet) -> u32 {
    sheet
        .frames()
        .iter()
        .map(|frame| frame.image.dimensions())
        .map(|(width, height)| width.max(height))
        .max()
        .unwrap_or(0)
}

impl Opening {
    pub fn start(source: Source, watch: bool, cx: &Context) -> Self {
        let (own, waker) = (source.clone(), cx.waker());
        let task = Task::start(cx.waker(), move || {
            if !watch {
                return Ok((Contents::new(&own, own.import.open_lazy(&own.paths)?)?, None));
            }
            let (import, paths) = (own.import.clone(), own.paths.clone());
            let (contents, watcher) = Watcher::open_with(&import, &paths, move |sheet| Contents::new(&own, sheet))?;
            watcher.set_waker(waker);
            Ok((contents, Some(watcher)))
        });
        Self { source, task }
    }
}

impl Document {
    /// What is shown until the first files have been read: one transparent frame.
    pub fn blank(source: Source, cx: &Context) -> Result<Self> {
        let sheet = LazySheet::from(Sheet::new([Frame::new("", RgbaImage::new(1, 1))])?);
        let stream = source
            .cache_size
            .map_or_else(|| FrameStream::new(&sheet), |bytes| FrameStream::with_cache_size(&sheet, bytes));
        stream.set_waker(cx.waker());
        Ok(Self {
            source,
            clips: animation::list(&sheet),
            sheet,
            stream,
            parts: None,
            is_long: false,
            notices: Vec::new(),
            watcher: None,
        })
    }

    /// Takes the files of `opening`, if they are read within `patience`, and returns the name of the clip to start on.
    /// On an error the document is unchanged.
    pub fn finish_opening(
        &mut self,
        opening: &Opening,
        patience: Duration,
        reporter: &impl Reporter,
        cx: &mut Context,
    ) -> Option<Result<String>> {
        Some(opening.task.outcome(patience)?.and_then(|(contents, watcher)| {
            contents.check(&opening.source, reporter, cx)?;
            let first = opening.source.animation(&contents.sheet)?.name;
            (self.source, self.watcher) = (opening.source.clone(), watcher);
            self.replace(contents, cx).map(|()| first)
        }))
    }

    /// Takes the latest save, if there is one. On an error the document is unchanged.
    pub fn reload(&mut self, reporter: &impl Reporter, cx: &mut Context) -> Option<Result<()>> {
        Some(self.watcher.as_ref()?.poll()?.and_then(|contents| {
            contents.check(&self.source, reporter, cx)?;
            self.replace(contents, cx)
        }))
    }

    fn replace(&mut self, Contents { sheet, parts, hint }: Contents, cx: &mut Context) -> Result<()> {
        let parts = parts.map(|parts| cx.atlas.add(parts)).transpose()?;
        std::mem::replace(&mut self.parts, parts).iter().for_each(|old| cx.atlas.remove(old));
        self.stream.replace(&sheet);
        self.notices = sheet.warnings().iter().map(|warning| self.source.strip_folder(warning)).chain(hint).collect();
        (self.clips, self.is_long, self.sheet) = (animation::list(&sheet), self.source.is_long(&sheet), sheet);
        Ok(())
    }
}
