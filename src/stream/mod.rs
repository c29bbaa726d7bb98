//! Plays sequences that are too long to keep in memory, such as cut scenes.
//!
//! A [`FrameStream`] decodes a [`LazySheet`]'s frames ahead of a [`Player`], on all cores, into a cache of bounded
//! size.
//!
//! - Threads decode, premultiply and trim the next frames in playing order, and build their mipmaps. Only the frame
//!   that is shown and the one before it are in the atlas.
//! - The frames that are needed last are dropped first. A sequence that fits in the cache is decoded once.
//! - The stream measures how long a frame takes. When it is behind, it aims at the first frame that it can finish in
//!   time, and spreads the frames that it decodes evenly.
//! - A frame is padded to its full size while its mipmaps are built, and only the trimmed pixels are kept. So small
//!   sprites on a large canvas take little memory, but the first pass may skip frames.

mod cache;
mod plan;
mod workers;

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Waker;

use glam::Vec2;

use self::cache::Levels;
use self::plan::Plan;
use self::workers::Shared;
use crate::anim::Player;
use crate::atlas::{Atlas, FrameId};
use crate::error::{Error, Result, require};
use crate::sheet::LazySheet;

/// Enough for over a second of 1080p at 30 fps. It is smaller in a web page, which has at most 4 GiB of memory in all.
const DEFAULT_BUDGET: u64 = if cfg!(target_arch = "wasm32") { 128 << 20 } else { 384 << 20 };
/// How many of the frames that were passed without being shown are remembered.
const MAX_PASSED: usize = 256;

/// Decodes the frames that a player is about to show, and puts the current one in an atlas.
///
/// The player keeps the time, so seek, reverse or pause the player. If decoding falls behind, frames are skipped:
/// playback never slows down, and [`update`](Self::update) never waits. A sequence that fits in the cache is decoded
/// only once.
///
/// ```
/// use kineograph::stream::FrameStream;
/// use kineograph::{Camera, Canvas, Context, Import, Player, Result, Scene, Sprite, Timing};
///
/// struct CutScene {
///     stream: FrameStream,
///     player: Player<usize>,
/// }
///
/// impl CutScene {
///     fn new(_: &mut Context) -> Result<Self> {
///         let mut film = Import::default().open_lazy(&["assets/fox"])?;
///         film.set_timing(Timing::Rate(24.0))?;
///         Ok(Self { stream: FrameStream::new(&film), player: Player::new(film.clip("all")?) })
///     }
/// }
///
/// impl Scene for CutScene {
///     fn update(&mut self, cx: &mut Context) -> Result<()> {
///         self.player.advance(cx.dt);
///         self.stream.update(&self.player, &mut cx.atlas)
///     }
///
///     fn draw(&self, canvas: &mut Canvas) {
///         if let Some((_, frame)) = self.stream.shown() {
///             canvas.view(&Camera::default()).draw(Sprite::new(frame));
///         }
///     }
/// }
/// # kineograph::Headless::new(Default::default(), CutScene::new)?.render()?;
/// # Ok::<(), kineograph::Error>(())
/// ```
///
/// A browser has no threads for it, so there each update decodes the current frame itself.
#[doc(alias = "video", alias = "cutscene", alias = "ImageSequence")]
pub struct FrameStream {
    shared: Arc<Shared>,
    has_threads: bool,
    /// Each frame's pivot.
    pivots: Vec<Option<Vec2>>,
    /// The clip, the index in it and the speed that the plan was made for. The speed is 0 if the player stands still.
    planned_for: Option<(usize, usize, f64)>,
    /// The frames that were due since the one that is shown, latest last.
    passed: VecDeque<usize>,
    shown: Option<(usize, FrameId)>,
    uploads: Vec<Upload>,
}

/// A frame that is in the atlas.
struct Upload {
    levels: Levels,
    id: FrameId,
    /// Whether it has been handed out since the last update. If not, another frame may take its place.
    is_used: bool,
}

impl FrameStream {
    /// Starts to decode the sheet's frames, into a cache of 384 MiB, or 128 MiB in a browser.
    pub fn new(sheet: &LazySheet) -> Self {
        Self::with_cache_size(sheet, DEFAULT_BUDGET)
    }

    /// Like [`new`](Self::new), with a cache of this many bytes. The cache always has room for two frames.
    pub fn with_cache_size(sheet: &LazySheet, bytes: u64) -> Self {
        let (shared, has_threads) = Shared::start(bytes);
        let mut stream = Self {
            shared,
            has_threads,
            pivots: Vec::new(),
            planned_for: None,
            passed: VecDeque::new(),
            shown: None,
            uploads: Vec::new(),
        };
        stream.replace(sheet);
        stream
    }

    /// Plays another sheet. If it is a reload from a `Watcher`, only the files that changed are
    /// decoded again. The old frame is shown until a new one is ready, and its index is then out of date.
    pub fn replace(&mut self, sheet: &LazySheet) {
        self.pivots = sheet.frames.iter().map(|frame| frame.pivot).collect();
        self.planned_for = None;
        self.passed.clear();
        let mut state = self.shared.lock();
        state.mipmaps = sheet.mipmaps;
        state.cache.replace(sheet.frames.iter().map(|frame| frame.image.clone()).collect());
        self.shared.changed.notify_all();
    }

