//! A million live particles, with every feature of an effect in use.

use std::hint::black_box;
use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::particles::Spawn;
use kineograph::{Atlas, Batch, Camera, Color, Effect, Emitter, Grid, Rect, Result, Screen};

const STEP: Duration = Duration::from_nanos(16_666_667);

pub fn run() -> Result<()> {
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let clip = atlas.add(kineograph::open("assets/rainbow/star.png")?.cut(Grid::new(24, 24))?)?.clip("all")?;
    // They live 4 s on average, so a million are alive at a time.
    let effect =
        Effect::new(clip).rate(250_000.0).cap(2_000_000).lifetime(Duration::from_secs(3)..=Duration::from_secs(5));
    let effect = effect.spawn(Spawn::Box(vec2(1280.0, 720.0))).speed(20.0..=200.0).spin(-3.0..=3.0).first_frame(0..=5);
    let effect = effect.gravity(vec2(0.0, 90.0)).drag(0.5).within(Rect::new(-5e3, -5e3, 1e4, 1e4));
    let mut emitter = Emitter::new(
        effect.scale_over_life(&[0.2, 1.0, 0.0]).color_over_life(&[Color::WHITE, Color::hex(0xff4000)]),
        1,
    )?;
    emitter.advance(Duration::from_secs(6));

    let records = vec![[1.0_f32; 8]; emitter.len()];
    let mut copied = records.clone();
    crate::compare(
        &format!("{} particles", emitter.len()),
        &mut [
            ("copy 32 bytes each", &mut || black_box(&mut copied).copy_from_slice(&records)),
            ("advance and draw", &mut || {
                emitter.advance(STEP);
                batch.begin(&mut atlas, Screen::new(1280, 720), &Camera::default()).draw(&emitter);
                black_box(&batch);
            }),
        ],
    );
    Ok(())
}
