//! The threads that decode a stream's frames.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use web_time::Instant;

use super::cache::{Cache, Levels};
use crate::atlas::Tile;
use crate::error::{Cause, Error, Result};
use crate::sheet::{FrameImage, LazyImage};

/// What a stream shares with its threads.
pub(super) struct Shared {
    state: Mutex<State>,
    /// Signals that there may be work, or that a frame is ready.
    pub changed: Condvar,
}

pub(super) struct State {
    pub cache: Cache,
    pub mipmaps: bool,
    /// The first failure that has not been taken.
    pub error: Option<Error>,
    pub waker: Option<Waker>,
    pub is_stopped: bool,
}

impl Shared {
    /// Starts the decoder threads. Also returns whether any could be started; in a browser, none can.
    pub fn start(budget: u64) -> (Arc<Self>, bool) {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let cache = Cache::new(budget, cores as u32);
        let state = State { cache, mipmaps: false, error: None, waker: None, is_stopped: false };
        let shared = Arc::new(Self { state: Mutex::new(state), changed: Condvar::new() });
        let mut has_threads = false;
        for _ in 0..cores {
            let shared = Arc::clone(&shared);
            let builder = std::thread::Builder::new().name("kineograph decoder".to_owned());
            has_threads |= builder.spawn(move || shared.work()).is_ok();
        }
        (shared, has_threads)
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn wait<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut state = self.lock();
        while !state.is_stopped {
            state = match state.cache.claim() {
                Some((frame, image)) => self.decode(state, frame, image),
                None => self.wait(state),
            };
        }
    }

    /// Decodes a claimed frame. The lock is released meanwhile.
    pub fn decode<'a>(&'a self, state: MutexGuard<'a, State>, frame: usize, image: LazyImage) -> MutexGuard<'a, State> {
        let mipmaps = state.mipmaps;
        let start = Instant::now();
        drop(state);
        // A decoder's panic must not leave the frame claimed, or whoever waits for it would wait forever.
        let decoded = catch_unwind(AssertUnwindSafe(|| tiles(&image, mipmaps)));
        let (levels, error) = match decoded.unwrap_or_else(|_| Err(Error::file(image.path(), "its decoder failed"))) {
            Ok((levels, damage)) => (Some(levels), damage),
            Err(error) => (None, Some(error)),
        };
        let mut state = self.lock();
        state.cache.finish(frame, &image, levels, start.elapsed());
        state.error = state.error.take().or(error);
        let waker = state.waker.clone();
        drop(state);
        self.changed.notify_all();
        if let Some(waker) = waker {
            waker.wake();
        }
        self.lock()
    }
}

/// Decodes an image into atlas tiles. Also returns what was wrong, if only some of the frame could be read.
fn tiles(image: &LazyImage, mipmaps: bool) -> Result<(Levels, Option<Error>)> {
    let mut trimmed = image.trimmed()?;
    let damage = trimmed.damage.take().map(|damage| Error::in_file(image.path(), Cause::corrupt(damage)));
    Ok((Tile::levels(trimmed.padded(image.size()).into_owned(), mipmaps).into(), damage))
}
