//! Decodes text, and parses the values in it as leniently as real exporters require.
//!
//! Text may be UTF-8 or UTF-16, with or without a byte-order mark, and with any line ends. XML that is not valid UTF-8
//! is read in the encoding that it declares, and other such text as Latin-1, with a warning. Keys may be in any case,
//! and numbers may be strings or end in `.0`.

use std::borrow::Cow;

#[cfg(feature = "text")]
use super::declared::decode_as_declared;
use crate::error::Cause;

pub(crate) const MAX_TEXT_BYTES: u64 = 256 << 20;
/// How deep XML, YAML, plists and Aseprite's groups may nest.
pub const MAX_NESTING: usize = 128;

pub fn check_nesting(depth: usize) -> Result<(), Cause> {
    if depth > MAX_NESTING {
        return Err(Cause::past_limit(format!("it nests deeper than the limit of {MAX_NESTING}")));
    }
    Ok(())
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
        // An editor that saves as UTF-8 leaves the declaration as it was, so valid UTF-8 comes first.
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => (text.into(), false),
            Err(_) => match decode_as_declared(bytes) {
                Some(text) => (text.into(), false),
                None => (
                    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).iter().copied().map(char::from).collect(),
                    true,
                ),
            },
        },
    };
    let is_padding = |character: char| character.is_whitespace() || matches!(character, '\0' | '\u{1a}');
    (text.trim_start_matches('\u{feff}').trim_end_matches(is_padding).to_owned(), guessed)
}

/// About how much memory a text and its tree take. Marks that begin a node are counted, which is far quicker than
/// parsing.
pub fn parsed_bytes(text: &str) -> u64 {
    let is_xml = text.trim_start().starts_with('<');
    let node_bytes = |byte: u8| match byte {
        b'<' | b'=' if is_xml => 192,
        _ if is_xml => 0,
        b',' => 48,
        b':' | b'[' | b'(' => 128,
        b'{' => 256,
        // A property of a Godot file keeps its spelling and its layout.
        b'=' => 512,
        _ => 0,
    };
    2 * text.len() as u64 + text.bytes().map(node_bytes).sum::<u64>()
}

/// This build reads no XML.
#[cfg(not(feature = "text"))]
fn decode_as_declared(_: &[u8]) -> Option<String> {
    None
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
