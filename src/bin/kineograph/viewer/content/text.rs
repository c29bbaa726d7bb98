//! Names, durations and play modes as text for the user.

use std::time::Duration;

use kineograph::{Clip, Direction, Repeat};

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

/// Replaces control codes. Names come from files, so they may contain anything.
pub fn printable(text: &str) -> String {
    text.replace(is_terminal_control, "\u{fffd}")
}

/// Whether this is a control code, or a mark that breaks lines or changes the direction of text.
pub fn is_terminal_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
