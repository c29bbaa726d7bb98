//! A playhead on a clip.

use std::ops::Range;
use std::time::Duration;

use super::events::{Pending, StepEvents};
use super::timeline::{Position, div_rem, saturating_duration};
use super::{Clip, Events};
use crate::error::{Result, notice_once, require};
use crate::id::FrameId;

/// The speed is fixed point, with this value for 1, so nanoseconds times speed gives *ticks*. Halves,
/// thirds and four decimal places are all exact, and a remainder fits in 16 bits.
const TICKS_PER_NANO: i64 = 60_000;

/// Splits ticks into whole nanoseconds and remaining ticks.
#[inline]
fn split_ticks(ticks: i128) -> (i128, u64) {
    match i64::try_from(ticks) {
        Ok(short) => (short.div_euclid(TICKS_PER_NANO).into(), short.rem_euclid(TICKS_PER_NANO) as u64),
        Err(_) => div_rem(ticks, TICKS_PER_NANO as u64),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// Not advanced since it was started, so the first frame has not been reported yet.
    NewAtStart,
    /// Like `NewAtStart`, for playing backwards from the end.
    NewAtEnd,
    Running,
    FinishedAtEnd,
    FinishedAtStart,
}

/// Plays a [`Clip`]: give it the time that has passed, and it gives the frame and the events.
///
/// It takes 32 bytes. One long advance ends on the same frame, with the same events, as any number
/// of short ones that add up to it. If the clip's sheet is replaced, the next advance carries on in the new clip, on the
/// frame of the same index.
///
/// ```
/// # use kineograph_core as kineograph;
/// use std::time::Duration;
/// use kineograph::{Clip, Event, Player, Timing};
///
/// let walk = Clip::new(0..4, Timing::Rate(10.0))?.with_marker(2, "step")?;
/// let mut player = Player::new(walk);
/// let events = player.advance(Duration::from_millis(950));
/// assert_eq!(events.filter(|event| matches!(event, Event::Marker(_))).count(), 2);
/// assert_eq!(player.frame(), 1);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("AnimationPlayer", "playhead"))]
pub struct Player<F = FrameId> {
    clip: Clip<F>,
    time_in_cycle: u64,
    /// Always 0 in an endless clip, so that it can run for any length of time without overflow.
    cycle: u32,
    step_in_cycle: u32,
    speed: i32,
    /// Ticks that do not yet add up to a nanosecond.
    remainder: u16,
    state: State,
    paused: bool,
}

const _: () = assert!(size_of::<Player>() <= 32);

impl<F: Copy> Player<F> {
    /// A player at the start of `clip`, running at normal speed.
    pub fn new(clip: Clip<F>) -> Self {
        let mut player = Self {
            clip: clip.latest(),
            time_in_cycle: 0,
            cycle: 0,
            step_in_cycle: 0,
            speed: TICKS_PER_NANO as i32,
            remainder: 0,
            state: State::Running,
            paused: false,
        };
        player.restart();
        player
    }

    /// Advances by `elapsed` times the speed, unless paused, and returns every event that was passed.
    /// The first advance also reports the frame that the player started on.
    #[inline(always)]
    pub fn advance(&mut self, elapsed: Duration) -> Events {
        self.follow_sheet();
        if self.paused {
            return Events::default();
        }
        // Most advances are short, and end on this frame or the next; those need no search.
        if elapsed.as_secs() == 0 && self.state == State::Running {
            let ticks = i64::from(elapsed.subsec_nanos()) * i64::from(self.speed) + i64::from(self.remainder);
            let time = self.time_in_cycle.wrapping_add_signed(ticks.div_euclid(TICKS_PER_NANO));
            let remainder = ticks.rem_euclid(TICKS_PER_NANO) as u16;
            let timeline = self.clip.timeline();
            if time != 0 && timeline.span(self.step_in_cycle).contains(&time) {
                self.time_in_cycle = time;
                self.remainder = remainder;
                return Events::default();
            }
            let next = Position { step_in_cycle: self.step_in_cycle + 1, time_in_cycle: time, ..self.position() };
            if timeline.contains(next) {
                self.remainder = remainder;
                return self.move_to(next, State::Running);
            }
        }
        self.advance_ticks(self.ticks(elapsed)).0
    }

    /// Like [`advance`](Self::advance) for a time in nanoseconds, which may be negative. It also returns
    /// how far the clip's time moved, and how much of that was past its end.
    #[inline]
    pub(crate) fn advance_by(&mut self, nanos: i128) -> (Events, i128, i128) {
        if self.paused {
            return (Events::default(), 0, 0);
        }
        let max_nanos = Duration::MAX.as_nanos() as i128;
        let ticks = nanos.clamp(-max_nanos, max_nanos) * i128::from(self.speed);
        let moved = split_ticks(ticks + i128::from(self.remainder)).0;
        let (events, left_over) = self.advance_ticks(ticks);
        (events, moved, split_ticks(left_over).0)
    }

    /// The position as a fractional frame index, and as nanoseconds since the cycle began.
    #[inline]
    #[doc(hidden)]
    pub fn playhead(&self) -> (f32, u64) {
        let span = self.clip.timeline().span(self.step_in_cycle);
        let fraction = (self.time_in_cycle - span.start) as f32 / (span.end - span.start).max(1) as f32;
        let backwards = self.clip.timeline().order.runs_backwards(self.step_in_cycle);
        (self.index() as f32 + if backwards { 1.0 - fraction } else { fraction }, self.time_in_cycle)
    }

    /// `elapsed` times the speed, in ticks. The product of 94 bits and 31 bits cannot overflow.
    pub(super) fn ticks(&self, elapsed: Duration) -> i128 {
        elapsed.as_nanos() as i128 * i128::from(self.speed)
    }

    /// The general case of an advance. It also returns the ticks that were left over at the clip's end.
    #[inline(never)]
    pub(super) fn advance_ticks(&mut self, ticks: i128) -> (Events, i128) {
        let timeline = self.clip.timeline();
        let (nanos, remainder) = split_ticks(ticks + i128::from(self.remainder));
        let time = timeline.time(self.position()) + nanos;
        let direction = if ticks == 0 { self.speed.signum() } else { ticks.signum() as i32 };
        let end = timeline.length.and_then(|length| match direction {
            1 if time >= length => Some(length),
            -1 if time < 0 || (time == 0 && remainder == 0) => Some(0),
            _ => None,
        });
        let Some(end) = end else {
            self.remainder = remainder as u16;
            let stays_finished = self.speed == 0 && self.is_finished();
            if stays_finished {
                return (self.move_to(self.position(), self.state), 0);
            }
            let position = timeline.locate(time);
            return (self.move_to(position, State::Running), 0);
        };
        let left_over = (time - end) * i128::from(TICKS_PER_NANO) + i128::from(remainder);
        let position = if end == 0 { Position::default() } else { timeline.locate(end) };
        let state = if end == 0 { State::FinishedAtStart } else { State::FinishedAtEnd };
        self.remainder = 0;
        (self.move_to(position, state), left_over)
    }

    /// Moves the playhead to `target`, and returns the events on the way.
    #[inline(always)]
    fn move_to(&mut self, target: Position, state: State) -> Events {
        let timeline = self.clip.timeline();
        let from = match self.state {
            // The playhead starts after any leading frames of zero length, but they must be reported too.
            State::NewAtStart => Position::default(),
            _ => self.position(),
        };
        let pending = match self.state {
            State::NewAtStart | State::NewAtEnd => Pending::Frame,
            _ => Pending::Nothing,
        };
        let step = timeline.step(from);
        let target_step = timeline.step(target);
        let entered = step.abs_diff(target_step) + u128::from(matches!(pending, Pending::Frame));
        let events = Events {
            steps: Some(StepEvents {
                order: timeline.order,
                markers: self.clip.markers_for(entered, timeline.order.frame(target.step_in_cycle)),
                step,
                step_in_cycle: from.step_in_cycle,
                last_step: target_step,
                pending,
            }),
            finished: state != self.state && state != State::Running,
        };
        self.set_position(target, state);
        events
    }

    fn position(&self) -> Position {
        Position { cycle: self.cycle.into(), step_in_cycle: self.step_in_cycle, time_in_cycle: self.time_in_cycle }
    }

    fn set_position(&mut self, position: Position, state: State) {
        self.cycle = if self.clip.timeline().length.is_some() { position.cycle as u32 } else { 0 };
        self.step_in_cycle = position.step_in_cycle;
        self.time_in_cycle = position.time_in_cycle;
        self.state = state;
    }

    fn jump(&mut self, position: Position, state: State) {
        self.set_position(position, state);
        self.remainder = 0;
    }

    /// Goes back to the start or, if the speed is negative and the clip is not endless, to the end.
    /// A paused player stays paused.
    pub fn restart(&mut self) {
        let timeline = self.clip.timeline();
        match timeline.length {
            Some(end) if self.speed < 0 => self.jump(timeline.locate(end), State::NewAtEnd),
            _ => self.jump(timeline.locate(0), State::NewAtStart),
        }
    }

    /// Jumps to `time` since the start of the clip, with no events.
    pub fn seek(&mut self, time: Duration) {
        self.jump(self.clip.timeline().locate(time.as_nanos() as i128), State::Running);
    }

    /// Jumps to where the frame at `index` of the clip is first shown, with no events.
    ///
    /// # Errors
    /// If the clip has no such frame.
    pub fn seek_frame(&mut self, index: usize) -> Result<()> {
        let timeline = self.clip.timeline();
        let last = self.clip.frames().len() - 1;
        require!(index <= last, "cannot seek to frame {index}: the clip's frames are 0 to {last}");
        // On the first pass, the map from steps to frames is its own inverse.
        let step = timeline.order.frame(index as u32);
        self.jump(timeline.start_of(step as i128), State::Running);
        Ok(())
    }

    /// Moves to the start of the frame that is `frames` ahead, or behind if negative, even while
    /// paused. It stops at either end of a clip that is not endless, and returns every event that was passed.
    pub fn step(&mut self, frames: i32) -> Events {
        let timeline = self.clip.timeline();
        let target = timeline.step(self.position()) + i128::from(frames);
        let target = timeline.order.last_step().map_or(target, |last| target.clamp(0, last));
        self.remainder = 0;
        self.move_to(timeline.start_of(target), State::Running)
    }

    /// Switches to `clip` and starts it from the beginning, even if it is the same one. The speed and pause are kept.
    pub fn start(&mut self, clip: Clip<F>) {
        self.clip = clip.latest();
        self.restart();
    }

    /// Switches to `clip` with no events, keeping the number of frames into the cycle and the progress through
    /// the current frame. Use it to go from a walk to a run, or to change direction, without restarting the stride.
    pub fn start_in_phase(&mut self, clip: Clip<F>) {
        if matches!(self.state, State::NewAtStart | State::NewAtEnd) {
            return self.start(clip);
        }
        let clip = clip.latest();
        let timeline = clip.timeline();
        let step = self.step_in_cycle % timeline.order.steps_per_cycle();
        let position = timeline.locate(self.as_far_into(timeline.span(step)));
        self.clip = clip;
        self.set_position(position, State::Running);
    }

    /// The time that is as far into `new` as the playhead is into its frame.
    fn as_far_into(&self, new: Range<u64>) -> i128 {
        let old = self.clip.timeline().span(self.step_in_cycle);
        let offset = i128::from(self.time_in_cycle - old.start) * i128::from(new.end - new.start)
            / i128::from(old.end - old.start).max(1);
        i128::from(new.start) + offset
    }

    #[inline(always)]
    pub(super) fn follow_sheet(&mut self) {
        if self.clip.is_stale() {
            self.carry_on_in(self.clip.clone().latest());
        }
    }

    /// Switches to a later edition of the same clip. Unlike `start_in_phase`, it plays no pass and no ending again.
    #[cold]
    pub(crate) fn carry_on_in(&mut self, clip: Clip<F>) {
        let timeline = clip.timeline();
        let steps = timeline.order.steps_per_cycle();
        let (time, state) = match (self.state, timeline.length) {
            (State::NewAtStart | State::NewAtEnd, _) => return self.start(clip),
            (State::FinishedAtEnd, Some(end)) => (end, self.state),
            (State::FinishedAtStart, Some(_)) => (-1, self.state),
            (_, None) => (self.as_far_into(timeline.span(self.step_in_cycle % steps)), State::Running),
            (State::Running, Some(_)) => {
                let earlier_cycles = i128::from(self.cycle) * i128::from(timeline.cycle_length());
                (earlier_cycles + self.as_far_into(timeline.span(self.step_in_cycle.min(steps - 1))), State::Running)
            }
        };
        let position = timeline.locate(time);
        self.clip = clip;
        self.set_position(position, state);
    }

    /// Pauses the player, so that advancing does nothing.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Undoes [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Pauses or resumes it, as for a game's own pause flag.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Sets the speed: 1 is normal, and a negative one plays backwards. It is rounded to a multiple of 1/60,000
    /// and clamped to ±35,791; NaN counts as 0.
    pub fn set_speed(&mut self, speed: f64) {
        let ticks = (speed * TICKS_PER_NANO as f64).round();
        self.speed = ticks as i32;
        if ticks.abs() > f64::from(i32::MAX) {
            notice_once!("a speed of {speed} is played as {:.0}, which is the limit", self.speed());
        }
    }

    /// The speed.
    pub fn speed(&self) -> f64 {
        f64::from(self.speed) / TICKS_PER_NANO as f64
    }

    /// Whether an advance has brought the clip to its end, and the playhead is still there.
    pub fn is_finished(&self) -> bool {
        matches!(self.state, State::FinishedAtEnd | State::FinishedAtStart)
    }

    /// The frame to show.
    #[inline]
    pub fn frame(&self) -> F {
        self.clip.frames()[self.index()]
    }

    /// The index in the clip of the frame to show.
    #[inline]
    pub fn index(&self) -> usize {
        self.clip.timeline().order.frame(self.step_in_cycle)
    }

    /// The playhead's position within the clip's [`length`](Clip::length).
    pub fn time(&self) -> Duration {
        saturating_duration(self.clip.timeline().time(self.position()))
    }

    /// The playhead's position as a fraction of the clip's length, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.time().div_duration_f64(self.clip.length())
    }

    /// The clip that it plays.
    pub fn clip(&self) -> &Clip<F> {
        &self.clip
    }
}
