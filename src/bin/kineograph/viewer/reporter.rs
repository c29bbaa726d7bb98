//! How the viewer reports to whatever hosts it.

use kineograph::{Error, Progress, Sheet};

/// Receives progress, warnings and errors. The command line prints them on standard error.
pub trait Reporter {
    /// Runs `read`, and shows the progress that it reports.
    fn with_progress<T>(&self, read: impl FnOnce(Progress) -> T) -> T;

    /// Reports the warnings of a sheet that has just been read.
    fn warnings(&self, sheet: &Sheet);

    /// Reports an error that the viewer carries on after, and returns the text to show for it in the window.
    fn error(&self, error: &Error) -> String;
}
