//! A side-scroller: a creature with a rainbow trail flies among storms and coins.

mod flight;
mod sky;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::scene::Button;
use kineograph::{
    Align, Canvas, Clip, Color, Context, Grid, Key, Music, Player, Result, Scene, Sound, Sprite, Stepping, Text,
    Timing, Voice,
};

use self::flight::{Flight, SPEED};
use self::sky::Sky;
use crate::scenes::shared::assets::{self, asset};
use crate::scenes::shared::{Demo, Rng, game};

const NIGHT: Color = Color::hex(0x141a3c);
/// From the flier's centre to where the trail starts, under its tail.
const TAIL: Vec2 = vec2(-16.0, 2.0);
const UP: [Key; 4] = [Key::Up, Key::W, Key::Space, Key::MouseLeft];
const DOWN: [Key; 2] = [Key::Down, Key::S];

pub struct Rainbow {
    flight: Flight,
    /// The game plays itself until the first key is pressed.
    started: bool,
    rng: Rng,
    sky: Sky,
    wings: Player,
    storm: Clip,
    coin: Clip,
    time: Duration,
    music: Voice,
    flap_sound: Sound,
    coin_sound: Sound,
    crash_sound: Sound,
}

impl Rainbow {
    pub fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        let mut clip = |asset, cell, rate| Clip::new(assets::cells(&mut cx.atlas, asset, cell)?, Timing::Rate(rate));
        let wings = clip(asset!("rainbow/flier.png"), Grid::new(96, 96), 20.0)?.with_marker(3, "flap")?;
        let storm = clip(asset!("rainbow/storm.png"), Grid::new(112, 96), 8.0)?;
        let coin = clip(asset!("rainbow/coin.png"), Grid::new(32, 32), 12.0)?;
        let flight = Flight::new(Rng::seeded(seed), 320.0);
        cx.audio.set_volume(game::VOLUME);
        let (name, bytes) = asset!("sounds/tune.wav");
        let mut music = cx.audio.play_music(&Music::decode(name, bytes)?)?;
        music.set_volume(0.6);
        Ok(Self {
            sky: Sky::new(&mut cx.atlas, seed, flight.position() + TAIL)?,
            flight,
            started: false,
            rng: Rng::seeded(seed),
            wings: Player::new(wings),
            storm,
            coin,
            time: Duration::ZERO,
            music,
            flap_sound: assets::sound(asset!("sounds/flap.wav"))?,
            coin_sound: assets::sound(asset!("sounds/coin.wav"))?,
            crash_sound: assets::sound(asset!("sounds/game-over.wav"))?,
        })
    }

    fn fly(&mut self, cx: &mut Context) {
        let held = |keys: &[Key]| f32::from(keys.iter().any(|key| cx.input.held(*key)));
        let gamepad = cx.input.gamepad();
        let wanted = held(&DOWN) - held(&UP) + game::steering(gamepad).y - f32::from(gamepad.held(Button::South));
        let steer = if self.started { wanted.clamp(-1.0, 1.0) } else { self.flight.autopilot() };
        let was_flying = !self.flight.crashed;
        if let Some(position) = self.flight.step(steer, cx.dt.as_secs_f32()) {
            self.sky.glitter.burst(position, 12);
            cx.audio.play(&self.coin_sound);
        }
        if was_flying && self.flight.crashed {
            self.sky.glitter.burst(self.flight.position(), 60);
            self.music.pause();
            cx.audio.play(&self.crash_sound);
        }
        self.wings.set_speed(if self.flight.crashed { 0.0 } else { f64::from(1.0 - 0.6 * steer.round()) });
    }
}

impl Scene for Rainbow {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        game::handle_mute_key(cx);
        self.time = cx.time;
        let mut controls = UP.into_iter().chain(DOWN).chain([Key::Enter, Key::R]);
        let takes_over =
            !self.started && (controls.any(|key| cx.input.pressed(key)) || game::is_touched(cx.input.gamepad()));
        self.started |= takes_over;
        // A click counts once the trail has faded, so that a player who is still trying to rise reads the score.
        let is_clicked = cx.input.pressed(Key::MouseLeft) && self.sky.trail.is_empty();
        let plays_again = is_clicked || cx.input.pressed(Key::Enter) || cx.input.gamepad().pressed(Button::Start);
        let restarts = if self.started { plays_again } else { self.sky.trail.is_empty() };
        if takes_over || cx.input.pressed(Key::R) || (self.flight.crashed && restarts) {
            self.flight = Flight::new(Rng::seeded(self.rng.next_u32().into()), 200.0);
            self.sky.trail.jump_to(self.flight.position() + TAIL);
            self.music.resume();
        }
        self.fly(cx);
        cx.audio.play_markers(self.wings.advance(cx.dt), &[("flap", &self.flap_sound)]);
        let tail = if self.flight.crashed { None } else { Some(self.flight.position() + TAIL) };
        self.sky.update(cx.time, cx.dt, tail)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let mut painter = game::begin_playfield(canvas, NIGHT);
        self.sky.draw_background(&mut painter);
        for (positions, clip) in [(&self.flight.coins, &self.coin), (&self.flight.storms, &self.storm)] {
            for &position in positions {
                // A coin or storm keeps its height, so the height serves as its animation offset.
                let time = self.time + Duration::from_millis(position.y as u64 * 7);
                painter.draw(Sprite::new(clip.frame_at(time)).centered().at(position));
            }
        }
        let pitch = 0.4 * (self.flight.velocity / SPEED).atan();
        painter.draw(
            Sprite::new(self.wings.frame())
                .centered()
                .at(self.flight.position())
                .angle(pitch)
                .flip_y(self.flight.crashed),
        );
        painter.draw(&self.sky.glitter);

        let score = self.flight.score();
        let metres = self.flight.metres();
        let coins = self.flight.coins_taken;
        let noun = if coins == 1 { "coin" } else { "coins" };
        painter.draw(Text::new(score).size(28.0).align(Align::Right).at(vec2(784.0, 8.0)));
        painter.draw(Text::new(format_args!("{metres} m  {coins} {noun}")).align(Align::Right).at(vec2(784.0, 44.0)));
        if !self.started {
            game::draw_banner(
                &mut painter,
                "Rainbow Run",
                "Hold Up to rise. Take the coins, and keep out of the storms.",
            );
        } else if self.flight.crashed {
            game::draw_banner(
                &mut painter,
                "Game over",
                format_args!("{metres} m and {coins} {noun} make {score}. Click or tap to fly again."),
            );
        }
    }

    fn stepping(&self) -> Stepping {
        game::STEPPING
    }
}

impl Demo for Rainbow {
    fn frame(&self) -> usize {
        self.wings.index()
    }

    fn keys(&self) -> &'static str {
        "Up, W or Space rise  Down or S dive  R restart  M mute"
    }
}
