//! Sprite sheets in CPU memory: the one model that every file format is read into.
//!
//! A [`Sheet`] holds [`Frame`]s and named [`Clip`]s. Read one with [`open`](crate::open), build one with
//! [`Sheet::new`], or cut an image into one with a [`Grid`]. Then give it to [`Atlas::add`](crate::Atlas::add) to draw
//! it, or to an [`Export`](crate::Export) to write it.
//!
//! A [`LazySheet`] is the same, but its pixels stay in their files until they are needed.

mod align;
mod detect;
mod grid;
mod lazy;
mod limits;
mod rows;

use std::ops::RangeBounds;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use align::by_pivots as align_by_pivots;
use glam::{UVec2, Vec2};
use grid::Cut;
pub use grid::Grid;
use image::RgbaImage;
pub use lazy::LazyImage;
pub(crate) use lazy::{FrameImage, FrameSource, Overhead, Trimmed};
pub(crate) use limits::{
    MAX_BYTES, MAX_FRAMES, MAX_SIDE, SPARE_BYTES, UNCOUNTED_BYTES, check_available, check_bytes, check_count,
    check_size,
};

use self::rows::Rows;
use crate::anim::{Clip, Timing};
use crate::error::{Cause, Error, Result, one_line, require};
use crate::geom::Rect;
use crate::map::Map;
use crate::skeleton::Skeleton;

/// How long a frame lasts unless its file or its clip says otherwise.
pub(crate) const DEFAULT_DURATION: Duration = Duration::from_millis(100);

/// One image of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame<I = RgbaImage> {
    /// Its name in messages, which is usually the name of its file.
    pub name: String,
    /// Its pixels, with straight alpha.
    pub image: I,
    /// The point that a sprite places at its position and rotates about, such as a character's feet.
    #[doc(alias = "anchor", alias = "origin")]
    pub pivot: Option<Vec2>,
    /// Named rectangles, such as hitboxes, in the frame's pixels. The centre of a nine-slice is `center`, or
    /// `NAME.center` for Aseprite's slice `NAME`.
    #[doc(alias = "slices", alias = "hitboxes")]
    pub rects: Vec<(String, Rect)>,
}

impl Frame {
    /// A frame with no pivot and no named rectangles.
    pub fn new(name: impl Into<String>, image: RgbaImage) -> Self {
        Self::of(name, image)
    }
}

pub(crate) type LazyFrame = Frame<LazyImage>;

impl<I> Frame<I> {
    pub(crate) fn of(name: impl Into<String>, image: I) -> Self {
        Self { name: name.into(), image, pivot: None, rects: Vec::new() }
    }

    pub(crate) fn size(&self) -> UVec2
    where
        I: FrameImage,
    {
        self.image.size()
    }
}

/// Frames and the clips that play them, in CPU memory.
///
/// [`open`](crate::open) reads one from files, and [`Atlas::add`](crate::Atlas::add) makes it ready to draw. Every
/// sheet has the clip `all`, which shows each frame once, for 100 ms by default.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "SpriteSheet")]
pub struct Sheet<I = RgbaImage> {
    pub(crate) frames: Vec<Frame<I>>,
    pub(crate) clips: Clips<usize>,
    pub(crate) skeletons: Vec<(String, Skeleton<usize>)>,
    pub(crate) map: Option<Arc<Map>>,
    pub(crate) warnings: Vec<String>,
    pub(crate) mipmaps: bool,
    pub(crate) format: &'static str,
    pub(crate) layers: Vec<String>,
    pub(crate) layer_visibility: Vec<bool>,
    pub(crate) files: Vec<PathBuf>,
    /// The rows of its grid, or one row of all the frames if it was not cut from one.
    rows: Rows,
}

