//! Moving thumbnails. Those in view are made in the background, and those long out of view are freed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::task::Waker;
use std::time::Duration;

use eframe::egui::{self, TextureFilter, TextureHandle, TextureOptions};
use kineograph::Clip;
use kineograph::glam::{UVec2, Vec2};

use super::film::{self, Film};
use super::listing::{Entry, Kind};
use crate::export::Studio;
use crate::viewer::job::Job;
use crate::viewer::portraits;

/// In logical pixels.
pub const SIDE: f32 = 112.0;
/// How many thumbnails that are out of view are kept, for scrolling back.
const MAX_HIDDEN: usize = 96;
/// The most memory that those take together.
const MAX_HIDDEN_BYTES: usize = 128 << 20;
/// Each holds a whole decoded file, so this bounds the memory.
const MAX_LOADING: usize = 6;
/// Pixel art is magnified with hard edges.
const FILTER: TextureOptions = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };

pub enum Thumbnail {
    Loading(Job<Film>),
    Ready(Reel),
    Broken,
}

pub struct Reel {
    pub texture: TextureHandle,
    pub cell: UVec2,
    clip: Clip<usize>,
}

#[derive(Default)]
pub struct Thumbnails {
    /// Keyed by first path and number of paths. Each is stored with the number of the update that last showed it.
    all: HashMap<(PathBuf, usize), (Thumbnail, u64)>,
    updates: u64,
    /// Whether any that is in view has more than one frame.
    pub are_moving: bool,
}

fn key(entry: &Entry) -> (PathBuf, usize) {
    (entry.paths[0].clone(), entry.paths.len())
}

impl Thumbnails {
    pub fn get(&self, entry: &Entry) -> Option<&Thumbnail> {
        self.all.get(&key(entry)).map(|(thumbnail, _)| thumbnail)
    }

    pub fn update(
        &mut self,
        in_view: &[Entry],
        waits: bool,
        studio: &Studio,
        waker: &Waker,
        interface: &egui::Context,
    ) {
        self.updates += 1;
        self.are_moving = false;
        // One core is left for scrolling. In a browser the work is done at once, so each frame makes one thumbnail.
        let most = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, MAX_LOADING));
        let mut loading = self.all.values().filter(|(thumbnail, _)| matches!(thumbnail, Thumbnail::Loading(_))).count();
        let side = (SIDE * interface.pixels_per_point().min(2.0)) as u32;
        for entry in in_view.iter().filter(|entry| entry.kind != Kind::Other) {
            match self.all.get_mut(&key(entry)) {
                Some((thumbnail, shown)) => {
                    *shown = self.updates;
                    self.are_moving |= matches!(thumbnail, Thumbnail::Ready(reel) if reel.clip.frames().len() > 1);
                }
                None if loading < most || waits => {
                    let job = Job::new(waker.clone(), film::make(entry.clone(), side, studio.clone()));
                    self.all.insert(key(entry), (Thumbnail::Loading(job), self.updates));
                    loading += 1;
                }
                None => {}
            }
        }
        for (thumbnail, _) in self.all.values_mut() {
            if let Thumbnail::Loading(job) = thumbnail
                && let Some(made) = job.poll(waits)
            {
                *thumbnail = made.map_or(Thumbnail::Broken, |film| Thumbnail::Ready(Reel::new(film, interface)));
            }
        }
        let is_hidden = |(_, shown): &&(Thumbnail, u64)| *shown < self.updates;
        let mut hidden: Vec<_> = self.all.values().filter(is_hidden).collect();
        hidden.sort_unstable_by_key(|(_, shown)| Reverse(*shown));
        let mut bytes = 0;
        let first_surplus = hidden.iter().enumerate().find(|(count, (thumbnail, _))| {
            bytes += if let Thumbnail::Ready(reel) = thumbnail { reel.texture.byte_size() } else { 0 };
            *count >= MAX_HIDDEN || bytes > MAX_HIDDEN_BYTES
        });
        let oldest = first_surplus.map_or(0, |(_, (_, shown))| *shown);
        self.all.retain(|_, (thumbnail, shown)| *shown > oldest || matches!(thumbnail, Thumbnail::Loading(_)));
    }
}

impl Reel {
    fn new(Film { image, cell, clip }: Film, interface: &egui::Context) -> Self {
        Self { texture: interface.load_texture("a thumbnail", portraits::for_egui(&image), FILTER), cell, clip }
    }

    /// The part of the texture to show at this time.
    pub fn uv(&self, time: Duration) -> egui::Rect {
        let size = Vec2::from(<[f32; 2]>::from(self.texture.resolution_vec2()));
        let min = film::cell_corner(self.clip.frame_at(time), self.cell);
        let max = min + self.cell.as_vec2();
        egui::Rect::from_min_max((min / size).to_array().into(), (max / size).to_array().into())
    }
}
