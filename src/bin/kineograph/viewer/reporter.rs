//! How the viewer reports to whatever hosts it.

use kineograph::Error;

/// Receives warnings and errors. The command line prints them on standard error.
pub trait Reporter {
    /// Reports the warnings of a sheet that has just been read.
    fn warnings(&self, warnings: &[String]);

    /// Reports an error that the viewer carries on after, and returns the text to show for it in the window.
    fn error(&self, error: &Error) -> String;
}
