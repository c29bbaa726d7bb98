//! Results go to standard output, and messages to standard error. Neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};

use kineograph::{Error, Result};

use crate::viewer::text::{columns, ellipsize, is_terminal_control, printable, with_flags};

/// More would bury the first ones, which usually name the cause.
const MAX_WARNINGS: usize = 20;
const LIST_COLUMNS: usize = 120;

pub fn result(line: impl Display) -> Result<()> {
    match writeln!(stdout(), "{line}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::file("standard output", cause)),
        // A reader that closes the pipe early, as `head` does, is not an error.
        _ => Ok(()),
    }
}

pub fn message(line: impl Display) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(stderr(), "{}", printable(&line.to_string()));
}

/// Prints JSON with every control code escaped. JSON itself escapes only the first 32, but terminals obey others too.
pub fn json(value: &serde_json::Value) -> Result<()> {
    let mut text = String::new();
    for character in value.to_string().chars() {
        if is_terminal_control(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    result(text)
}

pub fn warnings(warnings: &[String]) {
    for warning in warnings.iter().take(MAX_WARNINGS) {
        message(format_args!("warning: {}", with_short_list(&with_flags(warning))));
    }
    if warnings.len() > MAX_WARNINGS {
        message(format_args!("warning: there are {} more; info --json lists a file's", warnings.len() - MAX_WARNINGS));
    }
}

/// A merged warning names all that it is about, which may be thousands of frames.
fn with_short_list(warning: &str) -> String {
    match warning.split_once(" more like it: ") {
        Some((start, list)) if columns(list) > LIST_COLUMNS => {
            format!("{start} more like it: {})", ellipsize(list, LIST_COLUMNS))
        }
        _ => warning.to_owned(),
    }
}

pub fn error(error: &Error) {
    message(format_args!("error: {}", with_flags(&error.to_string())));
}

/// Prints an error, and returns its text.
pub fn report(error: &Error) -> String {
    self::error(error);
    with_flags(&error.to_string())
}

#[cfg(test)]
mod tests {
    use kineograph::error::Remedy;

    use super::*;

    #[test]
    fn a_remedy_is_shown_as_its_flag_on_one_escaped_line() {
        for (given, hint) in [
            (None, ""),
            (Some(Remedy::MaxBytes), "; --max-memory raises it"),
            (Some(Remedy::Image), "; --image says which to use"),
            (Some(Remedy::HiddenLayers), "; --hide-layer leaves it out"),
            (Some(Remedy::Replace), "; --force replaces it"),
            (Some(Remedy::Root), "; --root allows another folder"),
        ] {
            let mut error = Error::file("a\u{1b}.png", "two\nlines");
            let Error::File { remedy, .. } = &mut error else { unreachable!() };
            *remedy = given;
            assert_eq!(with_flags(&error.to_string()), format!("a\\u{{1b}}.png: two lines{hint}"));
        }
    }
}
