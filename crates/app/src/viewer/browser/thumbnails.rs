//! Animated thumbnails. Visible ones are made in the background, and those long out of view are freed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use kineograph::glam::{UVec2, Vec2};
use kineograph::image::imageops;
use kineograph::sheet::{Format, LazySheet};
use kineograph::{Clip, Context, Frame, Import, Rect, Repeat, Result, Sheet, SheetHandle, Sprite, Timing};

use super::folder::Entry;
use crate::viewer::content::{Cutting, MotionName, PosedSkeleton, animation, decoded_bytes};
use crate::viewer::ui::style::{DIM_TEXT, ERROR_TEXT};
use crate::viewer::ui::{Item, Ui};
use kineograph_demos::task::Task;

/// In logical pixels.
pub const SIDE: f32 = 112.0;
const MAX_FRAMES: usize = 24;
/// The most pixels to decode for one thumbnail. With large frames, it gets fewer frames.
const MAX_PIXELS: usize = 8 << 20;
/// Above this decoded size, a picture is not searched for a grid and a skeleton is not posed.
const MAX_BYTES: u64 = 16 << 20;
/// How many thumbnails that are out of view are kept, for scrolling back.
const MAX_HIDDEN: usize = 128;
const MAX_POSES: usize = 16;

enum Thumbnail {
    Loading(Task<(Sheet, Option<MotionName>)>),
    Frames(SheetHandle, Clip),
    Skeleton(SheetHandle, Box<PosedSkeleton>),
    Broken,
}

#[derive(Default)]
pub struct Thumbnails {
    /// Keyed by first path and number of paths. Each is stored with the number of the update that last showed it.
    all: HashMap<(PathBuf, usize), (Thumbnail, u64)>,
    updates: u64,
}

fn key(entry: &Entry) -> (PathBuf, usize) {
    (entry.paths[0].clone(), entry.paths.len())
}

impl Thumbnails {
    /// Loads the visible thumbnails. Returns whether another update is needed at once, to animate them or load more.
    pub fn update(&mut self, in_view: &[Entry], cx: &mut Context) -> bool {
        self.updates += 1;
        let mut is_busy = false;
        for (thumbnail, _) in self.all.values_mut() {
            if let Thumbnail::Loading(task) = thumbnail
                && let Some(made) = task.outcome(Duration::ZERO)
            {
                *thumbnail = made.and_then(|(sheet, motion)| upload(sheet, motion, cx)).unwrap_or(Thumbnail::Broken);
                is_busy = true;
            }
        }
        // In a browser a task runs at once, so each update loads one thumbnail.
        let threads = std::thread::available_parallelism().map_or(1, |cores| (2 * cores.get()).min(8));
        let mut loading = self.all.values().filter(|(thumbnail, _)| matches!(thumbnail, Thumbnail::Loading(_))).count();
        let side = (SIDE * cx.screen().scale_factor) as u32;
        for entry in in_view {
            match self.all.get_mut(&key(entry)) {
                Some((thumbnail, shown)) => {
                    *shown = self.updates;
                    is_busy |= !matches!(thumbnail, Thumbnail::Broken | Thumbnail::Loading(_))
                        && !matches!(thumbnail, Thumbnail::Frames(sheet, _) if sheet.frames().len() == 1);
                }
                None if loading < threads => {
                    let paths = entry.paths.clone();
                    let task = Task::start(cx.waker(), move || make(&paths, side));
                    self.all.insert(key(entry), (Thumbnail::Loading(task), self.updates));
                    loading += 1;
                    is_busy = true;
                }
                None => {}
            }
        }
        let mut ages: Vec<u64> = self.all.values().map(|(_, shown)| self.updates - shown).collect();
        ages.sort_unstable();
        self.free(ages.get(in_view.len() + MAX_HIDDEN).copied().unwrap_or(u64::MAX), cx);
        is_busy
    }

