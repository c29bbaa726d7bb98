//! The frames and clips of one output. A frame is decoded, cropped, scaled and flattened as it is written.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use glam::{IVec2, UVec2, Vec2};
use image::RgbaImage;

use super::options::Export;
use super::pixels;
use crate::anim::{Clip, Player, Repeat, Timing};
use crate::atlas::visible_bounds;
use crate::error::{Cause, Error, Result};
use crate::formats::damage::DamageLog;
use crate::formats::parallel::{parallel_map_on, threads_for};
use crate::geom::Rect;
use crate::sheet::{Frame, FrameImage, MAX_FRAMES, Sheet, Trimmed, check_size};

/// What a format needs of its frames.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    OwnSizes,
    /// All have one size, with their pivots on one point, or else centred.
    OneCanvas,
    /// They have their own sizes, and the clip `all` brings the others with it.
    Atlas,
}

/// How a frame of the sheet becomes one of the output.
pub(super) struct Placed<'a> {
    /// Its index in the sheet.
    index: usize,
    source: &'a dyn FrameImage,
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
    damage: &'a DamageLog,
}

impl<'a> Frames<'a> {
    pub fn select<I: FrameImage>(
        export: &'a Export,
        sheet: &'a Sheet<I>,
        name: &'a str,
        layout: Layout,
        path: &'a Path,
        damage: &'a DamageLog,
    ) -> Result<Self> {
        let (indices, clips) = if layout == Layout::Atlas && name == "all" && export.frames.is_none() {
            ((0..sheet.frames.len()).collect(), sheet.clips().map(|(name, clip)| (name, clip.clone())).collect())
        } else {
            let clip = sheet.clip(name)?;
            let clip = export.frames.clone().map_or(Ok(clip.clone()), |range| part_of(&clip, name, range));
            let (indices, clip) = renumbered(&clip.map_err(|cause| Error::in_file(path, cause))?);
            (indices, vec![(name, clip)])
        };
        let sizes = indices.iter().map(|&index| sheet.frames[index].size());
        let shared = (layout == Layout::OneCanvas || export.crop).then(|| {
            let largest = sizes.clone().fold(UVec2::ONE, UVec2::max);
            // Centred to a whole source pixel, so that the enlarged pixels of all frames line up.
            sheet.aligned(&indices).unwrap_or_else(|| (largest, sizes.map(|size| (largest - size) / 2).collect()))
        });
        let place = |(position, &index): (usize, &usize)| {
            let Frame { name, image, pivot, rects } = &sheet.frames[index];
            let (canvas, corner) =
                shared.as_ref().map_or((image.size(), UVec2::ZERO), |(canvas, corners)| (*canvas, corners[position]));
            let image = Placed { index, source: image, corner: corner.as_ivec2(), canvas, size: canvas };
            Frame { name: name.clone(), image, pivot: *pivot, rects: rects.clone() }
        };
        let mut frames = Self { export, path, list: indices.iter().enumerate().map(place).collect(), clips, damage };
        if export.crop {
            frames.crop()?;
        }
        frames.scale().map(|()| frames)
    }

    fn crop(&mut self) -> Result<()> {
        let bounds = self.map(&Vec::from_iter(0..self.list.len()), |_, frame| {
            let Trimmed { offset, pixels, .. } = self.decode(frame)?;
            let corner = self.list[frame].image.corner + offset.as_ivec2();
            Ok(visible_bounds(&pixels).map(|(min, max)| (corner + min, corner + max)))
        })?;
        let union = bounds.into_iter().flatten().reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        if let Some((min, max)) = union {
            for Frame { image, .. } in &mut self.list {
                (image.corner, image.canvas) = (image.corner - min, (max - min).as_uvec2());
            }
        }
        Ok(())
    }

    fn scale(&mut self) -> Result<()> {
        let factor = self.export.factor();
        for Frame { image, pivot, rects, .. } in &mut self.list {
            image.size = (image.canvas.as_dvec2() * factor).round().as_uvec2().max(UVec2::ONE);
            check_size(image.size)
                .map_err(|cause| Error::in_file(self.path, cause.prefixed(format!("at a scale of {factor}, "))))?;
            let moved =
                |point: Vec2| (point + image.corner.as_vec2()) * (image.size.as_vec2() / image.canvas.as_vec2());
            *pivot = pivot.map(moved);
            rects.iter_mut().for_each(|(_, rect)| *rect = Rect { min: moved(rect.min), max: moved(rect.max) });
        }
        Ok(())
    }

    pub fn clip(&self) -> &Clip<usize> {
        &self.clips[0].1
    }

    pub fn error(&self, cause: Cause) -> Error {
        Error::in_file(self.path, cause)
    }

