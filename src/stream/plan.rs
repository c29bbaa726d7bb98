//! The frames that a player will show next, and when.

use std::collections::HashMap;
use std::time::Duration;

use web_time::Instant;

use crate::anim::Player;

/// How far ahead a plan looks. It is a second of 60 fps at 16 times the speed.
const MAX_STEPS: usize = 1024;
/// While paused, this many frames on each side come first, since a step or an onion skin needs them.
const NEIGHBOURS: usize = 2;

#[derive(Default)]
pub(super) struct Plan {
    /// In the order in which they are needed. The first is the current frame.
    pub steps: Vec<Step>,
    /// When the plan began, unless the player stands still.
    pub began: Option<Instant>,
    /// Each frame's first position in `steps`.
    pub ranks: HashMap<usize, usize>,
}

/// A frame of the sheet, with the time from the plan's beginning to its start and to its end.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub frame: usize,
    pub start: Duration,
    pub end: Duration,
}

impl Plan {
    /// `is_moving` says whether frames are due by the clock.
    pub fn new(player: &Player<usize>, is_moving: bool) -> Self {
        let direction = if player.speed() < 0.0 { -1 } else { 1 };
        let mut steps = upcoming(player, direction, MAX_STEPS);
        if !is_moving {
            let at = steps.len().min(1 + NEIGHBOURS);
            steps.splice(at..at, upcoming(player, -direction, 1 + NEIGHBOURS).into_iter().skip(1));
        }
        let ranks = steps.iter().enumerate().rev().map(|(rank, step)| (step.frame, rank)).collect();
        Self { steps, began: is_moving.then(Instant::now), ranks }
    }
}

fn upcoming(player: &Player<usize>, direction: i32, max_steps: usize) -> Vec<Step> {
    let mut probe = player.clone();
    let mut start = Duration::ZERO;
    let mut steps = Vec::new();
    // A ping-pong's cycle is twice its frames.
    while steps.len() < max_steps.min(2 * player.clip().frames().len()) {
        let frame = probe.frame();
        let index = probe.index();
        let seconds = player.clip().durations()[index].as_secs_f64() / player.speed().abs();
        probe.step(direction);
        // A clip that ends stays on its last frame.
        let is_last = probe.index() == index;
        let length =
            if is_last { Duration::MAX } else { Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX) };
        let end = start.saturating_add(length);
        steps.push(Step { frame, start, end });
        start = end;
        if is_last {
            break;
        }
    }
    steps
}
