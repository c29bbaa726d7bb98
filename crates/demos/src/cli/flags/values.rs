//! Parsers for the values of flags. Each error says what is expected; clap adds the flag and the value.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use kineograph::glam::UVec2;

use crate::scenes::batch::MAX_SPRITES;

pub const MAX_SIDE: u32 = 16_384;
/// A thousand years.
const MAX_SECONDS: f64 = 3.2e10;

pub type Parsed<T> = Result<T, String>;

pub fn in_range<T: std::str::FromStr + PartialOrd>(text: &str, range: RangeInclusive<T>, expected: &str) -> Parsed<T> {
    match text.trim().parse() {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => Err(format!("expected {expected}")),
    }
}

pub fn fps_cap(text: &str) -> Parsed<f64> {
    in_range(text, 0.0..=f64::MAX, "frames a second, or 0 for no cap")
}

pub fn capture_rate(text: &str) -> Parsed<f64> {
    in_range(text, 0.01..=50.0, "0.01 to 50 frames a second")
}

pub fn scale_factor(text: &str) -> Parsed<f32> {
    in_range(text, 0.25..=8.0, "a factor from 0.25 to 8")
}

pub fn sprites(text: &str) -> Parsed<usize> {
    in_range(text, 0..=MAX_SPRITES, &format!("a whole number from 0 to {MAX_SPRITES}"))
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    in_range(text, 0.0..=MAX_SECONDS, &format!("0 to {MAX_SECONDS} seconds"))
        .map(|seconds| Duration::from_secs_f64(seconds.abs()))
}

pub fn positive_seconds(text: &str) -> Parsed<Duration> {
    in_range(text, 1e-6..=3e9, "0.000001 to 3000000000 seconds").map(Duration::from_secs_f64)
}

pub fn milliseconds(text: &str) -> Parsed<Duration> {
    in_range(text, 0.0..=60_000.0, "0 to 60000 milliseconds").map(|ms: f64| Duration::from_secs_f64(ms.abs() / 1000.0))
}

pub fn size(text: &str) -> Parsed<UVec2> {
    pair(text, "WIDTHxHEIGHT")
}

pub fn pair(text: &str, form: &str) -> Parsed<UVec2> {
    let expected = format!("{form}, each from 1 to {MAX_SIDE}");
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, ""));
    Ok(UVec2::new(in_range(width, 1..=MAX_SIDE, &expected)?, in_range(height, 1..=MAX_SIDE, &expected)?))
}

pub fn file_ending_in(text: &str, extensions: &[&str]) -> Parsed<PathBuf> {
    let path = PathBuf::from(text);
    let known =
        path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)));
    if known {
        return Ok(path);
    }
    let separator = if extensions.len() > 3 { ", ." } else { " or ." };
    Err(format!("expected a name that ends in .{}", extensions.join(separator)))
}

pub fn capture_file(text: &str) -> Parsed<PathBuf> {
    file_ending_in(text, &["png", "gif", "apng"])
}
