//! Makes the few small frames of a thumbnail.

use std::path::PathBuf;
use std::time::Duration;

use kineograph::glam::{UVec2, Vec2};
use kineograph::image::{GenericImage, RgbaImage, imageops};
use kineograph::sheet::{Format, LazySheet, visible_bounds};
use kineograph::{Clip, Error, Import, Repeat, Result, Timing};

use super::listing::{self, Entry, Kind};
use crate::content::{Alignment, Animation, Cutting, animation, decoded_bytes};
use crate::export::{self, Studio};
use crate::viewer::job::in_background;
use crate::viewer::portraits;

const MAX_FRAMES: usize = 24;
const COLUMNS: u32 = 5;
/// The most pixels to decode for one thumbnail. With large frames, it gets fewer frames.
const MAX_PIXELS: usize = 8 << 20;
/// Above this decoded size, a picture is not searched for a grid.
const MAX_BYTES: u64 = 16 << 20;
/// How many folders down to look for something to show on a folder.
const MAX_DEPTH: u32 = 2;

/// Frames in the equal cells of one image.
pub struct Film {
    pub image: RgbaImage,
    pub cell: UVec2,
    pub clip: Clip<usize>,
}

enum Subject {
    Film(Film),
    /// A map or a skeleton, which needs the device.
    Drawn(Box<LazySheet>, Animation),
}

pub async fn make(entry: Entry, side: u32, studio: Studio) -> Result<Film> {
    let (sheet, animation) = match in_background(move || load(&entry, side)).await? {
        Subject::Film(film) => return Ok(film),
        Subject::Drawn(sheet, animation) => (sheet, animation),
    };
    let clip = &animation.clip;
    let count = if sheet.map().is_some() { 1 } else { clip.frames().len().min(MAX_FRAMES) as u32 };
    let step = clip.durations().iter().sum::<Duration>() / count;
    let times: Vec<Duration> = (0..count).map(|index| step * index).collect();
    let images = portraits::draw(&sheet, &animation, &times, Some(side), &studio).await?.images;
    let clip = Clip::new(0..images.len(), Timing::Each(step))?;
    Ok(Film::new(images.into_iter().map(|image| (image, UVec2::ZERO)).collect(), clip))
}

fn load(entry: &Entry, side: u32) -> Result<Subject> {
    let paths: Option<Vec<PathBuf>> = match entry.kind {
        Kind::Folder => listing::first_asset(&entry.paths[0], MAX_DEPTH),
        _ => Some(entry.paths.clone()),
    };
    let import = Import::default();
    let mut sheet = import.open_lazy(&paths.ok_or_else(|| Error::invalid("it has nothing to show"))?)?;
    let first = animation::find(&sheet, None)?;
    if sheet.map().is_some() {
        sheet = export::map::without_unused_tiles(sheet);
    }
    if sheet.map().is_some() || first.motion.is_some() {
        return Ok(Subject::Drawn(Box::new(import.load(sheet)?.into()), first));
    }
    if sheet.format() == Format::Still && decoded_bytes(&sheet) <= MAX_BYTES {
        sheet = Cutting::Detect(None).apply(&import, sheet)?;
    }
    sample(&sheet, side).map(Subject::Film)
}

/// Takes frames from the first clip that moves.
fn sample(sheet: &LazySheet, side: u32) -> Result<Film> {
    let moving = sheet.clips().skip(1).map(|(_, clip)| clip.clone()).find(|clip| clip.frames().len() > 1);
    let clip = moving.map_or_else(|| sheet.clip("all"), Ok)?.with_repeat(Repeat::Forever);
    let size_of = |frame: usize| UVec2::from(sheet.frames()[frame].image.dimensions());
    let largest = clip.frames().iter().map(|&frame| size_of(frame)).fold(UVec2::ONE, UVec2::max);
    let most = (MAX_PIXELS / largest.element_product() as usize).clamp(1, MAX_FRAMES);
    let (shown, timing) = if clip.frames().len() <= most {
        (clip.frames().to_vec(), Timing::PerFrame(clip.durations().to_vec()))
    } else {
        // Frames of a long clip are taken from its start, so that they still look like motion.
        let step = (clip.length() / most as u32).min(2 * clip.durations()[0].max(Duration::from_millis(50)));
        ((0..most as u32).map(|index| clip.frame_at(step * index)).collect(), Timing::Each(step))
    };
    let alignment = Alignment::new(sheet, &shown);
    let factor = (side as f32 / alignment.size.max_element()).min(1.0);
    let small = |&frame: &usize| {
        let (size, offset) = alignment.place(frame, size_of(frame).as_vec2());
        let corner = ((alignment.size - size) / 2.0 + offset) * factor;
        Ok((portraits::shrink(sheet.frames()[frame].image.decode()?, factor), corner.as_uvec2()))
    };
    let frames = shown.iter().map(small).collect::<Result<_>>()?;
    Ok(Film::new(frames, Clip::new(0..shown.len(), timing)?.with_direction(clip.direction())))
}

impl Film {
    /// Each frame comes with its corner. The margin that is empty in all of them is left out.
    fn new(frames: Vec<(RgbaImage, UVec2)>, clip: Clip<usize>) -> Self {
        let bounds = frames.iter().filter_map(|(frame, corner)| {
            visible_bounds(frame).map(|(min, max)| (min.as_uvec2() + corner, max.as_uvec2() + corner))
        });
        let (min, max) = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((UVec2::ZERO, UVec2::ONE));
        let cell = max - min;
        let count = frames.len() as u32;
        let size = UVec2::new(count.min(COLUMNS), count.div_ceil(COLUMNS)) * (cell + 1);
        let mut image = RgbaImage::new(size.x, size.y);
        for (index, (frame, corner)) in frames.into_iter().enumerate() {
            let origin = cell_corner(index, cell).as_uvec2();
            let offset = corner.as_i64vec2() - min.as_i64vec2();
            imageops::replace(&mut *image.sub_image(origin.x, origin.y, cell.x, cell.y), &frame, offset.x, offset.y);
        }
        Self { image, cell, clip }
    }
}

/// A pixel is left between cells, so that filtering does not mix them.
pub fn cell_corner(index: usize, cell: UVec2) -> Vec2 {
    (UVec2::new(index as u32 % COLUMNS, index as u32 / COLUMNS) * (cell + 1)).as_vec2()
}
