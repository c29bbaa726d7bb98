//! Text for the user: the status line, and names that are safe to print and cut to fit.

use std::fmt::{self, Display};

use kineograph::error::is_terminal_control;
use kineograph::scene::Status;
use kineograph::wgpu::PresentMode;
use unicode_width::UnicodeWidthChar;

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

/// Replaces the option names in a library message with the matching command-line flags.
pub fn with_flags(message: &str) -> String {
    let flags = [
        ("`Import::max_bytes`", "--max-memory"),
        ("`Export::max_bytes`", "--max-memory"),
        ("`Import::image`", "--image"),
        ("`Import::hidden_layers`", "--hide-layer"),
        ("`Import::roots`", "--root"),
        ("`Export::replace`", "--force"),
    ];
    let mut message = message.to_owned();
    for (option, flag) in flags {
        message = message.replace(option, flag);
    }
    message
}

/// The columns that a character takes in a terminal, once it is [`printable`]. A Chinese one takes two.
fn character_columns(character: char) -> usize {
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

/// Replaces control codes. Names come from files, so they may contain anything.
pub fn printable(text: &str) -> String {
    text.replace(is_terminal_control, "\u{fffd}")
}
