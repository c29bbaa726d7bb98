//! What the player asks for, from the keyboard or a gamepad.

use kineograph::scene::{Button, Side};
use kineograph::{Input, Key};

pub struct Controls {
    /// From -1, which is left, to 1.
    pub run: f32,
    pub jump: bool,
    pub talk: bool,
}

impl Controls {
    pub fn read(input: &Input) -> Self {
        let gamepad = input.gamepad();
        let held = |key, button| f32::from(input.held(key) || gamepad.held(button));
        let pressed = |key, button| input.pressed(key) || gamepad.pressed(button);
        let run = held(Key::Right, Button::Right) - held(Key::Left, Button::Left) + gamepad.stick(Side::Left).x;
        Self {
            run: run.clamp(-1.0, 1.0),
            jump: pressed(Key::Space, Button::South),
            talk: pressed(Key::E, Button::West),
        }
    }
}
