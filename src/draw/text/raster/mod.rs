//! Makes the picture of a glyph, for the atlas.

#[cfg(feature = "fonts")]
pub(super) mod color_layers;
#[cfg(feature = "fonts")]
pub(super) mod embedded;
mod outline;
mod silhouette;

use glam::{UVec2, Vec2};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::face::{Face, Source};
use super::sfnt::Sfnt;
use crate::atlas::{GlyphKey, GlyphPicture};
use crate::error::{Cause, Error, notice_once};
use crate::formats::BitmapGlyph;
use crate::geom::{Rect, premultiply, unpremultiply};

/// A larger glyph comes from a broken font, and would fill a page of the atlas.
const MAX_GLYPH_SIDE: u32 = 1024;

/// A picture, or `None` for a glyph with no ink.
pub(super) type Rasterized = Result<Option<GlyphPicture>, Cause>;

/// The picture that `key` describes, if it has any ink.
pub(super) fn rasterize(face: &Face, key: GlyphKey) -> Option<GlyphPicture> {
    let size = f32::from(key.quarter_pixels) / 4.0;
    let (outcome, is_pixel_art) = match (&face.source, face.native_size) {
        (Source::Bitmaps(font), _) => {
            let BitmapGlyph { image, offset, .. } = &font.glyphs[usize::from(key.glyph)];
            let picture =
                GlyphPicture { image: image.clone(), corner: offset - Vec2::Y * font.ascent, is_colored: false };
            (resize(picture, size / font.size, font.is_pixel_art), font.is_pixel_art)
        }
        (Source::File(file, _), Some(native)) => (pixelated(face, file, key.glyph, native, size), true),
        (Source::File(file, _), None) => (from_file(face, file, key.glyph, size, f32::from(key.shift) / 4.0), false),
    };
    let picture = outcome.unwrap_or_else(|cause| {
        let cause = cause.prefixed(format_args!("the glyph {} is not drawn: ", key.glyph));
        match &face.source {
            Source::File(file, _) => notice_once!("{}", Error::in_file(&file.path, cause)),
            Source::Bitmaps(_) => notice_once!("{}", Error::in_file("a bitmap font", cause)),
        }
        None
    })?;
    let picture = match key.silhouette {
        Some(quarter_pixels) => silhouette::grown(&picture, f32::from(quarter_pixels) / 4.0, is_pixel_art),
        None => picture,
    };
    // Transparent padding keeps the edges smooth when the text or the camera is turned.
    let mut padded = RgbaImage::new(picture.image.width() + 2, picture.image.height() + 2);
    imageops::replace(&mut padded, &picture.image, 1, 1);
    Some(GlyphPicture { image: padded, corner: picture.corner - 1.0, ..picture })
}

/// An outline is moved to the right by `shift` pixels.
fn from_file(face: &Face, file: &Sfnt, glyph: u16, size: f32, shift: f32) -> Rasterized {
    if let Source::File(_, Some(open_type)) = &face.source
        && let Some(picture) = open_type.picture(glyph, size)
    {
        return picture;
    }
    let picture = outline::rasterize(file, glyph, size, shift)?;
    if file.has_svg(glyph) {
        notice_once!(
            "{}",
            Error::file(&file.path, "its SVG glyphs are not drawn in colour; use its COLR or bitmap form")
        );
        if picture.is_none() {
            return outline::rasterize(file, 0, size, shift);
        }
    }
    Ok(picture)
}

fn pixelated(face: &Face, file: &Sfnt, glyph: u16, native_size: f32, size: f32) -> Rasterized {
    let Some(mut picture) = from_file(face, file, glyph, native_size, 0.0)? else { return Ok(None) };
    for pixel in picture.image.pixels_mut() {
        pixel[3] = if pixel[3] < 128 { 0 } else { 255 };
    }
    resize(picture, size / native_size, true)
}

/// The size of a picture with these bounds, which are in whole pixels. It is `None` if they are empty.
fn checked_size(bounds: Rect) -> Result<Option<UVec2>, Cause> {
    let size = bounds.max - bounds.min;
    if size.min_element() < 1.0 {
        return Ok(None);
    }
    if !size.cmple(Vec2::splat(MAX_GLYPH_SIDE as f32)).all() {
        let side = size.max_element();
        return Err(Cause::past_limit(format!("a side of it has {side} pixels, and the limit is {MAX_GLYPH_SIDE}")));
    }
    Ok(Some(size.as_uvec2()))
}

fn resize(GlyphPicture { mut image, corner, is_colored }: GlyphPicture, factor: f32, is_pixel_art: bool) -> Rasterized {
    let old_size = UVec2::from(image.dimensions());
    let bounds = Rect { min: (corner * factor).round(), max: ((corner + old_size.as_vec2()) * factor).round() };
    let Some(size) = checked_size(bounds)? else { return Ok(None) };
    if is_pixel_art && size.cmpge(old_size).all() {
        image = imageops::resize(&image, size.x, size.y, FilterType::Nearest);
    } else {
        premultiply(&mut image);
        image = imageops::resize(&image, size.x, size.y, FilterType::Triangle);
        unpremultiply(&mut image);
    }
    Ok(Some(GlyphPicture { image, corner: bounds.min, is_colored }))
}
