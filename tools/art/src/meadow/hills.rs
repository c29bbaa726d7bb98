//! Three ranges that pale with distance.

use super::scatter::Scatter;
use super::{land, skyline};
use crate::draw::{Canvas, Shape, rgb};
use glam::vec2;

const WIDTH: usize = 800;
const HEIGHT: usize = 200;

pub fn hills() -> Canvas {
    let mut canvas = Canvas::tile(WIDTH, HEIGHT);
    let mut scatter = Scatter(5);
    let ranges = [
        (46.0, [(2, 22.0, 0.35), (3, 11.0, 0.6), (7, 4.0, 0.2)], 0x9cc9de, 0xbadfe6, 0),
        (88.0, [(1, 12.0, 0.85), (3, 15.0, 0.3), (5, 3.0, 0.7)], 0x94c9bf, 0xb6dfcb, 16),
        (128.0, [(2, 14.0, 0.15), (3, 6.0, 0.9), (4, 3.0, 0.4)], 0xa5d4a0, 0xbfe2ac, 0),
    ];
    for (level, swells, crest, haze, copses) in ranges {
        for x in scatter.across(WIDTH, copses) {
            for x in [x, x + scatter.between(6.0, 9.0)] {
                let y = skyline(x / WIDTH as f32, level, &swells);
                let size = scatter.between(3.0, 5.0);
                canvas.fill(&Shape::ellipse(x, y - size * 0.7, size, size * 1.5), rgb(0x85bdb6));
            }
        }
        let range = land(WIDTH, HEIGHT, level, &swells);
        canvas.fill(&range, rgb(crest));
        canvas.fill(&range.faded(vec2(0.0, level - 20.0), vec2(0.0, level + 60.0)), rgb(haze));
    }
    canvas
}
