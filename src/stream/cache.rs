//! The decoded frames of a stream, and the choice of which to decode and which to drop.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use super::plan::{Plan, Step};
use crate::atlas::Tile;
use crate::sheet::{FrameImage, LazyImage};

/// What keeping a frame costs besides its pixels.
const OVERHEAD_BYTES: u64 = 256;

/// A frame, and its mipmap levels if it has any.
pub(super) type Levels = Arc<[Tile]>;

#[derive(Clone, Default)]
enum Slot {
    #[default]
    Missing,
    Decoding,
    Ready(Levels),
    Failed,
}

enum Search {
    Found(usize),
    NoRoom,
    Covered,
}

pub(super) struct Cache {
    pub images: Vec<LazyImage>,
    slots: Vec<Slot>,
    /// The frames that are ready, oldest first.
    ready: VecDeque<usize>,
    plan: Plan,
    /// Whether the plan has nothing left to decode, which saves searching it.
    is_plan_done: bool,
    /// Frames outside the plan are decoded in order from here, while there is room.
    next_spare: usize,
    budget: u64,
    /// The memory of the frames that are ready or being decoded.
    bytes: u64,
    /// The part of `bytes` that is for frames being decoded.
    decoding: u64,
    /// A moving average of the time to decode a frame.
    latency: Duration,
    workers: u32,
}

impl Cache {
    pub fn new(budget: u64, workers: u32) -> Self {
        Self {
            images: Vec::new(),
            slots: Vec::new(),
            ready: VecDeque::new(),
            plan: Plan::default(),
            is_plan_done: false,
            next_spare: 0,
            budget,
            bytes: 0,
            decoding: 0,
            latency: Duration::ZERO,
            workers,
        }
    }

    /// Replaces the list of frames. Frames that are in both lists are not decoded again.
    pub fn replace(&mut self, images: Vec<LazyImage>) {
        let old = std::mem::replace(&mut self.images, images);
        let kept = old.iter().map(LazyImage::identity).zip(std::mem::take(&mut self.slots));
        let mut kept: HashMap<_, Slot> =
            kept.filter(|(_, slot)| matches!(slot, Slot::Ready(_) | Slot::Decoding)).collect();
        self.slots = self.images.iter().map(|image| kept.remove(&image.identity()).unwrap_or_default()).collect();
        self.ready = (0..self.slots.len()).filter(|&frame| self.levels(frame).is_some()).collect();
        self.bytes = (0..self.slots.len()).map(|frame| self.weight(frame)).sum();
        self.decoding = self.bytes - self.ready.iter().map(|&frame| self.weight(frame)).sum::<u64>();
        self.next_spare = 0;
        self.set_plan(Plan::default());
    }

    pub fn set_plan(&mut self, plan: Plan) -> Plan {
        self.is_plan_done = false;
        std::mem::replace(&mut self.plan, plan)
    }

    pub fn levels(&self, frame: usize) -> Option<&Levels> {
        if let Some(Slot::Ready(levels)) = self.slots.get(frame) { Some(levels) } else { None }
    }

    pub fn is_settled(&self, frame: usize) -> bool {
        matches!(self.slots[frame], Slot::Ready(_) | Slot::Failed)
    }

    /// The memory that a frame takes now.
    fn weight(&self, frame: usize) -> u64 {
        match &self.slots[frame] {
            Slot::Missing | Slot::Failed => 0,
            Slot::Decoding => self.decoding_bytes(frame),
            Slot::Ready(levels) => levels.iter().map(|tile| tile.pixels.len() as u64 + OVERHEAD_BYTES).sum(),
        }
    }

    /// While a frame is decoded, it exists both as an image and as tiles.
    fn decoding_bytes(&self, frame: usize) -> u64 {
        2 * (4 * self.images[frame].size().as_u64vec2().element_product() + OVERHEAD_BYTES)
    }

    fn set(&mut self, frame: usize, slot: Slot) {
        let old_weight = self.weight(frame);
        self.bytes -= old_weight;
        if let Slot::Decoding = self.slots[frame] {
            self.decoding -= old_weight;
        }
        self.slots[frame] = slot;
        let new_weight = self.weight(frame);
        self.bytes += new_weight;
        if let Slot::Decoding = self.slots[frame] {
            self.decoding += new_weight;
        }
    }

