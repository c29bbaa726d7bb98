//! From winit's events to a scene's input.

use glam::vec2;
use winit::event::{Ime, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{Key as LogicalKey, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use crate::scene::{Input, Key, key_from_code};

/// How far a touchpad moves, in logical pixels, to count as one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// The key or button that an event is about, and whether it went down.
pub(super) fn key_change(event: &WindowEvent) -> Option<(Key, bool)> {
    match event {
        WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
            let PhysicalKey::Code(code) = event.physical_key else { return None };
            // A synthetic press is of a key that went down in another window.
            if event.repeat || (*is_synthetic && event.state.is_pressed()) {
                return None;
            }
            let key = key_from_code!(KeyCode, code)?;
            Some((key, event.state.is_pressed()))
        }
        WindowEvent::MouseInput { state, button, .. } => {
            let key = match button {
                MouseButton::Left => Key::MouseLeft,
                MouseButton::Right => Key::MouseRight,
                MouseButton::Middle => Key::MouseMiddle,
                _ => return None,
            };
            Some((key, state.is_pressed()))
        }
        _ => None,
    }
}

pub(super) fn is_dragging(input: &Input) -> bool {
    [Key::MouseLeft, Key::MouseRight, Key::MouseMiddle].into_iter().any(|key| input.held(key))
}

/// What a key press types. `text` is the text that winit reports for the press.
fn typed<'a>(key: &LogicalKey, text: Option<&'a str>, modifiers: ModifiersState) -> &'a str {
    // Windows reports AltGr, which does type, as Control with Alt.
    let is_command = modifiers.super_key() || (modifiers.control_key() && !modifiers.alt_key());
    match key {
        _ if is_command => "",
        // In a browser winit reports no text for Backspace.
        LogicalKey::Named(NamedKey::Backspace) => "\u{8}",
        _ => text.unwrap_or_default(),
    }
}

pub(super) fn apply(input: &mut Input, event: &WindowEvent, modifiers: ModifiersState, scale_factor: f64) {
    match event {
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
            input.type_text(typed(&event.logical_key, event.text.as_deref(), modifiers));
        }
        WindowEvent::Ime(Ime::Commit(text)) => input.type_text(text),
        WindowEvent::Ime(Ime::Preedit(text, _)) => input.compose(text),
        WindowEvent::Ime(Ime::Disabled) => input.compose(""),
        _ => {}
    }
    match (key_change(event), event) {
        (Some((key, true)), _) => input.press(key),
        // Browsers on macOS report no release of a key while Cmd is down.
        (Some((key @ (Key::SuperLeft | Key::SuperRight), false)), _) if cfg!(target_arch = "wasm32") => {
            input.release(key);
            input.release_plain_keys();
        }
        (Some((key, false)), _) => input.release(key),
        (None, WindowEvent::Focused(has_focus)) => input.set_focus(*has_focus),
        (None, WindowEvent::Touch(Touch { id, location, phase, .. })) => {
            let logical = location.to_logical::<f32>(scale_factor);
            input.touch(*id, vec2(logical.x, logical.y));
            if matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled) {
                input.lift(*id);
            }
        }
        (None, WindowEvent::CursorMoved { position, .. }) => {
            let logical = position.to_logical::<f32>(scale_factor);
            input.move_pointer(Some(vec2(logical.x, logical.y)));
        }
        (None, WindowEvent::DroppedFile(path)) => input.drop_file(path),
        (None, WindowEvent::CursorLeft { .. }) if !is_dragging(input) => input.move_pointer(None),
        (None, WindowEvent::MouseWheel { delta, .. }) => input.turn_wheel(match *delta {
            MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
            MouseScrollDelta::PixelDelta(moved) => {
                vec2(moved.x as f32, moved.y as f32) / (scale_factor * PIXELS_PER_NOTCH) as f32
            }
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use winit::event::DeviceId;

    use super::*;

    fn apply(input: &mut Input, event: &WindowEvent, scale_factor: f64) {
        super::apply(input, event, ModifiersState::empty(), scale_factor);
    }

    #[test]
    fn a_command_types_nothing_but_alt_gr_and_backspace_do() {
        let letter = |modifiers| typed(&LogicalKey::Character("s".into()), Some("s"), modifiers);
        assert_eq!(letter(ModifiersState::SUPER), "");
        assert_eq!(letter(ModifiersState::SUPER | ModifiersState::ALT), "");
        assert_eq!(letter(ModifiersState::CONTROL), "");
        assert_eq!(letter(ModifiersState::CONTROL | ModifiersState::ALT), "s");
        assert_eq!(letter(ModifiersState::empty()), "s");
        assert_eq!(typed(&NamedKey::Backspace.into(), None, ModifiersState::empty()), "\u{8}");
    }

    #[test]
    fn the_pointer_is_in_logical_pixels() {
        let mut input = Input::default();
        apply(
            &mut input,
            &WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position: (200.0, 100.0).into() },
            2.0,
        );
        assert_eq!(input.pointer(), Some(vec2(100.0, 50.0)));
    }

    #[test]
    fn the_pointer_leaves_the_window_only_with_no_button_held() {
        let mut input = Input::default();
        let left = WindowEvent::CursorLeft { device_id: DeviceId::dummy() };
        input.move_pointer(Some(vec2(1.0, 2.0)));
        input.press(Key::MouseLeft);
        apply(&mut input, &left, 1.0);
        assert_eq!(input.pointer(), Some(vec2(1.0, 2.0)));
        input.release(Key::MouseLeft);
        apply(&mut input, &left, 1.0);
        assert_eq!(input.pointer(), None);
    }

    #[test]
    fn only_the_first_finger_is_the_pointer() {
        use TouchPhase::{Cancelled, Ended, Moved, Started};
        let mut input = Input::default();
        let touches = [(7, Started), (8, Started), (7, Moved), (8, Ended), (7, Ended), (9, Started), (9, Cancelled)];
        let seen = std::array::from_fn(|index| {
            let (id, phase) = touches[index];
            let location = (2.0 * index as f64, 0.0).into();
            let touch = Touch { device_id: DeviceId::dummy(), phase, location, force: None, id };
            apply(&mut input, &WindowEvent::Touch(touch), 2.0);
            (input.pointer().unwrap().x as u8, input.held(Key::MouseLeft))
        });
        assert_eq!(seen, [(0, true), (0, true), (2, true), (2, true), (4, false), (5, true), (6, false)]);
    }

    #[test]
    fn dropped_files_reach_the_scene() {
        let mut input = Input::default();
        apply(&mut input, &WindowEvent::DroppedFile("a.gif".into()), 1.0);
        assert_eq!(input.dropped(), [std::path::Path::new("a.gif")]);
    }

    #[test]
    fn losing_the_focus_releases_every_key() {
        let mut input = Input::default();
        input.press(Key::W);
        apply(&mut input, &WindowEvent::Focused(false), 1.0);
        assert!(!input.held(Key::W) && input.released(Key::W));
    }
}
