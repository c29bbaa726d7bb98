//! Collects the events of nested skeletons, slot by slot.
//!
//! Each keyframe of a slot begins a run of one attachment. To pose the slot, only the last run of an advance is needed.
//! The earlier ones are played here, so that a late frame loses none of their events.

use super::playback::Playback;
use super::pose::Passage;
use super::state::{AttachmentState, Puppet, SlotState};
use crate::anim::{Clip, Event};
use crate::error::{Result, notice_once};
use crate::skeleton::keyframes::Keyframes;

/// The limit on a slot's runs in one advance. Without it, an advance would cost work in proportion to the elapsed time.
const MAX_RUNS: usize = 1024;
/// A run stops this many nanoseconds short of its keyframe. Durations are rounded, so a nested loop that is as long as its
/// run could otherwise begin again at the last instant.
const MARGIN: i128 = 1000;

type SlotKeys = Keyframes<Option<usize>>;

/// A moment of the current motion.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    frame: f32,
    /// Nanoseconds since this pass through the motion began.
    age: i128,
}

impl Moment {
    #[inline]
    pub fn of(playback: &Playback) -> Self {
        Self { frame: playback.player.playhead().0, age: playback.clock.wrapping_sub(playback.clock_at(0)) }
    }
}

/// The time from one of a slot's keyframes to the next. Its times are nanoseconds from the start of the advance.
#[derive(Clone, Copy)]
struct Run<'a> {
    keys: &'a SlotKeys,
    clip: &'a Clip<usize>,
    key: usize,
    pass_start: i128,
}

impl<'a> Run<'a> {
    fn at(moment: Moment, time: i128, keys: &'a SlotKeys, clip: &'a Clip<usize>) -> Self {
        Self { keys, clip, key: keys.index_at(moment.frame), pass_start: time - moment.age }
    }

    /// When a keyframe is reached within a pass. The first counts from the start, and any past the last is the end.
    fn offset_of(&self, key: usize) -> i128 {
        let frames = self.clip.frames().len();
        let frame = self.keys.0.get(key).map_or(frames, |(frame, ..)| *frame as usize);
        if key == 0 { 0 } else { self.clip.start_of(frame.min(frames)) }
    }

    fn start(&self) -> i128 {
        self.pass_start + self.offset_of(self.key)
    }

    fn end(&self) -> i128 {
        self.pass_start + self.offset_of(self.key + 1)
    }

    fn is(&self, other: &Self) -> bool {
        self.key == other.key && (self.pass_start - other.pass_start).abs() < MARGIN
    }

    fn neighbour(self, is_forward: bool) -> Self {
        let count = self.keys.0.len();
        let pass = self.offset_of(count);
        match (is_forward, self.key) {
            (true, key) if key + 1 == count => Self { key: 0, pass_start: self.pass_start + pass, ..self },
            (true, key) => Self { key: key + 1, ..self },
            (false, 0) => Self { key: count - 1, pass_start: self.pass_start - pass, ..self },
            (false, key) => Self { key: key - 1, ..self },
        }
    }
}

impl<F: Copy> Puppet<F> {
    /// Every event, in the last advance, of the skeletons that a slot showed. That includes any that a keyframe restarted
    /// or took away during it, for up to 1,024 keyframes.
    ///
    /// # Errors
    /// If there is no such slot.
    pub fn nested_events(&self, slot: &str) -> Result<impl Iterator<Item = Event> + '_> {
        Ok(self.slots[self.slot(slot)?].events.iter().cloned().flatten())
    }

    /// A quick test, which spares most puppets the work in this file.
    #[inline]
    pub(super) fn may_have_nested(&self) -> bool {
        self.skeleton.depth() > 1 || !self.attached.is_empty()
    }

    pub(super) fn clear_nested_events(&mut self) {
        if !self.may_have_nested() {
            return;
        }
        for slot in &mut self.slots {
            slot.events.clear();
            for state in &mut slot.states {
                if let AttachmentState::Nested(puppet) = state {
                    puppet.clear_nested_events();
                }
            }
        }
    }

    /// Call this when the playback has `moved` on from `before`, and before the pose is updated.
    pub(super) fn play_passed_runs(&mut self, before: Moment, moved: i128) {
        let motion = &self.skeleton.armature.motions[self.playback.motion];
        let now = Moment::of(&self.playback);
        for (slot, keys) in &motion.tracks.attachments {
            let slot = &mut self.slots[*slot];
            let has_nested = slot.states.iter().any(|state| matches!(state, AttachmentState::Nested(_)));
            if has_nested && keys.0.len() > 1 && slot.forced.is_none() {
                let clip = self.playback.player.clip();
                slot.play_runs(Run::at(before, 0, keys, clip), Run::at(now, moved, keys, clip), moved);
            }
        }
    }
}

impl<F: Copy> SlotState<F> {
    /// Plays each run from `first` to `last`, which the clock reached when it had `moved`.
    fn play_runs(&mut self, first: Run<'_>, last: Run<'_>, moved: i128) {
        let is_forward = moved > 0;
        let has_passed_key = if is_forward { last.start() > first.start() } else { last.start() < first.start() };
        if !has_passed_key || first.is(&last) {
            return;
        }
        let mut run = first;
        for count in 0..MAX_RUNS {
            // A nested puppet may be advanced many times in one advance of the outermost, so its total is limited too.
            if self.events.len() >= MAX_RUNS {
                break;
            }
            let is_last = run.is(&last);
            let attachment = run.keys.0[run.key].1.and_then(|index| self.states.get_mut(index));
            if let Some(AttachmentState::Nested(puppet)) = attachment
                && (is_last || run.end() > run.start())
            {
                let mut entry = 0;
                if count > 0 {
                    entry = if is_forward { run.start() } else { run.end() - MARGIN };
                    puppet.rewind();
                    if !is_forward {
                        puppet.advance_by(entry - run.start(), Passage::Skipped);
                    }
                }
                let exit = match (is_last, is_forward) {
                    (true, _) => moved,
                    (false, true) => (run.end() - MARGIN).max(entry),
                    (false, false) => (run.start() + MARGIN).min(entry),
                };
                puppet.follow_parent(exit - entry, Passage::Played);
                self.events.push(puppet.events());
                // Time that was deferred to the next advance would be lost with the run.
                while !is_last && puppet.deferred != 0 && self.events.len() < MAX_RUNS {
                    puppet.advance_by(0, Passage::Played);
                    self.events.push(puppet.events());
                }
            }
            if is_last {
                return;
            }
            run = run.neighbour(is_forward);
        }
        notice_once!("some events of a nested skeleton are left out: the limit is {MAX_RUNS} keyframes in one advance");
    }
}
