//! Paths and shaped text, in plain colours that a test can look for.

use kineograph::glam::{Vec2, vec2};
use kineograph::{Camera, Canvas, Color, Font, Path, Text};

pub const FONT: &str = "files/arabic.ttf";

pub fn draw(canvas: &mut Canvas<'_>, font: &Font) {
    canvas.background(Color::BLACK);
    let mut painter = canvas.view(&Camera::default());
    let frame = [(10.5, 10.0), (110.0, 10.0), (110.0, 110.0), (10.5, 110.0)].map(Vec2::from);
    let hole = [(40.0, 40.0), (90.0, 40.0), (40.0, 90.0)].map(Vec2::from);
    painter.draw(Path::polygon(&frame).holes(&[&hole]).colors(&[Color::hex(0xc80000)]));
    let crossing = [(150.0, 10.0), (250.0, 110.0), (250.0, 10.0), (150.0, 110.0)].map(Vec2::from);
    painter.draw(Path::polyline(&crossing).stroke(12.0).color(Color::hex(0x00c800).with_alpha(0.5)));
    // The first letter is blue, and joins the others from the right.
    let runs = [("س", Color::hex(0x0000ff)), ("سسس", Color::WHITE)];
    painter.draw(Text::from_runs(&runs).font(font).size(60.0).on_baseline().at(vec2(10.0, 200.0)));
}
