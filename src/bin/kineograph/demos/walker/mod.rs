//! A character from one sprite sheet, to walk about a garden.

mod garden;
mod hero;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Align, Camera, Canvas, Context, FrameId, Input, Key, Rect, Result, Scene, Sort, Sprite, Text};

use self::garden::{DUMMIES, Garden};
use self::hero::{Hero, RUN_SPEED, WALK_SPEED};
use super::art::{self, asset};
use super::{Demo, arcade};

/// The camera closes this many e-folds of its distance from the hero in a second.
const CAMERA_EAGERNESS: f32 = 5.0;
const DIRECTIONS: [([Key; 2], Vec2); 4] = [
    ([Key::W, Key::Up], Vec2::NEG_Y),
    ([Key::A, Key::Left], Vec2::NEG_X),
    ([Key::S, Key::Down], Vec2::Y),
    ([Key::D, Key::Right], Vec2::X),
];

/// The hero's round when left alone: where to go, and which way to strike from there, if at all.
const ROUND: [(Vec2, Option<Vec2>); 6] = [
    (vec2(DUMMIES[0].x - 40.0, DUMMIES[0].y), Some(Vec2::X)),
    (vec2(DUMMIES[1].x, 40.0), None),
    (vec2(DUMMIES[1].x, DUMMIES[1].y - 45.0), Some(Vec2::Y)),
    (vec2(DUMMIES[2].x, 60.0), None),
    (vec2(DUMMIES[2].x, DUMMIES[2].y + 45.0), Some(Vec2::NEG_Y)),
    (Vec2::ZERO, None),
];

pub struct Walker {
    hero: Hero,
    garden: Garden,
    panel: FrameId,
    camera: Vec2,
    /// The next stop of the round, until the player takes over.
    round: Option<usize>,
}

/// What the player, or the round, wants in one update.
struct Wish {
    direction: Vec2,
    distance: f32,
    attack: bool,
}

impl Walker {
    pub fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        cx.audio.set_volume(arcade::VOLUME);
        Ok(Self {
            hero: Hero::new(&mut cx.atlas)?,
            garden: Garden::new(&mut cx.atlas, seed)?,
            panel: art::still(&mut cx.atlas, asset!("walker/panel.png"))?,
            camera: Vec2::ZERO,
            round: Some(0),
        })
    }

    fn wish(&mut self, input: &Input, elapsed: Duration) -> Wish {
        let held = DIRECTIONS.iter().filter(|(keys, _)| keys.iter().any(|key| input.held(*key)));
        let direction = held.map(|(_, direction)| *direction).sum::<Vec2>().normalize_or_zero();
        let Some(stop) = self.round else {
            let speed = if input.held(Key::Shift) { RUN_SPEED } else { WALK_SPEED };
            return Wish { direction, distance: speed * elapsed.as_secs_f32(), attack: input.pressed(Key::Space) };
        };
        let (place, blow) = ROUND[stop];
        let way = place - self.hero.position;
        if way.length() > 0.01 {
            return Wish {
                direction: way.normalize(),
                distance: way.length().min(WALK_SPEED * elapsed.as_secs_f32()),
                attack: false,
            };
        }
        self.round = Some((stop + 1) % ROUND.len());
        match blow {
            Some(direction) => Wish { direction, distance: 0.0, attack: true },
            None => self.wish(input, elapsed),
        }
    }

    fn act(&mut self, wish: &Wish, elapsed: Duration) -> Result<()> {
        self.hero.face(wish.direction);
        if wish.attack {
            return self.hero.attack();
        }
        let before = self.hero.position;
        self.hero.position = self.garden.walk(before, wish.direction * wish.distance);
        // The feet follow the ground that was really covered, so they do not slide against a tree either.
        let speed = self.hero.position.distance(before) / elapsed.as_secs_f32().max(f32::MIN_POSITIVE);
        self.hero.travel_at((wish.direction != Vec2::ZERO).then_some(speed))
    }
}

impl Scene for Walker {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        arcade::answer_mute_key(cx);
        self.garden.animate(cx.dt);
        let mut controls = DIRECTIONS.into_iter().flat_map(|(keys, _)| keys).chain([Key::Space, Key::Shift]);
        if controls.any(|key| cx.input.pressed(key)) {
            self.round = None;
        }
        if !self.hero.is_attacking() {
            let wish = self.wish(&cx.input, cx.dt);
            self.act(&wish, cx.dt)?;
        }
        if let Some(sweep) = self.hero.animate(cx.dt, &mut cx.audio) {
            self.garden.strike(sweep, self.hero.position, &mut cx.audio);
        }
        self.camera = self.hero.position.lerp(self.camera, (-CAMERA_EAGERNESS * cx.dt.as_secs_f32()).exp());
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let screen = canvas.screen().rect();
        let camera = Camera::default().looking_at(self.camera - Vec2::Y * 24.0).with_zoom(screen.size().y / 600.0);
        self.garden.draw_lawn(&mut canvas.view(&camera));
        let mut things = canvas.view(&camera).sort(Sort::LayerThenY);
        self.garden.draw_things(&mut things);
        things.draw(self.hero.sprite());
        drop(things);

        let mut hud = canvas.view(&Camera::default());
        let score = Rect::new(screen.max.x - 136.0, 8.0, 128.0, 44.0);
        hud.draw(Sprite::new(self.panel).at(score.min).nine_slice(Rect::new(16.0, 16.0, 16.0, 16.0), score.size()));
        hud.draw(
            Text::new(format_args!("hits {}", self.garden.hits))
                .align(Align::Center)
                .at(score.center() - Vec2::Y * 9.0),
        );
    }
}

impl Demo for Walker {
    fn frame(&self) -> usize {
        self.hero.controller.player().index()
    }

    fn keys(&self) -> &'static str {
        "WASD or arrows walk  Shift run  Space attack  M mute"
    }
}
