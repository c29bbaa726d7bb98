//! Debug drawing of a skeleton.

use kineograph::{Color, Painter, Puppet, Shape};

const BONE: Color = Color::hex(0x5cd6ff);

/// Draws each bone as an outlined line, with a dot at its joint.
pub fn draw_bones(painter: &mut Painter<'_>, puppet: &Puppet) {
    for (color, width) in [(Color::BLACK, 4.5), (BONE, 2.0)] {
        for bone in puppet.skeleton().bones() {
            let (Ok(joint), Ok(tip)) = (puppet.bone(bone), puppet.tip(bone)) else { continue };
            painter.draw(Shape::line(joint.translation, tip, width).color(color));
            painter.draw(Shape::circle(joint.translation, 2.5 + width / 2.0).color(color));
        }
    }
}