/// A [`Sheet`] whose frames are decoded when they are needed, so that it can be of any length.
///
/// [`Import::open_lazy`](crate::Import::open_lazy) reads one. Play it with a
/// [`FrameStream`](crate::stream::FrameStream), write it with [`Export::write_lazy`](crate::Export::write_lazy), or
/// decode all of it with [`Import::load`](crate::Import::load).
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

    /// Cuts the sheet's single image into frames, row by row. Empty cells are kept, and pixels left over at the edges
    /// are dropped with a warning. The new sheet has no pivots, rectangles or clips but `all`, so set those afterwards.
    ///
    /// A grid from [`Grid::detect`] differs: the empty cells at the end of each row are left out, and if there are several
    /// rows, they become the clips `row 1`, `row 2` and so on.
    ///
    /// # Errors
    /// If the sheet has several frames already, or the grid does not fit the image.
    #[doc(alias = "slice", alias = "split")]
    pub fn cut(&self, grid: Grid) -> Result<Self> {
        self.cut_by(|image| grid.cut(image))
    }

    /// Cuts the sheet's single image into a frame for each island of pixels, for a sheet that has no grid. Small bits
    /// join the island that they are near. Frames are in reading order, and rows become clips as in [`cut`](Self::cut).
    ///
    /// # Errors
    /// If the sheet has several frames already, or the image has only background.
    #[doc(alias = "connected components", alias = "auto slice")]
    pub fn cut_islands(&self) -> Result<Self> {
        self.cut_by(Cut::islands)
    }

    fn cut_by(&self, cut: impl FnOnce(&RgbaImage) -> Result<Cut, Cause>) -> Result<Self> {
        let [source] = self.frames.as_slice() else {
            let count = self.frames.len();
            return Err(Error::Invalid(format!("a grid cuts a single image, but this sheet has {count} frames")));
        };
        let Cut { cells, rows, has_clips, warning } =
            cut(&source.image).map_err(|cause| Error::in_file(&source.name, cause))?;
        let frames =
            cells.into_iter().enumerate().map(|(index, cell)| Frame::new(format!("{} {index}", source.name), cell));
        let (mut warnings, layers, files) = (self.warnings.clone(), self.layers.clone(), self.files.clone());
        warnings.extend(warning.map(|warning| one_line(format!("{}: {warning}", source.name))));
        let mut sheet =
            Self { rows, warnings, layers, files, mipmaps: self.mipmaps, format: "grid", ..Self::new(frames)? };
        sheet.layer_visibility.clone_from(&self.layer_visibility);
        for (number, frames) in sheet.rows.animations().filter(|_| has_clips) {
            sheet.clips.0.push((format!("row {number}"), Clip::new(frames, Timing::Each(DEFAULT_DURATION))?));
        }
        Ok(sheet)
    }
}

impl LazySheet {
    /// How to place these frames on one canvas so that their pivots coincide, as an exported animation has them: the
    /// canvas's size, and each frame's corner on it.
    ///
    /// It is `None` if they should be centred instead: if one has no pivot, or if they are whole canvases of an
    /// Aseprite sprite, on which the artist has placed them already.
    ///
    /// # Panics
    /// If the sheet lacks one of the frames.
    pub fn align_pivots(&self, frames: &[usize]) -> Option<(UVec2, Vec<UVec2>)> {
        self.aligned(frames)
    }
}

impl<I> Sheet<I> {
    pub(crate) fn of(frames: Vec<Frame<I>>) -> Result<Self>
    where
        I: FrameImage,
    {
        require!(!frames.is_empty(), "a sheet needs at least one frame");
        check_count(frames.len()).map_err(|cause| Error::Invalid(cause.to_string()))?;
        for frame in &frames {
            check_size(frame.size()).map_err(|cause| Error::in_file(&frame.name, cause.for_argument()))?;
        }
        let all = Clip::new(0..frames.len(), Timing::Each(DEFAULT_DURATION))?;
        Ok(Self {
            rows: Rows::of([frames.len()]),
            frames,
            clips: Clips(vec![("all".to_owned(), all)]),
            skeletons: Vec::new(),
            map: None,
            warnings: Vec::new(),
            mipmaps: false,
            format: "frames",
            layers: Vec::new(),
            layer_visibility: Vec::new(),
            files: Vec::new(),
        })
    }

    pub(crate) fn aligned(&self, indices: &[usize]) -> Option<(UVec2, Vec<UVec2>)>
    where
        I: FrameImage,
    {
        let frames = indices.iter().map(|&index| (self.frames[index].size(), self.frames[index].pivot));
        align::by_pivots(frames).filter(|_| !self.are_whole_canvases(indices))
    }

    /// Whether these frames are canvases of an Aseprite sprite, on which the artist has placed them already.
    pub(crate) fn are_whole_canvases(&self, indices: &[usize]) -> bool
    where
        I: FrameImage,
    {
        let is_one_size = indices.iter().all(|&index| self.frames[index].size() == self.frames[indices[0]].size());
        is_one_size && self.format.starts_with("aseprite")
    }

