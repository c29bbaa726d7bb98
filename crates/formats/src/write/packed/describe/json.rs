//! What Aseprite's JSON and TexturePacker's have in common.

use serde_json::{Value, json};

use crate::error::is_terminal_control;
use crate::geom::Rect;
use crate::names::UniqueNames;
use crate::write::packed::sheet::{PackedSheet, Placement};

/// Each frame's name, made unique.
pub(super) fn frame_names(sheet: &PackedSheet<'_>) -> Vec<String> {
    let mut names = UniqueNames::default();
    sheet.frames.list.iter().map(|frame| names.claim(&frame.name)).collect()
}

pub(super) fn frame(Placement { corner, offset, size, full_size, .. }: Placement) -> Value {
    json!({
        "frame": {"x": corner.x, "y": corner.y, "w": size.x, "h": size.y},
        "rotated": false,
        "trimmed": size != full_size,
        "spriteSourceSize": {"x": offset.x, "y": offset.y, "w": size.x, "h": size.y},
        "sourceSize": {"w": full_size.x, "h": full_size.y},
    })
}

pub(super) fn rounded(rect: Rect) -> Value {
    let corner = rect.min.round().as_ivec2();
    let size = rect.size().round().as_ivec2();
    json!({"x": corner.x, "y": corner.y, "w": size.x, "h": size.y})
}

/// Each page has a JSON file, and the first names the others.
pub(super) fn meta(sheet: &PackedSheet<'_>, page: usize) -> Value {
    let mut meta = json!({
        "app": "kineograph",
        "version": env!("CARGO_PKG_VERSION"),
        "image": sheet.file_name(page, "png"),
        "format": "RGBA8888",
        "size": {"w": sheet.pages[page].x, "h": sheet.pages[page].y},
        "scale": "1",
    });
    if let Some(name) = sheet.normal_map_name(page) {
        meta["normalMap"] = name.into();
    }
    if page == 0 && sheet.pages.len() > 1 {
        meta["related_multi_packs"] = (1..sheet.pages.len()).map(|page| sheet.file_name(page, "json")).collect();
    }
    meta
}

/// It escapes the control codes that JSON allows unescaped, since they would reach a terminal that prints the file.
pub(super) fn text(document: &Value) -> String {
    let mut text = String::new();
    for character in format!("{document:#}\n").chars() {
        if character > '~' && is_terminal_control(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}
