//! The small images in the timeline's cells, which are made in the background.

use std::collections::HashMap;
use std::task::Waker;

use eframe::egui::{self, TextureFilter, TextureHandle, TextureOptions};
use kineograph::image::{RgbaImage, imageops};
use kineograph::sheet::{LazyImage, visible_bounds};

use crate::export::Studio;
use crate::viewer::job::{Job, in_background};
use crate::viewer::portraits;
use crate::viewer::stage::Pane;

/// In logical pixels.
const SIDE: f32 = 60.0;
/// Past this many, those out of view are dropped.
const MAX_KEPT: usize = 400;
const FILTER: TextureOptions = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// It lasts through any edit that leaves the pixels alone.
    Frame((usize, usize, Option<[u8; 3]>)),
    /// A pane's version, its clip, and an index into that.
    Pose(u64, usize, usize),
}

/// A frame is held along with its key, so that no other can come to have its identity.
type Wanted = (Key, Option<LazyImage>);

/// A reduced image, and its size before that.
type Small = (RgbaImage, egui::Vec2);

pub struct CellImage {
    pub texture: TextureHandle,
    /// In the frame's own pixels.
    pub size: egui::Vec2,
}

#[derive(Default)]
pub struct CellImages {
    /// There is no texture for what could not be drawn.
    made: HashMap<Key, (Option<CellImage>, Option<LazyImage>)>,
    wanted: Vec<Wanted>,
    job: Option<Job<Vec<Option<Small>>>>,
}

fn wanted(pane: &Pane, index: usize) -> Wanted {
    let playback = &pane.playback;
    if !playback.has_frames() {
        return (Key::Pose(pane.version, playback.clip, index), None);
    }
    let image = &pane.sheet().frames()[playback.player.clip().frames()[index]].image;
    (Key::Frame(image.identity()), Some(image.clone()))
}

/// Frames are often mostly empty, which would leave little to see.
fn trimmed(image: RgbaImage) -> RgbaImage {
    let Some((min, max)) = visible_bounds(&image) else { return RgbaImage::new(1, 1) };
    let size = (max - min).as_uvec2();
    imageops::crop_imm(&image, min.x as u32, min.y as u32, size.x, size.y).to_image()
}

fn reduced(image: RgbaImage, side: u32) -> Small {
    let size = egui::vec2(image.width() as f32, image.height() as f32);
    (portraits::fit(image, side), size)
}

impl CellImages {
    /// The image of the frame at this index of the pane's clip.
    pub fn get(&self, pane: &Pane, index: usize) -> Option<&CellImage> {
        self.made.get(&wanted(pane, index).0)?.0.as_ref()
    }

    pub fn update(
        &mut self,
        pane: &Pane,
        in_view: &[usize],
        waits: bool,
        studio: &Studio,
        waker: &Waker,
        interface: &egui::Context,
    ) {
        let mut missing: Vec<usize> =
            in_view.iter().copied().filter(|&index| !self.made.contains_key(&wanted(pane, index).0)).collect();
        missing.sort_unstable();
        missing.dedup();
        // A long sequence needs every core to play.
        if self.job.is_none() && !missing.is_empty() && (waits || !pane.is_long || pane.playback.is_idle()) {
            self.wanted = missing.iter().map(|&index| wanted(pane, index)).collect();
            let side = (SIDE * interface.pixels_per_point()) as u32;
            self.job = Some(self.start(pane, &missing, side, studio, waker));
        }
        let Some(images) = Job::finish(&mut self.job, waits) else { return };
        if self.made.len() > MAX_KEPT {
            let keys: Vec<Key> = in_view.iter().map(|&index| wanted(pane, index).0).collect();
            self.made.retain(|key, _| keys.contains(key));
        }
        let mut images = images.unwrap_or_default().into_iter();
        for (key, frame) in self.wanted.drain(..) {
            let texture = images.next().flatten().map(|(image, size)| CellImage {
                texture: interface.load_texture("a frame", portraits::for_egui(&image), FILTER),
                size,
            });
            self.made.insert(key, (texture, frame));
        }
    }

    fn start(
        &self,
        pane: &Pane,
        indices: &[usize],
        side: u32,
        studio: &Studio,
        waker: &Waker,
    ) -> Job<Vec<Option<Small>>> {
        if pane.playback.has_frames() {
            let frames: Vec<LazyImage> = self.wanted.iter().filter_map(|(_, frame)| frame.clone()).collect();
            let small = move |frame: &LazyImage| frame.decode().ok().map(|image| reduced(trimmed(image), side));
            return Job::new(waker.clone(), in_background(move || Ok(frames.iter().map(small).collect())));
        }
        let sheet = pane.sheet().clone();
        let animation = pane.playback.animation().clone();
        let times: Vec<_> = indices.iter().map(|&index| animation.clip.durations()[..index].iter().sum()).collect();
        let studio = studio.clone();
        Job::new(waker.clone(), async move {
            Ok(portraits::draw(&sheet, &animation, &times, Some(side), &studio)
                .await?
                .images
                .into_iter()
                .map(|image| Some(reduced(image, side)))
                .collect())
        })
    }
}
