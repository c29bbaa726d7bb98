//! Paints a picture and its normal map together.

use crate::draw::{Canvas, Colour, Cover, Region, Shape, rgb};
use crate::paint::INK;
use glam::{Vec2, Vec4, ivec2, vec2};
use std::f32::consts::TAU;

/// No normal points away from the viewer, so a blue of zero is free to mean "emits light".
const EMISSIVE: Colour = Vec4::new(0.5, 0.5, 0.0, 1.0);
const FLAT: Colour = Vec4::new(0.5, 0.5, 1.0, 1.0);

pub struct Relief {
    pub colours: Canvas,
    /// Green is up.
    pub normals: Canvas,
}

impl Relief {
    pub fn new(width: usize, height: usize) -> Self {
        Self { colours: Canvas::new(width, height), normals: Canvas::new(width, height) }
    }

    /// Lays out cells of one size in rows.
    pub fn grid(cells: Vec<Self>) -> Self {
        let (colours, normals): (Vec<_>, Vec<_>) = cells.into_iter().map(|cell| (cell.colours, cell.normals)).unzip();
        let grid =
            |cells: &[Canvas]| Canvas::stack(&cells.chunks(super::COLUMNS).map(Canvas::strip).collect::<Vec<_>>());
        Self { colours: grid(&colours), normals: grid(&normals) }
    }

    pub fn flat(&mut self, cover: &impl Cover, colour: Colour) {
        self.colours.fill(cover, colour);
        self.normals.fill(cover, FLAT * colour.w);
    }

    pub fn emissive(&mut self, cover: &impl Cover, colour: Colour) {
        self.colours.fill(cover, colour);
        self.normals.fill(cover, EMISSIVE * colour.w);
    }

    /// Paints a surface whose normal at each point leans by `tilt`, with y down.
    pub fn surface(&mut self, region: &Region, colour: Colour, tilt: impl Fn(Vec2) -> Vec2) {
        self.colours.fill(region, colour);
        self.normals.fill_with(region, |at| {
            // Coarse steps compress much better, and the light does not show them.
            let normal = ((tilt(at) * vec2(1.0, -1.0) * 10.0).round() / 10.0).extend(1.0).normalize();
            (normal * 0.5 + 0.5).extend(1.0)
        });
    }

    /// Paints a raised shape, whose edges are rounded over about `bevel` pixels.
    pub fn raised(&mut self, shape: &Shape, colour: Colour, bevel: f32) {
        let region = Region::of(shape);
        let height = region.blurred(bevel);
        self.surface(&region, colour, |at| {
            let slope = |step| height.at(at.as_ivec2() - step) - height.at(at.as_ivec2() + step);
            vec2(slope(ivec2(1, 0)), slope(ivec2(0, 1))) * bevel * 1.9
        });
        self.colours.tint(&region.rim(0, 1, 0.5), rgb(0xffffff) * 0.14);
        self.colours.tint(&region.rim(0, -2, 0.6), INK * 0.22);
    }

    /// A raised shape with a dark outline, like the parts of the characters.
    pub fn part(&mut self, shape: &Shape, colour: Colour, bevel: f32) {
        self.flat(&Region::of(shape).grown(), (colour * rgb(0x70566a)).lerp(INK, 0.4));
        self.raised(shape, colour, bevel);
    }

    /// A flame that stands on `base`, with a spark above it.
    pub fn flame(&mut self, base: Vec2, size: f32, phase: f32) {
        for (scale, colour, lag) in [(1.0, 0xf0582a, 0.0), (0.74, 0xffa630, 0.12), (0.44, 0xfff2b0, 0.24)] {
            let wave = |offset: f32| ((phase - lag + offset) * TAU).sin();
            let height = 2.7 + 0.3 * (2.0 * (phase - lag) * TAU).cos();
            let outline = Shape::spline(&[
                (0.0, 0.1, 1.0),
                (-0.95, -0.7, 1.0),
                (-0.5 + 0.2 * wave(0.25), -1.7, 1.0),
                (0.45 * wave(0.0), -height, 0.0),
                (0.55 + 0.2 * wave(0.3), -1.6, 1.0),
                (0.95, -0.65, 1.0),
            ]);
            self.emissive(&outline.warp(|point| base + point * size * scale), rgb(colour));
        }
        let spark = base + vec2(0.7 * (phase * TAU).cos(), -2.2 - 1.5 * phase) * size;
        self.emissive(&Shape::circle(spark.x, spark.y, 1.6 - phase), rgb(0xffc860));
    }
}

/// A rectangle with rounded corners.
pub fn block(x: f32, y: f32, width: f32, height: f32, radius: f32) -> Shape {
    let left = x + radius;
    let top = y + radius;
    let right = x + width - radius;
    let bottom = y + height - radius;
    let centres = [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)];
    Shape::limb(&[0, 1, 2, 3, 0].map(|i| (centres[i], radius))).and(Shape::polygon(centres))
}

pub fn polygon(points: &[(f32, f32)]) -> Shape {
    Shape::polygon(points.iter().map(|&point| point.into()))
}

/// A number from 0 to 1 that depends only on `seed`.
pub fn noise(seed: usize) -> f32 {
    let mixed = (seed as u32 + 1).wrapping_mul(0x9e37_79b9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as f32 / 65535.0
}
