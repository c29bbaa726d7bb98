//! Makes a name from a file fit to be drawn, in any script.
//!
//! egui shapes each run of one font by itself, and sets the runs from left to right. So it writes an Arabic or a Hebrew
//! word correctly, but puts the words in the wrong order. A page has no font for them, and draws one letter at a time.

use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};
use unicode_segmentation::UnicodeSegmentation;

use crate::text::printable;

pub fn legible(text: &str) -> String {
    let text = printable(text);
    #[cfg(target_arch = "wasm32")]
    let text = without_conjuncts(&text);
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

/// In a page, egui draws the second consonant of an Indic conjunct twice. A non-joiner has it written out with its virama.
#[cfg(any(target_arch = "wasm32", test))]
fn without_conjuncts(text: &str) -> String {
    const NON_JOINER: char = '\u{200c}';
    let mut parted = String::new();
    for letter in text.graphemes(true) {
        let mut follows_mark = false;
        for character in letter.chars() {
            // A vowel sign would stay with the non-joiner, and a consonant begins a letter of its own.
            if follows_mark && String::from_iter([NON_JOINER, character]).graphemes(true).count() == 2 {
                parted.push(NON_JOINER);
            }
            follows_mark = bidi_class(character) == BidiClass::NSM;
            parted.push(character);
        }
    }
    parted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_conjuncts_are_parted() {
        // Ka, a virama and ssa; dda with a nukta and a vowel sign; Hangul as macOS stores it; an emoji of two.
        assert_eq!(without_conjuncts("\u{915}\u{94d}\u{937}"), "\u{915}\u{94d}\u{200c}\u{937}");
        let others = "\u{921}\u{93c}\u{93e} \u{1112}\u{1161}\u{11ab} \u{2764}\u{fe0f}\u{200d}\u{1f525}";
        assert_eq!(without_conjuncts(others), others);
    }

    #[test]
    fn right_to_left_words_change_places_and_numbers_do_not_turn() {
        // In the order of reading: two Hebrew words with a number in brackets between them.
        let [first, second] = ["\u{5d0}\u{5d1}", "\u{5d2}\u{5d3}"];
        assert_eq!(legible(&format!("run {first} (12) {second}.png")), format!("run {second} (12) {first}.png"));
        assert_eq!(in_visual_order(&format!("{first} {second}"), false), "\u{5d3}\u{5d2} \u{5d1}\u{5d0}");
    }
}
