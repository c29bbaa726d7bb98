//! When each step of a clip starts and ends. The `order` module defines steps and cycles.

use std::time::Duration;

use super::order::Order;

/// A position on a timeline.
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
    /// The start time of each step of a cycle, followed by the cycle's length, in nanoseconds.
    boundaries: Box<[u64]>,
    /// The total length in nanoseconds, or `None` for an endless clip.
    pub length: Option<i128>,
}

impl Timeline {
    /// `durations` has one entry per frame, and twice their sum must fit in an `i64`.
    pub fn new(order: Order, durations: &[Duration]) -> Self {
        let mut boundaries = Vec::with_capacity(order.steps_per_cycle() as usize + 1);
        let mut end = 0;
        boundaries.push(end);
        for step in 0..order.steps_per_cycle() {
            end += durations[order.frame(step)].as_nanos() as u64;
            boundaries.push(end);
        }
        let mut timeline = Self { order, boundaries: boundaries.into(), length: None };
        timeline.length = order.last_step().map(|last| timeline.time(timeline.start_of(last + 1)));
        timeline
    }

    #[inline]
    pub fn cycle_length(&self) -> u64 {
        self.boundaries[self.boundaries.len() - 1]
    }

    /// When a step starts and ends within its cycle.
    #[inline]
    pub fn span(&self, step_in_cycle: u32) -> std::ops::Range<u64> {
        self.boundaries[step_in_cycle as usize]..self.boundaries[step_in_cycle as usize + 1]
    }

    #[inline]
    pub fn step(&self, position: Position) -> i128 {
        position.cycle * (self.boundaries.len() - 1) as i128 + i128::from(position.step_in_cycle)
    }

    #[inline]
    pub fn time(&self, position: Position) -> i128 {
        position.cycle * i128::from(self.cycle_length()) + i128::from(position.time_in_cycle)
    }

    /// Whether the position's time lies in its step, and before the clip's end.
    #[inline]
    pub fn contains(&self, position: Position) -> bool {
        let boundaries = self.boundaries.get(position.step_in_cycle as usize..).unwrap_or_default();
        matches!(*boundaries, [start, end, ..] if (start..end).contains(&position.time_in_cycle))
            && self.length.is_none_or(|length| self.time(position) < length)
    }

    pub fn start_of(&self, step: i128) -> Position {
        let (cycle, step_in_cycle) = div_rem(step, self.order.steps_per_cycle().into());
        Position { cycle, step_in_cycle: step_in_cycle as u32, time_in_cycle: self.boundaries[step_in_cycle as usize] }
    }

    /// The position at `time`. For a clip that ends, it is clamped to the first or last step.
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
        let (cycle, time_in_cycle) = div_rem(time, self.cycle_length());
        let started = self.boundaries.partition_point(|&start| start <= time_in_cycle);
        Position { cycle, step_in_cycle: started as u32 - 1, time_in_cycle }
    }
}

/// Euclidean quotient and remainder. The usual quotients, -1 to 1, avoid the slow 128-bit division.
#[inline]
pub(super) fn div_rem(value: i128, divisor: u64) -> (i128, u64) {
    let divisor = i128::from(divisor);
    let quotient = if (-divisor..2 * divisor).contains(&value) {
        i128::from(value >= divisor) - i128::from(value < 0)
    } else {
        value.div_euclid(divisor)
    };
    (quotient, (value - quotient * divisor) as u64)
}

/// Nanoseconds as a `Duration`, clamped to its range.
pub(super) fn saturating_duration(nanos: i128) -> Duration {
    Duration::from_nanos_u128((nanos.max(0) as u128).min(Duration::MAX.as_nanos()))
}
