//! Results go to standard output, and messages to standard error. Neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};

use kineograph::error::Remedy;
use kineograph::{Error, Result};

use crate::viewer::text::{is_terminal_control, printable};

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
    warnings.iter().for_each(|warning| message(format_args!("warning: {warning}")));
}

pub fn error(error: &Error) {
    message(format_args!("error: {}", error_text(error)));
}

/// An error's message, with a hint that names the flag to use where the library would name only its own option.
fn error_text(error: &Error) -> String {
    let Error::File { path, cause, remedy: Some(remedy), .. } = error else { return error.to_string() };
    let hint = match remedy {
        Remedy::MaxBytes => "--max-memory or `Import::max_bytes` raises it",
        Remedy::Image => "--image says which to use",
        Remedy::HiddenLayers => "--hide-layer leaves it out",
        Remedy::Replace => "--force or `Export::replace` replaces it",
        _ => return error.to_string(),
    };
    Error::file(path, format!("{cause}; {hint}")).to_string()
}

/// Prints an error, and returns its text.
pub fn report(error: &Error) -> String {
    self::error(error);
    error_text(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remedy_is_shown_as_its_flag_on_one_escaped_line() {
        for (given, hint) in [
            (None, ""),
            (Some(Remedy::MaxBytes), "; --max-memory or `Import::max_bytes` raises it"),
            (Some(Remedy::Image), "; --image says which to use"),
            (Some(Remedy::HiddenLayers), "; --hide-layer leaves it out"),
            (Some(Remedy::Replace), "; --force or `Export::replace` replaces it"),
        ] {
            let mut error = Error::file("a\u{1b}.png", "two\nlines");
            let Error::File { remedy, .. } = &mut error else { unreachable!() };
            *remedy = given;
            assert_eq!(error_text(&error), format!("a\\u{{1b}}.png: two lines{hint}"));
        }
    }
}
