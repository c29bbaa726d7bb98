//! Cuts a bitmap font's glyphs out of its pages.

use std::collections::HashMap;

use glam::vec2;
use image::{RgbaImage, imageops};

use super::bmfont::{Char, Description};
use super::{BitmapFont, BitmapGlyph};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::read::images::still;
use crate::read::job::{Job, decoded_bytes};

pub(super) fn cut_glyphs(job: &mut Job, file: &InputFile, description: &Description) -> Result<BitmapFont> {
    let Description { size, line_height, base, is_packed, pages, chars, kernings } = description;
    let mut images = HashMap::new();
    for (id, name) in pages {
        let page = job.find_page(file, name, pages.len() == 1)?;
        job.reserve(decoded_bytes(still::read_header(&page)?.size)).map_err(|cause| page.error(cause))?;
        let image = still::read(&page)?;
        // A page with no transparency has its glyphs in white on black.
        images.insert(*id, (image.pixels().all(|pixel| pixel[3] == 255), image));
    }
    let mut glyphs = vec![BitmapGlyph::default()];
    let mut indices = HashMap::new();
    let mut placeholder = None;
    for entry @ Char { id, .. } in chars {
        let glyph = cut_glyph(entry, &images, *is_packed);
        let glyph = glyph.map_err(|cause| file.error(cause.prefixed(format!("the character {id}: "))));
        let Some(glyph) = job.forgive(glyph)? else { continue };
        job.reserve(glyph.image.len() as u64).map_err(|cause| file.error(cause))?;
        let Some(character) = char::from_u32(*id as u32) else {
            placeholder = Some(glyph);
            continue;
        };
        let index =
            u16::try_from(glyphs.len()).map_err(|_| file.error(Cause::past_limit("it has over 65535 characters")))?;
        indices.insert(character, index);
        glyphs.push(glyph);
    }
    if indices.is_empty() {
        return Err(job.warnings.first_loss().unwrap_or_else(|| file.error(Cause::corrupt("it has no characters"))));
    }
    glyphs[0] = placeholder.or_else(|| Some(glyphs[usize::from(*indices.get(&'?')?)].clone())).unwrap_or_default();
    let index = |id: i32| indices.get(&char::from_u32(id as u32)?).copied();
    let kerning =
        kernings.iter().filter_map(|&[first, second, amount]| Some(((index(first)?, index(second)?), amount as f32)));
    Ok(BitmapFont {
        // A negative size is one that was matched to the height of the letters.
        size: if *size == 0 { *line_height } else { size.abs() } as f32,
        ascent: *base as f32,
        line_height: *line_height as f32,
        kerning: kerning.collect(),
        is_pixel_art: glyphs.iter().all(|glyph| glyph.image.pixels().all(|pixel| matches!(pixel[3], 0 | 255))),
        glyphs,
        indices,
    })
}

fn cut_glyph(entry: &Char, pages: &HashMap<u32, (bool, RgbaImage)>, is_packed: bool) -> Result<BitmapGlyph, Cause> {
    let &Char { x, y, width, height, offset, advance, page, channel, .. } = entry;
    let (is_opaque, image) = pages.get(&page).ok_or_else(|| Cause::corrupt(format!("there is no page {page}")))?;
    if x.saturating_add(width) > image.width() || y.saturating_add(height) > image.height() {
        return Err(Cause::corrupt(format!(
            "it passes the edge of its page, which is {}x{}",
            image.width(),
            image.height()
        )));
    }
    let mut image = imageops::crop_imm(image, x, y, width, height).to_image();
    // In a packed font, each channel has glyphs of its own. The bits stand for blue, green, red and alpha.
    let coverage = [4, 2, 1, 8].iter().position(|bit| is_packed && channel == *bit).or(is_opaque.then_some(0));
    if let Some(coverage) = coverage {
        for pixel in image.pixels_mut() {
            pixel.0 = [255, 255, 255, pixel[coverage]];
        }
    }
    Ok(BitmapGlyph { image, offset: vec2(offset[0] as f32, offset[1] as f32), advance: advance as f32 })
}
