//! Results go to standard output, and messages to standard error. Neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};

use kineograph::{Error, Result};

use crate::text::{columns, ellipsize, printable, with_flags};

/// More warnings would bury the first ones, which usually name the cause.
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

pub fn warnings(warnings: &[impl Display]) {
    for warning in warnings.iter().take(MAX_WARNINGS) {
        message(format_args!("warning: {}", with_short_list(&with_flags(&warning.to_string()))));
    }
    if warnings.len() > MAX_WARNINGS {
        message(format_args!("warning: there are {} more; info --json lists a file's", warnings.len() - MAX_WARNINGS));
    }
}

/// A merged warning can list thousands of frames, so its list is shortened.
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

/// Prints the library's notices. Other crates' logs are for their own developers.
struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target() == "kineograph"
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            message(format_args!("note: {}", with_flags(&record.args().to_string())));
        }
    }

    fn flush(&self) {}
}

pub fn print_notices() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

#[cfg(test)]
mod tests {
    use kineograph::error::{Cause, Remedy};

    use super::*;

    #[test]
    fn a_remedy_is_shown_as_its_flag_on_one_escaped_line() {
        for (remedy, hint) in [
            (Remedy::MaxBytes, "--max-memory raises it"),
            (Remedy::Image, "--image says which to use"),
            (Remedy::HiddenLayers, "--hide-layer leaves it out"),
            (Remedy::Replace, "--force replaces it"),
            (Remedy::Root, "--root allows another folder"),
        ] {
            let error = Error::in_file("a\u{1b}.png", Cause::corrupt("two\nlines").with_remedy(remedy));
            assert_eq!(with_flags(&error.to_string()), format!("a\\u{{1b}}.png: two lines; {hint}"));
        }
    }
}
