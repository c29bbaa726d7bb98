//! Bends a part that was drawn straight.

use glam::Vec2;

const SEGMENTS: usize = 96;

/// A curve that stands in for the x axis of a drawing.
pub struct Spine {
    length: f32,
    /// Position and unit direction at even steps.
    nodes: Vec<(Vec2, Vec2)>,
}

impl Spine {
    /// `heading` maps the fraction of the way along to degrees clockwise from pointing right.
    pub fn new(start: Vec2, length: f32, heading: impl Fn(f32) -> f32) -> Self {
        let mut at = start;
        let nodes = (0..=SEGMENTS).map(|i| {
            let direction = Vec2::from_angle(heading(i as f32 / SEGMENTS as f32).to_radians());
            let node = (at, direction);
            at += direction * length / SEGMENTS as f32;
            node
        });
        Self { length, nodes: nodes.collect() }
    }

    /// Where a point of the straight drawing lands. The curve runs on straight past both ends.
    pub fn bend(&self, point: Vec2) -> Vec2 {
        let within = point.x.clamp(0.0, self.length);
        let position = within / self.length * SEGMENTS as f32;
        let i = (position as usize).min(SEGMENTS - 1);
        let from = self.nodes[i];
        let to = self.nodes[i + 1];
        let t = position - i as f32;
        let direction = from.1.lerp(to.1, t);
        from.0.lerp(to.0, t) + direction * (point.x - within) + direction.perp() * point.y
    }
}
