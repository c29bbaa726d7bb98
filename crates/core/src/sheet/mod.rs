//! Sprite sheets in CPU memory: the one model that every file format is read into.
//!
//! A [`Sheet`] holds [`Frame`]s and named [`Clip`]s. Read one with `kineograph::open`, build one with
//! [`Sheet::new`], or cut an image into one with a [`Grid`]. Then give it to `Atlas::add` to draw
//! it, or to an `Export` to write it.
//!
//! A [`LazySheet`] is the same, but its pixels stay in their files until they are needed.

mod align;
mod clips;
mod cut;
mod detect;
mod frame;
mod grid;
mod lazy;
mod limits;
mod normals;
mod parts;
mod rows;
mod source;
mod trim;

use std::ops::{Range, RangeBounds};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[doc(hidden)]
pub use align::by_pivots as align_by_pivots;
#[doc(hidden)]
pub use detect::fitting as grid_fitting;
use glam::Vec2;
pub use grid::Grid;
use image::RgbaImage;
pub use lazy::LazyImage;
#[doc(hidden)]
pub use lazy::{FrameImage, FrameSource, Overhead, Trimmed};
#[doc(hidden)]
pub use limits::{
    FRAME_OVERHEAD_BYTES, MAX_BYTES, MAX_FRAMES, MAX_SIDE, SPARE_BYTES, UNCOUNTED_BYTES, check_available, check_bytes,
    check_count, check_size,
};
#[doc(hidden)]
pub use trim::visible_bounds;

#[doc(hidden)]
pub use self::clips::Clips;
pub use self::frame::Frame;
#[doc(hidden)]
pub use self::frame::LazyFrame;
#[doc(hidden)]
pub use self::parts::PartFrames;
use self::rows::Rows;
#[doc(hidden)]
pub use self::source::Source;
pub use self::source::{Format, SourceLayer};
use crate::anim::{Clip, Timing};
use crate::error::{Error, ErrorKind, Result, Warning, require};
use crate::geom::Rect;
use crate::map::Map;
use crate::skeleton::Skeleton;

/// How long a frame lasts unless its file or its clip says otherwise.
#[doc(hidden)]
pub const DEFAULT_DURATION: Duration = Duration::from_millis(100);

/// Frames and the clips that play them, in CPU memory.
///
/// `kineograph::open` reads one from files, and `Atlas::add` makes it ready to draw. Every
/// sheet has the clip `all`, which shows each frame once, for 100 ms by default.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "SpriteSheet")]
pub struct Sheet<I = RgbaImage> {
    #[doc(hidden)]
    pub frames: Vec<Frame<I>>,
    #[doc(hidden)]
    pub clips: Clips<usize>,
    /// The rows of its grid, or one row of all the frames if it was not cut from one.
    rows: Rows,
    /// Whether the atlas is to build mipmaps of the frames.
    #[doc(hidden)]
    pub mipmaps: bool,
    #[doc(hidden)]
    pub extras: Extras,
    #[doc(hidden)]
    pub source: Source,
}

/// What a file holds besides frames and clips. Each refers to the frames by index.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Extras {
    pub skeletons: Vec<(String, Skeleton<usize>)>,
    pub map: Option<Arc<Map>>,
    pub parts: Vec<PartFrames>,
    /// One for each frame, or none.
    pub normals: Vec<LazyImage>,
}

/// A [`Sheet`] whose frames are decoded when they are needed, so that it can be of any length.
///
/// `Import::open_lazy` reads one. Play it with a
/// `FrameStream`, write it with `Export::write`, or
/// decode all of it with `Import::load`.
pub type LazySheet = Sheet<LazyImage>;

impl From<Sheet> for LazySheet {
    fn from(sheet: Sheet) -> Self {
        sheet.map_images(LazyImage::from)
    }
}

impl Sheet {
    /// A sheet of these frames, with only the clip `all`.
    ///
    /// # Errors
    /// If there are none or over 1,048,576, or a frame has a side of 0 or over 16,384 pixels.
    pub fn new(frames: impl IntoIterator<Item = Frame>) -> Result<Self> {
        Self::of(frames.into_iter().collect())
    }
}

impl<I> Sheet<I> {
    #[doc(hidden)]
    pub fn of(frames: Vec<Frame<I>>) -> Result<Self>
    where
        I: FrameImage,
    {
        require!(!frames.is_empty(), "a sheet needs at least one frame");
        check_count(frames.len()).map_err(|cause| Error::new(ErrorKind::LimitExceeded, cause))?;
        for frame in &frames {
            check_size(frame.size()).map_err(|cause| Error::in_file(&frame.name, cause.for_argument()))?;
        }
        let all = Clip::new(0..frames.len(), Timing::Each(DEFAULT_DURATION))?;
        Ok(Self {
            rows: Rows::of([frames.len()]),
            frames,
            clips: Clips(vec![("all".to_owned(), all)]),
            mipmaps: false,
            extras: Extras::default(),
            source: Source::default(),
        })
    }

    #[doc(hidden)]
    pub fn map_images<J>(self, mut convert: impl FnMut(I) -> J) -> Sheet<J> {
        let Self { frames, clips, rows, mipmaps, extras, source } = self;
        let convert = |Frame { name, image, pivot, rects }| Frame { name, image: convert(image), pivot, rects };
        Sheet { frames: frames.into_iter().map(convert).collect(), clips, rows, mipmaps, extras, source }
    }

