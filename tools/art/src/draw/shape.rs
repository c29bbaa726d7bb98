//! Outlines: splines, ellipses and tapered limbs.

use glam::{Affine2, Vec2, Vec3, vec2};
use std::f32::consts::TAU;

/// `(x, y, roundness)`: a spline turns a sharp corner at roundness 0 and flows through at 1.
pub type Knot = (f32, f32, f32);

const STEPS_PER_SPAN: usize = 12;
const STEPS_PER_ELLIPSE: usize = 48;

/// The union of some polygons.
#[derive(Clone, Default)]
pub struct Shape {
    pub(super) polygons: Vec<Vec<Vec2>>,
}

impl Shape {
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self { polygons: vec![points.into_iter().collect()] }
    }

    pub fn rectangle(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::polygon([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| vec2(x, y) + corner * vec2(width, height)))
    }

    /// A closed curve through `knots`.
    pub fn spline(knots: &[Knot]) -> Self {
        let knot = |i: usize| Vec3::from(knots[i % knots.len()]);
        Self::polygon((0..knots.len()).flat_map(|i| {
            let [before, from, to, after] = [0, 1, 2, 3].map(|k| knot(i + k).truncate());
            // Handles scale with their own span, so that short spans beside long ones cannot loop.
            let handle = from.distance(to) * 0.36;
            let heading = |a: Vec2, b: Vec2, c: Vec2| {
                ((b - a).normalize_or_zero() + (c - b).normalize_or_zero()).normalize_or_zero()
            };
            let out = from + heading(before, from, to) * handle * knot(i + 1).z;
            let into = to - heading(from, to, after) * handle * knot(i + 2).z;
            (0..STEPS_PER_SPAN).map(move |step| {
                let t = step as f32 / STEPS_PER_SPAN as f32;
                let u = 1.0 - t;
                from * u * u * u + (out * u + into * t) * 3.0 * u * t + to * t * t * t
            })
        }))
    }

    pub fn ellipse(x: f32, y: f32, radius_x: f32, radius_y: f32) -> Self {
        Self::polygon((0..STEPS_PER_ELLIPSE).map(|i| {
            let angle = i as f32 / STEPS_PER_ELLIPSE as f32 * TAU;
            vec2(x, y) + Vec2::from_angle(angle) * vec2(radius_x, radius_y)
        }))
    }

    pub fn circle(x: f32, y: f32, radius: f32) -> Self {
        Self::ellipse(x, y, radius, radius)
    }

    /// Straight tapered segments between round `(centre, radius)` joints.
    pub fn limb(joints: &[(Vec2, f32)]) -> Self {
        let balls = joints.iter().map(|&(at, radius)| Self::circle(at.x, at.y, radius));
        let bones = joints.windows(2).map(|pair| {
            let (a, radius_a) = pair[0];
            let (b, radius_b) = pair[1];
            let along = (b - a).normalize_or_zero();
            let taper = ((radius_a - radius_b) / a.distance(b).max(1e-3)).clamp(-1.0, 1.0);
            let across = along.perp() * (1.0 - taper * taper).sqrt();
            let left = along * taper + across;
            let right = along * taper - across;
            Self::polygon([a + left * radius_a, b + left * radius_b, b + right * radius_b, a + right * radius_a])
        });
        balls.chain(bones).collect()
    }

    /// A brush stroke that curves through `(x, y, radius)` points.
    pub fn stroke(points: &[(f32, f32, f32)]) -> Self {
        let last = points.len() - 1;
        let point = |i: usize| Vec3::from(points[i.min(last)]);
        let joints: Vec<_> = (0..=last * STEPS_PER_SPAN)
            .map(|step| {
                let i = step / STEPS_PER_SPAN;
                let t = (step % STEPS_PER_SPAN) as f32 / STEPS_PER_SPAN as f32;
                let [a, b, c, d] = [i.saturating_sub(1), i, i + 1, i + 2].map(point);
                let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + (3.0 * (b - c) + d - a) * t;
                let at = b + (c - a + bend * t) * t * 0.5;
                (at.truncate(), at.z.max(0.0))
            })
            .collect();
        Self::limb(&joints)
    }

    pub fn and(mut self, other: Self) -> Self {
        self.polygons.extend(other.polygons);
        self
    }

    pub fn warp(mut self, warp: impl Fn(Vec2) -> Vec2) -> Self {
        for point in self.polygons.iter_mut().flatten() {
            *point = warp(*point);
        }
        self
    }

    pub fn placed(self, transform: Affine2) -> Self {
        self.warp(|point| transform.transform_point2(point))
    }
}

impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Self {
        shapes.into_iter().fold(Self::default(), Self::and)
    }
}
