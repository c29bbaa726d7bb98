//! The frames and clips of one output. A frame is decoded, cropped, scaled and flattened as it is written.

mod clips;

use std::borrow::Cow;
use std::path::Path;

use glam::{IVec2, UVec2, Vec2};
use image::RgbaImage;

pub(super) use self::clips::{Unclaimed, Unrolled, unroll_each};
use self::clips::{part_of, renumbered};
use super::options::Export;
use super::pixels;
use crate::anim::Clip;
use crate::damage::DamageLog;
use crate::error::{Cause, Error, Remedy, Result};
use crate::geom::Rect;
use crate::memory::Need;
use crate::parallel::parallel_map_on;
use crate::read::decoded_bytes;
use crate::sheet::{Frame, FrameImage, LazyImage, Overhead, Sheet, Trimmed, check_size};

/// What a format needs of its frames.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    OwnSizes,
    /// All have one size, with their pivots on one point, or else centred.
    OneCanvas,
    /// Frames keep their own sizes, and exporting the clip `all` exports the other clips too.
    Atlas,
}

/// How a frame of the sheet becomes one of the output.
pub(super) struct Placed<'a> {
    /// Its index in the sheet.
    index: usize,
    source: &'a dyn FrameImage,
    normals: Option<&'a LazyImage>,
    /// Its corner on its canvas, and that canvas's size, before scaling.
    corner: IVec2,
    canvas: UVec2,
    /// The canvas's size after scaling.
    pub size: UVec2,
}

pub(super) struct Frames<'a> {
    pub export: &'a Export,
    pub path: &'a Path,
    /// Their pivots and rectangles are in the output's pixels.
    pub list: Vec<Frame<Placed<'a>>>,
    /// Clips of indices into `list`. The first is the one that was asked for.
    pub clips: Vec<(&'a str, Clip<usize>)>,
    /// The sheet's named clips, if `all` is written without them.
    pub joined_clips: Vec<&'a str>,
    /// Whether the frames are where they belong on canvases of one size.
    pub are_aligned: bool,
    /// The memory needed to decode and render the frames.
    need: Need,
    damage: &'a DamageLog,
}

impl<'a> Frames<'a> {
    pub fn select<I: FrameImage>(
        export: &'a Export,
        sheet: &'a Sheet<I>,
        name: &'a str,
        clip: &Clip<usize>,
        layout: Layout,
        path: &'a Path,
        damage: &'a DamageLog,
    ) -> Result<Self> {
        let is_whole_sheet = name == "all" && export.frames.is_none();
        // A clip that is the same as `all` loses nothing but its name.
        let others = sheet.clips().filter(|(_, other)| *other != clip).map(|(name, _)| name);
        let joined_clips = if is_whole_sheet && layout != Layout::Atlas { others.collect() } else { Vec::new() };
        let (indices, clips) = if is_whole_sheet && layout == Layout::Atlas {
            ((0..sheet.own_count()).collect(), sheet.clips().map(|(name, clip)| (name, clip.clone())).collect())
        } else {
            let clip = match export.frames.clone() {
                Some(range) => part_of(clip, name, range),
                None => Ok(clip.clone()),
            };
            let (indices, clip) = renumbered(&clip.map_err(|cause| Error::in_file(path, cause))?);
            (indices, vec![(name, clip)])
        };
        let sizes = indices.iter().map(|&index| sheet.frames[index].size());
        let shared = (layout == Layout::OneCanvas || export.crop).then(|| {
            let largest = sizes.clone().fold(UVec2::ONE, UVec2::max);
            // Centred to a whole source pixel, so that the enlarged pixels of all frames line up.
            sheet.align_pivots(&indices).unwrap_or_else(|| (largest, sizes.map(|size| (largest - size) / 2).collect()))
        });
        let place = |(position, &index): (usize, &usize)| {
            let frame = &sheet.frames[index];
            let image = &frame.image;
            let (canvas, corner) =
                shared.as_ref().map_or((image.size(), UVec2::ZERO), |(canvas, corners)| (*canvas, corners[position]));
            let normals = sheet.extras.normals.get(index);
            frame.with_image(Placed { index, source: image, normals, corner: corner.as_ivec2(), canvas, size: canvas })
        };
        let list = indices.iter().enumerate().map(place).collect();
        let are_aligned = shared.is_some() || sheet.are_whole_canvases(&indices);
        let mut frames = Self { export, path, list, clips, joined_clips, are_aligned, need: Need::default(), damage };
        if export.crop {
            frames.need = frames.measure();
            frames.crop()?;
        }
        frames.scale()?;
        frames.need = frames.measure();
        Ok(frames)
    }

    /// A thread holds the decoded frame and one copy in the output's size. Scaling takes a further copy.
    fn measure(&self) -> Need {
        let mut overhead = Overhead::default();
        let mut largest = 0;
        for Frame { image, .. } in &self.list {
            let scaled = if image.size == image.canvas { 0 } else { decoded_bytes(image.size.max(image.canvas)) };
            largest = largest.max(decoded_bytes(image.source.size()) + scaled + decoded_bytes(image.size));
            overhead = overhead.max(image.source.overhead());
        }
        Need { kept: 0, shared: overhead.cache, each_thread: overhead.each_thread + largest }
    }

