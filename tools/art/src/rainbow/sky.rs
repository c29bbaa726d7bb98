//! A star, the moon and a slice of rainbow.

use crate::draw::{Canvas, Shape, rgb};
use crate::motion::{place, wave};
use crate::paint::{Pen, WHITE, centred, pair, star_shape};
use glam::Vec2;

/// Pure white, so that any tint gives its own colour.
pub fn star(phase: f32) -> Canvas {
    let size = 0.68 + 0.32 * wave(phase, 0.5);
    // The short rays peak later, so that growing and shrinking look different.
    let glint = 0.6 + 0.4 * wave(phase, 0.68);
    centred(24, 24, |pen| {
        pen.glow(Shape::circle(0.0, 0.0, 4.0 * size), 1.6, WHITE * 0.45);
        pen.at(place(Vec2::ZERO, 45.0)).fill(star_shape(4, 6.5 * glint, 1.3), WHITE * 0.8);
        pen.fill(star_shape(4, 9.8 * size, 2.4 * size.sqrt()), WHITE);
    })
}

pub fn moon() -> Canvas {
    centred(140, 140, |pen| {
        pen.glow(Shape::circle(0.0, 0.0, 64.0), 1.0, rgb(0xc8d0ff) * 0.07);
        pen.glow(Shape::circle(0.0, 0.0, 55.0), 1.0, rgb(0xe0e0ff) * 0.13);
        let disc = pen.region(Shape::circle(0.0, 0.0, 46.0));
        let frame = pen.frame;
        pen.canvas.layer(|canvas| {
            canvas.fill(&disc, rgb(0xfff4cc));
            let pen = &mut Pen { canvas, frame };
            let craters = [
                (-20.0, -25.0, 8.0),
                (21.0, -28.0, 5.0),
                (35.0, -10.0, 6.5),
                (-36.0, -6.0, 4.0),
                (14.0, 33.0, 6.5),
                (-17.0, 32.0, 4.0),
                (2.0, -35.0, 2.8),
            ];
            for (x, y, radius) in craters {
                pen.tint(Shape::circle(x, y, radius), rgb(0xe4d2ac));
                pen.tint(Shape::circle(x + radius * 0.1, y + radius * 0.15, radius * 0.82), rgb(0xf1e2b8));
            }
            let face = &mut pen.at(place(Vec2::new(-3.0, 3.0), -8.0));
            face.glow(pair(Shape::ellipse(21.0, 9.0, 6.0, 3.8)), 1.2, rgb(0xffb4a0) * 0.6);
            let eyes = pair(Shape::stroke(&[(8.0, -1.0, 0.7), (11.0, 2.0, 1.1), (16.0, 2.0, 1.1), (19.0, -1.0, 0.7)]));
            let smile = Shape::stroke(&[(-5.0, 11.5, 0.6), (-2.0, 14.0, 1.0), (2.0, 14.0, 1.0), (5.0, 11.5, 0.6)]);
            face.tint(eyes.and(smile), rgb(0x9c8070));
            canvas.shade(&disc.rim(-6, -5, 2.5), rgb(0xd4c8dc) * 0.7);
        });
    })
}

pub fn stripes() -> Canvas {
    Canvas::stack(&[0xff5563, 0xff9d43, 0xffe355, 0x63d971, 0x4fadff, 0xa573f5].map(|colour| {
        let mut stripe = Canvas::new(8, 6);
        stripe.fill(&Shape::rectangle(0.0, 0.0, 8.0, 6.0), rgb(colour));
        stripe
    }))
}
