//! Finds where a drawing stands.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;

/// Fainter pixels, as of a soft shadow or a glow, are not part of the figure.
const MIN_ALPHA: u8 = 128;
/// The feet are in this share of the figure's height. It takes in a foot that is lifted.
const FEET_SHARE: f32 = 0.2;

/// The point on the ground midway between the feet. It is `None` if nothing is drawn.
pub fn find(image: &RgbaImage) -> Option<Vec2> {
    let threshold = image.pixels().map(|pixel| pixel[3]).max()?.clamp(1, MIN_ALPHA);
    let span = |y: u32| {
        let mut solid = (0..image.width()).filter(|&x| image[(x, y)][3] >= threshold);
        let first = solid.next()?;
        Some([first, solid.next_back().unwrap_or(first) + 1])
    };
    let top = (0..image.height()).find(|&y| span(y).is_some())?;
    let bottom = (0..image.height()).rfind(|&y| span(y).is_some())? + 1;
    let rows = ((bottom - top) as f32 * FEET_SHARE).ceil() as u32;
    let [left, right] =
        (bottom - rows..bottom).filter_map(span).reduce(|all, row| [all[0].min(row[0]), all[1].max(row[1])])?;
    // A pivot on a whole pixel keeps pixel art sharp.
    Some(vec2(((left + right) / 2) as f32, bottom as f32))
}
