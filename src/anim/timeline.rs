//! A clip's frames laid out in time.
//!
//! A *step* is one showing of one frame. A *cycle* is the run of steps that repeats: every frame
//! once, or for a ping-pong there and back without doubling the ends. Steps are numbered on through
//! the cycles, and below zero when an endless clip plays backwards.

use std::time::Duration;

use super::{Direction, Repeat};

/// The order of a clip's steps, without their times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Order {
    pub frames: u32,
    pub direction: Direction,
    pub repeat: Repeat,
}

impl Order {
    fn bounces(self) -> bool {
        self.frames > 1 && matches!(self.direction, Direction::PingPong | Direction::PingPongReverse)
    }

    pub fn steps_per_cycle(self) -> u32 {
        if self.bounces() { 2 * self.frames - 2 } else { self.frames }
    }

    /// The final step of a clip that ends.
    pub fn last_step(self) -> Option<i128> {
        let passes = i128::from(self.repeat.passes()?);
        let frames = i128::from(self.frames);
        Some(if self.bounces() { passes * (frames - 1) } else { passes * frames - 1 })
    }

    /// The frame that a step of the cycle shows.
    #[inline]
    pub fn frame(self, step_in_cycle: u32) -> usize {
        let last = self.frames - 1;
        let forward = if step_in_cycle > last { 2 * last - step_in_cycle } else { step_in_cycle };
        match self.direction {
            Direction::Forward | Direction::PingPong => forward as usize,
            Direction::Reverse | Direction::PingPongReverse => (last - forward) as usize,
        }
    }

    /// Whether a step of the cycle is followed by an earlier frame.
    #[inline]
    pub fn runs_backwards(self, step_in_cycle: u32) -> bool {
        let returning = self.bounces() && step_in_cycle >= self.frames - 1;
        returning != matches!(self.direction, Direction::Reverse | Direction::PingPongReverse)
    }

    /// Whether another pass begins as the playhead enters `step` from its neighbour.
    pub fn loops_at(self, step: i128, step_in_cycle: u32, backwards: bool) -> bool {
        let last = self.frames - 1;
        if self.bounces() {
            let ends_here = self.last_step().is_some_and(|end| step == end || step == 0);
            (step_in_cycle == 0 || step_in_cycle == last) && !ends_here
        } else {
            step_in_cycle == if backwards { last } else { 0 }
        }
    }
}

/// A point of a timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Position {
    pub cycle: i128,
    pub step_in_cycle: u32,
    /// Nanoseconds since the cycle began.
    pub time_in_cycle: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Timeline {
    pub order: Order,
    /// When each step of a cycle starts, and after them the cycle's length, in nanoseconds.
    edges: Box<[u64]>,
    /// The whole length of a clip that ends.
    pub length: Option<i128>,
}

impl Timeline {
    /// `durations` has one entry a frame, and twice their sum fits in an `i64`.
    pub fn new(order: Order, durations: &[Duration]) -> Self {
        let ends = (0..order.steps_per_cycle()).scan(0, |end, step| {
            *end += durations[order.frame(step)].as_nanos() as u64;
            Some(*end)
        });
        let mut timeline = Self { order, edges: std::iter::once(0).chain(ends).collect(), length: None };
        timeline.length = order.last_step().map(|last| timeline.time(timeline.start_of(last + 1)));
        timeline
    }

    #[inline]
    pub fn cycle_length(&self) -> u64 {
        self.edges[self.edges.len() - 1]
    }

    /// When a step starts and ends within its cycle.
    #[inline]
    pub fn span(&self, step_in_cycle: u32) -> std::ops::Range<u64> {
        self.edges[step_in_cycle as usize]..self.edges[step_in_cycle as usize + 1]
    }

    #[inline]
    pub fn step(&self, position: Position) -> i128 {
        position.cycle * (self.edges.len() - 1) as i128 + i128::from(position.step_in_cycle)
    }

    #[inline]
    pub fn time(&self, position: Position) -> i128 {
        position.cycle * i128::from(self.cycle_length()) + i128::from(position.time_in_cycle)
    }

    /// Whether the position's time lies in its step, and before the clip's end.
    #[inline]
    pub fn holds(&self, position: Position) -> bool {
        let edges = self.edges.get(position.step_in_cycle as usize..).unwrap_or_default();
        matches!(*edges, [start, end, ..] if (start..end).contains(&position.time_in_cycle))
            && self.length.is_none_or(|length| self.time(position) < length)
    }

    pub fn start_of(&self, step: i128) -> Position {
        let (cycle, step_in_cycle) = divide(step, self.order.steps_per_cycle().into());
        Position { cycle, step_in_cycle: step_in_cycle as u32, time_in_cycle: self.edges[step_in_cycle as usize] }
    }

    /// The position at `time`. A clip that ends rests on its first or last step outside its length.
    pub fn locate(&self, time: i128) -> Position {
        if let Some(length) = self.length {
            if time < 0 {
                return Position::default();
            }
            if time >= length {
                let last = self.start_of(self.order.last_step().unwrap_or(0));
                return Position { time_in_cycle: self.span(last.step_in_cycle).end, ..last };
            }
        }
        let (cycle, time_in_cycle) = divide(time, self.cycle_length());
        let begun = self.edges.partition_point(|&start| start <= time_in_cycle);
        Position { cycle, step_in_cycle: begun as u32 - 1, time_in_cycle }
    }
}

/// Euclidean division, sparing the slow 128-bit instruction sequence for the usual small quotients.
#[inline]
pub(super) fn divide(value: i128, by: u64) -> (i128, u64) {
    let by = i128::from(by);
    let quotient = if (-by..2 * by).contains(&value) {
        i128::from(value >= by) - i128::from(value < 0)
    } else {
        value.div_euclid(by)
    };
    (quotient, (value - quotient * by) as u64)
}

/// Nanoseconds as a duration, held to what one can hold.
pub(super) fn duration(nanos: i128) -> Duration {
    Duration::from_nanos_u128((nanos.max(0) as u128).min(Duration::MAX.as_nanos()))
}
