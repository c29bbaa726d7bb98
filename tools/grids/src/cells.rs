//! Makes the cells of a sheet: frames of our art, procedural creatures, or procedural tiles.

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage, imageops};

use crate::art::Art;
use crate::random::Random;

/// Frames of about this size, from our art or procedural. Some sets are trimmed to their common bounds.
pub fn sprites(random: &mut Random, art: &Art, size: UVec2, count: u32) -> Vec<RgbaImage> {
    let frames = if random.chance(0.6) { animation(random, art, size, count) } else { creatures(random, size, count) };
    if random.chance(0.3) { trimmed(frames) } else { frames }
}

/// Opaque tiles: noisy colours, some with a darker edge and some with a sprite on top.
pub fn tiles(random: &mut Random, size: UVec2, count: u32) -> Vec<RgbaImage> {
    let palette: Vec<_> = (0..random.integer(2..=8)).map(|_| random.color()).collect();
    let noise = random.between(0.02, 0.3);
    let edge_shade = if random.chance(0.4) { 0.6 } else { 1.0 };
    let mut tiles = Vec::new();
    for _ in 0..count {
        let color = *random.pick(&palette);
        let mut tile = RgbaImage::from_fn(size.x, size.y, |x, y| {
            let is_edge = x == size.x - 1 || y == size.y - 1;
            let shade = if is_edge { edge_shade } else { 1.0 };
            shaded(color, shade * random.between(1.0 - noise, 1.0))
        });
        if random.chance(0.4) {
            imageops::overlay(&mut tile, &creatures(random, size, 1)[0], 0, 0);
        }
        tiles.push(tile);
    }
    tiles
}

/// Takes the nearest pixel, which keeps edges hard as in pixel art, or else averages.
pub fn resized(image: &RgbaImage, size: UVec2, is_hard: bool) -> RgbaImage {
    if !is_hard {
        return imageops::thumbnail(image, size.x, size.y);
    }
    RgbaImage::from_fn(size.x, size.y, |x, y| image[(x * image.width() / size.x, y * image.height() / size.y)])
}

fn animation(random: &mut Random, art: &Art, size: UVec2, count: u32) -> Vec<RgbaImage> {
    let frames = random.pick(&art.animations);
    let first = random.integer(0..=frames.len() as u32 - 1) as usize;
    let is_hard = random.chance(0.5);
    frames.iter().cycle().skip(first).take(count as usize).map(|frame| resized(frame, size, is_hard)).collect()
}

/// An ellipse or a rectangle, in a cell that spans -1 to 1.
struct Part {
    centre: Vec2,
    radius: Vec2,
    /// How far it moves during the animation.
    swing: Vec2,
    is_round: bool,
    color: Rgba<u8>,
}

/// The frames of one moving creature, or else a different creature in each frame, as on a sheet of icons.
fn creatures(random: &mut Random, size: UVec2, count: u32) -> Vec<RgbaImage> {
    let are_icons = random.chance(0.3);
    let scale = random.between(0.6, 1.4);
    let mut parts = creature(random);
    let mut frames = Vec::new();
    for index in 0..count {
        if are_icons {
            parts = creature(random);
        }
        let phase = (index as f32).sin();
        frames.push(RgbaImage::from_fn(size.x, size.y, |x, y| {
            let point = (UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2() * 2.0 - 1.0;
            color_at(&parts, point / scale, phase)
        }));
    }
    frames
}

/// A body near the middle, and smaller parts around it.
fn creature(random: &mut Random) -> Vec<Part> {
    let mut parts = Vec::new();
    for index in 0..random.integer(2..=6) {
        let reach = if index == 0 { 0.1 } else { 0.5 };
        let radius = if index == 0 { 0.35 } else { 0.12 };
        parts.push(Part {
            centre: vector(random, -reach, reach),
            radius: vector(random, radius, 2.0 * radius),
            swing: vector(random, -0.15, 0.15),
            is_round: random.chance(0.75),
            color: random.color(),
        });
    }
    parts
}

fn color_at(parts: &[Part], point: Vec2, phase: f32) -> Rgba<u8> {
    for part in parts.iter().rev() {
        let local = (point - part.centre - part.swing * phase) / part.radius;
        let distance = if part.is_round { local.length() } else { local.abs().max_element() };
        if distance < 1.0 {
            let shade = if distance > 0.85 { 0.3 } else { 0.85 - 0.15 * local.y };
            return shaded(part.color, shade);
        }
    }
    Rgba([0; 4])
}

fn vector(random: &mut Random, low: f32, high: f32) -> Vec2 {
    Vec2::new(random.between(low, high), random.between(low, high))
}

fn shaded(mut color: Rgba<u8>, shade: f32) -> Rgba<u8> {
    for channel in &mut color.0[..3] {
        *channel = (f32::from(*channel) * shade) as u8;
    }
    color
}

/// The frames cropped to their common bounds, unless that would leave them tiny.
fn trimmed(frames: Vec<RgbaImage>) -> Vec<RgbaImage> {
    let mut min = UVec2::MAX;
    let mut end = UVec2::ZERO;
    for (x, y, pixel) in frames.iter().flat_map(RgbaImage::enumerate_pixels) {
        if pixel[3] > 0 {
            min = min.min(UVec2::new(x, y));
            end = end.max(UVec2::new(x, y) + 1);
        }
    }
    let size = end.saturating_sub(min);
    if size.min_element() < 12 {
        return frames;
    }
    frames.iter().map(|frame| imageops::crop_imm(frame, min.x, min.y, size.x, size.y).to_image()).collect()
}
