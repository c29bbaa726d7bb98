//! What the viewer draws over a picture: hit boxes and the pivot, or a skeleton's bones.

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, FrameId, Painter, Puppet, Rect, Shape};

use super::document::Details;
use super::panels::{ACCENT, label};
use crate::console::printable;
use crate::figure::draw_bones;

const AREAS: [Color; 4] = [Color::hex(0x5cf08a), Color::hex(0xff7ad9), Color::hex(0x5cd6ff), Color::hex(0xff9a4d)];

pub fn of_frame(painter: &mut Painter<'_>, corner: Vec2, zoom: f32, frame: FrameId, details: &Details) {
    let on_screen = |point: Vec2| corner + point * zoom;
    let edge = Rect { min: corner, max: on_screen(frame.size()) }.grown(1.0);
    painter.draw(Shape::rect(edge).stroke(1.0).color(Color::WHITE.with_alpha(0.5)));
    for ((name, rect), color) in details.rects.iter().zip(AREAS.into_iter().cycle()) {
        let area = Rect { min: on_screen(rect.min), max: on_screen(rect.max) };
        painter.draw(Shape::rect(area).color(color.with_alpha(0.15)));
        painter.draw(Shape::rect(area).stroke(1.0).color(color));
        painter.draw(label(printable(name), area.min + vec2(3.0, 1.0)).color(color));
    }
    frame.pivot().into_iter().for_each(|pivot| cross(painter, on_screen(pivot)));
}

pub fn of_puppet(painter: &mut Painter<'_>, puppet: &Puppet) {
    draw_bones(painter, puppet);
    cross(painter, puppet.transform.translation);
}

fn cross(painter: &mut Painter<'_>, at: Vec2) {
    for (color, width) in [(Color::BLACK, 4.0), (ACCENT, 2.0)] {
        for arm in [vec2(9.0, 0.0), vec2(0.0, 9.0)] {
            painter.draw(Shape::line(at - arm, at + arm, width).color(color));
        }
    }
}
