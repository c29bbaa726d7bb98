//! Writes a packed sheet: its pages as PNG, and their description for one kind of reader.

mod describe;
mod files;
mod packer;
mod sheet;

use self::describe::{aseprite, gdx, godot, texturepacker};
use self::files::{SheetFiles, normal_map_of};
use self::sheet::PackedSheet;
use super::frames::Frames;
use super::losses::{self, Holds};
use super::output::{Detail, Output, signature};
use super::pixels;
use super::png::write_png;
use crate::error::Result;
use crate::read::MAX_TEXT_BYTES;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Aseprite,
    TexturePacker,
    LibGdx,
    Godot,
}

pub(super) fn write(frames: &Frames<'_>, format: Format, output: &mut Output) -> Result<Vec<String>> {
    let is_json = matches!(format, Format::Aseprite | Format::TexturePacker);
    // These two are added before packing, so that a file in the way is found at once.
    let mut descriptions = vec![output.add_file(frames.path)?];
    let mut files = SheetFiles::new(frames.path, is_json, output);
    let first_page = files.add_page(output)?;
    let mut pages = vec![output.add_part(&first_page)?];

    frames.threads(description_bytes(frames, is_json))?;
    let mut sheet = PackedSheet::pack(frames, matches!(format, Format::TexturePacker | Format::LibGdx))?;
    for _ in 1..sheet.pages.len() {
        let page = files.add_page(output)?;
        if is_json {
            descriptions.push(output.add_part(&page.with_extension("json"))?);
        }
        pages.push(output.add_part(&page)?);
    }
    let normals: Vec<_> = if frames.has_normals() { files.add_normal_maps(output)? } else { Vec::new() };
    files.remove_surplus(output)?;
    sheet.paths = files.pages;

    let mut warnings = Vec::new();
    let texts = describe(&sheet, format, &mut warnings)?;
    for (text, file) in texts.iter().zip(descriptions) {
        file.write(|writer| Ok(writer.write_all(text.as_bytes())?))?;
    }
    let length = (texts[0].len() as u64).div_ceil(1 << 20);
    if length > MAX_TEXT_BYTES >> 20 {
        warnings.push(format!("it is {length} MiB, and kineograph opens {} MiB at most", MAX_TEXT_BYTES >> 20));
    }
    drop(texts);
    // PixiJS and Phaser premultiply a texture as they upload it, so they need no bleeding.
    let bleeds = frames.export.bleed.unwrap_or(!is_json);
    for (page, file) in pages.iter().enumerate() {
        let mut image = sheet.draw_page(page)?;
        if bleeds {
            pixels::bleed(&mut image);
        }
        file.write(|writer| write_png(writer, &image, Some(&signature::of_page(&sheet.paths[page], frames.path))))?;
        output.describe(&sheet.paths[page], Detail::Page { size: sheet.pages[page], fullness: sheet.fullness(page) });
    }
    for (page, file) in normals.iter().enumerate() {
        let image = sheet.draw_normals(page)?;
        let signature = signature::of_page(&normal_map_of(&sheet.paths[page]), frames.path);
        file.write(|writer| write_png(writer, &image, Some(&signature)))?;
    }
    frames.export.progress.report(1, 1)?;
    warnings.extend(sheet.pages.iter().find_map(|size| losses::large_image(*size)));
    warnings.extend(files.warnings);
    Ok(warnings)
}

/// About how much memory the description takes while it is built. JSON is built as a tree.
fn description_bytes(frames: &Frames<'_>, is_json: bool) -> u64 {
    let entries: usize = frames.clips.iter().map(|(_, clip)| clip.frames().len() + 8 * clip.markers().len()).sum();
    let rects: usize = frames.list.iter().map(|frame| frame.rects.len()).sum();
    let each_frame = if is_json { 6 << 10 } else { 1 << 10 };
    each_frame * (frames.list.len() + rects) as u64 + 256 * entries as u64
}

/// The text of each file of the description. What the format loses goes into `warnings`.
fn describe(sheet: &PackedSheet<'_>, format: Format, warnings: &mut Vec<String>) -> Result<Vec<String>> {
    let frames = sheet.frames;
    Ok(match format {
        Format::Aseprite => aseprite::describe(sheet, warnings),
        Format::TexturePacker => {
            let holds = [Holds::Direction, Holds::Pivots, Holds::NineSlice, Holds::NormalMap];
            warnings.extend(losses::of_format(frames, "TexturePacker's JSON", &holds));
            texturepacker::describe(sheet)?
        }
        Format::LibGdx => {
            let holds = [Holds::Direction, Holds::NineSlice, Holds::NormalMap];
            warnings.extend(losses::of_format(frames, "a libGDX atlas", &holds));
            vec![gdx::describe(sheet, warnings)?]
        }
        Format::Godot => {
            let holds = [Holds::Timing, Holds::Direction, Holds::Repeats, Holds::Pivots, Holds::NormalMap];
            warnings.extend(losses::of_format(frames, "Godot's SpriteFrames", &holds));
            vec![godot::describe(sheet, warnings)?]
        }
    })
}
