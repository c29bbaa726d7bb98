//! Open water with little contrast, so that shots show against it.

use crate::draw::{Canvas, Region, Shape, rgb};
use crate::meadow::Scatter;

const SIZE: usize = 256;

pub fn sea() -> Canvas {
    let mut canvas = Canvas::carpet(SIZE, SIZE);
    let mut scatter = Scatter(4);
    let side = SIZE as f32;
    canvas.fill(&Shape::rectangle(0.0, 0.0, side, side), rgb(0x1d5796));
    for (i, at) in scatter.spread(side, 26).into_iter().enumerate() {
        let swell = Shape::ellipse(at.x, at.y, scatter.between(20.0, 36.0), scatter.between(7.0, 12.0));
        canvas.fill(&Region::of(&swell).blurred(6.0), rgb([0x2262a1, 0x1a4f8d][i % 2]) * 0.55);
    }
    for (i, at) in scatter.spread(side, 48).into_iter().enumerate() {
        let step = scatter.between(3.5, 5.5);
        let knots = [3, 5, 5, 7][i % 4];
        let knot = |k: usize| {
            let radius = if k == 0 || k == knots - 1 { 0.2 } else { 0.95 };
            (at.x + k as f32 * step, at.y + (k % 2) as f32 * step * 0.4, radius)
        };
        let ripple = Region::of(&Shape::stroke(&(0..knots).map(knot).collect::<Vec<_>>()));
        canvas.fill(&ripple.blurred(1.0).shifted(0, 2), rgb(0x174782) * 0.5);
        canvas.fill(&ripple, rgb(0x3f83bd) * scatter.between(0.25, 0.6));
    }
    canvas
}
