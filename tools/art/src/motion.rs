//! Curves over time, and the joints that they drive.

use glam::{Affine2, Vec2, Vec4, vec2};
use std::f32::consts::TAU;

/// A cosine with one cycle a loop, which reaches 1 at the phase `peak`.
pub fn wave(phase: f32, peak: f32) -> f32 {
    ((phase - peak) * TAU).cos()
}

/// Passes smoothly through four channels of `(time, values)` keys, sorted by time.
///
/// The first and last keys only set the slopes at the ends, so `time` belongs between the second
/// key and the last but one.
pub fn tween(keys: &[(f32, Vec4)], time: f32) -> Vec4 {
    let i = keys.partition_point(|key| key.0 <= time).clamp(2, keys.len() - 2) - 1;
    let slope = |i: usize| (keys[i + 1].1 - keys[i - 1].1) / (keys[i + 1].0 - keys[i - 1].0);
    let (start, from) = keys[i];
    let (end, to) = keys[i + 1];
    let t = (time - start) / (end - start);
    let lean = slope(i) * (1.0 - t) - slope(i + 1) * t;
    from.lerp(to, t * t * (3.0 - 2.0 * t)) + lean * (end - start) * t * (1.0 - t)
}

/// The direction of a bone that is swung `degrees` to the right from hanging straight down.
pub fn hang(degrees: f32) -> Vec2 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    vec2(sin, cos)
}

/// The [`hang`] angles of two bones that together span `offset`.
///
/// The joint between them points right if `side` is 1 and left if it is -1. Bones that are too
/// short point straight at the target.
pub fn reach(offset: Vec2, upper: f32, lower: f32, side: f32) -> (f32, f32) {
    let span = offset.length();
    let aim = offset.x.atan2(offset.y);
    let corner = |near: f32, far: f32| {
        let cos = (near * near + span * span - far * far) / (2.0 * near * span);
        side * cos.clamp(-1.0, 1.0).acos()
    };
    ((aim + corner(upper, lower)).to_degrees(), (aim - corner(lower, upper)).to_degrees())
}

/// Turns a part clockwise about its origin, then moves the origin to `at`.
pub fn place(at: Vec2, degrees: f32) -> Affine2 {
    Affine2::from_angle_translation(degrees.to_radians(), at)
}