    /// Picks the frame to decode next, and makes room for it. `None` if there is nothing to do.
    pub fn claim(&mut self) -> Option<(usize, LazyImage)> {
        // If decoding is slower than playing, the frames that are decoded are spread evenly over the time.
        let spacing = self.latency / self.workers.max(1);
        let planned = match self.next_planned(spacing) {
            // Going back for skipped frames is costly in a GIF, so it is done only once the whole plan is covered.
            Search::Covered => self.next_planned(Duration::ZERO),
            other => other,
        };
        let is_missing = |step: &Step| matches!(self.slots[step.frame], Slot::Missing);
        self.is_plan_done = self.is_plan_done || !self.plan.steps.iter().any(is_missing);
        let frame = if let Search::Found(frame) = planned { frame } else { self.next_spare()? };
        self.set(frame, Slot::Decoding);
        self.evict_for(frame);
        Some((frame, self.images[frame].clone()))
    }

    /// The first missing frame that can be ready in time, and that is at least `spacing` after the last one that is not
    /// missing. It must fit in the budget along with the plan's earlier frames.
    fn next_planned(&self, spacing: Duration) -> Search {
        if self.is_plan_done {
            return Search::Covered;
        }
        let ready_at = self.plan.began.map(|began| began.elapsed() + self.latency);
        let mut bytes = 0;
        let mut last_start = None::<Duration>;
        for (rank, step) in self.plan.steps.iter().enumerate() {
            if !matches!(self.slots[step.frame], Slot::Missing) {
                // A frame that the plan shows several times is counted once.
                if self.plan.ranks[&step.frame] == rank {
                    bytes += self.weight(step.frame);
                }
                last_start = Some(step.start);
                continue;
            }
            let is_due = |ready_at| {
                step.end > ready_at
                    && last_start
                        .is_none_or(|last| step.start.saturating_sub(last) >= spacing || step.end == Duration::MAX)
            };
            if ready_at.is_none_or(is_due) {
                // However small the budget is, one frame must be decoded while another is shown.
                let has_room = bytes + self.decoding_bytes(step.frame) <= self.budget
                    || bytes <= self.decoding_bytes(step.frame) * 3 / 4;
                return if has_room { Search::Found(step.frame) } else { Search::NoRoom };
            }
        }
        Search::Covered
    }

    /// A frame outside the plan, if the mean size of the decoded frames suggests that all frames will fit.
    fn next_spare(&mut self) -> Option<usize> {
        let ready_bytes = self.bytes - self.decoding;
        let may_all_fit = match ready_bytes.checked_div(self.ready.len() as u64) {
            Some(mean) => mean.saturating_mul(self.slots.len() as u64) <= self.budget,
            None => self.plan.steps.is_empty(),
        };
        if !may_all_fit {
            return None;
        }
        self.next_spare +=
            self.slots[self.next_spare..].iter().take_while(|slot| !matches!(slot, Slot::Missing)).count();
        let frame = self.next_spare;
        let fits = frame < self.slots.len() && self.bytes + self.decoding_bytes(frame) <= self.budget;
        fits.then_some(frame)
    }

    /// Evicts frames until the cache is within budget: first the oldest outside the plan, then those the plan needs
    /// last.
    fn evict_for(&mut self, frame: usize) {
        let rank = |cache: &Self, frame: &usize| cache.plan.ranks.get(frame).copied();
        while self.bytes > self.budget {
            let unplanned = self.ready.iter().position(|old| rank(self, old).is_none());
            let later = (0..self.ready.len()).filter(|&at| rank(self, &self.ready[at]) > rank(self, &frame));
            let victim = unplanned.or_else(|| later.max_by_key(|&at| rank(self, &self.ready[at])));
            let Some(victim) = victim.and_then(|at| self.ready.remove(at)) else { return };
            self.set(victim, Slot::Missing);
            self.is_plan_done = false;
        }
    }

