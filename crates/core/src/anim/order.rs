//! The order in which a clip shows its frames.
//!
//! A *step* is one display of one frame. A *cycle* is the sequence of steps that repeats: every frame
//! once, or for a ping-pong there and back without doubling the end frames. Step numbers keep counting
//! across cycles, and go below zero when an endless clip plays backwards.

/// The order in which a [`Clip`](crate::Clip) goes through its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    /// First to last.
    #[default]
    Forward,
    /// Last to first.
    Reverse,
    /// First to last and back. The end frames are not doubled where it turns round.
    PingPong,
    /// Last to first and back.
    PingPongReverse,
}

impl Direction {
    /// Its name in Aseprite's JSON and in project files.
    #[doc(hidden)]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Reverse => "reverse",
            Self::PingPong => "pingpong",
            Self::PingPongReverse => "pingpong_reverse",
        }
    }
}

/// How many times a [`Clip`](crate::Clip) plays. A *pass* is one run through its frames; a ping-pong's way out
/// and its way back are one pass each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("loop", "LoopMode"))]
pub enum Repeat {
    /// Loops without end.
    #[default]
    Forever,
    /// This many passes; 0 counts as 1.
    Times(u32),
}

impl Repeat {
    /// A single pass.
    pub const ONCE: Self = Self::Times(1);

    pub(super) fn passes(self) -> Option<u32> {
        match self {
            Self::Forever => None,
            Self::Times(passes) => Some(passes.max(1)),
        }
    }
}

/// The order of a clip's steps, without their times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Order {
    pub frame_count: u32,
    pub direction: Direction,
    pub repeat: Repeat,
}

impl Order {
    fn is_ping_pong(self) -> bool {
        self.frame_count > 1 && matches!(self.direction, Direction::PingPong | Direction::PingPongReverse)
    }

    pub fn steps_per_cycle(self) -> u32 {
        if self.is_ping_pong() { 2 * self.frame_count - 2 } else { self.frame_count }
    }

    /// The final step of a clip that ends.
    pub fn last_step(self) -> Option<i128> {
        let passes = i128::from(self.repeat.passes()?);
        let frames = i128::from(self.frame_count);
        Some(if self.is_ping_pong() { passes * (frames - 1) } else { passes * frames - 1 })
    }

    /// The index of the frame that a step of the cycle shows.
    #[inline]
    pub fn frame(self, step_in_cycle: u32) -> usize {
        let last = self.frame_count - 1;
        let forward = if step_in_cycle > last { 2 * last - step_in_cycle } else { step_in_cycle };
        match self.direction {
            Direction::Forward | Direction::PingPong => forward as usize,
            Direction::Reverse | Direction::PingPongReverse => (last - forward) as usize,
        }
    }

    /// Whether a step of the cycle is followed by an earlier frame.
    #[inline]
    pub fn runs_backwards(self, step_in_cycle: u32) -> bool {
        let returning = self.is_ping_pong() && step_in_cycle >= self.frame_count - 1;
        returning != matches!(self.direction, Direction::Reverse | Direction::PingPongReverse)
    }

    /// Whether another pass begins as the playhead enters `step` from the adjacent step.
    pub fn loops_at(self, step: i128, step_in_cycle: u32, backwards: bool) -> bool {
        let last = self.frame_count - 1;
        if self.is_ping_pong() {
            let ends_here = self.last_step().is_some_and(|end| step == end || step == 0);
            (step_in_cycle == 0 || step_in_cycle == last) && !ends_here
        } else {
            step_in_cycle == if backwards { last } else { 0 }
        }
    }
}
