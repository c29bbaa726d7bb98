//! What the viewer needs from the program or the page that it runs in.

use kineograph::glam::UVec2;
use kineograph::image::RgbaImage;
use kineograph::{Error, Result};

use super::content::ExportJob;

#[derive(Clone, Copy)]
pub struct Host {
    /// Called with the warnings of whatever has just been opened, even if there are none.
    pub opened: fn(&[String]),
    /// Reports an error that the viewer carries on after, and returns the text to show for it.
    pub error: fn(&Error) -> String,
    /// Draws a character in white, with a system font. The arguments are the font size and the image's size,
    /// in pixels. The baseline is three quarters of the way down.
    pub glyph: fn(char, f32, UVec2) -> Option<RgbaImage>,
    /// Saves an export, and returns its warnings. It is called on a background thread, except in a browser.
    pub export: fn(ExportJob) -> Result<Vec<String>>,
}
