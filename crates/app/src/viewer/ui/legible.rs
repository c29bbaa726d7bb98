//! Makes a name from a file fit to be drawn, in any script.
//!
//! egui shapes each run of one font by itself, and sets the runs from left to right. So it writes an Arabic or a Hebrew
//! word correctly, but puts the words in the wrong order. A page has no font for them, and draws one letter at a time.

use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};
use unicode_segmentation::UnicodeSegmentation;

use crate::text::printable;

pub fn legible(text: &str) -> String {
    let text = printable(text);
    if !text.chars().any(is_right_to_left) {
        return text;
    }
    #[cfg(target_arch = "wasm32")]
    return by_letters(&ar_reshaper::reshape_line(text));
    #[cfg(not(target_arch = "wasm32"))]
    in_visual_order(&text, true)
}

fn is_right_to_left(character: char) -> bool {
    matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
}

/// The text as it is seen from left to right. With `keeps_words`, the letters of each word stay in their order.
fn in_visual_order(text: &str, keeps_words: bool) -> String {
    let paragraph = ParagraphBidiInfo::new(text, Some(unicode_bidi::LTR_LEVEL));
    let (levels, runs) = paragraph.visual_runs(0..text.len());
    let mut visual = String::new();
    for run in runs {
        if levels[run.start].is_ltr() {
            visual += &text[run];
            continue;
        }
        let letters: Vec<&str> = text[run].graphemes(true).collect();
        let are_one_word = |one: &&str, next: &&str| {
            keeps_words && [one, next].iter().all(|letter| letter.starts_with(is_right_to_left))
        };
        for letter in letters.chunk_by(are_one_word).rev().flatten() {
            visual.extend(
                letter.chars().map(|character| unicode_bidi_mirroring::get_mirrored(character).unwrap_or(character)),
            );
        }
    }
    visual
}

/// In a page the whole text is one run, which egui reverses if its first letter is a right-to-left one.
#[cfg(target_arch = "wasm32")]
fn by_letters(text: &str) -> String {
    let visual = in_visual_order(text, false);
    let is_reversed = visual.chars().find(|character| character.is_alphabetic()).is_some_and(is_right_to_left);
    if is_reversed { visual.graphemes(true).rev().collect() } else { visual }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_to_left_words_change_places_and_numbers_do_not_turn() {
        // In the order of reading: two Hebrew words with a number in brackets between them.
        let [first, second] = ["\u{5d0}\u{5d1}", "\u{5d2}\u{5d3}"];
        assert_eq!(legible(&format!("run {first} (12) {second}.png")), format!("run {second} (12) {first}.png"));
        assert_eq!(in_visual_order(&format!("{first} {second}"), false), "\u{5d3}\u{5d2} \u{5d1}\u{5d0}");
    }
}
