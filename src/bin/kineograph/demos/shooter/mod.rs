//! A plane that turns towards the pointer, against five enemies at a time.

mod battle;
mod spectacle;
#[cfg(test)]
mod tests;

use kineograph::glam::vec2;
use kineograph::{Align, Canvas, Context, Key, Result, Scene, Stepping, Text};

use self::battle::{Battle, FIELD, Orders, Weapon, nearest};
use self::spectacle::Spectacle;
use super::{Demo, arcade};
use crate::random::Random;

const WEAPONS: [(Key, Weapon); 3] =
    [(Key::Digit1, Weapon::Straight), (Key::Digit2, Weapon::Spread), (Key::Digit3, Weapon::Homing)];

pub struct Shooter {
    battle: Battle,
    spectacle: Spectacle,
    random: Random,
    /// It plays itself until a button or one of its keys is pressed.
    autopilot: bool,
    /// The plane goes on towards the pointer's last place when that leaves the window.
    orders: Orders,
}

impl Shooter {
    pub fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        cx.audio.set_volume(arcade::VOLUME);
        let random = Random::seeded(seed);
        Ok(Self {
            battle: Battle::new(random.clone()),
            spectacle: Spectacle::new(cx, seed)?,
            random,
            autopilot: true,
            orders: Orders::default(),
        })
    }

    fn restart(&mut self) {
        let weapon = self.battle.weapon;
        self.battle = Battle::new(Random::seeded(self.random.bits().into()));
        self.battle.weapon = weapon;
    }
}

impl Scene for Shooter {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        arcade::answer_mute_key(cx);
        let triggers = [Key::MouseLeft, Key::Space];
        let takes_over = self.autopilot
            && triggers.into_iter().chain(WEAPONS.map(|(key, _)| key)).chain([Key::R]).any(|key| cx.input.pressed(key));
        if takes_over
            || cx.input.pressed(Key::R)
            || (self.battle.lives == 0 && (self.autopilot || cx.input.pressed(Key::Enter)))
        {
            self.restart();
        }
        self.autopilot &= !takes_over;
        if let Some((_, weapon)) = WEAPONS.iter().find(|(key, _)| cx.input.pressed(*key)) {
            self.battle.weapon = *weapon;
        }

        self.orders = if self.autopilot {
            let mark = nearest(&self.battle.enemies, self.battle.plane.position);
            Orders { aim: mark.or(Some(FIELD.center())), fire: mark.is_some() }
        } else {
            Orders {
                aim: cx.pointer_in(&arcade::camera()).or(self.orders.aim),
                fire: triggers.iter().any(|key| cx.input.held(*key) || cx.input.pressed(*key)),
            }
        };
        self.battle.step(self.orders, cx.dt);
        self.spectacle.update(cx, &self.battle)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        // Apart, so that the flashes in the battle do not put the whole sea on the slower shader.
        self.spectacle.draw_sea(&mut canvas.view(&arcade::camera()));
        let mut painter = canvas.view(&arcade::camera());
        self.spectacle.draw_battle(&mut painter, &self.battle);

        let Battle { score, weapon, lives, .. } = self.battle;
        painter.draw(Text::new(score).size(28.0).align(Align::Right).at(vec2(784.0, 8.0)));
        painter.draw(Text::new(format_args!("{weapon:?}")).align(Align::Right).at(vec2(784.0, 80.0)));
        painter.extend((0..lives).map(|life| self.spectacle.life_icon().at(vec2(768.0 - 32.0 * life as f32, 60.0))));
        if self.autopilot {
            arcade::banner(&mut painter, "Sky Duel", "Steer with the pointer. Click to start, and hold to fire.");
        } else if lives == 0 {
            arcade::banner(&mut painter, "Game over", format_args!("You scored {score}. Press Enter to play again."));
        }
    }

    fn stepping(&self) -> Stepping {
        arcade::STEPPING
    }
}

impl Demo for Shooter {
    fn frame(&self) -> usize {
        self.spectacle.propeller()
    }

    fn keys(&self) -> &'static str {
        "Pointer steer  Button or Space fire  1/2/3 straight/spread/homing  R restart  M mute"
    }
}
