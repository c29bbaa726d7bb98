//! Text in several scripts, with an outline and a shadow: `cargo run --example text -- FONT...`.
//! Each font is a fallback for those before it. With none, the other scripts are boxes.

use kineograph::glam::vec2;
use kineograph::{Align, Camera, Canvas, Color, Context, Font, Options, Result, Scene, Text, VerticalAlign, window};

const GOLD: Color = Color::hex(0xffc857);
const GREETINGS: &str = "AVATAR: five fjords, 1 waffle 🧇 👩‍👩‍👧
नमस्ते, खिलाड़ी! வணக்கம், வீரரே! สวัสดีผู้เล่น こんにちは、勇者
שָׁלוֹם, שחקן 2 (Player Two)!";

struct Sampler {
    font: Font,
    seconds: f32,
}

impl Scene for Sampler {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.seconds = cx.time.as_secs_f32();
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.background(Color::hex(0x2d3250));
        let mut painter = canvas.view(&Camera::default());
        let title = Text::new("Level up!").font(&self.font).size(56.0).color(GOLD).at(vec2(170.0, 65.0));
        let title = title.align(Align::Center).vertical_align(VerticalAlign::Middle);
        let title = title.outline(4.0, Color::hex(0x7a2e1d)).shadow(vec2(3.0, 5.0), Color::BLACK.with_alpha(0.5));
        painter.draw(title.angle(-0.1).scale(1.0 + 0.05 * (3.0 * self.seconds).sin()));

        let runs = [("خذ ", Color::WHITE), ("المفتاح الذهبي", GOLD), (" معك، وافتح الباب رقم 12.", Color::WHITE)];
        let dialogue = Text::from_runs(&runs).font(&self.font).size(26.0).wrap(270.0).line_spacing(1.2);
        painter.draw(dialogue.at(vec2(620.0, 25.0)).align(Align::Right).reveal((self.seconds * 20.0) as usize));

        painter.draw(Text::new(GREETINGS).font(&self.font).size(22.0).line_spacing(1.25).at(vec2(20.0, 135.0)));
    }
}

fn main() -> Result<()> {
    let fonts: Vec<Font> = std::env::args_os().skip(1).map(Font::open).collect::<Result<_>>()?;
    let font = fonts.into_iter().reduce(|font, next| font.with_fallback(&next)).unwrap_or_default();
    window::run(Options::default().with_size(640, 260), |_| Ok(Sampler { font, seconds: 0.0 }))
}
