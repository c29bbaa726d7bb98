//! Names, durations and play modes as text for the user.

use std::path::Path;
use std::time::Duration;

use kineograph::formats::Detail;
use kineograph::{Clip, Repeat};
pub use kineograph_demos::text::*;

/// How many times the clip plays through, or `None` if it loops forever.
pub fn passes(clip: &Clip<usize>) -> Option<u32> {
    if let Repeat::Times(passes) = clip.repeat() { Some(passes) } else { None }
}

/// A clip's direction and repeat count, in words.
pub fn play_mode(clip: &Clip<usize>) -> String {
    match passes(clip) {
        None => format!("{}, forever", clip.direction().name()),
        Some(1) => format!("{}, once", clip.direction().name()),
        Some(passes) => format!("{}, {passes} passes", clip.direction().name()),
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

pub fn file_size(bytes: u64) -> String {
    match bytes {
        0..1_000 => format!("{bytes} bytes"),
        1_000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.2} MB", bytes as f64 / 1e6),
    }
}

/// What an export says of a file besides its size.
pub fn file_detail(detail: Detail) -> String {
    match detail {
        Detail::Page { size, fullness } => format!("{}x{}, {:.0}% full", size.x, size.y, 100.0 * fullness),
        Detail::Reduced { colors, frame_step, error } => {
            let frames = if frame_step == 1 { "every frame".to_owned() } else { format!("one frame in {frame_step}") };
            format!("{}, {frames}, an RMS error of {error:.1} in 255", count_of(colors, "colour"))
        }
        _ => String::new(),
    }
}

/// The last part of a path, which is safe to show.
pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// `name`, or else `name 2` and so on, whichever is free first.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name} {number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