    pub(crate) fn map_images<J>(self, mut convert: impl FnMut(I) -> J) -> Sheet<J> {
        let Self { frames, clips, skeletons, map, warnings, mipmaps, format, layers, layer_visibility, files, rows } =
            self;
        let convert = |Frame { name, image, pivot, rects }| Frame { name, image: convert(image), pivot, rects };
        let frames = frames.into_iter().map(convert).collect();
        Sheet { frames, clips, skeletons, map, warnings, mipmaps, format, layers, layer_visibility, files, rows }
    }

    /// The frame indices of grid cells, for a [`Clip`]. `spec` is one or more pairs of a column and a row. Each is a
    /// number counted from 1, or an inclusive range that may descend: `1-8,1` or `2,3-1` or `1-8,1, 7-2,1`.
    ///
    /// # Errors
    /// If `spec` is not of that form, or names a cell that the sheet does not have, or over
    /// 1,048,576 in all.
    pub fn cells(&self, spec: &str) -> Result<Vec<usize>> {
        self.rows.cells(spec).map_err(|cause| Error::Invalid(format!("cells {spec:?}: {cause}")))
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
        (self.clips, self.skeletons) = (Clips(retimed.collect::<Result<_>>()?), skeletons.collect::<Result<_>>()?);
        Ok(())
    }

    /// Sets the [`pivot`](Frame::pivot) of a range of frames; `..` is all of them.
    ///
    /// # Errors
    /// If the range goes past the last frame.
    pub fn set_pivot(&mut self, frames: impl RangeBounds<usize>, pivot: Vec2) -> Result<()> {
        for frame in self.frames_in(frames)? {
            frame.pivot = Some(pivot);
        }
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
            Error::Invalid(format!("the range {bounds:?} is not within the sheet's frames, 0 to {last}"))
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

    /// The clip of that name, or else the first whose name is that after a slash, as `body/run` is for `run`.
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
        self.skeletons.iter().map(|(name, skeleton)| (name.as_str(), skeleton))
    }

    /// The map whose tiles these frames are, if it was read from one. To draw it, use [`SheetHandle::map`](crate::SheetHandle::map).
    pub fn map(&self) -> Option<&Map> {
        self.map.as_deref()
    }

    /// Problems in the files that did not stop them from opening, one line each, to show to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The format that it was read from: `frames`, `still`, `grid`, `gif`, `apng`, `webp`, `aseprite`,
    /// `aseprite-json`, `texturepacker`, `libgdx-atlas`, `starling-xml`, `cocos-plist`, `unity-meta`, `godot`,
    /// `dragonbones`, `tiled` or `ldtk`.
    pub fn format(&self) -> &'static str {
        self.format
    }

    /// The names of the layers in its Aseprite file, bottom first, for [`Import::layers`](crate::Import::layers).
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    /// Whether each of those [layers](Self::layers) was drawn.
    pub fn layer_visibility(&self) -> &[bool] {
        &self.layer_visibility
    }

    /// The files and folders on disk that it was read from. An [`Export`](crate::Export) never
    /// replaces them.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

/// Clips by name, in the order in which they were added.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clips<F>(pub Vec<(String, Clip<F>)>);

impl<F: Copy> Clips<F> {
    pub fn get(&self, name: &str) -> Result<Clip<F>> {
        let found = self.0.iter().find(|(existing, _)| existing == name);
        let found =
            found.or_else(|| self.0.iter().find(|(known, _)| known.rsplit_once('/').is_some_and(|it| it.1 == name)));
        found.map(|(_, clip)| clip.clone()).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|(existing, _)| existing.as_str()).collect();
            Error::Invalid(format!("there is no clip {name:?}; the sheet has: {}", names.join(", ")))
        })
    }

    pub fn map<G>(&self, convert: impl Fn(F) -> G) -> Clips<G> {
        Clips(self.0.iter().map(|(name, clip)| (name.clone(), clip.map(&convert))).collect())
    }
}

fn set_named<T>(list: &mut Vec<(String, T)>, name: &str, value: T) {
    match list.iter_mut().find(|(existing, _)| existing == name) {
        Some((_, old)) => *old = value,
        None => list.push((name.to_owned(), value)),
    }
}
