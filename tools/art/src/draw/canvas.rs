//! Layers of colour.

use super::{Cover, Region};
use crate::picture::Picture;
use glam::{BVec2, Vec2, Vec4, ivec2};

/// Premultiplied sRGB and alpha, so `colour * 0.5` is the same colour at half strength.
pub type Colour = Vec4;

/// An opaque colour from `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Colour {
    let [_, r, g, b] = hex.to_be_bytes();
    Vec4::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, 1.0)
}

pub struct Canvas {
    width: usize,
    height: usize,
    wraps: BVec2,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, wraps: BVec2::FALSE, pixels: vec![Colour::ZERO; width * height] }
    }

    /// A canvas that wraps horizontally, so that it tiles.
    pub fn tile(width: usize, height: usize) -> Self {
        Self { wraps: BVec2::new(true, false), ..Self::new(width, height) }
    }

    /// A [`tile`](Self::tile) that wraps vertically as well.
    pub fn carpet(width: usize, height: usize) -> Self {
        Self { wraps: BVec2::TRUE, ..Self::new(width, height) }
    }

    /// Lays cells of one height side by side.
    pub fn strip(cells: &[Self]) -> Self {
        let height = cells.first().map_or(0, |cell| cell.height);
        let row = |y| cells.iter().flat_map(move |cell| &cell.pixels[y * cell.width..][..cell.width]);
        Self {
            width: cells.iter().map(|cell| cell.width).sum(),
            height,
            wraps: BVec2::FALSE,
            pixels: (0..height).flat_map(row).copied().collect(),
        }
    }

    /// Lays rows of one width from top to bottom.
    pub fn stack(rows: &[Self]) -> Self {
        Self {
            width: rows.first().map_or(0, |row| row.width),
            height: rows.iter().map(|row| row.height).sum(),
            wraps: BVec2::FALSE,
            pixels: rows.iter().flat_map(|row| &row.pixels).copied().collect(),
        }
    }

    pub fn fill(&mut self, cover: &impl Cover, colour: Colour) {
        self.blend(&cover.region(), colour, |under, paint| paint + under * (1.0 - paint.w));
    }

    /// Fills with a colour that depends on the position of each pixel's centre. It does not wrap.
    pub fn fill_with(&mut self, region: &Region, colour: impl Fn(Vec2) -> Colour) {
        for (i, pixel) in self.pixels.iter_mut().enumerate() {
            let at = ivec2((i % self.width) as i32, (i / self.width) as i32);
            if region.at(at) > 0.0 {
                let paint = colour(at.as_vec2() + 0.5) * region.at(at);
                *pixel = paint + *pixel * (1.0 - paint.w);
            }
        }
    }

    /// Recolours what is already there and leaves the silhouette alone.
    pub fn tint(&mut self, cover: &impl Cover, colour: Colour) {
        self.blend(&cover.region(), colour, |under, paint| paint * under.w + under * (1.0 - paint.w));
    }

    /// Multiplies what is already there, so that one shadow suits every colour that it crosses.
    pub fn shade(&mut self, cover: &impl Cover, colour: Colour) {
        self.blend(&cover.region(), colour, |under, paint| under * (paint + (1.0 - paint.w)));
    }

    /// Draws a part on a layer of its own, which clips its tints and shades to its silhouette.
    pub fn layer(&mut self, draw: impl FnOnce(&mut Self)) {
        let mut layer = Self { wraps: self.wraps, ..Self::new(self.width, self.height) };
        draw(&mut layer);
        for (under, paint) in self.pixels.iter_mut().zip(layer.pixels) {
            *under = paint + *under * (1.0 - paint.w);
        }
    }

    /// Puts a line, a pixel wide, behind and around everything that is already there.
    pub fn outline(&mut self, colour: Colour) {
        let size = ivec2(self.width as i32, self.height as i32);
        let alpha = Region::from_fn(ivec2(0, 0), size, |at| self.pixels[(at.y * size.x + at.x) as usize].w);
        self.blend(&alpha.grown(), colour, |over, paint| over + paint * (1.0 - over.w));
    }

    fn blend(&mut self, region: &Region, colour: Colour, mix: impl Fn(Colour, Colour) -> Colour) {
        let width = self.width as i32;
        let height = self.height as i32;
        for y in region.min.y..region.max.y {
            for x in region.min.x..region.max.x {
                if (self.wraps.x || (0..width).contains(&x)) && (self.wraps.y || (0..height).contains(&y)) {
                    let pixel = &mut self.pixels[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize];
                    *pixel = mix(*pixel, colour * region.at(ivec2(x, y)));
                }
            }
        }
    }

    pub fn to_picture(&self) -> Picture {
        // Every other level is too fine a step to see, and it makes soft shading compress better.
        let level = |value: f32| 255 - 2 * ((1.0 - value) * 127.5).round().min(127.0) as u8;
        let pixels = self.pixels.iter().map(|pixel| {
            let alpha = (pixel.w * 255.0).round() as u8;
            let [r, g, b] = (pixel.truncate() / pixel.w).to_array().map(level);
            if alpha == 0 { [0; 4] } else { [r, g, b, alpha] }
        });
        Picture { width: self.width, height: self.height, pixels: pixels.collect() }
    }
}
