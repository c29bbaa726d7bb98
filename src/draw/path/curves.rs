//! Points on Bézier curves, and how many straight pieces a curve needs.

use glam::Vec2;

/// A curve is cut into this many pieces at most. That is smooth up to a radius of 100,000 pixels.
const MAX_PIECES: f32 = 4096.0;

pub(crate) fn quadratic_at([start, control, end]: [Vec2; 3], t: f32) -> Vec2 {
    start.lerp(control, t).lerp(control.lerp(end, t), t)
}

pub(crate) fn cubic_at([start, first, second, end]: [Vec2; 4], t: f32) -> Vec2 {
    quadratic_at([start.lerp(first, t), first.lerp(second, t), second.lerp(end, t)], t)
}

/// The largest second derivative of the Bézier curve with these control points.
pub(super) fn bend_of(points: &[Vec2]) -> f32 {
    let degree = (points.len() - 1) as f32;
    let differences = points.array_windows().map(|[before, point, after]| (before - 2.0 * point + after).length());
    degree * (degree - 1.0) * differences.fold(0.0, f32::max)
}

/// The equal steps that keep within `tolerance` of a curve whose second derivative is at most `bend`.
pub(super) fn pieces_for(bend: f32, tolerance: f32) -> u32 {
    ((bend / (8.0 * tolerance)).sqrt().ceil().min(MAX_PIECES) as u32).max(1)
}
