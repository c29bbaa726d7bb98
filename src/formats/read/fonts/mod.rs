//! Reads fonts: TrueType and OpenType, and BMFont's bitmap fonts.

mod bmfont;

use std::collections::HashMap;
use std::path::Path;

use glam::vec2;
use image::{RgbaImage, imageops};

use self::bmfont::{Char, Description};
use super::images::still;
use super::job::{Job, decoded_bytes};
use super::options::Import;
use super::text::MAX_TEXT_BYTES;
use crate::draw::{BitmapFont, BitmapGlyph, Font};
use crate::error::{Cause, Error, Result, notice};
use crate::formats::files::{InputFile, Store};

impl Font {
    /// Reads a TrueType or OpenType font, or a BMFont `.fnt` in text, XML or binary with its images beside it.
    ///
    /// # Errors
    /// If a file cannot be read, or is no font. A bad entry of a `.fnt` is left out, and [logged](crate::error).
    #[doc(alias = "bmfont", alias = "fnt", alias = "load")]
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Import::default().open_font(path)
    }

    /// Like [`open`](Self::open), for files in memory, each with its name. The font comes first, and then its images.
    ///
    /// # Errors
    /// As for `open`.
    pub fn decode_files(files: &[(&str, &[u8])]) -> Result<Self> {
        let files = Vec::from_iter(files.iter().map(|(name, bytes)| InputFile::in_memory(name, bytes)));
        let font = files.first().ok_or_else(|| Error::Invalid("there are no files to read".into()))?;
        read(Job::new(&Import::default(), Store::Memory(files.as_slice().into())), font)
    }
}

impl Import {
    /// Like [`Font::open`], with this import's [`roots`](Self::roots), [`image`](Self::image) and memory limit.
    ///
    /// # Errors
    /// As for `Font::open`.
    pub fn open_font(&self, path: impl AsRef<Path>) -> Result<Font> {
        read(Job::new(self, Store::Disk), &InputFile::on_disk(path.as_ref().to_owned()))
    }
}

fn read(mut job: Job, file: &InputFile) -> Result<Font> {
    let bytes = file.bytes(MAX_TEXT_BYTES)?;
    let Some(description) = bmfont::parse(&mut job, file, &bytes)? else {
        return Font::decode(&file.path.to_string_lossy(), &bytes);
    };
    let font = cut_glyphs(&mut job, file, &description)?;
    job.warnings.take().into_iter().for_each(notice);
    Ok(Font::of_bitmaps(font))
}

fn cut_glyphs(job: &mut Job, file: &InputFile, description: &Description) -> Result<BitmapFont> {
    let Description { size, line_height, base, is_packed, pages, chars, kernings } = description;
    let mut images = HashMap::new();
    for (id, name) in pages {
        let page = job.find_page(file, name, pages.len() == 1)?;
        job.reserve(decoded_bytes(still::read_header(&page)?.size)).map_err(|cause| page.error(cause))?;
        let image = still::read(&page)?;
        // A page with no transparency has its glyphs in white on black.
        images.insert(*id, (image.pixels().all(|pixel| pixel[3] == 255), image));
    }
    let (mut glyphs, mut indices, mut placeholder) = (vec![BitmapGlyph::default()], HashMap::new(), None);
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
        image.pixels_mut().for_each(|pixel| pixel.0 = [255, 255, 255, pixel[coverage]]);
    }
    Ok(BitmapGlyph { image, offset: vec2(offset[0] as f32, offset[1] as f32), advance: advance as f32 })
}
