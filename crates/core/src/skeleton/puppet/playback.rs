//! A puppet's current motion, its clock, and the motions that are fading out.

use std::time::Duration;

use crate::anim::{Clip, Events, Player};

/// A fading motion with less weight than this cannot be seen, and is dropped. That bounds how many there are.
const MIN_WEIGHT: f32 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Playback {
    pub motion: usize,
    pub player: Player<usize>,
    /// Nanoseconds, scaled by the player's speed. It keeps running through changes of motion and past a motion's end.
    pub clock: i128,
    /// How far the clock has run past the end of the motion or, if negative, past its start.
    overrun: i128,
    /// The motions that are fading out, with their players and relative weights, which add up to 1.
    fading: Vec<(usize, Player<usize>, f32)>,
    fade_left: u128,
    fade_length: u128,
}

impl Playback {
    pub fn new(motion: usize, clip: Clip<usize>) -> Self {
        let player = Player::new(clip);
        Self { motion, player, clock: 0, overrun: 0, fading: Vec::new(), fade_left: 0, fade_length: 1 }
    }

    /// Returns the events, and how far the clock moved.
    #[inline]
    pub fn advance(&mut self, nanos: i128) -> (Events, i128) {
        let (events, moved, past_end) = self.player.advance_by(nanos);
        self.clock = self.clock.wrapping_add(moved);
        if moved != 0 {
            let continues = self.player.is_finished() && self.overrun.signum() == moved.signum();
            self.overrun = past_end.saturating_add(if continues { self.overrun } else { 0 });
        }
        if self.is_fading() && !self.player.is_paused() {
            self.fade_left = self.fade_left.saturating_sub(nanos.unsigned_abs());
            for (_, player, _) in &mut self.fading {
                drop(player.advance_by(moved));
            }
        }
        (events, moved)
    }

    /// When a parent's time runs backwards, a nested motion that has ended must stay at its end until the overrun
    /// is undone. This takes the overrun out of `nanos`, and returns the rest.
    pub fn consume_overrun(&mut self, nanos: i128) -> i128 {
        let speed = self.player.speed();
        if self.player.is_paused() || self.overrun as f64 * nanos as f64 * speed >= 0.0 {
            return nanos;
        }
        let consumed = nanos.signum() * nanos.abs().min((self.overrun as f64 / speed).abs() as i128);
        let moved = if consumed == nanos { (consumed as f64 * speed) as i128 } else { -self.overrun };
        self.overrun += moved;
        self.clock = self.clock.wrapping_add(moved);
        nanos - consumed
    }

    pub fn start(&mut self, motion: usize, clip: Clip<usize>, fade: Duration) {
        let old_weight = self.outgoing_weight();
        for (.., weight) in &mut self.fading {
            *weight *= old_weight;
        }
        let mut outgoing = self.player.clone();
        // The outgoing player is advanced by the clock's movement, which already includes the speed.
        outgoing.set_speed(1.0);
        outgoing.resume();
        self.fading.push((self.motion, outgoing, 1.0 - old_weight));
        self.fading.retain(|(.., weight)| *weight >= MIN_WEIGHT);
        let total: f32 = self.fading.iter().map(|(.., weight)| weight).sum();
        for (.., weight) in &mut self.fading {
            *weight /= total;
        }
        let fade = if self.fading.is_empty() { Duration::ZERO } else { fade };
        self.fade_left = fade.as_nanos();
        self.fade_length = fade.as_nanos().max(1);
        self.motion = motion;
        self.overrun = 0;
        self.player.start(clip);
    }

    /// The same point of a motion in a later edition of the skeleton. Any fade ends.
    pub fn carried_on(&self, motion: usize, clip: Clip<usize>) -> Self {
        let mut player = self.player.clone();
        player.carry_on_in(clip);
        Self { motion, player, fading: Vec::new(), fade_left: 0, ..*self }
    }

    /// Call this after seeking or restarting the player. It sets the clock to match, and ends any fade.
    pub fn sync_after_seek(&mut self) {
        self.clock = self.player.time().as_nanos() as i128;
        self.overrun = 0;
        self.fade_left = 0;
    }

    #[inline]
    pub fn is_fading(&self) -> bool {
        self.fade_left > 0
    }

    fn outgoing_weight(&self) -> f32 {
        if self.is_fading() { (self.fade_left as f64 / self.fade_length as f64) as f32 } else { 0.0 }
    }

    /// Each motion that contributes to the pose, with its fractional frame and its weight. The current one is first.
    #[inline]
    pub fn weighted_motions(&self) -> impl Iterator<Item = (usize, f32, f32)> {
        let outgoing = self.outgoing_weight();
        let fading = if self.is_fading() { self.fading.as_slice() } else { &[] };
        let fading =
            fading.iter().map(move |(motion, player, weight)| (*motion, player.playhead().0, weight * outgoing));
        std::iter::once((self.motion, self.player.playhead().0, 1.0 - outgoing)).chain(fading)
    }

    /// The clock's value when the current pass through the motion entered `frame`.
    pub fn clock_at(&self, frame: usize) -> i128 {
        let since = i128::from(self.player.playhead().1) - self.player.clip().start_of(frame);
        self.clock.wrapping_sub(since.saturating_add(self.overrun))
    }
}
