//! Describes a packed sheet in TexturePacker's JSON hash, as PixiJS and Phaser load it.

use std::time::Duration;

use serde_json::{Value, json};

use super::json;
use crate::error::Result;
use crate::sheet::{DEFAULT_DURATION, MAX_SIDE};
use crate::write::packed::sheet::PackedSheet;

/// The text of each page's JSON file.
pub fn describe(sheet: &PackedSheet<'_>) -> Result<Vec<String>> {
    let names = json::frame_names(sheet);
    let by_page = sheet.frames_by_page();
    let mut durations = vec![DEFAULT_DURATION; names.len()];
    // A frame has one duration here. The first named clip that shows it decides, or else the clip `all`.
    let clips: Vec<_> = sheet.named_clips().chain(&sheet.frames.clips[..1]).collect();
    for (_, clip) in clips.into_iter().rev() {
        for (&frame, duration) in clip.frames().iter().zip(clip.durations()) {
            durations[frame] = *duration;
        }
    }
    let entry = |frame: usize| entry(sheet, frame, durations[frame]);
    let listed = |frames: Vec<usize>| Value::from_iter(frames.into_iter().map(|frame| &*names[frame]));
    let mut documents: Vec<_> = by_page
        .iter()
        .enumerate()
        .map(|(page, frames)| {
            let frames = Value::from_iter(frames.iter().map(|&frame| (&*names[frame], entry(frame))));
            json!({"frames": frames, "animations": {}, "meta": json::meta(sheet, page)})
        })
        .collect();
    documents[0]["animations"] = sheet.cycles()?.into_iter().map(|(name, frames)| (name, listed(frames))).collect();
    if by_page.len() > 1 || sheet.frames.export.max_size < MAX_SIDE {
        // PixiJS follows `related_multi_packs`. Phaser's `multiatlas` wants all the pages in one file, and
        // a game that asked for pages should load them in one way however many there are.
        let named = |&frame: &usize| {
            let mut entry = entry(frame);
            entry["filename"] = (*names[frame]).into();
            entry
        };
        let textures = by_page.iter().zip(&sheet.pages).enumerate().map(|(page, (frames, size))| {
            let frames = Value::from_iter(frames.iter().map(named));
            let size = json!({"w": size.x, "h": size.y});
            let mut texture =
                json!({"image": sheet.file_name(page, "png"), "size": size, "scale": 1, "frames": frames});
            if let Some(name) = sheet.normal_map_name(page) {
                texture["normalMap"] = name.into();
            }
            texture
        });
        documents[0]["textures"] = textures.collect();
    }
    Ok(documents.iter().map(json::text).collect())
}

fn entry(sheet: &PackedSheet<'_>, frame: usize, duration: Duration) -> Value {
    let placement = sheet.placements[frame];
    let mut entry = json::frame(placement);
    entry["duration"] = (duration.as_nanos() as f64 / 1e6).into();
    if let Some(pivot) = sheet.frames.list[frame].pivot.filter(|pivot| pivot.is_finite()) {
        let anchor = pivot.as_dvec2() / placement.full_size.as_dvec2();
        entry["anchor"] = json!({"x": anchor.x, "y": anchor.y});
    }
    if let Some(center) = sheet.nine_slice(frame) {
        let min = center.min.round().as_ivec2();
        let far = placement.full_size.as_ivec2() - center.max.round().as_ivec2();
        // One key is Phaser's and the other PixiJS's.
        entry["scale9Borders"] = json::rounded(center);
        entry["borders"] = json!({"left": min.x, "top": min.y, "right": far.x, "bottom": far.y});
    }
    entry
}
