//! Parses the `.atlas` files of libGDX and Spine, in the old syntax and the new.

use glam::IVec2;

use super::page::Page;
use super::page::region::{Region, within_borders};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::names::{IMAGE_EXTENSIONS, has_extension};
use crate::read::job::Job;
use crate::read::text::gdx::{entry, is_position, lines};
use crate::read::text::{FromValue, Member, Value};
use crate::sheet::check_count;

/// The name of a page or a region, and the `key: values` lines below it.
struct Block<'t> {
    name: &'t str,
    after_blank: bool,
    entries: Vec<(&'t str, &'t str)>,
}

pub(super) fn parse(job: &mut Job, file: &InputFile, text: &str) -> Result<Vec<Page>> {
    let mut blocks: Vec<Block<'_>> = Vec::new();
    let mut after_blank = true;
    for content in lines(text) {
        match entry(content) {
            _ if content.is_empty() => {}
            // Entries before the first page are a header that says nothing about frames.
            Some(entry) => {
                if let Some(block) = blocks.last_mut() {
                    block.entries.push(entry);
                }
            }
            None => blocks.push(Block { name: content, after_blank, entries: Vec::new() }),
        }
        after_blank = content.is_empty() || blocks.is_empty();
    }
    check_count(blocks.iter().filter(|block| block.has_position()).count()).map_err(|cause| file.error(cause))?;
    let mut pages: Vec<Page> = Vec::new();
    for block in &blocks {
        // The last of two equal keys counts.
        let members = block.entries.iter().rev().map(|(key, values)| Member::new(*key, Value::untyped(*values)));
        let entries = Value::Object(members.collect());
        // Blank lines are unreliable, so a page is recognised by having no position.
        if !block.has_position() && (block.after_blank || has_extension(block.name, &IMAGE_EXTENSIONS)) {
            let mut page = Page::new(file, block.name.to_owned());
            page.set_size(entries.optional::<[i32; 2]>("size").map(IVec2::from));
            page.premultiplied = entries.optional("pma") == Some(true);
            pages.push(page);
        } else if let Some(page) = pages.last_mut() {
            let index = entries.optional::<i32>("index").filter(|index| *index >= 0);
            let name = index.map_or_else(|| block.name.to_owned(), |index| format!("{}_{index}", block.name));
            let series = index.map(|index| (block.name.to_owned(), index));
            page.add(job, name, region(&entries).map(|region| Region { series, ..region }))?;
        } else {
            let orphan = Cause::corrupt(format!("the frame {:?}: no page comes before it", block.name));
            job.warnings.lose(file.error(orphan), "it is left out");
        }
        entries.visit_mistyped(block.name, &mut |message| job.warn(file, message));
    }
    pages.retain(|page| !page.regions.is_empty());
    Ok(pages)
}

impl Block<'_> {
    fn has_position(&self) -> bool {
        self.entries.iter().any(|(key, _)| is_position(key))
    }
}

/// A region's rotation, which is anticlockwise: a flag, or an angle in degrees.
struct QuarterTurns(u8);

impl FromValue<'_> for QuarterTurns {
    const EXPECTED: &'static str = "true, false or a multiple of 90";

    fn from_value(value: &Value) -> Option<Self> {
        let degrees = || f64::from_value(value).filter(|degrees| degrees % 90.0 == 0.0);
        let turns = || degrees().map(|degrees| (degrees.rem_euclid(360.0) / 90.0) as u8 % 4);
        bool::from_value(value).map(u8::from).or_else(turns).map(Self)
    }
}

/// The new syntax has one key, `bounds` or `offsets`, where the old has two.
fn region(entries: &Value) -> Result<Region, Cause> {
    let halves = |[a, b, c, d]: [i32; 4]| ([a, b], [c, d]);
    let (corner, size) = match entries.get("xy") {
        Some(_) if entries.get("bounds").is_none() => (entries.required("xy")?, entries.required("size")?),
        _ => halves(entries.required("bounds")?),
    };
    let mut region = Region::new(corner.into(), size.into());
    region.quarter_turns = entries.optional("rotate").map_or(0, |QuarterTurns(turns)| turns);
    let old = || (entries.optional("offset").unwrap_or_default(), entries.optional("orig").unwrap_or_default());
    let ([left, bottom], full_size) = entries.optional("offsets").map_or_else(old, halves);
    region.full_size = if full_size == [0; 2] { region.size } else { full_size.into() };
    region.offset = IVec2::new(left, region.full_size.y - region.size.y - bottom);
    for (key, name) in [("split", "center"), ("pad", "content")] {
        if let Some([left, right, top, bottom]) = entries.optional::<[i32; 4]>(key) {
            let borders = [left, top, right, bottom].map(|border| border.max(0));
            region.rects.push((name.to_owned(), within_borders(region.full_size, borders)));
        }
    }
    Ok(region)
}
