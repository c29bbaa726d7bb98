//! Reads video through the user's `ffmpeg`, a frame at a time. No shell is involved.

mod ffmpeg;
mod index;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use glam::UVec2;
use image::RgbaImage;

use self::ffmpeg::{Input, Running};
use self::index::Index;
use super::builder::SheetBuilder;
use super::job::{Job, decoded_bytes};
use crate::error::{Cause, Error, Result};
use crate::files::{InputFile, Store};
use crate::sheet::{Format, FrameSource, LazySheet, Overhead, Trimmed};

/// Starting ffmpeg again takes about as long as reading this many frames.
const RESTART_FRAMES: usize = 24;
/// Threads ask for frames slightly out of order, so this many are kept at most.
const MAX_RECENT: u64 = 128;

pub(super) fn read(job: &mut Job, file: &InputFile, container: &'static str) -> Result<LazySheet> {
    if !matches!(job.locator.store, Store::Disk) {
        return Err(file.error(Cause::unsupported("it is a video, which ffmpeg reads only from a disk")));
    }
    let file_error = |cause| file.error(cause);
    let mut input = Input { path: file.path.clone(), container, decoder: None, is_hdr: false };
    let index = Index::read(&input).map_err(file_error)?;
    // ffmpeg's own decoders of VP8 and VP9 drop the alpha. A build may lack the ones that keep it.
    input.decoder = [("vp8", "libvpx"), ("vp9", "libvpx-vp9")]
        .into_iter()
        .find(|(codec, _)| *codec == index.codec)
        .map(|pair| pair.1);
    let size = ffmpeg::measure(&input).or_else(|cause| match input.decoder.take() {
        Some(_) => ffmpeg::measure(&input)
            .inspect(|_| job.warn(file, "this ffmpeg has no libvpx, so any transparency is lost")),
        None => Err(cause),
    });
    let size = size.map_err(file_error)?;
    input.is_hdr = ffmpeg::is_hdr(&input).map_err(file_error)?;
    job.reserve_frames(index.starts.len(), size).map_err(file_error)?;
    if let Some(complaint) = &index.complaint {
        job.warn(file, format!("ffmpeg said: {complaint}"));
    }
    let durations = index.durations();
    let max_recent = (job.cache_budget() / decoded_bytes(size)).clamp(1, MAX_RECENT) as usize;
    let source = VideoSource { input, index, size, max_recent, state: Mutex::default() };
    job.check_decoding(size, source.overhead()).map_err(file_error)?;
    let mut builder = SheetBuilder::numbered(Format::Video, file, durations.len(), size, Arc::new(source));
    builder.durations = durations;
    builder.finish(job, file)
}

struct VideoSource {
    input: Input,
    index: Index,
    size: UVec2,
    max_recent: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The decoder, and the frame that it gives next.
    running: Option<(Running, usize)>,
    recent: VecDeque<(usize, RgbaImage)>,
}

impl VideoSource {
    fn frame(&self, wanted: usize) -> Result<RgbaImage, Cause> {
        let State { running, recent } = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, image)) = recent.iter().find(|(index, _)| *index == wanted) {
            return Ok(image.clone());
        }
        let is_on_the_way = |next: usize| next <= wanted && self.index.keyframe_before(wanted) <= next + RESTART_FRAMES;
        let (mut decoder, mut next) = match running.take() {
            Some((decoder, next)) if is_on_the_way(next) => (decoder, next),
            _ => {
                // The frames since the keyframe are decoded anyway, and playing backwards wants them next.
                let first = self.index.keyframe_before(wanted).max((wanted + 1).saturating_sub(self.max_recent));
                (ffmpeg::decode(&self.input, self.index.time_before(first), self.size)?, first)
            }
        };
        loop {
            let image = decoder.read_frame(self.size)?;
            if recent.len() >= self.max_recent {
                recent.pop_front();
            }
            recent.push_back((next, image.clone()));
            next += 1;
            if next > wanted {
                *running = (next < self.index.starts.len()).then_some((decoder, next));
                return Ok(image);
            }
        }
    }
}

impl FrameSource for VideoSource {
    fn decode(&self, index: usize) -> Result<Trimmed<'_>> {
        self.frame(index).map(Trimmed::whole).map_err(|cause| Error::in_file(&self.input.path, cause))
    }

    fn overhead(&self) -> Overhead {
        Overhead { cache: self.max_recent as u64 * decoded_bytes(self.size), each_thread: 0 }
    }

    fn path(&self) -> &Path {
        &self.input.path
    }
}
