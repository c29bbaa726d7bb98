//! `--extras`: a flash, a circle and a label, which should cost the other sprites nothing.

use kineograph::glam::vec2;
use kineograph::{Camera, Color, FrameId, Painter, Shape, Sort, Sprite, Text};

use super::workload::Workload;

pub struct WithExtras(pub Box<dyn Workload>, pub FrameId);

impl Workload for WithExtras {
    fn camera(&self, frame: usize) -> Camera {
        self.0.camera(frame)
    }

    fn sort(&self) -> Sort {
        self.0.sort()
    }

    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        let middle = painter.visible().center();
        painter.draw(Shape::circle(middle, 40.0).color(Color::hex(0x2060ff)));
        self.0.draw(painter, frame);
        painter.draw(Sprite::new(self.1).centered().at(middle).flash(Color::WHITE));
        painter
            .draw(Text::new(format_args!("Frame {frame}")).at(middle + vec2(-30.0, 50.0)).color(Color::hex(0xffe040)));
    }
}
