//! One frame's pixels, made ready for the texture.

use std::sync::OnceLock;

use glam::{IVec2, UVec2};
use image::RgbaImage;
use image::imageops::FilterType;

use super::Silhouette;
use crate::geom::Rect;

/// The visible part of a picture, with all that a filter can reach around it.
///
/// That is one clear texel, where the picture has one, and beyond it a copy of the edge. Bilinear
/// filtering so gives what it would on the whole picture alone, and never meets a neighbour.
#[derive(Debug)]
pub(super) struct Tile {
    /// Premultiplied.
    pub pixels: RgbaImage,
    /// The size of the whole picture.
    pub picture: UVec2,
    /// Where the top-left texel lies in the picture.
    pub origin: IVec2,
    /// The part of the picture in which filtering gives any colour.
    pub lit: Rect,
    /// Worked out when it is first needed, which with a graphics card is never.
    pub silhouette: OnceLock<Silhouette>,
}

impl Tile {
    /// Trims a premultiplied picture. One that is all clear keeps a single texel.
    pub fn new(image: &RgbaImage) -> Self {
        let picture = UVec2::from(image.dimensions());
        let visible = visible_bounds(image);
        let (min, max) = visible.unwrap_or_default();
        let kept_min = (min - 1).max(IVec2::ZERO);
        let kept_max = (max + 1).min(picture.as_ivec2());
        let size = (kept_max - kept_min + 2).as_uvec2();

        let mut bytes = Vec::with_capacity(size.element_product() as usize * 4);
        let rows = image.as_raw().as_chunks::<4>().0;
        for y in kept_min.y - 1..=kept_max.y {
            let start = y.clamp(kept_min.y, kept_max.y - 1) as usize * picture.x as usize;
            let row = &rows[start + kept_min.x as usize..start + kept_max.x as usize];
            bytes.extend(row[0]);
            bytes.extend(row.as_flattened());
            bytes.extend(row[row.len() - 1]);
        }
        let lit = Rect { min: min.as_vec2(), max: max.as_vec2() }.grown(0.5);
        let whole = Rect::at(glam::Vec2::ZERO, picture.as_vec2());
        Self {
            pixels: RgbaImage::from_raw(size.x, size.y, bytes).expect("a row was written for each y"),
            picture,
            silhouette: OnceLock::new(),
            origin: kept_min - 1,
            lit: visible.and(lit.intersection(whole)).unwrap_or_default(),
        }
    }

    pub fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }
}

/// The corners of the smallest rectangle that holds every pixel that is not clear.
fn visible_bounds(image: &RgbaImage) -> Option<(IVec2, IVec2)> {
    let shows = |pixel: &[u8; 4]| pixel[3] != 0;
    let rows = image.as_raw().as_chunks().0.chunks(image.width() as usize);
    let spans = rows.zip(0..).filter_map(|(row, y)| {
        let (first, last) = (row.iter().position(shows)?, row.iter().rposition(shows)?);
        Some((IVec2::new(first as i32, y), IVec2::new(last as i32 + 1, y + 1)))
    });
    spans.reduce(|(min, max), (row_min, row_max)| (min.min(row_min), max.max(row_max)))
}

/// The next mipmap level of a premultiplied picture, unless it is a single pixel.
pub(super) fn halved(image: &RgbaImage) -> Option<RgbaImage> {
    let (width, height) = image.dimensions();
    (width > 1 || height > 1)
        .then(|| image::imageops::resize(image, width.div_ceil(2), height.div_ceil(2), FilterType::Triangle))
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn trimming_keeps_a_clear_texel_and_repeats_the_edge() {
        let mut image = RgbaImage::new(10, 10);
        image.put_pixel(4, 0, Rgba([9, 9, 9, 9]));
        let tile = Tile::new(&image);
        assert_eq!((tile.origin, tile.size()), (IVec2::new(2, -1), UVec2::new(5, 4)));
        assert_eq!(tile.lit, Rect::new(3.5, 0.0, 2.0, 1.5));
        let alphas: Vec<u8> = tile.pixels.pixels().map(|pixel| pixel[3]).collect();
        assert_eq!(alphas, [[0, 0, 9, 0, 0], [0, 0, 9, 0, 0], [0; 5], [0; 5]].as_flattened());
    }

    #[test]
    fn a_clear_picture_lights_nothing() {
        let tile = Tile::new(&RgbaImage::new(500, 500));
        assert_eq!(tile.size(), UVec2::splat(3));
        assert!(tile.lit.is_empty());
    }
}
