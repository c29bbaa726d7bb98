//! Gives random access to an animation whose frames are each painted over the ones before.
//!
//! The canvas is saved at regular checkpoints and for the latest frames, so playing forwards costs one patch a frame,
//! and a seek replays only from the checkpoint before it. Patches are decoded outside the lock, on the callers'
//! threads.

use std::collections::{BTreeMap, VecDeque};
use std::io::{Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbaImage;

use super::patches::{Animation, Disposal, take_vec};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::read::cache::Cache;
use crate::read::job::decoded_bytes;
use crate::sheet::{FrameSource, Overhead, Trimmed};

/// What keeping an image costs besides its pixels.
const OVERHEAD_BYTES: u64 = 1024;
/// Threads ask for neighbouring frames in any order, so the canvases of this many are worth keeping.
const MAX_RECENT: u64 = 64;

pub(super) struct Compositor {
    file: InputFile,
    animation: Animation,
    /// The frames that do not depend on earlier ones, in order.
    keyframes: Vec<usize>,
    patches: Cache<usize, (RgbaImage, bool)>,
    checkpoint_interval: usize,
    max_recent: usize,
    saved: Mutex<Saved>,
    overhead: Overhead,
}

#[derive(Default)]
struct Saved {
    /// What the canvas holds before each of these frames is painted.
    canvases: BTreeMap<usize, RgbaImage>,
    /// The saved frames that are not checkpoints, oldest first.
    recent: VecDeque<usize>,
}

impl Compositor {
    /// It keeps about `budget` bytes of images.
    pub fn new(file: InputFile, animation: Animation, budget: u64) -> Self {
        let Animation { size, patches, .. } = &animation;
        let is_keyframe = |&index: &usize| {
            let patch = &patches[index];
            let before = &patches[index.saturating_sub(1)];
            let replaces_all = patch.covers(*size) && !patch.blends && patch.disposal != Disposal::Restore;
            index == 0 || replaces_all || (before.covers(*size) && before.disposal == Disposal::Clear)
        };
        let canvases = budget / (decoded_bytes(*size) + OVERHEAD_BYTES);
        let keyframes: Vec<_> = (0..patches.len()).filter(is_keyframe).collect();
        let checkpoint_interval = patches.len().div_ceil((canvases / 2).max(1) as usize).max(MAX_RECENT as usize / 4);
        let max_recent = (canvases / 4).clamp(1, MAX_RECENT) as usize;
        // One extra canvas is saved before the oldest is evicted. A keyframe needs no saved canvas.
        let saved = (patches.len() / checkpoint_interval + max_recent + 1).min(patches.len() - keyframes.len());
        // A GIF's patch may be larger than the canvas.
        let patch_bytes = || patches.iter().map(|patch| decoded_bytes(patch.size));
        let overhead = Overhead {
            cache: saved as u64 * decoded_bytes(*size) + patch_bytes().sum::<u64>().min(budget / 4),
            // The patch, and what it is decoded from.
            each_thread: 2 * patch_bytes().max().unwrap_or(0),
        };
        Self {
            keyframes,
            patches: Cache::new(budget / 4),
            checkpoint_interval,
            max_recent,
            overhead,
            saved: Mutex::default(),
            file,
            animation,
        }
    }

    fn patch(&self, index: usize) -> Result<Arc<(RgbaImage, bool)>> {
        let patch = &self.animation.patches[index];
        // The cache only has to hand a patch from the thread that decodes it to one that replays it.
        let weight = decoded_bytes(patch.size).max(OVERHEAD_BYTES * MAX_RECENT);
        self.patches.get(index, weight, || {
            let mut reader = self.file.reader()?;
            let bytes = reader.seek(SeekFrom::Start(patch.bytes.start)).map_err(Cause::from);
            let bytes = bytes.and_then(|start| take_vec(&mut reader, patch.bytes.end - start));
            let image = bytes.and_then(|bytes| (self.animation.codec)(patch, &bytes));
            image.map_err(|cause| self.file.error(cause.prefixed(format!("frame {index}: "))))
        })
    }

    /// The canvas that the frame is painted over.
    fn canvas_before(&self, index: usize) -> RgbaImage {
        let blank = || RgbaImage::new(self.animation.size.x, self.animation.size.y);
        let keyframe = self.keyframes[self.keyframes.partition_point(|&keyframe| keyframe <= index) - 1];
        if keyframe == index {
            return blank();
        }
        let mut saved = self.saved.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = saved.canvases.range(keyframe..=index).next_back();
        let (start, mut canvas) = match nearest {
            Some((at, canvas)) => (*at, canvas.clone()),
            None => (keyframe, blank()),
        };
        for (at, patch) in (start..index).zip(&self.animation.patches[start..]) {
            match patch.disposal {
                // A corrupt patch is reported when its own frame is decoded.
                Disposal::Keep => {
                    if let Ok(decoded) = self.patch(at) {
                        patch.paint(&mut canvas, &decoded.0);
                    }
                }
                Disposal::Clear => patch.clear(&mut canvas),
                Disposal::Restore => {}
            }
            let is_checkpoint = (at + 1).is_multiple_of(self.checkpoint_interval);
            if is_checkpoint || index - at <= self.max_recent {
                saved.canvases.insert(at + 1, canvas.clone());
                if !is_checkpoint {
                    saved.recent.push_back(at + 1);
                }
            }
            if saved.recent.len() > self.max_recent
                && let Some(oldest) = saved.recent.pop_front()
            {
                saved.canvases.remove(&oldest);
            }
        }
        canvas
    }
}

impl FrameSource for Compositor {
    fn decode(&self, index: usize) -> Result<Trimmed<'_>> {
        let (image, is_whole) = &*self.patch(index)?;
        let mut canvas = self.canvas_before(index);
        self.animation.patches[index].paint(&mut canvas, image);
        let damage = (!is_whole).then(|| format!("frame {index}: some of its pixels are missing"));
        Ok(Trimmed { damage, ..Trimmed::whole(canvas) })
    }

    fn overhead(&self) -> Overhead {
        self.overhead
    }

    fn path(&self) -> &Path {
        &self.file.path
    }
}
