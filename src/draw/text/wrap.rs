//! Breaks text into lines, where Unicode's rules allow (UAX #14).

use std::ops::Range;

use super::font::{Font, Pen};

/// A line that is wider by no more than this, as after rounding, still fits.
const TOLERANCE: f32 = 1e-3;

/// Calls `emit` with the bytes of each line. Spaces at which a line is wrapped belong to no line.
pub(super) fn for_each_line(
    text: &str,
    font: &Font,
    size: f32,
    width: Option<f32>,
    mut emit: impl FnMut(Range<usize>),
) {
    let mut offset = 0;
    for paragraph in text.split('\n') {
        match width {
            Some(width) => wrap(paragraph, font, size, width, |line| emit(offset + line.start..offset + line.end)),
            None => emit(offset..offset + paragraph.len()),
        }
        offset += paragraph.len() + 1;
    }
}

fn wrap(text: &str, font: &Font, size: f32, width: f32, mut emit: impl FnMut(Range<usize>)) {
    let mut breaks = unicode_linebreak::linebreaks(text).map(|(at, _)| at).peekable();
    let mut start = 0;
    let mut at = 0;
    let mut last_break = 0;
    let mut pen = Pen::default();
    while let Some(character) = text[at..].chars().next() {
        last_break = breaks.next_if(|next| *next <= at).unwrap_or(last_break);
        let before = pen.x;
        font.advance(&mut pen, character, size);
        if pen.x > before && pen.x > width + TOLERANCE && at > start && !character.is_whitespace() {
            // A word that is wider than a line is broken where it overflows.
            let end = if last_break > start { last_break } else { at };
            emit(start..start + text[start..end].trim_end().len());
            start = end;
            at = end;
            pen = Pen::default();
        } else {
            at += character.len_utf8();
        }
    }
    emit(start..start + text[start..].trim_end().len());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every glyph of the built-in font is one column wide, its placeholder too.
    fn lines(text: &str, columns: f32) -> Vec<&str> {
        let mut lines = Vec::new();
        let size = 2048.0 / 1233.0;
        for_each_line(text, Font::built_in(), size, Some(columns), |line| lines.push(&text[line]));
        lines
    }

    #[test]
    fn words_stay_whole_unless_they_are_wider_than_a_line() {
        assert_eq!(lines("one two  three\r\n\nwell-known", 7.0), ["one two", "three", "", "well-", "known"]);
        assert_eq!(lines("a bcdefgh 1\u{a0}m", 3.0), ["a", "bcd", "efg", "h", "1\u{a0}m"]);
        assert_eq!([lines("ab", 0.0), lines("ab", -1.0)], [["a", "b"]; 2]);
        assert_eq!(lines("a b", f32::NAN), ["a b"]);
    }

    #[test]
    fn chinese_breaks_between_characters_but_not_before_a_stop_or_after_an_opening_bracket() {
        assert_eq!(lines("今天天气好。我们去「公园」玩", 5.0), ["今天天气", "好。我们去", "「公园」玩"]);
        assert_eq!(lines("你好「世界」", 3.0), ["你好", "「世", "界」"]);
    }
}
