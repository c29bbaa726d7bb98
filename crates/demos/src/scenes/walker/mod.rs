//! A character from one sprite sheet, to walk about a garden.

mod garden;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::scene::Button;
use kineograph::{Align, Camera, Canvas, Context, FrameId, Input, Key, Part, Rect, Result, Scene, Sort, Sprite, Text};

use self::garden::{DUMMIES, Garden};
use crate::scenes::shared::assets::{self, Asset, asset};
use crate::scenes::shared::hero::{DIRECTIONS, Hero, RUN_SPEED, WALK_SPEED};
use crate::scenes::shared::{Demo, game};

/// The camera's distance from the hero decays exponentially, at this rate per second.
const CAMERA_FOLLOW_RATE: f32 = 5.0;

const HATS: [Asset; 2] = [asset!("walker/straw-hat.png"), asset!("walker/helmet.png")];

/// The hero's patrol until the player takes over: each waypoint, and the direction to attack in from there, if any.
const PATROL: [(Vec2, Option<Vec2>); 6] = [
    (vec2(DUMMIES[0].x - 40.0, DUMMIES[0].y), Some(Vec2::X)),
    (vec2(DUMMIES[1].x, 40.0), None),
    (vec2(DUMMIES[1].x, DUMMIES[1].y - 45.0), Some(Vec2::Y)),
    (vec2(DUMMIES[2].x, 60.0), None),
    (vec2(DUMMIES[2].x, DUMMIES[2].y + 45.0), Some(Vec2::NEG_Y)),
    (Vec2::ZERO, None),
];

pub struct Walker {
    hero: Hero,
    hats: Vec<Part>,
    /// An index into `hats`. One past the end is no hat.
    hat: usize,
    garden: Garden,
    panel: FrameId,
    camera: Vec2,
    /// An index into `PATROL`, or `None` once the player has taken over.
    next_waypoint: Option<usize>,
}

/// What the player or the patrol asks the hero to do in one update.
struct Intent {
    direction: Vec2,
    distance: f32,
    attack: bool,
}

impl Walker {
    pub fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        cx.audio.set_volume(game::VOLUME);
        let hero = Hero::new(&mut cx.atlas, &HATS)?;
        Ok(Self {
            hats: hero.hats(),
            hat: 0,
            hero,
            garden: Garden::new(&mut cx.atlas, seed)?,
            panel: assets::image(&mut cx.atlas, asset!("walker/panel.png"))?,
            camera: Vec2::ZERO,
            next_waypoint: Some(0),
        })
    }

    fn intent(&mut self, input: &Input, elapsed: Duration) -> Intent {
        let held = DIRECTIONS.iter().filter(|(keys, _)| keys.iter().any(|key| input.held(*key)));
        let direction = held.map(|(_, direction)| *direction).sum::<Vec2>().normalize_or_zero();
        let Some(waypoint) = self.next_waypoint else {
            let gamepad = input.gamepad();
            let (direction, tilt) = (direction + game::steering(gamepad)).normalize_and_length();
            let speed = if input.held(Key::Shift) || gamepad.held(Button::West) { RUN_SPEED } else { WALK_SPEED };
            return Intent {
                direction: if tilt > 0.0 { direction } else { Vec2::ZERO },
                distance: speed * tilt.min(1.0) * elapsed.as_secs_f32(),
                attack: input.pressed(Key::Space) || gamepad.pressed(Button::South),
            };
        };
        let (target, attack_direction) = PATROL[waypoint];
        let offset = target - self.hero.position;
        if offset.length() > 0.01 {
            return Intent {
                direction: offset.normalize(),
                distance: offset.length().min(WALK_SPEED * elapsed.as_secs_f32()),
                attack: false,
            };
        }
        self.next_waypoint = Some((waypoint + 1) % PATROL.len());
        match attack_direction {
            Some(direction) => Intent { direction, distance: 0.0, attack: true },
            None => self.intent(input, elapsed),
        }
    }

    fn act(&mut self, intent: &Intent, elapsed: Duration) -> Result<()> {
        self.hero.face(intent.direction);
        if intent.attack {
            return self.hero.attack();
        }
        let before = self.hero.position;
        self.hero.position = self.garden.walk(before, intent.direction * intent.distance);
        // The animation follows the distance really moved, so the feet do not slide when a tree is in the way.
        let speed = self.hero.position.distance(before) / elapsed.as_secs_f32().max(f32::MIN_POSITIVE);
        self.hero.set_move_speed((intent.direction != Vec2::ZERO).then_some(speed))
    }
}

impl Scene for Walker {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        game::handle_mute_key(cx);
        self.garden.animate(cx.dt);
        if cx.input.pressed(Key::H) || cx.input.gamepad().pressed(Button::North) {
            self.hat = (self.hat + 1) % (self.hats.len() + 1);
        }
        let mut controls = DIRECTIONS.into_iter().flat_map(|(keys, _)| keys).chain([Key::Space, Key::Shift]);
        if controls.any(|key| cx.input.pressed(key)) || game::is_touched(cx.input.gamepad()) {
            self.next_waypoint = None;
        }
        if !self.hero.is_attacking() {
            let intent = self.intent(&cx.input, cx.dt);
            self.act(&intent, cx.dt)?;
        }
        if let Some(hitbox) = self.hero.animate(cx.dt, &mut cx.audio) {
            self.garden.strike(hitbox, self.hero.position, &mut cx.audio);
        }
        self.camera = self.hero.position.lerp(self.camera, (-CAMERA_FOLLOW_RATE * cx.dt.as_secs_f32()).exp());
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let screen = canvas.screen().rect();
        let camera = Camera::default().looking_at(self.camera - Vec2::Y * 24.0).with_zoom(screen.size().y / 600.0);
        self.garden.draw_lawn(&mut canvas.view(&camera));
        let mut objects = canvas.view(&camera).sort(Sort::LayerThenY);
        self.garden.draw_objects(&mut objects);
        objects.draw(self.hero.sprite());
        objects.draw(self.hero.sprite().parts(self.hats.get(self.hat)));
        drop(objects);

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
        "WASD or arrows walk  Shift run  Space attack  H hat  M mute"
    }
}
