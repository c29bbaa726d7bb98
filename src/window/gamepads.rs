//! Reads gamepads through gilrs. They are opened only once the scene asks about one.

use std::time::Duration;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, EventType, Gilrs, GilrsBuilder};
use glam::vec2;

use crate::error::notice;
use crate::scene::{Button, Input, Side};

/// No window event says that a gamepad was used or plugged in, so gamepads are polled while the scene rests.
const IN_USE_INTERVAL: Duration = Duration::from_millis(16);
const ABSENT_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) enum Gamepads {
    #[default]
    Unopened,
    Open(Box<Gilrs>),
    Unavailable,
}

impl Gamepads {
    /// Passes gamepad events to `input`. Returns whether there were any, and the longest wait until the next call.
    pub fn poll(&mut self, input: &mut Input) -> (bool, Duration) {
        let mut has_changed = false;
        if matches!(self, Self::Unopened) && input.wants_gamepads() {
            *self = Self::open(input);
            has_changed = true;
        }
        let Self::Open(gilrs) = self else { return (false, Duration::MAX) };
        while let Some(event) = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs) {
            gilrs.update(&event);
            let id = usize::from(event.id);
            let source = gilrs.gamepad(event.id);
            // gilrs has y up.
            let stick = |x, y| vec2(source.value(x), -source.value(y));
            match event.event {
                EventType::Connected => _ = input.gamepad_mut(id),
                EventType::Disconnected => input.disconnect_gamepad(id),
                EventType::ButtonPressed(pressed, _) => {
                    if let Some(button) = map_button(pressed) {
                        input.gamepad_mut(id).press(button);
                    }
                }
                EventType::ButtonReleased(released, _) => {
                    if let Some(button) = map_button(released) {
                        input.gamepad_mut(id).release(button);
                    }
                }
                EventType::ButtonChanged(gilrs::Button::LeftTrigger2, amount, _) => {
                    input.gamepad_mut(id).pull_trigger(Side::Left, amount);
                }
                EventType::ButtonChanged(gilrs::Button::RightTrigger2, amount, _) => {
                    input.gamepad_mut(id).pull_trigger(Side::Right, amount);
                }
                EventType::AxisChanged(..) => {
                    input.gamepad_mut(id).move_stick(Side::Left, stick(Axis::LeftStickX, Axis::LeftStickY));
                    input.gamepad_mut(id).move_stick(Side::Right, stick(Axis::RightStickX, Axis::RightStickY));
                }
                _ => continue,
            }
            has_changed = true;
        }
        (has_changed, if gilrs.gamepads().next().is_some() { IN_USE_INTERVAL } else { ABSENT_INTERVAL })
    }

    /// gilrs's default filters are off, since they would apply a dead zone before ours.
    fn open(input: &mut Input) -> Self {
        let builder =
            GilrsBuilder::new().with_default_filters(false).with_force_feedback(false).set_update_state(false);
        match builder.build() {
            Ok(gilrs) => {
                for (id, _) in gilrs.gamepads() {
                    _ = input.gamepad_mut(id.into());
                }
                Self::Open(Box::new(gilrs))
            }
            Err(cause) => {
                notice(format_args!("there are no gamepads: {cause}"));
                Self::Unavailable
            }
        }
    }
}

/// The triggers are left out, since `Gamepad::pull_trigger` presses them according to how far they are pulled.
fn map_button(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button::*;
    Some(match button {
        South => Button::South,
        East => Button::East,
        West => Button::West,
        North => Button::North,
        DPadUp => Button::Up,
        DPadDown => Button::Down,
        DPadLeft => Button::Left,
        DPadRight => Button::Right,
        LeftTrigger => Button::Bumper(Side::Left),
        RightTrigger => Button::Bumper(Side::Right),
        LeftThumb => Button::Stick(Side::Left),
        RightThumb => Button::Stick(Side::Right),
        Start => Button::Start,
        Select => Button::Select,
        Mode => Button::Guide,
        _ => return None,
    })
}
