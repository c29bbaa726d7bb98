//! Results go to standard output, and messages to standard error. Neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};

use kineograph::{Error, Result, Sheet};

pub fn result(line: impl Display) -> Result<()> {
    match writeln!(stdout(), "{line}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::file("standard output", cause)),
        // A reader that has seen enough, such as `head`, is no failure.
        _ => Ok(()),
    }
}

pub fn message(line: impl Display) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(stderr(), "{}", printable(&line.to_string()));
}

/// JSON needs only the first 32 control codes escaped, but the rest would reach the terminal.
pub fn json(value: &serde_json::Value) -> Result<()> {
    let mut text = String::new();
    for letter in value.to_string().chars() {
        if is_terminal_control(letter) {
            text += &format!("\\u{:04x}", u32::from(letter));
        } else {
            text.push(letter);
        }
    }
    result(text)
}

/// Names come from files, and may hold anything.
pub fn printable(text: &str) -> String {
    text.replace(is_terminal_control, "\u{fffd}")
}

/// Control codes, and the marks that break lines or change the direction of text.
fn is_terminal_control(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn warnings(sheet: &Sheet) {
    sheet.warnings().iter().for_each(|warning| message(format_args!("warning: {warning}")));
}
