//! A snapshot test of a scene, with no graphics card and no display: `cargo run --example snapshot`.
//! In a project of your own, the body of `main` is a `#[test]`.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Camera, Canvas, Color, Context, Headless, Key, Options, Result, Scene, Shape, Snapshot};

struct Ball(Vec2);

impl Scene for Ball {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        if cx.input.held(Key::Right) {
            self.0.x += 32.0 * cx.dt.as_secs_f32();
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.view(&Camera::default()).draw(Shape::circle(self.0, 12.0).color(Color::hex(0xffc857)));
    }
}

fn main() -> Result<()> {
    let mut run = Headless::new(Options::default().with_size(64, 32).in_software(), |_| Ok(Ball(vec2(16.0, 16.0))))?;
    run.input_mut().press(Key::Right);
    run.advance(Duration::from_secs(1))?;
    Snapshot::new("examples/snapshot.png").check(&run.render()?)
}
