//! Making messages safe to print, since names come from files and end up on terminals.

use std::fmt::Display;

/// Whether this is a control code, or a mark that breaks lines or changes the direction of text.
pub fn is_terminal_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Joins lines and escapes control codes.
pub fn one_line(text: impl Display) -> String {
    let mut line = String::new();
    for part in text.to_string().lines() {
        if !line.is_empty() && !part.trim().is_empty() {
            line.push(' ');
        }
        for character in part.trim().chars() {
            if is_terminal_control(character) {
                line.extend(character.escape_default());
            } else {
                line.push(character);
            }
        }
    }
    line
}
