//! Writes a packed sheet: its pages as PNG, and their description for one kind of reader.

mod aseprite;
mod gdx;
mod godot;
mod json;
mod packer;
mod sheet;
mod texturepacker;

use self::sheet::PackedSheet;
use super::frames::Frames;
use super::losses::{self, Holds};
use super::output::Output;
use super::png::write_png;
use crate::error::Result;
use crate::formats::read::MAX_TEXT_BYTES;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Aseprite,
    TexturePacker,
    LibGdx,
    Godot,
}

pub(super) fn write(frames: &Frames<'_>, format: Format, output: &mut Output) -> Result<Vec<String>> {
    // These two are added before packing, so that a file in the way is found at once.
    let (description, first_page) = (output.add_file(frames.path)?, sheet::page_path(frames.path, 0, "png"));
    let (mut descriptions, mut pages) = (vec![description], vec![output.add_file(&first_page)?]);
    let sheet = PackedSheet::pack(frames, matches!(format, Format::TexturePacker | Format::LibGdx))?;
    let (texts, lost) = match format {
        Format::Aseprite => (Ok(aseprite::describe(&sheet)), aseprite::lost_tags(&sheet)),
        Format::TexturePacker => {
            let holds = [Holds::Direction, Holds::Pivots, Holds::NineSlice];
            (texturepacker::describe(&sheet), losses::warning(frames, "TexturePacker's JSON", &holds))
        }
        Format::LibGdx => {
            let holds = [Holds::Direction, Holds::NineSlice];
            (gdx::describe(&sheet).map(|text| vec![text]), losses::warning(frames, "a libGDX atlas", &holds))
        }
        Format::Godot => {
            let holds = [Holds::Timing, Holds::Direction, Holds::Repeats];
            (godot::describe(&sheet).map(|text| vec![text]), losses::warning(frames, "Godot's SpriteFrames", &holds))
        }
    };
    let texts = texts.map_err(|cause| frames.error(cause))?;
    for page in 1..sheet.pages.len() {
        if page < texts.len() {
            descriptions.push(output.add_file(&sheet::page_path(frames.path, page, "json"))?);
        }
        pages.push(output.add_file(&sheet::page_path(frames.path, page, "png"))?);
    }
    for (page, file) in pages.iter().enumerate() {
        let image = sheet.draw_page(page)?;
        file.write(|writer| write_png(writer, &image, None))?;
    }
    for (text, file) in texts.iter().zip(descriptions) {
        file.write(|writer| Ok(writer.write_all(text.as_bytes())?))?;
    }
    frames.export.progress.report(1, 1)?;

    let (length, limit) = ((texts[0].len() as u64).div_ceil(1 << 20), MAX_TEXT_BYTES >> 20);
    let long = (length > limit).then(|| format!("it is {length} MiB, and kineograph opens {limit} MiB at most"));
    let large = sheet.pages.iter().find_map(|size| losses::large_image(*size));
    Ok([lost, long, large].into_iter().flatten().collect())
}
