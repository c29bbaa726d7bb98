//! The shortest program that plays an animation: `cargo run --example minimal`.

use kineograph::{Camera, Canvas, Context, Grid, Options, Player, Result, Scene, Sprite};

struct Bird(Player);

impl Scene for Bird {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.0.advance(cx.dt);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        let middle = canvas.screen().rect().center();
        canvas.view(&Camera::default()).draw(Sprite::new(self.0.frame()).centered().at(middle));
    }
}

fn main() -> Result<()> {
    kineograph::window::run(Options::default(), |cx| {
        let strip = kineograph::open("assets/critters/bird.png")?.cut(Grid::new(64, 64))?;
        Ok(Bird(Player::new(cx.atlas.add(strip)?.clip("all")?)))
    })
}
