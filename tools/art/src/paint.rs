//! The shading that small sprites share. Parts are lit from straight above, so they can be flipped.

use crate::draw::{Canvas, Colour, Region, Shape, rgb};
use glam::{Affine2, Vec2};
use std::f32::consts::PI;

pub const INK: Colour = rgb(0x2a2230);
pub const WHITE: Colour = rgb(0xffffff);
pub const RED: Colour = rgb(0xe8483c);
pub const CREAM: Colour = rgb(0xfff6e8);
pub const BARK: Colour = rgb(0x96653f);
/// For [`Canvas::shade`].
pub const SHADOW: Colour = rgb(0xb4a4c0);

/// Paints shapes that are given in a part's own coordinates.
pub struct Pen<'a> {
    pub canvas: &'a mut Canvas,
    pub frame: Affine2,
}

impl Pen<'_> {
    /// A pen for a part that is attached to this one.
    pub fn at(&mut self, joint: Affine2) -> Pen<'_> {
        Pen { canvas: self.canvas, frame: self.frame * joint }
    }

    pub fn region(&self, shape: Shape) -> Region {
        Region::of(&shape.placed(self.frame))
    }

    pub fn fill(&mut self, shape: Shape, colour: Colour) {
        self.canvas.fill(&self.region(shape), colour);
    }

    pub fn glow(&mut self, shape: Shape, sigma: f32, colour: Colour) {
        self.canvas.fill(&self.region(shape).blurred(sigma), colour);
    }

    pub fn tint(&mut self, shape: Shape, colour: Colour) {
        self.canvas.tint(&self.region(shape), colour);
    }

    pub fn solid(&mut self, shape: Shape, colour: Colour) {
        self.marked(shape, colour, |_| {});
    }

    /// A rounded part with `markings`. Its darker edge keeps it distinct at this small size.
    pub fn marked(&mut self, shape: Shape, colour: Colour, markings: impl FnOnce(&mut Pen)) {
        let part = self.region(shape);
        let frame = self.frame;
        self.canvas.fill(&part.grown(), (colour * rgb(0x70566a)).lerp(INK, 0.3) * 0.7);
        self.canvas.layer(|canvas| {
            canvas.fill(&part, colour);
            markings(&mut Pen { canvas, frame });
            canvas.shade(&part.rim(0, -2, 1.0), SHADOW * 0.5);
            canvas.tint(&part.rim(0, 1, 0.6), CREAM * 0.22);
        });
    }
}

/// A new canvas, drawn on with the origin in its middle.
pub fn centred(width: usize, height: usize, draw: impl FnOnce(&mut Pen)) -> Canvas {
    let mut canvas = Canvas::new(width, height);
    let frame = Affine2::from_translation(Vec2::new(width as f32, height as f32) / 2.0);
    draw(&mut Pen { canvas: &mut canvas, frame });
    canvas
}

/// A star about the origin, with one point straight up.
pub fn star_shape(points: usize, outer: f32, inner: f32) -> Shape {
    Shape::polygon((0..points * 2).map(|i| {
        let direction = Vec2::from_angle(i as f32 / points as f32 * PI).rotate(Vec2::NEG_Y);
        direction * [outer, inner][i % 2]
    }))
}

/// A shape together with its mirror image in the y axis.
pub fn pair(shape: Shape) -> Shape {
    shape.clone().warp(|point| point * Vec2::new(-1.0, 1.0)).and(shape)
}

/// A straight line with round ends.
pub fn line(from: (f32, f32), to: (f32, f32), radius: f32) -> Shape {
    Shape::limb(&[(from.into(), radius), (to.into(), radius)])
}

pub fn ground_shadow(canvas: &mut Canvas, at: Vec2, radii: Vec2) {
    let pool = Region::of(&Shape::ellipse(at.x, at.y, radii.x, radii.y));
    canvas.fill(&pool.blurred(0.9 + radii.y * 0.08), rgb(0x14301c) * 0.3);
}
