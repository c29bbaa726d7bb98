//! Describes a packed sheet as a Godot 4 `SpriteFrames` resource.

use std::time::Duration;

use glam::{UVec2, Vec2};

use crate::anim::Repeat;
use crate::error::{Result, is_terminal_control};
use crate::names::UniqueNames;
use crate::sheet::{DEFAULT_DURATION, align_by_pivots};
use crate::write::frames::{Unclaimed, Unrolled, unroll_each};
use crate::write::losses::even_duration;
use crate::write::packed::sheet::{PackedSheet, Placement};

pub fn describe(sheet: &PackedSheet<'_>, warnings: &mut Vec<String>) -> Result<String> {
    let steps = sheet.pages.len() + sheet.placements.len() + 1;
    let mut text = format!("[gd_resource type=\"SpriteFrames\" load_steps={steps} format=3]\n\n");
    for page in 0..sheet.pages.len() {
        // Godot takes a relative path from this file, so the two can go anywhere in a project.
        let path = quoted(&sheet.file_name(page, "png"));
        text += &format!("[ext_resource type=\"Texture2D\" path={path} id=\"{}\"]\n", page + 1);
    }
    let rect = |corner: UVec2, size: UVec2| format!("Rect2({}, {}, {}, {})", corner.x, corner.y, size.x, size.y);
    let animations = animations(sheet)?;
    let placements = aligned(sheet, &animations, warnings);
    for (frame, Placement { page, corner, offset, size, full_size }) in placements.into_iter().enumerate() {
        let page = page + 1;
        let region = rect(corner, size);
        let margin = rect(offset, full_size - size);
        text += &format!("\n[sub_resource type=\"AtlasTexture\" id=\"AtlasTexture_{frame}\"]\n");
        text += &format!("atlas = ExtResource(\"{page}\")\nregion = {region}\nmargin = {margin}\n");
    }
    let animations: Vec<_> = animations.iter().map(|(name, clip)| animation(name, clip)).collect();
    Ok(text + &format!("\n[resource]\nanimations = [{}]\n", animations.join(", ")))
}

/// The placements, with margins that put all pivots on one point. Godot has no pivots, and centres each frame.
fn aligned(sheet: &PackedSheet<'_>, animations: &[(String, Unrolled)], warnings: &mut Vec<String>) -> Vec<Placement> {
    let frames = sheet.frames;
    let mut placements = sheet.placements.clone();
    if frames.list.iter().all(|frame| frame.pivot.is_none()) {
        return placements;
    }
    let pivot = |index: usize| frames.list[index].pivot.unwrap_or(frames.list[index].image.size.as_vec2() / 2.0);
    let sizes_and_pivots = (0..placements.len()).map(|index| (placements[index].full_size, Some(pivot(index))));
    let has_one_pivot = (1..placements.len()).all(|index| pivot(index) == pivot(0));
    // A clip in which only some frames have a pivot is centred, as it is in the viewer and in a GIF.
    let is_mixed = |(_, clip): &(String, Unrolled)| {
        let with_pivot = clip.frames.iter().filter(|&&frame| frames.list[frame].pivot.is_some()).count();
        (1..clip.frames.len()).contains(&with_pivot)
    };
    let can_move = !frames.are_aligned && !animations.iter().any(is_mixed);
    let lost = "Godot's SpriteFrames has no place for pivots";
    let Some((canvas, corners)) = align_by_pivots(sizes_and_pivots).filter(|_| has_one_pivot || can_move) else {
        warnings.push(format!("{lost}, so they are left out"));
        return placements;
    };
    for (placement, corner) in placements.iter_mut().zip(&corners) {
        placement.offset += corner;
        placement.full_size = canvas;
    }
    let Vec2 { x, y } = canvas.as_vec2() / 2.0 - (corners[0].as_vec2() + pivot(0));
    warnings.push(format!(
        "{lost}, so margins align the frames; an offset of ({x}, {y}) puts the pivots on the node's origin"
    ));
    placements
}

/// A frame exists only in an animation. A frame that is in no clip gets its own animation or, if it is in a series,
/// goes in `default`, which a new node plays.
fn animations(sheet: &PackedSheet<'_>) -> Result<Vec<(String, Unrolled)>> {
    let Unclaimed { singles, rest } = sheet.unclaimed()?;
    let named = sheet.named_clips().map(|(name, clip)| ((*name).to_owned(), clip.clone()));
    let clips = named.chain(singles).chain(rest.map(|clip| ("default".to_owned(), clip)));
    let mut names = UniqueNames::default();
    let clips = clips.map(|(name, clip)| (names.claim(&name), clip));
    unroll_each(clips.collect()).map_err(|cause| sheet.frames.error(cause))
}

/// `speed` is in frames a second, and each frame's `duration` is in those frames.
fn animation(name: &str, Unrolled { frames, durations, plays }: &Unrolled) -> String {
    let even = even_duration(durations);
    let shortest = durations.iter().filter(|duration| !duration.is_zero()).min().unwrap_or(&DEFAULT_DURATION);
    // A rate that a person typed comes out as they typed it, and not as 23.9999998.
    let exact = even.unwrap_or(shortest.as_secs_f64()).recip();
    let rounded = (exact * 1000.0).round() / 1000.0;
    let speed = if (rounded / exact - 1.0).abs() < 1e-7 { rounded } else { exact };
    let entry = |(frame, duration): (&usize, &Duration)| {
        let weight = if even.is_some() { 1.0 } else { (duration.as_secs_f64() * speed * 1e9).round() / 1e9 };
        format!("{{\n\"duration\": {weight:?},\n\"texture\": SubResource(\"AtlasTexture_{frame}\")\n}}")
    };
    let frames = frames.iter().zip(durations).map(entry).collect::<Vec<_>>().join(", ");
    let loops = *plays == Repeat::Forever;
    format!("{{\n\"frames\": [{frames}],\n\"loop\": {loops},\n\"name\": &{},\n\"speed\": {speed:?}\n}}", quoted(name))
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() || is_terminal_control(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
