//! Describes a packed sheet as a libGDX atlas, in the older syntax, which every version reads.
//!
//! A clip is regions of one name with rising indices, which is what `TextureAtlas.findRegions` returns.

use glam::UVec2;

use crate::error::{Cause, Result};
use crate::names::{UniqueNames, split_extension};
use crate::write::packed::sheet::{PackedSheet, Placement};

pub fn describe(sheet: &PackedSheet<'_>, warnings: &mut Vec<String>) -> Result<String> {
    let mut pages = Vec::new();
    let mut names = UniqueNames::default();
    for (page, UVec2 { x, y }) in sheet.pages.iter().enumerate() {
        let name = sheet.file_name(page, "png");
        if name != one_line_name(&name) {
            let message = format!("libGDX cannot read the name {name:?}; choose a plainer one");
            return Err(sheet.frames.error(Cause::invalid_input(message)));
        }
        pages.push(format!("\n{name}\nsize: {x}, {y}\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n"));
    }
    let mut claim = |kind: &str, wanted: &str| {
        let name = names.claim(&one_line_name(wanted));
        if name != wanted {
            warnings.push(format!(
                "the {kind} {wanted:?} is renamed to {name:?}, since libGDX needs plain and distinct names"
            ));
        }
        name
    };
    let mut is_in_a_clip = vec![false; sheet.placements.len()];
    for (name, frames) in sheet.cycles()? {
        let name = claim("clip", &name);
        for (index, frame) in frames.into_iter().enumerate() {
            pages[sheet.placements[frame].page] += &region(sheet, frame, &name, index as i64);
            is_in_a_clip[frame] = true;
        }
    }
    for (frame, placement) in sheet.placements.iter().enumerate().filter(|(frame, _)| !is_in_a_clip[*frame]) {
        let name = claim("frame", split_extension(&sheet.frames.list[frame].name).0);
        pages[placement.page] += &region(sheet, frame, &name, -1);
    }
    Ok(pages.concat())
}

/// The format has no escapes. A line with a colon is an entry, and an empty one starts a page.
fn one_line_name(name: &str) -> String {
    let name = name.trim().replace(|character: char| character == ':' || character.is_control(), "_");
    if name.is_empty() { "_".to_owned() } else { name }
}

fn region(sheet: &PackedSheet<'_>, frame: usize, name: &str, index: i64) -> String {
    let Placement { corner, offset, size, full_size, .. } = sheet.placements[frame];
    let split = sheet.nine_slice(frame).map_or_else(String::new, |center| {
        let min = center.min.round().as_ivec2();
        let far = full_size.as_ivec2() - center.max.round().as_ivec2();
        format!("  split: {}, {}, {}, {}\n", min.x, far.x, min.y, far.y)
    });
    // The offset is from the bottom left.
    let offset = offset.with_y(full_size.y - size.y - offset.y);
    let [xy, size, orig, offset] = [corner, size, full_size, offset].map(|UVec2 { x, y }| format!("{x}, {y}"));
    format!(
        "{name}\n  rotate: false\n  xy: {xy}\n  size: {size}\n{split}  orig: {orig}\n  offset: {offset}\n  index: {index}\n"
    )
}
