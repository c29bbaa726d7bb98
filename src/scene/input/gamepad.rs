//! The state of a gamepad.

use glam::Vec2;

use super::buttons::Buttons;

/// A gamepad's button, named for its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The lowest of the four on the right: A on an Xbox pad, the cross on a PlayStation one.
    South,
    /// B, or the circle.
    East,
    /// X, or the square.
    West,
    /// Y, or the triangle.
    North,
    /// Up on the D-pad.
    Up,
    /// Down on the D-pad.
    Down,
    /// Left on the D-pad.
    Left,
    /// Right on the D-pad.
    Right,
    /// The shoulder button in front of a trigger.
    Bumper(Side),
    /// A trigger, once it is pulled most of the way.
    Trigger(Side),
    /// A stick, pressed in.
    Stick(Side),
    /// Start, Menu or Options.
    Start,
    /// Select, Back, View or Share.
    Select,
    /// The maker's logo, which the system may keep for itself.
    Guide,
}

/// Which of a gamepad's two sticks, triggers or bumpers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The left one.
    Left,
    /// The right one.
    Right,
}

/// What is held on one gamepad, and what has happened on it since the last update.
#[derive(Clone, Debug)]
#[doc(alias = "controller", alias = "joystick")]
pub struct Gamepad {
    pub(super) id: usize,
    pub(super) is_connected: bool,
    pub(super) dead_zone: f32,
    pub(super) buttons: Buttons<Button>,
    sticks: [Vec2; 2],
    triggers: [f32; 2],
}

impl Gamepad {
    pub(super) const fn new(id: usize, is_connected: bool, dead_zone: f32) -> Self {
        Self { id, is_connected, dead_zone, buttons: Buttons::new(), sticks: [Vec2::ZERO; 2], triggers: [0.0; 2] }
    }

    /// The gamepad's id, which is unique while it is connected. It usually gets the same id when it is reconnected.
    pub fn id(&self) -> usize {
        self.id
    }

    /// This is `false` for the one update after the gamepad is unplugged, in which its buttons are released.
    pub fn is_connected(&self) -> bool {
        self.is_connected
    }

    /// Whether the button is down.
    pub fn held(&self, button: Button) -> bool {
        self.buttons.held.contains(&button)
    }

    /// Whether the button went down since the last update, even if it is up again.
    pub fn pressed(&self, button: Button) -> bool {
        self.buttons.pressed.contains(&button)
    }

    /// Whether the button came up since the last update.
    pub fn released(&self, button: Button) -> bool {
        self.buttons.released.contains(&button)
    }

    /// A stick's position, with y down and a length of 1 at most. It is zero within the
    /// [dead zone](super::Input::set_dead_zone), and rises smoothly from that zone's edge.
    pub fn stick(&self, side: Side) -> Vec2 {
        let (direction, length) = self.sticks[side as usize].normalize_and_length();
        direction * ((length - self.dead_zone) / (1.0 - self.dead_zone)).clamp(0.0, 1.0)
    }

    /// How far a trigger is pulled, from 0 to 1.
    pub fn trigger(&self, side: Side) -> f32 {
        self.triggers[side as usize]
    }

    /// Presses a button.
    pub fn press(&mut self, button: Button) {
        self.buttons.press(button);
    }

    /// Releases a button.
    pub fn release(&mut self, button: Button) {
        self.buttons.release(button);
    }

    /// Moves a stick. A position that is not finite is the centre.
    pub fn move_stick(&mut self, side: Side, to: Vec2) {
        self.sticks[side as usize] = if to.is_finite() { to } else { Vec2::ZERO };
    }

    /// Pulls a trigger. It counts as pressed from three quarters of the way, until it is back under 0.65.
    pub fn pull_trigger(&mut self, side: Side, amount: f32) {
        self.triggers[side as usize] = if amount > 0.0 { amount.min(1.0) } else { 0.0 };
        match self.trigger(side) {
            0.75.. => self.press(Button::Trigger(side)),
            ..0.65 => self.release(Button::Trigger(side)),
            _ => {}
        }
    }

    pub(super) fn is_in_use(&self) -> bool {
        let is_tilted = [Side::Left, Side::Right].into_iter().any(|side| self.stick(side) != Vec2::ZERO);
        is_tilted
            || !(self.buttons.held.is_empty() && self.buttons.pressed.is_empty() && self.buttons.released.is_empty())
    }

    pub(super) fn disconnect(&mut self) {
        self.buttons.release_all();
        self.is_connected = false;
        self.sticks = [Vec2::ZERO; 2];
        self.triggers = [0.0; 2];
    }
}
