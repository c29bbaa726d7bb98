//! A playhead on a clip.

use std::time::Duration;

use super::events::{Stage, Walk};
use super::timeline::{Position, divide, duration};
use super::{Clip, Events};
use crate::error::{Result, require};
use crate::id::FrameId;

/// Speed is a whole number of these parts, and a *tick* is this part of a nanosecond. Halves,
/// thirds and four decimal places are all exact, and a remainder fits in 16 bits.
const PARTS: i64 = 60_000;

/// Ticks as nanoseconds, and those that are left.
#[inline]
fn whole_nanos(ticks: i128) -> (i128, u64) {
    match i64::try_from(ticks) {
        Ok(short) => (short.div_euclid(PARTS).into(), short.rem_euclid(PARTS) as u64),
        Err(_) => divide(ticks, PARTS as u64),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// The first frame has not been reported yet.
    FreshAtStart,
    FreshAtEnd,
    Running,
    FinishedAtEnd,
    FinishedAtStart,
}

/// Plays a [`Clip`]: give it the time that has passed, and it gives the frame and the events.
///
/// It takes 32 bytes. One long advance ends on the same frame, with the same events, as any number
/// of short ones that add up to it.
///
/// ```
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
pub struct Player<F = FrameId> {
    clip: Clip<F>,
    time_in_cycle: u64,
    /// Always 0 in an endless clip, which can so run for any length of time.
    cycle: u32,
    step_in_cycle: u32,
    speed: i32,
    /// Ticks short of a whole nanosecond.
    remainder: u16,
    phase: Phase,
    paused: bool,
}

const _: () = assert!(size_of::<Player>() <= 32);

impl<F: Copy> Player<F> {
    /// A player at the start of `clip`, running at normal speed.
    pub fn new(clip: Clip<F>) -> Self {
        let mut player = Self {
            clip,
            time_in_cycle: 0,
            cycle: 0,
            step_in_cycle: 0,
            speed: PARTS as i32,
            remainder: 0,
            phase: Phase::Running,
            paused: false,
        };
        player.restart();
        player
    }

    /// Moves on by `elapsed` times the speed, unless paused, and returns all that was passed.
    /// The first advance also reports the frame that the player started on.
    #[inline(always)]
    pub fn advance(&mut self, elapsed: Duration) -> Events {
        if self.paused {
            return Events::default();
        }
        // Most advances are short, and end on this frame or the next; those need no search.
        if elapsed.as_secs() == 0 && self.phase == Phase::Running {
            let ticks = i64::from(elapsed.subsec_nanos()) * i64::from(self.speed) + i64::from(self.remainder);
            let time = self.time_in_cycle.wrapping_add_signed(ticks.div_euclid(PARTS));
            let remainder = ticks.rem_euclid(PARTS) as u16;
            let timeline = self.clip.timeline();
            if time != 0 && timeline.span(self.step_in_cycle).contains(&time) {
                (self.time_in_cycle, self.remainder) = (time, remainder);
                return Events::default();
            }
            let next = Position { step_in_cycle: self.step_in_cycle + 1, time_in_cycle: time, ..self.position() };
            if timeline.holds(next) {
                self.remainder = remainder;
                return self.arrive(next, Phase::Running);
            }
        }
        self.travel(self.ticks(elapsed)).0
    }

    /// Like [`advance`](Self::advance) for a time in nanoseconds, which may be negative. It also returns
    /// how far the clip's time moved, and how much of that was past its end.
    #[inline]
    pub(crate) fn advance_by(&mut self, nanos: i128) -> (Events, i128, i128) {
        if self.paused {
            return (Events::default(), 0, 0);
        }
        let most = Duration::MAX.as_nanos() as i128;
        let ticks = nanos.clamp(-most, most) * i128::from(self.speed);
        let moved = whole_nanos(ticks + i128::from(self.remainder)).0;
        let (events, left_over) = self.travel(ticks);
        (events, moved, whole_nanos(left_over).0)
    }

    /// The index of the frame plus the share of it that has passed, and the nanoseconds since the pass began.
    #[inline]
    pub(crate) fn playhead(&self) -> (f32, u64) {
        let span = self.clip.timeline().span(self.step_in_cycle);
        let share = (self.time_in_cycle - span.start) as f32 / (span.end - span.start).max(1) as f32;
        let backwards = self.clip.timeline().order.runs_backwards(self.step_in_cycle);
        (self.index() as f32 + if backwards { 1.0 - share } else { share }, self.time_in_cycle)
    }

    /// The clip time that `elapsed` is worth. It cannot overflow: 94 bits times 31.
    pub(super) fn ticks(&self, elapsed: Duration) -> i128 {
        elapsed.as_nanos() as i128 * i128::from(self.speed)
    }

    /// Moves by `ticks`, and also returns those that were left over at the clip's end.
    #[inline(never)]
    pub(super) fn travel(&mut self, ticks: i128) -> (Events, i128) {
        let timeline = self.clip.timeline();
        let (nanos, remainder) = whole_nanos(ticks + i128::from(self.remainder));
        let time = timeline.time(self.position()) + nanos;
        let direction = if ticks == 0 { self.speed.signum() } else { ticks.signum() as i32 };
        let end = timeline.length.and_then(|length| match direction {
            1 if time >= length => Some(length),
            -1 if time < 0 || (time == 0 && remainder == 0) => Some(0),
            _ => None,
        });
        let Some(end) = end else {
            let still = self.speed == 0 && self.is_finished();
            let (position, phase) =
                if still { (self.position(), self.phase) } else { (timeline.locate(time), Phase::Running) };
            self.remainder = remainder as u16;
            return (self.arrive(position, phase), 0);
        };
        let left_over = (time - end) * i128::from(PARTS) + i128::from(remainder);
        let (position, phase) = match end {
            0 => (Position::default(), Phase::FinishedAtStart),
            _ => (timeline.locate(end), Phase::FinishedAtEnd),
        };
        self.remainder = 0;
        (self.arrive(position, phase), left_over)
    }

    /// Goes to `goal`, and returns the events on the way.
    #[inline(always)]
    fn arrive(&mut self, goal: Position, phase: Phase) -> Events {
        let timeline = self.clip.timeline();
        let (from, next) = match self.phase {
            // Leading frames of zero length are behind the playhead from the outset.
            Phase::FreshAtStart => (Position::default(), Stage::Frame),
            Phase::FreshAtEnd => (self.position(), Stage::Frame),
            _ => (self.position(), Stage::Nothing),
        };
        let (step, goal_step) = (timeline.step(from), timeline.step(goal));
        let entered = step.abs_diff(goal_step) + u128::from(matches!(next, Stage::Frame));
        let events = Events {
            walk: Some(Walk {
                order: timeline.order,
                markers: self.clip.markers_for(entered, timeline.order.frame(goal.step_in_cycle)),
                step,
                step_in_cycle: from.step_in_cycle,
                goal: goal_step,
                next,
            }),
            finished: phase != self.phase && phase != Phase::Running,
        };
        self.place(goal, phase);
        events
    }

    fn position(&self) -> Position {
        Position { cycle: self.cycle.into(), step_in_cycle: self.step_in_cycle, time_in_cycle: self.time_in_cycle }
    }

    fn place(&mut self, position: Position, phase: Phase) {
        self.cycle = if self.clip.timeline().length.is_some() { position.cycle as u32 } else { 0 };
        self.step_in_cycle = position.step_in_cycle;
        self.time_in_cycle = position.time_in_cycle;
        self.phase = phase;
    }

    fn jump(&mut self, position: Position, phase: Phase) {
        self.place(position, phase);
        self.remainder = 0;
    }

    /// Goes back to the start or, if the speed is negative and the clip has one, to the end.
    /// A paused player stays paused.
    pub fn restart(&mut self) {
        let timeline = self.clip.timeline();
        match timeline.length.filter(|_| self.speed < 0) {
            Some(end) => self.jump(timeline.locate(end), Phase::FreshAtEnd),
            None => self.jump(timeline.locate(0), Phase::FreshAtStart),
        }
    }

    /// Jumps to `time` since the start of the clip, with no events.
    pub fn seek(&mut self, time: Duration) {
        self.jump(self.clip.timeline().locate(time.as_nanos() as i128), Phase::Running);
    }

    /// Jumps to the first showing of the frame at `index` of the clip, with no events.
    ///
    /// # Errors
    /// If the clip has no such frame.
    pub fn seek_frame(&mut self, index: usize) -> Result<()> {
        let timeline = self.clip.timeline();
        let last = self.clip.frames().len() - 1;
        require!(index <= last, "cannot seek to frame {index}: the clip's frames are 0 to {last}");
        // On the first pass, the map from steps to frames is its own inverse.
        let step = timeline.order.frame(index as u32);
        self.jump(timeline.start_of(step as i128), Phase::Running);
        Ok(())
    }

    /// Moves to the start of the frame that is `frames` ahead, or behind if negative, even while
    /// paused. It stops at the ends of a clip that has them, and returns all that was passed.
    pub fn step(&mut self, frames: i32) -> Events {
        let timeline = self.clip.timeline();
        let goal = timeline.step(self.position()) + i128::from(frames);
        let goal = timeline.order.last_step().map_or(goal, |last| goal.clamp(0, last));
        self.remainder = 0;
        self.arrive(timeline.start_of(goal), Phase::Running)
    }

    /// Changes to `clip` and starts it from the beginning, even if it is the same one, keeping the speed and the pause.
    pub fn start(&mut self, clip: Clip<F>) {
        self.clip = clip;
        self.restart();
    }

    /// Changes to `clip` with no events, as many frames into its cycle and as far through the frame
    /// as it was in the old one. A walk so becomes a run, or turns a corner, without a stumble.
    pub fn start_in_phase(&mut self, clip: Clip<F>) {
        if matches!(self.phase, Phase::FreshAtStart | Phase::FreshAtEnd) {
            return self.start(clip);
        }
        let old = self.clip.timeline().span(self.step_in_cycle);
        let timeline = clip.timeline();
        let new = timeline.span(self.step_in_cycle % timeline.order.steps_per_cycle());
        let through = i128::from(self.time_in_cycle - old.start) * i128::from(new.end - new.start)
            / i128::from(old.end - old.start).max(1);
        let position = timeline.locate(i128::from(new.start) + through);
        self.clip = clip;
        self.place(position, Phase::Running);
    }

    /// Stops time for this player.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Lets time run again.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Sets the speed: 1 is normal, and a negative one plays backwards. It is rounded to a 60,000th
    /// and held within ±35,791; NaN counts as 0.
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = (speed * PARTS as f64).round() as i32;
    }

    /// The speed.
    pub fn speed(&self) -> f64 {
        f64::from(self.speed) / PARTS as f64
    }

    /// Whether an advance has brought the clip to its end, and it has not left since.
    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::FinishedAtEnd | Phase::FinishedAtStart)
    }

    /// The frame to show.
    #[inline]
    pub fn frame(&self) -> F {
        self.clip.frames()[self.index()]
    }

    /// The index of that frame in the clip.
    #[inline]
    pub fn index(&self) -> usize {
        self.clip.timeline().order.frame(self.step_in_cycle)
    }

    /// The playhead's place within the clip's [`length`](Clip::length).
    pub fn time(&self) -> Duration {
        duration(self.clip.timeline().time(self.position()))
    }

    /// The same as a fraction, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.time().div_duration_f64(self.clip.length())
    }

    /// The clip that it plays.
    pub fn clip(&self) -> &Clip<F> {
        &self.clip
    }
}
