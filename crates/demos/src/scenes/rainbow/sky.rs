//! The moon and the particle effects: stars, the rainbow trail and glitter.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::particles::Spawn;
use kineograph::{Atlas, Blend, Clip, Color, Effect, Emitter, FrameId, Grid, Painter, Rect, Result, Sprite, Timing};

use super::flight::SPEED;
use crate::scenes::shared::assets::{self, asset};
use crate::scenes::shared::phase;

const MS: Duration = Duration::from_millis(1);
const PARTICLE_BOUNDS: Rect = Rect::new(-20.0, -100.0, 860.0, 1000.0);
/// Stripes are 8 pixels wide, and at this rate 2 apart, so the trail has no gaps even where it is steep.
const STRIPES_PER_SECOND: f64 = SPEED as f64 / 2.0;
const WAVE_PERIOD: Duration = Duration::from_millis(400);

pub struct Sky {
    moon: FrameId,
    /// Far and near.
    stars: [Emitter; 2],
    pub trail: Emitter,
    pub glitter: Emitter,
}

impl Sky {
    pub fn new(atlas: &mut Atlas, seed: u64, tail: Vec2) -> Result<Self> {
        let twinkle =
            Clip::new(assets::cells(atlas, asset!("rainbow/star.png"), Grid::new(24, 24))?, Timing::Rate(8.0))?;
        let scrolling = |clip: &Clip, speed| {
            Effect::new(clip.clone())
                .direction(PI..=PI)
                .speed(speed)
                .lifetime(MS * 60_000..=MS * 60_000)
                .within(PARTICLE_BOUNDS)
        };
        let stars = |speed, rate, scale: f32, seed| -> Result<Emitter> {
            let effect = scrolling(&twinkle, speed)
                .rate(rate)
                .spawn(Spawn::Line(vec2(0.0, 600.0)))
                .first_frame(0..=5)
                .scale_over_life(&[scale]);
            let mut stars = Emitter::new(effect.color_over_life(&[Color::WHITE.with_alpha(scale + 0.2)]), seed)?;
            // One long advance fills the sky, as if it had been scrolling for a minute.
            stars.jump_to(vec2(820.0, 300.0));
            stars.advance(MS * 60_000);
            Ok(stars)
        };
        let stripes = Clip::new([assets::image(atlas, asset!("rainbow/stripes.png"))?], Timing::Rate(1.0))?;
        let mut trail = Emitter::new(scrolling(&stripes, SPEED..=SPEED).rate(STRIPES_PER_SECOND), seed)?;
        trail.jump_to(tail);
        let glitter = Effect::new(twinkle.clone())
            .lifetime(MS * 300..=MS * 700)
            .speed(60.0..=220.0)
            .drag(2.0)
            .gravity(vec2(-SPEED, 300.0));
        let glitter = glitter
            .spin(-4.0..=4.0)
            .first_frame(0..=5)
            .scale_over_life(&[1.0, 0.3])
            .color_over_life(&[Color::hex(0xffe680)]);
        Ok(Self {
            moon: assets::image(atlas, asset!("rainbow/moon.png"))?,
            stars: [stars(20.0..=45.0, 2.5, 0.45, seed)?, stars(70.0..=130.0, 2.5, 0.9, !seed)?],
            trail,
            glitter: Emitter::new(glitter.blend(Blend::Add), seed)?,
        })
    }

    /// `tail` is where the trail is emitted, or `None` to stop emitting it.
    pub fn update(&mut self, time: Duration, dt: Duration, tail: Option<Vec2>) -> Result<()> {
        self.trail.set_rate(if tail.is_some() { STRIPES_PER_SECOND } else { 0.0 })?;
        if let Some(tail) = tail {
            self.trail.move_to(tail + Vec2::Y * 4.0 * (phase(time, WAVE_PERIOD) * TAU).sin());
        }
        for emitter in self.stars.iter_mut().chain([&mut self.trail, &mut self.glitter]) {
            emitter.advance(dt);
        }
        Ok(())
    }

    pub fn draw_background(&self, painter: &mut Painter<'_>) {
        painter.draw(&self.stars[0]);
        painter.draw(Sprite::new(self.moon).centered().at(vec2(640.0, 150.0)));
        painter.draw(&self.stars[1]);
        painter.draw(&self.trail);
    }
}