    fn crop(&mut self) -> Result<()> {
        let all: Vec<usize> = (0..self.list.len()).collect();
        let bounds = self.map(self.threads(0)?, &all, |_, frame| {
            let Trimmed { offset, pixels, .. } = self.decode(frame)?;
            let corner = self.list[frame].image.corner + offset.as_ivec2();
            let bounds = pixels::bounds_above(&pixels, self.export.trim_threshold);
            Ok(bounds.map(|(min, max)| (corner + min.as_ivec2(), corner + max.as_ivec2())))
        })?;
        let union = bounds.into_iter().flatten().reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        if let Some((min, max)) = union {
            for Frame { image, .. } in &mut self.list {
                image.corner -= min;
                image.canvas = (max - min).as_uvec2();
            }
        }
        Ok(())
    }

    fn scale(&mut self) -> Result<()> {
        let factor = self.export.scale;
        for Frame { image, pivot, rects, .. } in &mut self.list {
            image.size = (image.canvas.as_dvec2() * factor).round().as_uvec2().max(UVec2::ONE);
            check_size(image.size)
                .map_err(|cause| Error::in_file(self.path, cause.prefixed(format!("at a scale of {factor}, "))))?;
            let moved =
                |point: Vec2| (point + image.corner.as_vec2()) * (image.size.as_vec2() / image.canvas.as_vec2());
            *pivot = pivot.map(moved);
            for (_, rect) in rects.iter_mut() {
                *rect = Rect { min: moved(rect.min), max: moved(rect.max) };
            }
        }
        Ok(())
    }

    pub fn clip(&self) -> &Clip<usize> {
        &self.clips[0].1
    }

    pub fn error(&self, cause: Cause) -> Error {
        Error::in_file(self.path, cause)
    }

    /// How many frames to work on at once, while the format itself takes `bytes`. Call it before allocating those.
    ///
    /// It is an error if there is no memory for even one.
    pub fn threads(&self, bytes: u64) -> Result<usize> {
        let need = Need { shared: self.need.shared.saturating_add(bytes), ..self.need };
        need.threads(self.export.max_bytes, Remedy::MaxExportBytes).map_err(|cause| self.error(cause))
    }

    /// Calls `work` with each position in `frames` and the frame there, on several threads, and in the order in which
    /// they decode fastest. The results are in the order of `frames`.
    pub fn map<T: Send>(
        &self,
        threads: usize,
        frames: &[usize],
        work: impl Fn(usize, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut order: Vec<_> = frames.iter().copied().enumerate().collect();
        order.sort_by_key(|&(_, frame)| self.list[frame].image.source.decoding_order());
        let work = |&(position, frame): &(usize, usize)| Ok((position, work(position, frame)?));
        let mut results = parallel_map_on(threads, &order, &self.export.progress, work)?;
        results.sort_unstable_by_key(|(position, _)| *position);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// There are no pixels if the frame is corrupt.
    fn decode(&self, frame: usize) -> Result<Trimmed<'a>> {
        let Placed { index, source, .. } = self.list[frame].image;
        Ok(self.damage.decode(index, source)?.unwrap_or_else(|| Trimmed::whole(RgbaImage::new(0, 0))))
    }

    /// The output's pixels, perhaps without some of the transparent ones around them.
    pub fn render_trimmed(&self, frame: usize) -> Result<Trimmed<'a>> {
        let trimmed = self.place(frame, self.decode(frame)?);
        let Some(color) = self.export.background else { return Ok(trimmed) };
        Ok(Trimmed::whole(pixels::flatten(trimmed.padded(self.list[frame].image.size).into_owned(), color)))
    }

    pub fn has_normals(&self) -> bool {
        self.list[0].image.normals.is_some()
    }

    /// The same part of the frame's normal map, if it has one.
    pub fn render_normals(&self, frame: usize) -> Result<Option<Trimmed<'a>>> {
        self.list[frame].image.normals.map(|normals| Ok(self.place(frame, normals.trimmed()?))).transpose()
    }

    /// Crops and scales a frame's pixels.
    fn place(&self, frame: usize, Trimmed { offset, pixels, .. }: Trimmed<'a>) -> Trimmed<'a> {
        let Placed { corner, canvas, size, .. } = &self.list[frame].image;
        let scale = self.export.scale;
        let trimmed = pixels::clip(pixels, corner + offset.as_ivec2(), *canvas);
        if scale.fract() != 0.0 {
            Trimmed::whole(pixels::resample(&trimmed.padded(*canvas), *size))
        } else if scale > 1.0 {
            Trimmed::new(trimmed.offset * scale as u32, pixels::upscale(&trimmed.pixels, scale as u32))
        } else {
            trimmed
        }
    }

    pub fn render(&self, frame: usize) -> Result<Cow<'a, RgbaImage>> {
        Ok(self.render_trimmed(frame)?.padded(self.list[frame].image.size))
    }
}

/// The part of a frame that stretches, with its name: `center`, or the centre of a slice that covers the whole frame.
pub(super) fn nine_slice<'f>(frame: &'f Frame<Placed<'_>>) -> Option<(&'f str, Rect)> {
    let whole = Rect::at(Vec2::ZERO, frame.image.size.as_vec2());
    let covers_frame = |slice: &str| frame.rects.iter().any(|(name, rect)| name == slice && *rect == whole);
    let is_center = |name: &str| name == "center" || name.strip_suffix(".center").is_some_and(covers_frame);
    frame.rects.iter().find(|(name, _)| is_center(name)).map(|(name, rect)| (&**name, *rect))
}