    /// The frame indices of grid cells, for a [`Clip`]. `spec` is one or more pairs of a column and a row. Each is a
    /// number counted from 1, or an inclusive range that may descend: `1-8,1` or `2,3-1` or `1-8,1, 7-2,1`.
    ///
    /// # Errors
    /// If `spec` is not of that form, or names a cell that the sheet does not have, or over
    /// 1,048,576 in all.
    pub fn cells(&self, spec: &str) -> Result<Vec<usize>> {
        self.rows.cells(spec).map_err(|cause| Error::invalid(format!("cells {spec:?}: {cause}")))
    }

    /// The frame indices of each row of its grid.
    #[doc(hidden)]
    pub fn rows(&self) -> &[Range<usize>] {
        self.rows.ranges()
    }

    /// Adds a clip of frame indices, replacing any clip of the same name.
    ///
    /// # Errors
    /// If it uses a frame that the sheet does not have.
    pub fn set_clip(&mut self, name: &str, clip: Clip<usize>) -> Result<()> {
        let last = self.frames.len() - 1;
        let highest = clip.frames().iter().copied().max().unwrap_or(0);
        require!(highest <= last, "the clip {name:?} uses frame {highest}, but the sheet's frames are 0 to {last}");
        set_named(&mut self.clips.0, name, clip);
        Ok(())
    }

    /// Sets the timing of every clip, and of every motion of its skeletons. Nested skeletons keep their own timing.
    /// Directions, repeat counts and markers do not change.
    ///
    /// # Errors
    /// If the timing does not fit one of them; the sheet is then unchanged.
    pub fn set_timing(&mut self, timing: Timing) -> Result<()> {
        let retimed = self.clips().map(|(name, old)| Ok((name.to_owned(), old.retimed(timing.clone())?)));
        let skeletons = self.skeletons().map(|(name, skeleton)| Ok((name.to_owned(), skeleton.retimed(&timing)?)));
        let clips = Clips(retimed.collect::<Result<_>>()?);
        self.extras.skeletons = skeletons.collect::<Result<_>>()?;
        self.clips = clips;
        Ok(())
    }

    /// Sets the [`pivot`](Frame::pivot) of a range of frames; `..` is all of them.
    ///
    /// # Errors
    /// If the range goes past the last frame, or the pivot has a NaN or an infinity.
    pub fn set_pivot(&mut self, frames: impl RangeBounds<usize>, pivot: Vec2) -> Result<()> {
        require!(pivot.is_finite(), "a pivot must be finite, not {pivot}");
        for frame in self.frames_in(frames)? {
            frame.pivot = Some(pivot);
        }
        self.align_parts();
        Ok(())
    }

    /// Sets one of the named [`rects`](Frame::rects) of a range of frames.
    ///
    /// # Errors
    /// If the range goes past the last frame.
    pub fn set_rect(&mut self, frames: impl RangeBounds<usize>, name: &str, rect: Rect) -> Result<()> {
        for frame in self.frames_in(frames)? {
            set_named(&mut frame.rects, name, rect);
        }
        Ok(())
    }

    fn frames_in(&mut self, range: impl RangeBounds<usize>) -> Result<&mut [Frame<I>]> {
        let last = self.frames.len() - 1;
        let bounds = (range.start_bound().cloned(), range.end_bound().cloned());
        self.frames.get_mut(bounds).ok_or_else(|| {
            Error::invalid(format!("the range {bounds:?} is not within the sheet's frames, 0 to {last}"))
        })
    }

    /// Asks the atlas to build mipmaps, so that sprites drawn smaller than their frames do not shimmer. Mipmaps take
    /// a third more memory, and a second texture read for each pixel.
    #[must_use]
    pub fn with_mipmaps(mut self) -> Self {
        self.mipmaps = true;
        self
    }

    /// The frames, in order.
    pub fn frames(&self) -> &[Frame<I>] {
        &self.frames
    }

    /// The clip of that name, or else the first clip with that name after its last slash: `run` finds `body/run`.
    ///
    /// # Errors
    /// If there is none; the message lists those that exist.
    pub fn clip(&self, name: &str) -> Result<Clip<usize>> {
        self.clips.get(name)
    }

    /// Every clip with its name, `all` first.
    pub fn clips(&self) -> impl Iterator<Item = (&str, &Clip<usize>)> {
        self.clips.0.iter().map(|(name, clip)| (name.as_str(), clip))
    }

    /// Every skeleton with its name, if the sheet was read from a DragonBones file. A skeleton refers to the sheet's
    /// frames by index.
    pub fn skeletons(&self) -> impl Iterator<Item = (&str, &Skeleton<usize>)> {
        self.extras.skeletons.iter().map(|(name, skeleton)| (name.as_str(), skeleton))
    }

    /// The map whose tiles these frames are, if the sheet was read from a map file. To draw the map, use
    /// `SheetHandle::map`.
    pub fn map(&self) -> Option<&Map> {
        self.extras.map.as_deref()
    }

    /// Problems in the files that did not stop them from opening, to show to the user.
    pub fn warnings(&self) -> &[Warning] {
        &self.source.warnings
    }

    /// The format that it was read from.
    pub fn format(&self) -> Format {
        self.source.format
    }

    /// The layers of its Aseprite file or its map, bottom first.
    pub fn layers(&self) -> &[SourceLayer] {
        &self.source.layers
    }

    /// The files and folders on disk that it was read from. An export never replaces them.
    pub fn files(&self) -> &[PathBuf] {
        &self.source.files
    }
}

fn set_named<T>(list: &mut Vec<(String, T)>, name: &str, value: T) {
    match list.iter_mut().find(|(existing, _)| existing == name) {
        Some((_, old)) => *old = value,
        None => list.push((name.to_owned(), value)),
    }
}