    /// Follows the player, and picks the frame to show. Call it once in each update, always with the same atlas.
    ///
    /// # Errors
    /// If the player's clip has a frame that the sheet does not. A frame that cannot be decoded is skipped, and
    /// reported by [`take_error`](Self::take_error).
    pub fn update(&mut self, player: &Player<usize>, atlas: &mut Atlas) -> Result<()> {
        if !self.has_threads {
            return self.wait(player, atlas);
        }
        self.plan(player, !(player.is_paused() || player.is_finished() || player.speed() == 0.0))?;
        self.show_latest(atlas)
    }

    /// Like [`update`](Self::update), but it waits for the player's frame. Use it for captures and tests, whose
    /// pictures must not depend on the machine's speed, or once before playing, so that the first frame is there.
    ///
    /// # Errors
    /// As for `update`.
    pub fn wait(&mut self, player: &Player<usize>, atlas: &mut Atlas) -> Result<()> {
        self.plan(player, false)?;
        let mut state = self.shared.lock();
        while !state.cache.is_settled(player.frame()) {
            let claim = if self.has_threads { None } else { state.cache.claim() };
            state = match claim {
                Some((frame, image)) => self.shared.decode(state, frame, image),
                None => self.shared.wait(state),
            };
        }
        drop(state);
        self.show_latest(atlas)
    }

    fn plan(&mut self, player: &Player<usize>, is_moving: bool) -> Result<()> {
        let key = Some((player.clip().identity(), player.index(), if is_moving { player.speed() } else { 0.0 }));
        let shown_frame = self.shown.map(|(frame, _)| frame);
        let latest_frame = self.passed.back().copied().or(shown_frame);
        if self.planned_for == key && latest_frame == Some(player.frame()) {
            return Ok(());
        }
        let plan = Plan::new(player, is_moving);
        let count = self.pivots.len();
        let highest = plan.steps.iter().map(|step| step.frame).max().unwrap_or(0);
        require!(highest < count, "the clip uses frame {highest}, but the stream's frames are 0 to {}", count - 1);
        let old = self.shared.lock().cache.set_plan(plan);
        self.shared.changed.notify_all();
        if is_moving && let Some(&rank) = old.ranks.get(&player.frame()) {
            // The frames that the player skipped since the old plan's first.
            self.passed.extend(old.steps.iter().take(rank).skip(1).map(|step| step.frame));
        }
        self.passed.push_back(player.frame());
        self.passed.drain(..self.passed.len().saturating_sub(MAX_PASSED));
        self.planned_for = key;
        Ok(())
    }

    fn show_latest(&mut self, atlas: &mut Atlas) -> Result<()> {
        let shown = self.shown.map(|(_, id)| id.serial());
        for upload in &mut self.uploads {
            upload.is_used = Some(upload.id.serial()) == shown;
        }
        let state = self.shared.lock();
        let latest = self
            .passed
            .iter()
            .enumerate()
            .rev()
            .find_map(|(at, &frame)| Some((at, state.cache.levels(frame)?.clone())));
        drop(state);
        if let Some((at, levels)) = latest {
            let frame = self.passed[at];
            let id = self.upload(frame, levels, atlas)?;
            self.shown = Some((frame, id));
            self.passed.drain(..=at);
        }
        Ok(())
    }

    fn upload(&mut self, frame: usize, levels: Levels, atlas: &mut Atlas) -> Result<FrameId> {
        let id = match self.uploads.iter().position(|upload| Arc::ptr_eq(&upload.levels, &levels)) {
            Some(at) => self.uploads.remove(at).id,
            None => {
                let unused_at = self.uploads.iter().position(|upload| !upload.is_used);
                let unused = unused_at.map(|at| self.uploads.remove(at).id);
                atlas.reuse_frame(unused, &levels)?
            }
        };
        self.uploads.push(Upload { levels, id, is_used: true });
        Ok(id.with_pivot(self.pivots[frame]))
    }

    /// The frame to draw, and its index in the sheet. It is the player's frame or, if that is not ready, the latest
    /// earlier frame that is ready. It is `None` until a first frame is ready. The id is valid until the next update.
    pub fn shown(&self) -> Option<(usize, FrameId)> {
        self.shown
    }

    /// Another frame to draw until the next update, such as an onion skin, if it is in the cache.
    pub fn get(&mut self, frame: usize, atlas: &mut Atlas) -> Option<FrameId> {
        let levels = self.shared.lock().cache.levels(frame)?.clone();
        self.upload(frame, levels, atlas).ok()
    }

    /// Whether the frame at this index of the sheet is decoded.
    pub fn is_cached(&self, frame: usize) -> bool {
        self.shared.lock().cache.levels(frame).is_some()
    }

    /// The error of the first frame since the last call that was missing or corrupt.
    pub fn take_error(&self) -> Option<Error> {
        self.shared.lock().error.take()
    }

    /// Wakes `waker` whenever a frame has been decoded. A scene that [rests](crate::Context::rest) should pass its
    /// [`Context::waker`](crate::Context::waker).
    pub fn set_waker(&self, waker: Waker) {
        self.shared.lock().waker = Some(waker);
    }

    /// Ends the stream, and frees the room that its frames take in the atlas. Merely dropping it leaves them there.
    pub fn close(mut self, atlas: &mut Atlas) {
        let ids: Vec<FrameId> = self.uploads.drain(..).map(|upload| upload.id).collect();
        atlas.remove_frames(&ids);
    }
}

impl Drop for FrameStream {
    fn drop(&mut self) {
        self.shared.lock().is_stopped = true;
        self.shared.changed.notify_all();
    }
}

impl std::fmt::Debug for FrameStream {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "FrameStream({} frames)", self.pivots.len())
    }
}
