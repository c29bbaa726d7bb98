//! The properties of characters that layout depends on.

use unicode_properties::{EmojiStatus, UnicodeEmoji};

/// Whether a character is shown as a colour emoji unless it is marked as text.
pub(super) fn is_usually_emoji(character: char) -> bool {
    matches!(
        character.emoji_status(),
        EmojiStatus::EmojiPresentation
            | EmojiStatus::EmojiPresentationAndModifierBase
            | EmojiStatus::EmojiPresentationAndEmojiComponent
            | EmojiStatus::EmojiPresentationAndModifierAndEmojiComponent
    )
}

/// Whether a character only controls layout, so that a font need not have it. Unicode calls it default-ignorable.
#[inline]
pub(super) fn is_invisible(character: char) -> bool {
    !character.is_ascii()
        && matches!(
            u32::from(character),
            0xad | 0x34f | 0x61c | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f | 0x202a..=0x202e
                | 0x2060..=0x206f | 0xfe00..=0xfe0f | 0xfeff | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
        )
}

/// Whether a letter is of a script that cannot be read unless its letters are joined, stacked or reordered.
pub(super) fn needs_shaping(character: char) -> bool {
    let is_in_such_a_block = matches!(
        u32::from(character),
        // Arabic to Sinhala; Tibetan and Myanmar; Hangul's jamo; Khmer and Mongolian; Limbu to Lepcha.
        0x600..=0xdff | 0xf00..=0x109f | 0x1100..=0x11ff | 0x1780..=0x18af | 0x1900..=0x1c4f
        // Syloti Nagri to Tai Viet; Meetei Mayek; Brahmi and its kin; Adlam.
        | 0xa800..=0xaaff | 0xabc0..=0xabff | 0x11000..=0x11fbf | 0x1e900..=0x1e95f
    );
    is_in_such_a_block && character.is_alphabetic()
}

/// Whether a text has any character from the blocks that hold the right-to-left scripts, or a mark that sets a direction.
pub(super) fn may_be_right_to_left(text: &str) -> bool {
    let may_be = |character: char| {
        matches!(
            u32::from(character),
            0x590..=0x8ff | 0x200f | 0x202b | 0x202e | 0x2067 | 0xfb1d..=0xfdff | 0xfe70..=0xfefe | 0x10800..=0x10fff
                | 0x1e800..=0x1efff
        )
    };
    !text.is_ascii() && text.chars().any(may_be)
}
