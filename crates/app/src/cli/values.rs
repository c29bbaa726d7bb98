//! Parsers for the values of the flags that the demos do not have.

use std::ops::Range;
use std::path::PathBuf;

use kineograph::Color;
use kineograph::glam::UVec2;
pub use kineograph_demos::cli::flags::values::*;

use crate::viewer::ZOOM_RANGE;

pub fn frames(text: &str) -> Parsed<usize> {
    in_range(text, 1..=1_000_000, "a whole number from 1 to 1000000")
}

pub fn rate(text: &str) -> Parsed<f64> {
    in_range(text, 0.001..=1e6, "0.001 to 1000000 frames a second")
}

pub fn speed(text: &str) -> Parsed<f64> {
    in_range(text, -1000.0..=1000.0, "a factor from -1000 to 1000")
}

pub fn zoom(text: &str) -> Parsed<f32> {
    in_range(text, ZOOM_RANGE, "a factor from 0.01 to 256")
}

pub fn pixels(text: &str) -> Parsed<u32> {
    in_range(text, 0..=MAX_SIDE, &format!("a whole number from 0 to {MAX_SIDE}"))
}

/// One number for both axes, or one for each.
pub fn pixels_xy(text: &str) -> Parsed<UVec2> {
    let (x, y) = text.split_once(',').unwrap_or((text, text));
    let parse = |text| pixels(text).map_err(|expected| format!("{expected}, or two as X,Y"));
    Ok(UVec2::new(parse(x)?, parse(y)?))
}

pub fn scale(text: &str) -> Parsed<f64> {
    in_range(text, 0.001..=MAX_SIDE.into(), &format!("a factor from 0.001 to {MAX_SIDE}"))
}

/// Converts an inclusive range that counts from 1 to a range of indices.
pub fn frame_range(text: &str) -> Parsed<Range<usize>> {
    let expected = "FIRST-LAST, counted from 1, such as 3-8";
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first = in_range(first, 1..=usize::MAX, expected)?;
    let last = if last.is_empty() { usize::MAX } else { in_range(last, first..=usize::MAX, expected)? };
    Ok(first - 1..last)
}

pub fn side(text: &str) -> Parsed<u32> {
    in_range(text, 1..=MAX_SIDE, &format!("a whole number from 1 to {MAX_SIDE}"))
}

pub fn mebibytes(text: &str) -> Parsed<u64> {
    in_range(text, 1..=1 << 30, "a whole number of MiB, from 1 to 1073741824").map(|mebibytes: u64| mebibytes << 20)
}

pub fn bytes(text: &str) -> Parsed<u64> {
    kineograph::formats::parse_bytes(text)
        .ok_or_else(|| "expected a number of bytes, or a size such as 500kB or 8MiB".to_owned())
}

pub fn alpha(text: &str) -> Parsed<u8> {
    in_range(text, 0..=254, "an alpha from 0 to 254")
}

pub fn color(text: &str) -> Parsed<Color> {
    let named =
        [("black", "000000"), ("white", "ffffff")].into_iter().find(|(name, _)| text.eq_ignore_ascii_case(name));
    let digits = named.map_or(text.trim().trim_start_matches('#'), |(_, digits)| digits);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex);
    rgb.map(Color::hex).ok_or_else(|| "expected six hexadecimal digits, such as ff00ff".to_owned())
}

pub fn columns_and_rows(text: &str) -> Parsed<UVec2> {
    pair(text, "COLUMNSxROWS")
}

pub fn export_target(text: &str) -> Parsed<PathBuf> {
    let path = PathBuf::from(text);
    if text.ends_with(std::path::is_separator) || path.is_dir() || (path.extension().is_none() && !text.is_empty()) {
        return Ok(path);
    }
    file_ending_in(text, &["png", "gif", "webp", "apng", "mp4", "webm", "json", "atlas", "tres"])
        .map_err(|expected| format!("{expected}, or in / for a folder"))
}

pub fn png_file(text: &str) -> Parsed<PathBuf> {
    file_ending_in(text, &["png"])
}
