//! Reads the bitmaps within an OpenType font, as Google's and Apple's emoji fonts have.

use std::io::Cursor;

use glam::vec2;
use image::codecs::png::PngDecoder;
use image::{DynamicImage, Limits, RgbaImage};
use read_fonts::model::glyph::bitmap::{BitmapGlyph, BitmapSource, Origin, Pixels};

use super::{MAX_GLYPH_SIDE, Rasterized, resize};
use crate::atlas::GlyphPicture;
use crate::draw::text::sfnt::Sfnt;
use crate::error::Cause;
use crate::geom::unpremultiply;

/// A glyph's bitmap for about this size, unless it has none or an outline is better.
pub fn find(file: &Sfnt, glyph: u16, size: f32) -> Option<BitmapGlyph<'_>> {
    let bitmap = file.font.bitmap_strikes().select_bitmap(glyph.into(), Some(size))?;
    (bitmap.source() != BitmapSource::Ebdt || file.font.outline_glyphs().is_empty()).then_some(bitmap)
}

pub fn rasterize(file: &Sfnt, bitmap: &BitmapGlyph<'_>, size: f32) -> Rasterized {
    let image = match bitmap.pixels() {
        Pixels::Png(bytes) => decode_png(bytes)?,
        Pixels::Bgra(pixels) => {
            let mut image = RgbaImage::from_fn(pixels.width(), pixels.height(), |x, y| {
                let [blue, green, red, alpha] = pixels.pixel(x, y).unwrap_or_default();
                [red, green, blue, alpha].into()
            });
            unpremultiply(&mut image);
            image
        }
        Pixels::Mask(mask) => RgbaImage::from_fn(mask.width(), mask.height(), |x, y| {
            [255, 255, 255, mask.pixel(x, y).unwrap_or(0)].into()
        }),
    };
    let native_size = f32::from(bitmap.ppem());
    let outer = vec2(bitmap.x_bearing() as f32, -(bitmap.y_bearing() as f32)) * native_size / file.units_per_em();
    let mut corner = outer + vec2(bitmap.inner_x_bearing() as f32, -(bitmap.inner_y_bearing() as f32));
    if bitmap.origin() == Origin::BottomLeft {
        corner.y -= image.height() as f32;
    }
    let is_colored = !matches!(bitmap.pixels(), Pixels::Mask(_));
    resize(GlyphPicture { image, corner, is_colored }, size / native_size, !is_colored)
}

fn decode_png(bytes: &[u8]) -> Result<RgbaImage, Cause> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_GLYPH_SIDE);
    limits.max_image_height = Some(MAX_GLYPH_SIDE);
    let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits);
    Ok(decoder.and_then(DynamicImage::from_decoder).map_err(Cause::corrupt)?.into_rgba8())
}
