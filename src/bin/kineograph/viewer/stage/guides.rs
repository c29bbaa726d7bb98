//! Guides drawn over the animation: hit boxes and the pivot, or a skeleton's bones.

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, FrameId, Painter, Puppet, Rect, Shape};

use crate::demos::shared::draw_bones;
use crate::viewer::content::text::printable;
use crate::viewer::ui::Glyphs;
use crate::viewer::ui::style::ACCENT;

const HIT_BOX_COLORS: [Color; 4] =
    [Color::hex(0x5cf08a), Color::hex(0xff7ad9), Color::hex(0x5cd6ff), Color::hex(0xff9a4d)];

pub fn draw_for_frame(
    painter: &mut Painter<'_>,
    glyphs: &Glyphs,
    corner: Vec2,
    zoom: f32,
    frame: FrameId,
    rects: &[(String, Rect)],
) {
    let on_screen = |point: Vec2| corner + point * zoom;
    let edge = Rect { min: corner, max: on_screen(frame.size()) }.grown(1.0);
    painter.draw(Shape::rect(edge).stroke(1.0).color(Color::WHITE.with_alpha(0.5)));
    for ((name, rect), color) in rects.iter().zip(HIT_BOX_COLORS.into_iter().cycle()) {
        let area = Rect { min: on_screen(rect.min), max: on_screen(rect.max) };
        painter.draw(Shape::rect(area).color(color.with_alpha(0.15)));
        painter.draw(Shape::rect(area).stroke(1.0).color(color));
        glyphs.draw(painter, &printable(name), area.min + vec2(3.0, 1.0), color);
    }
    frame.pivot().into_iter().for_each(|pivot| draw_cross(painter, on_screen(pivot)));
}

pub fn draw_for_puppet(painter: &mut Painter<'_>, puppet: &Puppet) {
    draw_bones(painter, puppet);
    draw_cross(painter, puppet.transform.translation);
}

fn draw_cross(painter: &mut Painter<'_>, at: Vec2) {
    for (color, width) in [(Color::BLACK, 4.0), (ACCENT, 2.0)] {
        for arm in [vec2(9.0, 0.0), vec2(0.0, 9.0)] {
            painter.draw(Shape::line(at - arm, at + arm, width).color(color));
        }
    }
}
