//! The theatre. It is shaded in flat bands, which keep so large a picture small.

use super::GOLD;
use crate::draw::{Canvas, Colour, Shape, rgb};
use crate::meadow::Scatter;
use crate::motion::place;
use crate::paint::{Pen, SHADOW, line, star_shape};
use glam::{Affine2, Vec2, vec2};

const WIDTH: f32 = 800.0;
const HEIGHT: f32 = 600.0;
/// Where the back wall meets the boards.
const FLOOR: f32 = 470.0;

const VELVET: Colour = rgb(0xb42c3c);
const FOLD: Colour = rgb(0x861e36);
const SHEEN: Colour = rgb(0xd04448);

pub fn stage() -> Canvas {
    let mut canvas = Canvas::new(WIDTH as usize, HEIGHT as usize);
    let mut pen = Pen { canvas: &mut canvas, frame: Affine2::IDENTITY };
    wall(&mut pen);
    boards(&mut pen);
    curtain(&mut pen);
    curtain(&mut pen.at(place(vec2(WIDTH, 0.0), 0.0) * Affine2::from_scale(vec2(-1.0, 1.0))));
    valance(&mut pen);
    canvas
}

fn wall(pen: &mut Pen) {
    pen.fill(Shape::rectangle(0.0, 0.0, WIDTH, HEIGHT), rgb(0x20203e));
    for i in 0..5 {
        let radius = 390.0 - i as f32 * 52.0;
        let ring = (0..160).map(|step| Vec2::from_angle((step as f32 * 2.25).to_radians()) * radius);
        pen.at(place(vec2(400.0, 340.0), 0.0)).fill(Shape::polygon(ring), rgb(0x5060a8) * 0.07);
    }
    let mut scatter = Scatter(11);
    for (i, at) in scatter.spread(1.0, 44).into_iter().enumerate() {
        let mut pen = pen.at(place(vec2(80.0, 84.0) + at * vec2(640.0, 290.0), scatter.between(-30.0, 30.0)));
        let size = scatter.between(4.5, 8.0);
        let star = if i % 2 == 0 { star_shape(5, size, size * 0.46) } else { Shape::circle(0.0, 0.0, size * 0.25) };
        pen.fill(star, rgb(0x9ca4e0) * 0.22);
    }
    for (top, shift, colour) in [(408.0, 0.0, 0x242a4e), (436.0, 2.2, 0x1e2342)] {
        let ridge = (0..=100).map(|i| vec2(i as f32 * 8.0, top + 14.0 * (i as f32 * 0.19 + shift).sin()));
        pen.fill(Shape::polygon(ridge.chain([vec2(WIDTH, FLOOR), vec2(0.0, FLOOR)])), rgb(colour));
    }
}

fn boards(pen: &mut Pen) {
    let mut scatter = Scatter(4);
    pen.fill(Shape::rectangle(0.0, FLOOR, WIDTH, HEIGHT - FLOOR), rgb(0x54352a));
    // Boards deepen, and their ends lean outwards, towards the audience.
    let edges = [0.0, 16.0, 36.0, 61.0, 92.0, 132.0];
    let point = |x: f32, depth: f32| vec2(400.0 + x * (1.0 + depth / 330.0), FLOOR + depth);
    for (row, edge) in edges.windows(2).enumerate() {
        let far = edge[0];
        let near = edge[1] - 2.0;
        for i in 0..5 {
            let left = -600.0 + i as f32 * 220.0 + [110.0, 190.0, 120.0, 170.0, 100.0][row] - (row % 2) as f32 * 120.0;
            let right = left + 218.0;
            let plank =
                |near| Shape::polygon([point(left, far), point(right, far), point(right, near), point(left, near)]);
            pen.fill(plank(near), rgb(0x8c5c3a).lerp(rgb(0xa26c42), scatter.between(0.0, 1.0)));
            pen.fill(plank(far + 1.0), rgb(0xb88452));
            for _ in 0..3 {
                let at = point(scatter.between(left + 10.0, right - 80.0), scatter.between(far + 4.0, near - 3.0));
                let y = at.y.floor() + 0.5;
                let length = scatter.between(30.0, 70.0);
                pen.fill(line((at.x, y), (at.x + length, y), 0.5), rgb(0x74492f) * 0.6);
            }
        }
    }
    for (x, y) in [(320.0, 46.0), (250.0, 34.0)] {
        pen.fill(Shape::ellipse(400.0, 526.0, x, y), rgb(0xffdca0) * 0.09);
    }
    for depth in [4.0, 10.0] {
        pen.canvas.shade(&Shape::rectangle(0.0, FLOOR, WIDTH, depth), SHADOW * 0.6);
    }
}

