//! Breaks a paragraph into lines, where Unicode's rules allow (UAX #14).

use std::ops::Range;

use super::paragraph::{Cluster, Kind};

/// A line that is wider by no more than this many ems, as after rounding, still fits.
const TOLERANCE: f32 = 1e-4;
const SOFT_HYPHEN: char = '\u{ad}';

/// Adds the clusters of each line to `lines`. Spaces at which a line is wrapped belong to no line.
pub(super) fn find_lines(
    text: &str,
    clusters: &[Cluster],
    width: f32,
    tab_width: impl Fn(f32) -> f32,
    lines: &mut Vec<Range<usize>>,
) {
    let is_space = |cluster: &Cluster| cluster.text(text).chars().all(char::is_whitespace);
    // A break at a soft hyphen would need a hyphen to be drawn.
    let breaks = unicode_linebreak::linebreaks(text).map(|(byte, _)| byte);
    let mut breaks = breaks.filter(|&byte| !text[..byte].ends_with(SOFT_HYPHEN)).peekable();
    let mut start = 0;
    let mut index = 0;
    let mut last_break = 0;
    let mut pen = 0.0;
    while let Some(cluster) = clusters.get(index) {
        while let Some(byte) = breaks.next_if(|&byte| byte <= cluster.start as usize) {
            if byte == cluster.start as usize {
                last_break = index;
            }
        }
        pen += if cluster.kind == Kind::Tab { tab_width(pen) } else { cluster.width };
        if cluster.width > 0.0 && pen > width + TOLERANCE && index > start && !is_space(cluster) {
            // A word that is wider than a line is broken where it overflows.
            let end = if last_break > start { last_break } else { index };
            let spaces = clusters[start..end].iter().rev().take_while(|cluster| is_space(cluster)).count();
            lines.push(start..end - spaces);
            start = end;
            index = end;
            pen = 0.0;
        } else {
            index += 1;
        }
    }
    lines.push(start..clusters.len());
}

#[cfg(test)]
mod tests {
    use crate::Text;

    /// Every glyph of the built-in font is one column wide, its placeholder too.
    fn lines(text: &str, columns: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for glyph in Text::new(text).size(2048.0 / 1233.0).wrap(columns).glyphs() {
            lines.resize(glyph.line + 1, String::new());
            lines[glyph.line].extend(text[glyph.cluster..].chars().next());
        }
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

    #[test]
    fn right_to_left_text_is_wrapped_in_reading_order_and_then_each_line_is_reversed() {
        assert_eq!(lines("אב גד ab cd הו", 8.0), ["ab דג בא", "וה cd"]);
    }
}
