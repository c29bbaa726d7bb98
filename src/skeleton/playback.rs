//! Which motions a puppet is in, and how far through each.

use std::time::Duration;

use crate::anim::{Clip, Events, Player};

/// When a fade interrupts more fades than this, the faintest motion is dropped.
const MOST_FADING: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Playback {
    pub motion: usize,
    pub player: Player<usize>,
    /// Nanoseconds at the player's speed, through every motion and past their ends.
    pub clock: i128,
    /// How far that has gone past the end of the motion or, if negative, past its start.
    overrun: i128,
    /// Motions on their way out, each with its share of what the current one does not have yet.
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
            let goes_on = self.player.is_finished() && self.overrun.signum() == moved.signum();
            self.overrun = past_end.saturating_add(if goes_on { self.overrun } else { 0 });
        }
        if self.is_fading() && !self.player.is_paused() {
            self.fade_left = self.fade_left.saturating_sub(nanos.unsigned_abs());
            self.fading.iter_mut().for_each(|(_, player, _)| drop(player.advance_by(moved)));
        }
        (events, moved)
    }

    /// When a parent's time runs back, a motion that ended some while ago has that while to wait.
    /// This spends it, and returns what is left of `nanos`.
    pub fn wait_out(&mut self, nanos: i128) -> i128 {
        let speed = self.player.speed();
        if self.player.is_paused() || self.overrun as f64 * nanos as f64 * speed >= 0.0 {
            return nanos;
        }
        let waited = nanos.signum() * nanos.abs().min((self.overrun as f64 / speed).abs() as i128);
        let moved = if waited == nanos { (waited as f64 * speed) as i128 } else { -self.overrun };
        (self.overrun, self.clock) = (self.overrun + moved, self.clock.wrapping_add(moved));
        nanos - waited
    }

    pub fn start(&mut self, motion: usize, clip: Clip<usize>, fade: Duration) {
        let kept = self.outgoing_share();
        self.fading.iter_mut().for_each(|(.., share)| *share *= kept);
        let mut outgoing = self.player.clone();
        // It goes by the clock, which has the speed in it already.
        outgoing.set_speed(1.0);
        outgoing.resume();
        self.fading.push((self.motion, outgoing, 1.0 - kept));
        self.fading.retain(|(.., share)| *share > 0.0);
        self.fading.sort_unstable_by(|one, other| other.2.total_cmp(&one.2));
        self.fading.truncate(MOST_FADING);
        let total: f32 = self.fading.iter().map(|(.., share)| share).sum();
        self.fading.iter_mut().for_each(|(.., share)| *share /= total);
        (self.fade_left, self.fade_length) = (fade.as_nanos(), fade.as_nanos().max(1));
        (self.motion, self.overrun) = (motion, 0);
        self.player.start(clip);
    }

    /// Sets the clock by the player, which has been put elsewhere, and ends any fade.
    pub fn jumped(&mut self) {
        (self.clock, self.overrun, self.fade_left) = (self.player.time().as_nanos() as i128, 0, 0);
    }

    #[inline]
    pub fn is_fading(&self) -> bool {
        self.fade_left > 0
    }

    fn outgoing_share(&self) -> f32 {
        if self.is_fading() { (self.fade_left as f64 / self.fade_length as f64) as f32 } else { 0.0 }
    }

    /// Each motion that has a say, with its frame and its share. The current one is first.
    #[inline]
    pub fn shares(&self) -> impl Iterator<Item = (usize, f32, f32)> {
        let outgoing = self.outgoing_share();
        let fading = if self.is_fading() { self.fading.as_slice() } else { &[] };
        let fading = fading.iter().map(move |(motion, player, share)| (*motion, player.playhead().0, share * outgoing));
        std::iter::once((self.motion, self.player.playhead().0, 1.0 - outgoing)).chain(fading)
    }

    /// What the clock read when this pass of the motion entered a frame.
    pub fn clock_at(&self, frame: usize) -> i128 {
        let since = i128::from(self.player.playhead().1) - self.player.clip().start_of(frame);
        self.clock.wrapping_sub(since.saturating_add(self.overrun))
    }
}
