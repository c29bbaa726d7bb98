//! The open files, which are read in the background and reloaded when they are saved.

use std::time::Duration;

use kineograph::formats::Progress;
use kineograph::glam::UVec2;
use kineograph::image::RgbaImage;
use kineograph::sheet::{Format, LazySheet};
use kineograph::stream::FrameStream;
use kineograph::{Context, Error, Frame, FrameId, Rect, Result, Sheet, SheetHandle, Watcher};

use crate::viewer::content::{Animation, Source, animation};
use crate::viewer::host::Host;
use kineograph_demos::task::Task;

/// Frames with a longer side are likely to be minified, and would shimmer without mipmaps.
const MIPMAP_THRESHOLD: u32 = 512;
/// A larger picture is not kept once it is cut, since it would take over a quarter of a gigabyte.
const MAX_PICTURE_SIDE: u32 = 8190;

pub struct Document {
    pub source: Source,
    pub sheet: LazySheet,
    pub stream: FrameStream,
    /// The sheet in the atlas, if it has skeletons or a map, since they show many of its frames at once.
    pub parts: Option<SheetHandle>,
    pub clips: Vec<Animation>,
    /// Whether the sheet was too large to decode when it was opened.
    pub is_long: bool,
    pub warnings: Vec<String>,
    /// Describes the grid that an uncut picture seems to have.
    pub grid_hint: Option<String>,
    /// What the frames were cut from, if they were.
    pub picture: Option<Picture>,
    watcher: Option<Watcher<Contents>>,
}

pub struct Picture {
    sheet: SheetHandle,
    /// Each frame's rectangle in the picture, if it was cut by a grid.
    pub cells: Vec<Rect>,
}

impl Picture {
    pub fn frame(&self) -> FrameId {
        self.sheet.frames()[0]
    }
}

/// What the background thread builds from the files.
pub struct Contents {
    sheet: LazySheet,
    parts: Option<Sheet>,
    hint: Option<String>,
    picture: Option<(Sheet, Vec<Rect>)>,
}

/// Files that are being read.
pub struct Opening {
    pub source: Source,
    /// Whether this reopens the current files with other options.
    pub is_edit: bool,
    task: Task<(Contents, Option<Watcher<Contents>>)>,
}

impl Contents {
    fn new(source: &Source, sheet: LazySheet) -> Result<Self> {
        let cutting = source.cutting.filter(|_| sheet.frames().len() == 1 && longest_side(&sheet) <= MAX_PICTURE_SIDE);
        let picture = cutting.map(|_| source.import.load(sheet.clone())).transpose()?;
        let sheet = source.prepare(picture.clone().map_or(sheet, Into::into), Progress::default())?;
        let picture = picture.zip(cutting).map(|(picture, cutting)| {
            let cells = cutting.grid(&picture).map(|grid| grid.rects(&picture.frames()[0].image));
            (picture.with_mipmaps(), cells.unwrap_or_default())
        });
        let sheet = if longest_side(&sheet) > MIPMAP_THRESHOLD { sheet.with_mipmaps() } else { sheet };
        let has_parts = sheet.skeletons().next().is_some() || sheet.map().is_some();
        let parts = has_parts.then(|| source.import.load(sheet.clone())).transpose()?;
        Ok(Self { hint: source.grid_hint(&sheet), sheet, parts, picture })
    }

    /// Reports the warnings, and refuses what cannot be shown.
    fn check(&self, source: &Source, host: Host, cx: &Context) -> Result<()> {
        source.report(&self.sheet, host.opened)?;
        let max_side = max_side(cx);
        match longest_side(&self.sheet) {
            longest if longest > max_side => {
                let cause = format!("a side is {longest} pixels, but on this device it may be {max_side} at most");
                Err(Error::file(source.name(), cause))
            }
            _ => Ok(()),
        }
    }
}

/// The longest side that a frame may have; a longer one would end the run. Atlas padding takes a texel on each edge.
fn max_side(cx: &Context) -> u32 {
    cx.gpu().map_or(u32::MAX, |gpu| gpu.device.limits().max_texture_dimension_2d - 2)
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
    pub fn start(source: Source, watch: bool, is_edit: bool, cx: &Context) -> Self {
        let own = source.clone();
        let waker = cx.waker();
        let task = Task::start(cx.waker(), move || {
            if !watch {
                return Ok((Contents::new(&own, own.import.open_lazy(&own.paths)?)?, None));
            }
            let import = own.import.clone();
            let paths = own.paths.clone();
            let (contents, watcher) = Watcher::open_with(&import, &paths, move |sheet| Contents::new(&own, sheet))?;
            watcher.set_waker(waker);
            Ok((contents, Some(watcher)))
        });
        Self { source, is_edit, task }
    }
}

