//! One frame's pixels, trimmed and padded for the atlas.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use image::RgbaImage;

use super::mipmap;
use crate::geom::{Rect, premultiply};
use crate::sheet::visible_bounds;

/// The visible part of an image, padded with everything that a filter can reach.
///
/// The padding is one transparent texel, where the image has one, and then an extrusion of the edge. So bilinear
/// filtering gives what it would on the whole image alone, and never bleeds from a neighbour.
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub pixels: Arc<Picture>,
    /// The size of the whole image.
    pub image_size: UVec2,
    /// Where the top-left texel lies in the image.
    pub origin: IVec2,
    /// The part of the image in which filtering gives any colour.
    pub visible: Rect,
}

/// Premultiplied texels. An atlas keeps equal pictures once.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Picture {
    /// It comes first, so that unequal pictures are told apart without a look at their texels.
    pub hash: u64,
    image: RgbaImage,
}

impl Picture {
    fn new(image: RgbaImage) -> Self {
        Self { hash: foldhash::fast::FixedState::default().hash_one((image.width(), image.as_raw())), image }
    }

    pub fn size(&self) -> UVec2 {
        self.dimensions().into()
    }

    pub fn texels(&self) -> u64 {
        self.size().as_u64vec2().element_product()
    }
}

impl Hash for Picture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Deref for Picture {
    type Target = RgbaImage;

    fn deref(&self) -> &RgbaImage {
        &self.image
    }
}

impl Tile {
    /// Trims a premultiplied image. One that is fully transparent keeps a single texel.
    pub fn new(image: &RgbaImage) -> Self {
        let image_size = UVec2::from(image.dimensions());
        let bounds = visible_bounds(image);
        let (min, max) = bounds.unwrap_or_default();
        let kept_min = (min - 1).max(IVec2::ZERO);
        let kept_max = (max + 1).min(image_size.as_ivec2());
        let size = (kept_max - kept_min + 2).as_uvec2();

        let mut bytes = Vec::with_capacity(size.element_product() as usize * 4);
        let rows = image.as_raw().as_chunks::<4>().0;
        for y in kept_min.y - 1..=kept_max.y {
            let start = y.clamp(kept_min.y, kept_max.y - 1) as usize * image_size.x as usize;
            let row = &rows[start + kept_min.x as usize..start + kept_max.x as usize];
            bytes.extend(row[0]);
            bytes.extend(row.as_flattened());
            bytes.extend(row[row.len() - 1]);
        }
        let filtered = Rect { min: min.as_vec2(), max: max.as_vec2() }.grown(0.5);
        let whole = Rect::at(glam::Vec2::ZERO, image_size.as_vec2());
        let padded = RgbaImage::from_raw(size.x, size.y, bytes).expect("a row was written for each y");
        Self {
            pixels: Arc::new(Picture::new(padded)),
            image_size,
            origin: kept_min - 1,
            visible: bounds.and(filtered.intersection(whole)).unwrap_or_default(),
        }
    }

    /// The tile of an image with straight alpha, followed by those of its mipmap levels if they are wanted.
    pub fn levels(mut image: RgbaImage, mipmaps: bool) -> Vec<Self> {
        premultiply(&mut image);
        let next_level = |larger: &RgbaImage| if mipmaps { mipmap::next_level(larger) } else { None };
        let levels = std::iter::successors(Some(image), next_level);
        levels.map(|level| Self::new(&level)).collect()
    }

    pub fn size(&self) -> UVec2 {
        self.pixels.size()
    }

    /// The alpha of a pixel of the whole image. It is 0 outside that.
    pub fn alpha(&self, pixel: IVec2) -> u8 {
        if !pixel.as_uvec2().cmplt(self.image_size).all() {
            return 0;
        }
        let texel = (pixel - self.origin).as_uvec2();
        self.pixels.get_pixel_checked(texel.x, texel.y).map_or(0, |texel| texel[3])
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn trimming_keeps_a_transparent_texel_and_repeats_the_edge() {
        let mut image = RgbaImage::new(10, 10);
        image.put_pixel(4, 0, Rgba([9, 9, 9, 9]));
        let tile = Tile::new(&image);
        assert_eq!((tile.origin, tile.size()), (IVec2::new(2, -1), UVec2::new(5, 4)));
        assert_eq!(tile.visible, Rect::new(3.5, 0.0, 2.0, 1.5));
        let alphas: Vec<u8> = tile.pixels.pixels().map(|pixel| pixel[3]).collect();
        assert_eq!(alphas, [[0, 0, 9, 0, 0], [0, 0, 9, 0, 0], [0; 5], [0; 5]].as_flattened());
    }

    #[test]
    fn a_transparent_image_has_no_visible_part() {
        let tile = Tile::new(&RgbaImage::new(500, 500));
        assert_eq!(tile.size(), UVec2::splat(3));
        assert!(tile.visible.is_empty());
    }
}
