//! Reads gamepads through gilrs. They are opened only once the scene asks about one.

use std::time::Duration;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, EventType, Gilrs, GilrsBuilder};
use glam::vec2;

use crate::error::notice;
use crate::scene::{Button, Input, Side};

/// No event of the window's says that a gamepad was used or plugged in, so a resting scene has them polled.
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
    /// Passes on what has happened. Returns whether anything did, and the longest wait until the next call.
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
                EventType::ButtonPressed(it, _) => {
                    button(it).into_iter().for_each(|it| input.gamepad_mut(id).press(it))
                }
                EventType::ButtonReleased(it, _) => {
                    button(it).into_iter().for_each(|it| input.gamepad_mut(id).release(it))
                }
                EventType::ButtonChanged(gilrs::Button::LeftTrigger2, to, _) => {
                    input.gamepad_mut(id).pull_trigger(Side::Left, to)
                }
                EventType::ButtonChanged(gilrs::Button::RightTrigger2, to, _) => {
                    input.gamepad_mut(id).pull_trigger(Side::Right, to)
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

    /// Its own filters are off, since they would apply a dead zone before ours.
    fn open(input: &mut Input) -> Self {
        match GilrsBuilder::new().with_default_filters(false).with_force_feedback(false).set_update_state(false).build()
        {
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

/// The triggers are not here, since they are pressed by how far they are pulled.
fn button(button: gilrs::Button) -> Option<Button> {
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
