//! Names, durations and play modes as text for the user.

use std::fmt::{self, Display};
use std::time::Duration;

use kineograph::wgpu::PresentMode;
use kineograph::{Clip, Direction, Repeat, Status};
use unicode_width::UnicodeWidthChar;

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

pub fn frame_rate(status: &Status) -> impl Display {
    fmt::from_fn(|out| match status.fps {
        Some(fps) => write!(out, "{fps:.1} fps"),
        None => write!(out, "-- fps"),
    })
}

/// How frames reach the window: vsync, the cap and the lag.
pub fn pacing(status: &Status) -> impl Display {
    fmt::from_fn(|out| {
        match (status.present_mode, status.pacing.vsync) {
            (None, _) => write!(out, "no window")?,
            (Some(PresentMode::Fifo), false) => write!(out, "Fifo (cannot turn vsync off)")?,
            (Some(mode), vsync) => write!(out, "{mode:?} (vsync {})", if vsync { "on" } else { "off" })?,
        }
        match status.pacing.fps_cap {
            0.0 => write!(out, "  no cap")?,
            cap => write!(out, "  cap {cap}")?,
        }
        write!(out, "  lag {} ms", status.pacing.lag.as_micros() as f64 / 1000.0)
    })
}

/// A message of the library's, with the program's flags in place of the options that it names.
pub fn with_flags(message: &str) -> String {
    let flags = [
        ("`Import::max_bytes`", "--max-memory"),
        ("`Export::max_bytes`", "--max-memory"),
        ("`Import::image`", "--image"),
        ("`Import::hidden_layers`", "--hide-layer"),
        ("`Import::roots`", "--root"),
        ("`Export::replace`", "--force"),
    ];
    flags.into_iter().fold(message.to_owned(), |message, (option, flag)| message.replace(option, flag))
}

/// Whether a name has each word of a search, in any order and any letter case.
pub fn matches_search(name: &str, search: &str) -> bool {
    search.split_whitespace().all(|word| name.to_lowercase().contains(&word.to_lowercase()))
}

/// The columns that a character takes in a terminal, once it is [`printable`]. A Chinese one takes two.
pub fn character_columns(character: char) -> usize {
    character.width().filter(|_| !is_terminal_control(character)).unwrap_or(1)
}

pub fn columns(text: &str) -> usize {
    text.chars().map(character_columns).sum()
}

/// Splits a text after as many characters as fit in `room` columns.
fn split_at_column(text: &str, room: usize) -> (&str, &str) {
    let mut used = 0;
    let overflow = text.find(|character| {
        used += character_columns(character);
        used > room
    });
    text.split_at(overflow.unwrap_or(text.len()))
}

/// The [`printable`] text in at most `room` columns, with an ellipsis if anything is cut.
pub fn ellipsize(text: &str, room: usize) -> String {
    match split_at_column(text, room) {
        (fitting, rest) if rest.is_empty() || room == 0 => printable(fitting),
        _ => printable(split_at_column(text, room - 1).0) + "…",
    }
}

/// The [`printable`] lines of a text. It breaks at spaces, and within a word that is longer than a line.
pub fn word_wrap(mut text: &str, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let (fitting, rest) = split_at_column(text, room.max(2));
        let space = fitting
            .rfind(' ')
            .filter(|at| !(rest.is_empty() || rest.starts_with(' ') || fitting[..*at].trim().is_empty()));
        let (line, rest) = text.split_at(space.unwrap_or(fitting.len()).max(text.ceil_char_boundary(1)));
        lines.push(printable(line));
        text = rest.trim_start_matches(' ');
    }
    lines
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
