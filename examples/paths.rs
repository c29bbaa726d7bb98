//! Polygons, strokes, curves and a trail that follows the pointer: `cargo run --example paths`.

use std::f32::consts::TAU;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    BuiltPath, Camera, Canvas, Cap, Color, Context, Join, Options, Painter, Path, Result, Scene, Step, window,
};

const RED: Color = Color::hex(0xef6f6c);
const GOLD: Color = Color::hex(0xffc857);
const BLUE: Color = Color::hex(0x5bc0eb);
const TRAIL_POINTS: usize = 40;

struct Gallery {
    gear: BuiltPath,
    trail: Vec<Vec2>,
    seconds: f32,
}

/// It never changes, so it is built once.
fn gear() -> BuiltPath {
    let ring = |count: u16, radius: fn(u16) -> f32| -> Vec<Vec2> {
        (0..count).map(|index| Vec2::from_angle(TAU * f32::from(index) / f32::from(count)) * radius(index)).collect()
    };
    let teeth = ring(40, |index| if index % 4 < 2 { 60.0 } else { 46.0 });
    Path::polygon(&teeth).holes(&[&ring(6, |_| 22.0)]).color(GOLD).build()
}

fn draw_fills(painter: &mut Painter, seconds: f32) {
    let arrow = [(0.0, -20.0), (60.0, -20.0), (60.0, -55.0), (120.0, 0.0), (60.0, 55.0), (60.0, 20.0), (0.0, 20.0)];
    let colors = [BLUE, GOLD, GOLD, RED, GOLD, GOLD, BLUE];
    painter.draw(Path::polygon(&arrow.map(Vec2::from)).colors(&colors).at(vec2(170.0, 80.0)));

    let heart = [
        Step::Move(vec2(0.0, 50.0)),
        Step::Cubic(vec2(-110.0, -20.0), vec2(-30.0, -85.0), vec2(0.0, -28.0)),
        Step::Cubic(vec2(30.0, -85.0), vec2(110.0, -20.0), vec2(0.0, 50.0)),
        Step::Close,
    ];
    let heart = Path::new(&heart).at(vec2(380.0, 82.0));
    painter.draw(heart.color(RED));
    painter.draw(heart.stroke(3.0));

    let dial = vec2(540.0, 80.0);
    let angles = -TAU / 4.0..TAU * (0.25 + 0.2 * seconds.sin());
    painter.draw(Path::ellipse(dial, vec2(75.0, 55.0)).color(BLUE.with_alpha(0.25)));
    painter.draw(Path::pie(dial, 34.0, angles.clone()).color(BLUE));
    painter.draw(Path::arc(dial, 45.0, angles).stroke(8.0).cap(Cap::Round).colors(&[GOLD, RED]));
}

fn draw_strokes(painter: &mut Painter) {
    let zigzag = [(0.0, 90.0), (30.0, 10.0), (60.0, 80.0), (80.0, 30.0), (-5.0, 45.0)].map(Vec2::from);
    let styles = [(Join::Miter, Cap::Butt), (Join::Round, Cap::Round), (Join::Bevel, Cap::Square)];
    for ((join, cap), x) in styles.into_iter().zip([35.0, 165.0, 295.0]) {
        let line = Path::polyline(&zigzag).at(vec2(x, 185.0));
        painter.draw(line.stroke(16.0).join(join).cap(cap).color(BLUE.with_alpha(0.5)));
        painter.draw(line);
    }
}

impl Scene for Gallery {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.seconds = cx.time.as_secs_f32();
        let orbit = |seconds: f32| vec2(515.0 + 90.0 * (2.0 * seconds).sin(), 235.0 + 45.0 * (4.0 * seconds).sin());
        match cx.pointer_in(&Camera::default()) {
            Some(pointer) => self.trail.push(pointer),
            None => self.trail.extend((0..TRAIL_POINTS).rev().map(|age| orbit(self.seconds - age as f32 / 16.0))),
        }
        self.trail.drain(..self.trail.len().saturating_sub(TRAIL_POINTS));
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.background(Color::hex(0x1b1e2b));
        let mut painter = canvas.view(&Camera::default());
        painter.draw(self.gear.at(vec2(80.0, 80.0)).angle(self.seconds / 2.0));
        draw_fills(&mut painter, self.seconds);
        draw_strokes(&mut painter);
        painter.draw(Path::trail(&self.trail, 20.0).color(GOLD));
    }
}

fn main() -> Result<()> {
    window::run(Options::default().with_size(640, 310), |_| {
        Ok(Gallery { gear: gear(), trail: Vec::new(), seconds: 0.0 })
    })
}
