//! Where a filtered frame shows, and where it hides what is under it.

use glam::{Vec2, Vec4};

use super::tile::Tile;
use crate::geom::Rect;

/// A tile's outline, in the frame's pixels.
#[derive(Debug)]
pub(crate) struct Silhouette {
    /// The quad that is drawn.
    pub quad: Rect,
    /// Where the first band begins.
    pub top: f32,
    /// A band is the pixel's height between the centres of two rows, in which filtering reads only
    /// those. Each has the start and end of all that shows, then those of its longest opaque stretch.
    pub bands: Box<[Vec4]>,
}

/// No stretch at all, whichever way it is flipped.
const NONE: Vec2 = Vec2::new(1e9, -1e9);

impl Silhouette {
    pub(super) fn new(tile: &Tile) -> Self {
        let rows: Vec<&[[u8; 4]]> = tile.pixels.as_raw().as_chunks().0.chunks(tile.pixels.width() as usize).collect();
        let left = tile.origin.x as f32;
        let band = |[upper, lower]: &[&[[u8; 4]]; 2]| {
            let (mut shown, mut opaque, mut run_start) = (NONE, NONE, None);
            for (column, (upper, lower)) in upper.iter().zip(*lower).enumerate() {
                let center = left + column as f32 + 0.5;
                if upper[3] | lower[3] != 0 {
                    shown = Vec2::new(shown.x.min(center - 1.0), center + 1.0);
                }
                run_start = (upper[3] & lower[3] == 255).then(|| run_start.unwrap_or(center));
                if let Some(start) = run_start.filter(|start| center - start > opaque.y - opaque.x) {
                    opaque = Vec2::new(start, center);
                }
            }
            Vec4::from((shown, opaque))
        };
        Self { quad: tile.lit, top: tile.origin.y as f32 + 0.5, bands: rows.array_windows().map(band).collect() }
    }
}
