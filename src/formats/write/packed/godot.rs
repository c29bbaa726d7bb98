//! Describes a packed sheet as a Godot 4 `SpriteFrames` resource.

use std::time::Duration;

use glam::UVec2;

use super::sheet::{PackedSheet, Placement};
use crate::anim::Repeat;
use crate::error::{Cause, is_terminal_control};
use crate::formats::names::UniqueNames;
use crate::formats::write::frames::Unrolled;
use crate::formats::write::losses::even_duration;
use crate::sheet::DEFAULT_DURATION;

pub(super) fn describe(sheet: &PackedSheet<'_>) -> Result<String, Cause> {
    let steps = sheet.pages.len() + sheet.placements.len() + 1;
    let mut text = format!("[gd_resource type=\"SpriteFrames\" load_steps={steps} format=3]\n\n");
    for page in 0..sheet.pages.len() {
        // Godot takes a relative path from this file, so the two can go anywhere in a project.
        let path = quoted(&sheet.file_name(page, "png"));
        text += &format!("[ext_resource type=\"Texture2D\" path={path} id=\"{}\"]\n", page + 1);
    }
    let rect = |corner: UVec2, size: UVec2| format!("Rect2({}, {}, {}, {})", corner.x, corner.y, size.x, size.y);
    for (frame, &Placement { page, corner, offset, size, full_size }) in sheet.placements.iter().enumerate() {
        let (page, region, margin) = (page + 1, rect(corner, size), rect(offset, full_size - size));
        text += &format!("\n[sub_resource type=\"AtlasTexture\" id=\"AtlasTexture_{frame}\"]\n");
        text += &format!("atlas = ExtResource(\"{page}\")\nregion = {region}\nmargin = {margin}\n");
    }
    let animations = Vec::from_iter(animations(sheet)?.iter().map(|(name, clip)| animation(name, clip)));
    Ok(text + &format!("\n[resource]\nanimations = [{}]\n", animations.join(", ")))
}

/// A frame exists only in an animation, so those that are in no clip go in `default`, which a new node plays.
fn animations(sheet: &PackedSheet<'_>) -> Result<Vec<(String, Unrolled)>, Cause> {
    let (mut animations, mut names) = (Vec::new(), UniqueNames::default());
    let mut is_in_a_clip = vec![false; sheet.placements.len()];
    for (name, clip) in sheet.named_clips() {
        clip.frames().iter().for_each(|&frame| is_in_a_clip[frame] = true);
        animations.push((names.claim(name), Unrolled::new(clip, false)?));
    }
    let frames = Vec::from_iter((0..is_in_a_clip.len()).filter(|&frame| !is_in_a_clip[frame]));
    if animations.is_empty() {
        animations.push((names.claim("default"), Unrolled::new(sheet.frames.clip(), false)?));
    } else if !frames.is_empty() {
        let durations = vec![DEFAULT_DURATION; frames.len()];
        animations.push((names.claim("default"), Unrolled { frames, durations, plays: Repeat::Forever }));
    }
    Ok(animations)
}

/// `speed` is in frames a second, and each frame's `duration` is in those frames.
fn animation(name: &str, Unrolled { frames, durations, plays }: &Unrolled) -> String {
    let even = even_duration(durations);
    let shortest = durations.iter().filter(|duration| !duration.is_zero()).min().unwrap_or(&DEFAULT_DURATION);
    // A rate that a person typed comes out as they typed it, and not as 23.9999998.
    let exact = even.unwrap_or(shortest.as_secs_f64()).recip();
    let speed =
        Some((exact * 1000.0).round() / 1000.0).filter(|speed| (speed / exact - 1.0).abs() < 1e-7).unwrap_or(exact);
    let entry = |(frame, duration): (&usize, &Duration)| {
        let weight = if even.is_some() { 1.0 } else { (duration.as_secs_f64() * speed * 1e9).round() / 1e9 };
        format!("{{\n\"duration\": {weight:?},\n\"texture\": SubResource(\"AtlasTexture_{frame}\")\n}}")
    };
    let (frames, loops) =
        (Vec::from_iter(frames.iter().zip(durations).map(entry)).join(", "), *plays == Repeat::Forever);
    format!("{{\n\"frames\": [{frames}],\n\"loop\": {loops},\n\"name\": &{},\n\"speed\": {speed:?}\n}}", quoted(name))
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() || is_terminal_control(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
