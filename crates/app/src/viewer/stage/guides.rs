//! Guides drawn over the animation: hit boxes and the pivot, a skeleton's bones, or a map's objects.

use kineograph::glam::{Vec2, vec2};
use kineograph::map::{Map, ObjectShape};
use kineograph::{Color, FrameId, Painter, Puppet, Rect, Shape};

use crate::viewer::text::printable;
use crate::viewer::ui::Glyphs;
use crate::viewer::ui::style::ACCENT;
use kineograph_demos::scenes::shared::draw_bones;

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
    if let Some(pivot) = frame.pivot() {
        draw_cross(painter, on_screen(pivot));
    }
}

pub fn draw_for_puppet(painter: &mut Painter<'_>, puppet: &Puppet) {
    draw_bones(painter, puppet);
    draw_cross(painter, puppet.transform.translation);
}

/// The outline and the name of each object of the visible layers.
pub fn draw_for_map(painter: &mut Painter<'_>, glyphs: &Glyphs, map: &Map, on_screen: impl Fn(Vec2) -> Vec2) {
    let layers = map.layers.iter().filter(|layer| !layer.objects().is_empty()).zip(HIT_BOX_COLORS.into_iter().cycle());
    for (layer, color) in layers {
        if !layer.visible {
            continue;
        }
        for object in layer.objects() {
            let points: Vec<Vec2> = object.outline().into_iter().map(&on_screen).collect();
            let Some(&first) = points.first() else { continue };
            let closing = (!matches!(object.shape, ObjectShape::Polyline(_))).then_some(&first);
            let ends = points[1..].iter().chain(closing);
            for (from, to) in points.iter().zip(ends) {
                painter.draw(Shape::line(*from, *to, 2.0).color(color));
            }
            if points.iter().all(|point| *point == first) {
                draw_cross(painter, first);
            }
            glyphs.draw(painter, &printable(&object.name), first + vec2(3.0, 1.0), color);
        }
    }
}

fn draw_cross(painter: &mut Painter<'_>, at: Vec2) {
    for (color, width) in [(Color::BLACK, 4.0), (ACCENT, 2.0)] {
        for arm in [vec2(9.0, 0.0), vec2(0.0, 9.0)] {
            painter.draw(Shape::line(at - arm, at + arm, width).color(color));
        }
    }
}
