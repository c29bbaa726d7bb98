//! A top-down shooter: a plane that turns towards the pointer fights five enemies at a time.

mod battle;
mod presentation;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::scene::Button;
use kineograph::{Align, Canvas, Context, Key, Result, Scene, Stepping, Text};

use self::battle::{Battle, Controls, FIELD, Weapon, nearest_enemy};
use self::presentation::Presentation;
use crate::scenes::shared::{Demo, Rng, game};

const WEAPONS: [(Key, Button, Weapon); 3] = [
    (Key::Digit1, Button::West, Weapon::Straight),
    (Key::Digit2, Button::North, Weapon::Spread),
    (Key::Digit3, Button::East, Weapon::Homing),
];

pub struct Shooter {
    battle: Battle,
    presentation: Presentation,
    rng: Rng,
    /// The game plays itself until a mouse button or one of its keys is pressed.
    autopilot: bool,
    /// How long the game has been over.
    over_for: Duration,
    /// Kept between updates, so that the plane still has a target when the pointer leaves the window.
    controls: Controls,
}

impl Shooter {
    pub fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        cx.audio.set_volume(game::VOLUME);
        let rng = Rng::seeded(seed);
        Ok(Self {
            battle: Battle::new(rng.clone()),
            presentation: Presentation::new(cx, seed)?,
            rng,
            autopilot: true,
            over_for: Duration::ZERO,
            controls: Controls::default(),
        })
    }

    fn restart(&mut self) {
        let weapon = self.battle.weapon;
        self.battle = Battle::new(Rng::seeded(self.rng.next_u32().into()));
        self.battle.weapon = weapon;
    }
}

impl Scene for Shooter {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        game::handle_mute_key(cx);
        let fire_keys = [Key::MouseLeft, Key::Space];
        let gamepad = cx.input.gamepad();
        let mut controls = fire_keys.into_iter().chain(WEAPONS.map(|(key, ..)| key)).chain([Key::R]);
        let takes_over = self.autopilot && (controls.any(|key| cx.input.pressed(key)) || game::is_touched(gamepad));
        self.over_for = if self.battle.lives == 0 { self.over_for + cx.dt } else { Duration::ZERO };
        // A player who is still firing should get to read the score.
        let is_clicked = cx.input.pressed(Key::MouseLeft) && self.over_for > Duration::from_secs(1);
        let plays_again =
            self.autopilot || is_clicked || cx.input.pressed(Key::Enter) || gamepad.pressed(Button::Start);
        if takes_over || cx.input.pressed(Key::R) || (self.battle.lives == 0 && plays_again) {
            self.restart();
        }
        if takes_over {
            self.autopilot = false;
        }
        if let Some((.., weapon)) =
            WEAPONS.iter().find(|(key, button, _)| cx.input.pressed(*key) || gamepad.pressed(*button))
        {
            self.battle.weapon = *weapon;
        }

        self.controls = if self.autopilot {
            let target = nearest_enemy(&self.battle.enemies, self.battle.plane.position);
            Controls { aim: target.or(Some(FIELD.center())), fire: target.is_some() }
        } else {
            let stick = game::steering(gamepad).try_normalize().map(|way| self.battle.plane.position + way * 1000.0);
            Controls {
                aim: stick.or(cx.pointer_in(&game::camera())).or(self.controls.aim),
                fire: gamepad.held(Button::South)
                    || fire_keys.iter().any(|key| cx.input.held(*key) || cx.input.pressed(*key)),
            }
        };
        self.battle.step(self.controls, cx.dt);
        self.presentation.update(cx, &self.battle)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        // A separate `canvas.view` keeps the sea off the slower shader that the hit flashes need.
        self.presentation.draw_sea(&mut canvas.view(&game::camera()));
        let mut painter = canvas.view(&game::camera());
        self.presentation.draw_battle(&mut painter, &self.battle);

        let Battle { score, weapon, lives, .. } = self.battle;
        painter.draw(Text::new(score).size(28.0).align(Align::Right).at(vec2(784.0, 8.0)));
        painter.draw(Text::new(format_args!("{weapon:?}")).align(Align::Right).at(vec2(784.0, 80.0)));
        for life in 0..lives {
            painter.draw(self.presentation.life_icon().at(vec2(768.0 - 32.0 * life as f32, 60.0)));
        }
        if self.autopilot {
            game::draw_banner(&mut painter, "Sky Duel", "Steer with the pointer. Click to start, and hold to fire.");
        } else if lives == 0 {
            game::draw_banner(
                &mut painter,
                "Game over",
                format_args!("You scored {score}. Click or tap to play again."),
            );
        }
    }

    fn stepping(&self) -> Stepping {
        game::STEPPING
    }
}

impl Demo for Shooter {
    fn frame(&self) -> usize {
        self.presentation.propeller_frame()
    }

    fn keys(&self) -> &'static str {
        "Pointer steer  Button or Space fire  1/2/3 straight/spread/homing  R restart  M mute"
    }
}
