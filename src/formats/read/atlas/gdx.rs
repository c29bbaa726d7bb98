//! Parses the `.atlas` files of libGDX and Spine, in the old syntax and the new.

use glam::IVec2;

use super::page::Page;
use super::region::{Region, within_borders};
use crate::error::Cause;
use crate::formats::files::InputFile;
use crate::formats::names::{IMAGE_EXTENSIONS, has_extension};
use crate::formats::read::text;
use crate::sheet::check_count;

/// The name of a page or a region, and the `key: values` lines below it.
struct Block<'t> {
    name: &'t str,
    line: usize,
    after_blank: bool,
    entries: Vec<(&'t str, &'t str)>,
}

fn entry(line: &str) -> Option<(&str, &str)> {
    // The colon in `C:\art\hero.png` does not make it an entry.
    let (key, values) = line.split_once(':').filter(|(_, values)| !values.starts_with(['\\', '/']))?;
    Some((key.trim(), values.trim()))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim().split('\r')).map(str::trim)
}

fn is_position(key: &str) -> bool {
    key.eq_ignore_ascii_case("xy") || key.eq_ignore_ascii_case("bounds")
}

pub(super) fn recognise(text: &str) -> bool {
    let is_numbers = |values: &str| values.split(',').all(|value| text::number(value).is_some());
    lines(text).filter_map(entry).any(|(key, values)| is_position(key) && is_numbers(values))
}

pub(super) fn parse(file: &InputFile, text: &str) -> Result<Vec<Page>, Cause> {
    let mut blocks: Vec<Block<'_>> = Vec::new();
    let mut after_blank = true;
    for (line, content) in (1..).zip(lines(text)) {
        match entry(content) {
            _ if content.is_empty() => {}
            // Entries before the first page are a header that says nothing about frames.
            Some(entry) => blocks.last_mut().into_iter().for_each(|block| block.entries.push(entry)),
            None => blocks.push(Block { name: content, line, after_blank, entries: Vec::new() }),
        }
        after_blank = content.is_empty() || blocks.is_empty();
    }
    check_count(blocks.iter().filter(|block| block.has_position()).count())?;
    let mut pages: Vec<Page> = Vec::new();
    for block in &blocks {
        let in_block = |cause: Cause| cause.prefixed(format!("{:?} on line {}: ", block.name, block.line));
        // Blank lines are unreliable, so a page is recognised by having no position.
        if !block.has_position() && (block.after_blank || has_extension(block.name, &IMAGE_EXTENSIONS)) {
            pages.push(block.page(file).map_err(in_block)?);
        } else {
            let page = pages.last_mut().ok_or_else(|| in_block(Cause::corrupt("no page comes before it")))?;
            page.regions.push(block.region().map_err(in_block)?);
        }
    }
    pages.retain(|page| !page.regions.is_empty());
    Ok(pages)
}

impl Block<'_> {
    fn has_position(&self) -> bool {
        self.entries.iter().any(|(key, _)| is_position(key))
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.entries.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, values)| *values)
    }

    fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[i32; N]>, Cause> {
        let Some(values) = self.get(key) else { return Ok(None) };
        let numbers: Option<Vec<i32>> = values.split(',').map(|value| text::pixels(text::number(value)?)).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.map(Some).ok_or_else(|| Cause::corrupt(format!("{key} is {values:?}, but must be {N} numbers")))
    }

    /// Two pairs, from the new syntax's one key or the old one's two.
    fn pairs(&self, both: &str, first: &str, second: &str) -> Result<[Option<IVec2>; 2], Cause> {
        Ok(match self.numbers(both)? {
            Some([a, b, c, d]) => [Some(IVec2::new(a, b)), Some(IVec2::new(c, d))],
            None => [self.numbers(first)?.map(IVec2::from), self.numbers(second)?.map(IVec2::from)],
        })
    }

    fn page(&self, file: &InputFile) -> Result<Page, Cause> {
        let mut page = Page::new(file, self.name.to_owned());
        page.size = self.numbers("size")?.map(|size| IVec2::from(size).max(IVec2::ZERO).as_uvec2());
        let pma = self.get("pma").unwrap_or_default();
        page.premultiplied =
            text::boolean(pma).ok_or_else(|| Cause::corrupt(format!("pma is {pma:?}, but must be true or false")))?;
        Ok(page)
    }

    fn region(&self) -> Result<Region, Cause> {
        let [Some(corner), Some(size)] = self.pairs("bounds", "xy", "size")? else {
            return Err(Cause::corrupt("it needs bounds, or xy and size"));
        };
        let mut region = Region::new(self.name.to_owned(), corner, size);
        if let Some([index @ (0..)]) = self.numbers("index")? {
            (region.name, region.series) = (format!("{}_{index}", self.name), Some((self.name.to_owned(), index)));
        }
        // A rotated region is stored anticlockwise.
        let rotate = self.get("rotate").unwrap_or_default();
        region.quarter_turns =
            match (text::boolean(rotate), text::number(rotate).map(|degrees| degrees.rem_euclid(360.0))) {
                (Some(rotated), _) => rotated.into(),
                (_, Some(degrees)) if degrees % 90.0 == 0.0 => (degrees / 90.0) as u8 % 4,
                _ => {
                    return Err(Cause::corrupt(format!(
                        "rotate is {rotate:?}, but must be true, false or a multiple of 90"
                    )));
                }
            };
        let [offset, full_size] = self.pairs("offsets", "offset", "orig")?;
        region.full_size = full_size.filter(|size| *size != IVec2::ZERO).unwrap_or(size);
        // The offset is from the bottom-left corner.
        let offset = offset.unwrap_or_default();
        region.offset = IVec2::new(offset.x, region.full_size.y - size.y - offset.y);
        for (key, name) in [("split", "center"), ("pad", "content")] {
            if let Some([left, right, top, bottom]) = self.numbers(key)? {
                let borders = [left, top, right, bottom].map(|border| border.max(0));
                region.rects.push((name.to_owned(), within_borders(region.full_size, borders)));
            }
        }
        Ok(region)
    }
}
