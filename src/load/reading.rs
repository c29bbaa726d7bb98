//! Reads, decodes and trims a loader's sheets, in steps that a thread or a page's frames can take.

use std::collections::VecDeque;

use glam::UVec2;
use image::RgbaImage;

use super::Load;
use crate::atlas::{Arrival, Tile, TrimmedSheet};
use crate::error::{Result, notice};
use crate::formats::{Decoding, Import, Progress};
use crate::sheet::{LazySheet, Trimmed};

/// On a thread, a long sheet is decoded in about this many steps, between which progress is reported.
const STEPS: usize = 64;

pub(super) struct Reading {
    waiting: VecDeque<Load>,
    current: Option<(LazySheet, Import, Decoding<Vec<Tile>>)>,
    done: Vec<TrimmedSheet>,
    count: usize,
}

impl Reading {
    pub fn new(loads: Vec<Load>) -> Self {
        Self { count: loads.len(), waiting: loads.into(), current: None, done: Vec::new() }
    }

    /// From 0 to 1. Each sheet has an equal share.
    pub fn progress(&self) -> f32 {
        let share =
            |(sheet, _, decoding): &(LazySheet, _, Decoding<_>)| decoding.count() as f32 / sheet.frames.len() as f32;
        (self.done.len() as f32 + self.current.as_ref().map_or(0.0, share)) / self.count.max(1) as f32
    }

    /// Opens one sheet, or decodes some of its frames: in a page, one. After the last step, it returns the result.
    pub fn step(&mut self) -> Result<Option<Arrival>> {
        let Some((sheet, import, mut decoding)) = self.current.take() else {
            let Some(load) = self.waiting.pop_front() else {
                return Ok(Some(Arrival::new(std::mem::take(&mut self.done))));
            };
            let sheet = (load.read)(&load.import)?;
            let mut decoding = Decoding::new(&load.import, &sheet, true)?;
            // The game keeps a core.
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            decoding.threads = decoding.threads.min(cores - 1).max(1);
            self.current = Some((sheet, load.import, decoding));
            return Ok(None);
        };
        let frames = sheet.frames.len();
        let count = if cfg!(target_arch = "wasm32") { 1 } else { frames.div_ceil(STEPS).max(2 * decoding.threads) };
        let mipmaps = sheet.mipmaps;
        let trim = |image: Trimmed<'_>, size| Tile::levels(image.padded(size).into_owned(), mipmaps);
        decoding.decode(&sheet, count, &Progress::default(), trim)?;
        if decoding.count() < frames {
            self.current = Some((sheet, import, decoding));
            return Ok(None);
        }
        let blank = |size: UVec2| Tile::levels(RgbaImage::new(size.x, size.y), mipmaps);
        let sheet = decoding.into_sheet(&import, sheet, blank)?;
        for warning in sheet.warnings() {
            notice(warning);
        }
        self.done.push(sheet);
        Ok(None)
    }
}