    /// Frees the thumbnails that have not been shown for this many updates.
    pub fn free(&mut self, age: u64, cx: &mut Context) {
        let is_old = |_: &_, (thumbnail, shown): &mut (Thumbnail, u64)| {
            self.updates - *shown >= age && !matches!(thumbnail, Thumbnail::Loading(_))
        };
        for (_, (thumbnail, _)) in self.all.extract_if(is_old) {
            if let Thumbnail::Frames(sheet, _) | Thumbnail::Skeleton(sheet, _) = thumbnail {
                cx.atlas.remove(&sheet);
            }
        }
    }

    pub fn draw(&self, ui: &mut Ui, entry: &Entry, area: Rect, time: Duration) {
        let middle = Rect::around(area.center(), Vec2::new(Ui::width_of("broken"), 22.0));
        match self.all.get(&key(entry)).map(|(thumbnail, _)| thumbnail) {
            None | Some(Thumbnail::Loading(_)) => ui.text_in(middle, "  …", DIM_TEXT),
            Some(Thumbnail::Broken) => ui.text_in(middle, "broken", ERROR_TEXT),
            Some(Thumbnail::Frames(sheet, clip)) => {
                let fit = (area.size() / sheet.frames().iter().map(|frame| frame.size()).fold(Vec2::ONE, Vec2::max))
                    .min_element();
                let frame = clip.frame_at(time);
                let zoom = if fit > 2.0 { fit.floor() } else { fit };
                ui.add(Item::Sprite(
                    Sprite::new(frame).at((area.center() - frame.size() * zoom / 2.0).round()).scale(zoom),
                ));
            }
            Some(Thumbnail::Skeleton(_, skeleton)) => {
                let mut skeleton = skeleton.clone();
                let placed = area.fit(skeleton.bounds.size());
                let length = skeleton.puppet.player().clip().durations().iter().sum::<Duration>().as_nanos();
                skeleton.puppet.player_mut().seek(Duration::from_nanos_u128(time.as_nanos() % length));
                skeleton.place(placed.min, placed.size().x / skeleton.bounds.size().x);
                ui.add(Item::Puppet(Box::new(skeleton.puppet)));
            }
        }
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.all.len()
    }
}

fn upload(sheet: Sheet, motion: Option<MotionName>, cx: &mut Context) -> Result<Thumbnail> {
    let sheet = cx.atlas.add(sheet)?;
    Ok(match motion {
        Some(motion) => Thumbnail::Skeleton(sheet.clone(), Box::new(PosedSkeleton::new(&sheet, &motion, MAX_POSES)?)),
        None => Thumbnail::Frames(sheet.clone(), sheet.clip("all")?),
    })
}

/// A skeleton with its first motion, or else small frames from the first clip that moves.
fn make(paths: &[PathBuf], side: u32) -> Result<(Sheet, Option<MotionName>)> {
    let import = Import::default();
    let mut sheet = import.open_lazy(paths)?;
    let is_small = decoded_bytes(&sheet) <= MAX_BYTES;
    if let Some(motion) = animation::find(&sheet, None)?.motion.filter(|_| is_small) {
        return Ok((import.load(sheet)?.with_mipmaps(), Some(motion)));
    }
    if sheet.format() == Format::Still && is_small {
        sheet = Cutting::Detect(None).apply(&import, sheet)?;
    }
    Ok((sample(&sheet, side)?, None))
}

fn sample(sheet: &LazySheet, side: u32) -> Result<Sheet> {
    let moving = sheet.clips().skip(1).map(|(_, clip)| clip.clone()).find(|clip| clip.frames().len() > 1);
    let clip = match moving {
        Some(clip) => clip,
        None => sheet.clip("all")?,
    };
    let clip = clip.with_repeat(Repeat::Forever);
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
    let shrink = (side as f32 / largest.max_element() as f32).min(1.0);
    let small = |&frame: &usize| {
        let image = sheet.frames()[frame].image.decode()?;
        let size = (size_of(frame).as_vec2() * shrink).ceil().as_uvec2();
        Ok(Frame::new("", if shrink < 1.0 { imageops::thumbnail(&image, size.x, size.y) } else { image }))
    };
    let mut thumbnail = Sheet::new(shown.iter().map(small).collect::<Result<Vec<_>>>()?)?;
    thumbnail.set_clip("all", Clip::new(0..shown.len(), timing)?.with_direction(clip.direction()))?;
    Ok(thumbnail)
}
