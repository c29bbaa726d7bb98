//! The sun and a cloud.

use crate::draw::{Canvas, Region, Shape, rgb};
use glam::vec2;

pub fn sun() -> Canvas {
    let mut canvas = Canvas::new(140, 140);
    let disc = |radius| Region::of(&Shape::circle(70.0, 70.0, radius));
    canvas.fill(&disc(64.0).blurred(1.0), rgb(0xfffbe0) * 0.22);
    canvas.fill(&disc(51.0).blurred(1.0), rgb(0xfff7c8) * 0.45);
    canvas.fill(&disc(38.0), rgb(0xffe070));
    canvas.fill(&disc(38.0).faded(vec2(70.0, 100.0), vec2(70.0, 30.0)), rgb(0xfff2a8));
    canvas
}

pub fn cloud() -> Canvas {
    let mut canvas = Canvas::new(200, 80);
    let puffs = [
        (22.0, 60.0, 13.0),
        (50.0, 50.0, 22.0),
        (88.0, 39.0, 33.0),
        (128.0, 46.0, 26.0),
        (158.0, 55.0, 18.0),
        (181.0, 62.0, 11.0),
    ];
    let base = Shape::limb(&[(vec2(22.0, 64.0), 9.0), (vec2(181.0, 64.0), 9.0)]);
    let outline = puffs.into_iter().fold(base, |cloud, (x, y, radius)| cloud.and(Shape::circle(x, y, radius)));
    canvas.fill(&Region::of(&outline).filleted(1.5), rgb(0xe6f2fb));
    let lit = puffs.map(|(x, y, radius)| Shape::circle(x + 2.0, y - 6.0, radius + 1.0));
    canvas.tint(&Region::of(&lit.into_iter().collect()).blurred(1.5), rgb(0xffffff));
    canvas
}
