//! The lines of a libGDX `.atlas`.

use super::number;

/// The key and the values of a `key: values` line.
pub fn entry(line: &str) -> Option<(&str, &str)> {
    // The colon in `C:\art\hero.png` does not make it an entry.
    let (key, values) = line.split_once(':').filter(|(_, values)| !values.starts_with(['\\', '/']))?;
    Some((key.trim(), values.trim()))
}

pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim().split('\r')).map(str::trim)
}

pub fn is_position(key: &str) -> bool {
    key.eq_ignore_ascii_case("xy") || key.eq_ignore_ascii_case("bounds")
}

pub fn recognise(text: &str) -> bool {
    let is_numbers = |values: &str| values.split(',').all(|value| number(value).is_some());
    lines(text).filter_map(entry).any(|(key, values)| is_position(key) && is_numbers(values))
}
