//! Decodes text, and parses the values in it as leniently as real exporters require.

use std::borrow::Cow;

use crate::error::Result;
use crate::formats::files::InputFile;
use crate::formats::read::job::Job;

pub(in crate::formats) const MAX_TEXT_BYTES: u64 = 256 << 20;
/// How deep XML and Aseprite's groups may nest.
pub const MAX_NESTING: usize = 128;

pub fn read(job: &mut Job, file: &InputFile) -> Result<String> {
    let (text, guessed) = decode(&file.bytes(MAX_TEXT_BYTES)?);
    if guessed {
        job.warn(file, "it is neither UTF-8 nor UTF-16, so its names are read as Latin-1");
    }
    Ok(text)
}

/// The text without its byte-order mark or trailing padding, and whether its encoding was guessed.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit));
        (units.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect(), false)
    };
    let (text, guessed): (Cow<'_, str>, bool) = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => (text.into(), false),
            Err(_) => {
                (bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).iter().copied().map(char::from).collect(), true)
            }
        },
    };
    let is_padding = |character: char| character.is_whitespace() || matches!(character, '\0' | '\u{1a}');
    (text.trim_start_matches('\u{feff}').trim_end_matches(is_padding).to_owned(), guessed)
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Rounds to whole pixels. The range is limited so that sums of a few such values cannot overflow.
pub fn pixels(number: f64) -> Option<i32> {
    (number.abs() <= 1e8).then(|| number.round() as i32)
}

pub fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "1" => Some(true),
        "false" | "no" | "n" | "0" | "" => Some(false),
        _ => None,
    }
}
