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
    let _ = writeln!(stderr(), "{line}");
}

pub fn warnings(sheet: &Sheet) {
    sheet.warnings().iter().for_each(|warning| message(format_args!("warning: {warning}")));
}