    /// How many frames to work on at once. Each takes about three copies of itself.
    pub fn threads(&self) -> usize {
        let pixels = self.list.iter().map(|frame| frame.image.size.max(frame.image.canvas).element_product());
        threads_for(3 * 4 * u64::from(pixels.max().unwrap_or(0)))
    }

    /// Calls `work` with each position in `frames` and the frame there, on several threads, and in the order in which
    /// they decode fastest. The results are in the order of `frames`.
    pub fn map<T: Send>(&self, frames: &[usize], work: impl Fn(usize, usize) -> Result<T> + Sync) -> Result<Vec<T>> {
        let mut order = Vec::from_iter(frames.iter().copied().enumerate());
        order.sort_by_key(|&(_, frame)| self.list[frame].image.source.decoding_order());
        let work = |&(position, frame): &(usize, usize)| Ok((position, work(position, frame)?));
        let mut results = parallel_map_on(self.threads(), &order, &self.export.progress, work)?;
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
        let (Placed { corner, canvas, size, .. }, export) = (&self.list[frame].image, self.export);
        let Trimmed { offset, pixels, .. } = self.decode(frame)?;
        let mut trimmed = pixels::clip(pixels, corner + offset.as_ivec2(), *canvas);
        if export.resample != 1.0 {
            trimmed = Trimmed::whole(pixels::resample(&trimmed.padded(*canvas), *size));
        } else if export.scale > 1 {
            trimmed = Trimmed::new(trimmed.offset * export.scale, pixels::upscale(&trimmed.pixels, export.scale));
        }
        if let Some(color) = export.background {
            trimmed = Trimmed::whole(pixels::flatten(trimmed.padded(*size).into_owned(), color));
        }
        Ok(trimmed)
    }

    pub fn render(&self, frame: usize) -> Result<Cow<'a, RgbaImage>> {
        Ok(self.render_trimmed(frame)?.padded(self.list[frame].image.size))
    }
}

fn part_of(clip: &Clip<usize>, name: &str, range: Range<usize>) -> Result<Clip<usize>, Cause> {
    let count = clip.frames().len();
    if range.start >= count.min(range.end) {
        let frames = if count == 1 { "frame" } else { "frames" };
        return Err(Cause::invalid_input(format!("the clip {name:?} has {count} {frames}, and none is in the range")));
    }
    let range = range.start..range.end.min(count);
    let markers = clip.markers().iter().filter(|(index, _)| range.contains(index));
    let part =
        Clip::new(clip.frames()[range.clone()].to_vec(), Timing::PerFrame(clip.durations()[range.clone()].to_vec()));
    let part = part.and_then(|part| part.with_markers(markers.map(|(index, name)| (index - range.start, &**name))));
    Ok(part.map_err(Cause::invalid_input)?.with_direction(clip.direction()).with_repeat(clip.repeat()))
}

/// The frames that a clip uses, and the clip of indices into those.
fn renumbered(clip: &Clip<usize>) -> (Vec<usize>, Clip<usize>) {
    let (mut frames, mut new_indices) = (Vec::new(), HashMap::new());
    let clip = clip.map(|index| {
        *new_indices.entry(index).or_insert_with(|| {
            frames.push(index);
            frames.len() - 1
        })
    });
    (frames, clip)
}

/// A clip with its direction applied, for formats that play only forwards.
pub(super) struct Unrolled {
    pub frames: Vec<usize>,
    pub durations: Vec<Duration>,
    pub plays: Repeat,
}

impl Unrolled {
    /// One cycle of the clip. If it ends, and the format has no repeat count or the clip is a ping-pong that stops
    /// partway through a cycle, all of it is written out and plays once.
    pub fn new(clip: &Clip<usize>, has_repeat_count: bool) -> Result<Self, Cause> {
        let cycle = clip.clone().with_repeat(Repeat::Forever).length();
        let (length, plays) = match clip.length().as_nanos() {
            _ if clip.repeat() == Repeat::Forever => (cycle, Repeat::Forever),
            total if has_repeat_count && total % cycle.as_nanos() == 0 => {
                (cycle, Repeat::Times((total / cycle.as_nanos()) as u32))
            }
            _ => (clip.length(), Repeat::ONCE),
        };
        let mut player = Player::new(clip.clone());
        let (mut frames, mut durations, mut time) = (Vec::new(), Vec::new(), Duration::ZERO);
        while time < length {
            if frames.len() == MAX_FRAMES {
                return Err(Cause::past_limit(format!("it would have over {MAX_FRAMES} frames, which is the limit")));
            }
            player.seek(time);
            time += clip.durations()[player.index()];
            frames.push(player.frame());
            durations.push(clip.durations()[player.index()]);
        }
        Ok(Self { frames, durations, plays })
    }
}
