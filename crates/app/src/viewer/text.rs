//! Names, durations and play modes as text for the user.

use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::{Clip, Repeat};
pub use kineograph_demos::text::*;

pub fn direction(clip: &Clip<usize>) -> &'static str {
    match clip.direction() {
        Direction::Forward => "forward",
        Direction::Reverse => "reverse",
        Direction::PingPong => "pingpong",
        Direction::PingPongReverse => "pingpong_reverse",
    }
}

/// How many times the clip plays through, or `None` if it loops forever.
pub fn passes(clip: &Clip<usize>) -> Option<u32> {
    if let Repeat::Times(passes) = clip.repeat() { Some(passes) } else { None }
}

/// A clip's direction and repeat count, in words.
pub fn play_mode(clip: &Clip<usize>) -> String {
    match passes(clip) {
        None => format!("{}, forever", direction(clip)),
        Some(1) => format!("{}, once", direction(clip)),
        Some(passes) => format!("{}, {passes} passes", direction(clip)),
    }
}

/// Milliseconds, rounded to a tenth.
pub fn rounded_ms(duration: Duration) -> f64 {
    (duration.as_secs_f64() * 10_000.0).round() / 10.0
}

/// As in "1 frame" and "2 frames".
pub fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a name has each word of a search, in any order and any letter case.
pub fn matches_search(name: &str, search: &str) -> bool {
    search.split_whitespace().all(|word| name.to_lowercase().contains(&word.to_lowercase()))
}