impl Document {
    /// What is shown until the first files have been read: one transparent frame.
    pub fn blank(source: Source, cx: &Context) -> Result<Self> {
        let sheet = LazySheet::from(Sheet::new([Frame::new("", RgbaImage::new(1, 1))])?);
        let stream = match source.cache_size {
            Some(bytes) => FrameStream::with_cache_size(&sheet, bytes),
            None => FrameStream::new(&sheet),
        };
        stream.set_waker(cx.waker());
        Ok(Self {
            source,
            clips: animation::list(&sheet),
            sheet,
            stream,
            parts: None,
            is_long: false,
            warnings: Vec::new(),
            grid_hint: None,
            picture: None,
            watcher: None,
        })
    }

    /// A copy that stays as it is when the files are saved.
    pub fn copy(&self, cx: &mut Context) -> Result<Self> {
        let parts = self.parts.as_ref().map(|_| self.source.import.load(self.sheet.clone())).transpose()?;
        let mut copy = Self::blank(self.source.clone(), cx)?;
        copy.replace(Contents { sheet: self.sheet.clone(), parts, hint: None, picture: None }, cx)?;
        Ok(copy)
    }

    /// Frees its room in the atlas.
    pub fn close(self, cx: &mut Context) {
        self.stream.close(&mut cx.atlas);
        if let Some(parts) = &self.parts {
            cx.atlas.remove(parts);
        }
        if let Some(picture) = &self.picture {
            cx.atlas.remove(&picture.sheet);
        }
    }

    /// Whether the document comes from a single picture, cut or not, that is small enough to show.
    pub fn can_be_cut(&self) -> bool {
        self.picture.is_some()
            || (self.sheet.format() == Format::Still && longest_side(&self.sheet) <= MAX_PICTURE_SIDE)
    }

    pub fn picture_size(&self) -> UVec2 {
        let uncut = self.sheet.frames()[0].image.dimensions().into();
        self.picture.as_ref().map_or(uncut, |picture| picture.frame().size().as_uvec2())
    }

    /// Takes the files of `opening`, if they are read within `patience`, and returns the name of the clip to start on.
    /// On an error the document is unchanged.
    pub fn finish_opening(
        &mut self,
        opening: &Opening,
        patience: Duration,
        host: Host,
        cx: &mut Context,
    ) -> Option<Result<String>> {
        Some(opening.task.outcome(patience)?.and_then(|(contents, watcher)| {
            contents.check(&opening.source, host, cx)?;
            let first = opening.source.animation(&contents.sheet)?.name;
            self.source = opening.source.clone();
            self.watcher = watcher;
            self.replace(contents, cx)?;
            Ok(first)
        }))
    }

    /// Takes the latest save, if there is one. On an error the document is unchanged.
    pub fn reload(&mut self, host: Host, cx: &mut Context) -> Option<Result<()>> {
        Some(self.watcher.as_ref()?.poll()?.and_then(|contents| {
            contents.check(&self.source, host, cx)?;
            self.replace(contents, cx)
        }))
    }

    fn replace(&mut self, Contents { sheet, parts, hint, picture }: Contents, cx: &mut Context) -> Result<()> {
        let parts = parts.map(|parts| cx.atlas.add(parts)).transpose()?;
        if let Some(old) = &std::mem::replace(&mut self.parts, parts) {
            cx.atlas.remove(old);
        }
        let picture = picture
            .filter(|(sheet, _)| UVec2::from(sheet.frames()[0].image.dimensions()).max_element() <= max_side(cx));
        let picture =
            picture.map(|(picture, cells)| cx.atlas.add(picture).map(|sheet| Picture { sheet, cells })).transpose()?;
        if let Some(old) = &std::mem::replace(&mut self.picture, picture) {
            cx.atlas.remove(&old.sheet);
        }
        self.stream.replace(&sheet);
        self.warnings = sheet.warnings().iter().map(|warning| self.source.strip_folder(warning)).collect();
        self.grid_hint = hint;
        self.clips = animation::list(&sheet);
        self.is_long = self.source.is_long(&sheet);
        self.sheet = sheet;
        Ok(())
    }
}