/// The left curtain, tied back.
fn curtain(pen: &mut Pen) {
    const TIE: f32 = 340.0;
    const HEM: f32 = 500.0;
    let width = |y: f32| {
        if y < TIE { 64.0 - 34.0 * (y / TIE).powi(3) } else { 56.0 - 26.0 * ((HEM - y) / (HEM - TIE)).powi(3) }
    };
    // The cloth between two fractions of its width.
    let pleat = |from: f32, to: f32| {
        let side = |part: f32| (0..=50).map(move |i| vec2(width(i as f32 * 10.0) * part, i as f32 * 10.0));
        let hem = Shape::ellipse(width(HEM) * (from + to) / 2.0, HEM, width(HEM) * (to - from) / 2.0, 4.0);
        Shape::polygon(side(from).chain(side(to).rev())).and(hem)
    };
    pen.canvas.shade(&pen.region(pleat(-0.2, 1.0)).shifted(0, 8), SHADOW);
    for i in 0..3 {
        let at = |part: f32| (i as f32 + part) / 3.0;
        pen.fill(pleat(at(-0.1), at(1.0)), FOLD);
        pen.fill(pleat(at(0.25), at(0.92)), VELVET);
        pen.fill(pleat(at(0.55), at(0.75)), SHEEN);
    }
    pen.solid(line((31.0, TIE), (35.0, TIE + 26.0), 1.4), GOLD);
    pen.solid(Shape::stroke(&[(-4.0, TIE - 5.0, 4.0), (15.0, TIE + 2.0, 4.0), (30.0, TIE, 4.0)]), GOLD);
    let tassel = [(35.0, TIE + 24.0, 1.0), (42.0, TIE + 48.0, 0.2), (28.0, TIE + 48.0, 0.2)];
    pen.solid(Shape::spline(&tassel), GOLD);
    pen.solid(Shape::circle(35.0, TIE + 26.0, 4.4), GOLD);
}

fn valance(pen: &mut Pen) {
    const SWAGS: usize = 5;
    let span = WIDTH / SWAGS as f32;
    for i in 0..SWAGS {
        let swag = |drop: f32| Shape::ellipse((i as f32 + 0.5) * span, 14.0, span * 0.5 + drop * 0.12, drop);
        pen.canvas.shade(&swag(55.0), SHADOW);
        let bands = [(50.0, GOLD), (46.0, FOLD), (42.0, VELVET), (35.0, SHEEN), (32.0, FOLD), (28.0, VELVET)];
        for (drop, colour) in bands.into_iter().chain([(20.0, SHEEN), (17.0, FOLD), (13.0, VELVET)]) {
            pen.fill(swag(drop), colour);
        }
    }
    pen.fill(Shape::rectangle(0.0, 0.0, WIDTH, 16.0), FOLD);
    pen.solid(Shape::rectangle(-4.0, 13.0, WIDTH + 8.0, 5.0), GOLD);
    for i in 0..=SWAGS {
        let mut pen = pen.at(place(vec2(i as f32 * span, 24.0), 0.0));
        pen.solid(Shape::circle(0.0, 0.0, 15.0), GOLD);
        pen.fill(Shape::circle(0.0, 0.0, 11.5), FOLD);
        pen.fill(star_shape(5, 9.0, 4.2), GOLD);
    }
}