    /// Stores the result of decoding a claimed frame. `replace` may have moved or removed the frame since the claim.
    pub fn finish(&mut self, frame: usize, image: &LazyImage, levels: Option<Levels>, took: Duration) {
        // One slow frame, as after a seek in a GIF, says little about the next.
        self.latency = if self.latency.is_zero() { took } else { (self.latency * 3 + took.min(self.latency * 4)) / 4 };
        let is_claimed =
            |&frame: &usize| self.images.get(frame) == Some(image) && matches!(self.slots[frame], Slot::Decoding);
        let Some(frame) = std::iter::once(frame).chain(0..self.images.len()).find(is_claimed) else { return };
        match levels {
            Some(levels) => {
                self.ready.push_back(frame);
                self.set(frame, Slot::Ready(levels));
            }
            None => self.set(frame, Slot::Failed),
        }
    }
}

#[cfg(test)]
mod tests {
    use image::RgbaImage;

    use super::*;
    use crate::anim::{Clip, Player, Timing};

    const SIDE: u32 = 100;
    /// What one decoded frame takes: its tile has a border of one pixel.
    const FRAME_BYTES: u64 = 4 * (SIDE as u64 + 2).pow(2) + OVERHEAD_BYTES;

    fn cache(frames: usize, room_for: u64, workers: u32) -> (Cache, Player<usize>) {
        let mut cache = Cache::new(room_for * FRAME_BYTES, workers);
        cache.replace((0..frames).map(|_| RgbaImage::from_pixel(SIDE, SIDE, [255; 4].into()).into()).collect());
        (cache, Player::new(Clip::new(0..frames, Timing::Each(Duration::from_secs(100))).unwrap()))
    }

    /// Decodes until there is nothing to do, and returns the frames in the order in which they were claimed.
    fn drain(cache: &mut Cache, took: Duration) -> Vec<usize> {
        let decode = || {
            let (frame, image) = cache.claim()?;
            cache.finish(frame, &image, Some([Tile::new(&image.decode().unwrap())].into()), took);
            assert!(cache.bytes <= cache.budget);
            Some(frame)
        };
        std::iter::from_fn(decode).collect()
    }

    #[test]
    fn it_decodes_ahead_within_its_budget_in_either_direction() {
        let (mut cache, mut player) = cache(50, 6, 1);
        cache.set_plan(Plan::new(&player, true));
        assert_eq!(drain(&mut cache, Duration::ZERO), [0, 1, 2, 3, 4]);
        player.seek_frame(2).unwrap();
        player.set_speed(-1.0);
        cache.set_plan(Plan::new(&player, true));
        assert_eq!(drain(&mut cache, Duration::ZERO), [49, 48]);
        let cached: Vec<usize> = (0..50).filter(|&frame| cache.levels(frame).is_some()).collect();
        assert_eq!(cached, [0, 1, 2, 48, 49]);
    }

    #[test]
    fn a_paused_player_gets_its_neighbours_first_and_what_fits_is_kept_whole() {
        let (mut cache, mut player) = cache(2000, 2001, 1);
        player.seek_frame(9).unwrap();
        cache.set_plan(Plan::new(&player, false));
        let order = drain(&mut cache, Duration::ZERO);
        assert_eq!((&order[..6], order.len()), (&[9, 10, 11, 8, 7, 12][..], 2000));
    }

    #[test]
    fn slow_decoding_skips_frames_evenly_and_aims_ahead() {
        // A frame lasts 100 s, and two workers take 790 s for each, so they manage every fourth.
        let (mut cache, player) = cache(100, 6, 2);
        cache.latency = Duration::from_secs(790);
        cache.set_plan(Plan::new(&player, true));
        assert_eq!(drain(&mut cache, Duration::from_secs(790))[..4], [7, 11, 15, 19]);
    }

    #[test]
    fn frames_that_stay_are_not_decoded_again() {
        let (mut cache, _) = cache(3, 10, 1);
        drain(&mut cache, Duration::ZERO);
        let mut images = cache.images.clone();
        images.insert(1, RgbaImage::new(1, 1).into());
        cache.replace(images);
        assert_eq!(drain(&mut cache, Duration::ZERO), [1]);
    }
}
