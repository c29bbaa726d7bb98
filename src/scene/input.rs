//! The state of the keyboard and the mouse.

use std::path::PathBuf;

use glam::Vec2;

use super::Key;

/// What is held now, and what has happened since the last update.
///
/// A window feeds it from real events, and ignores key repeat. The first finger on a touch screen is the pointer, with
/// [`Key::MouseLeft`] held. A test feeds it through
/// [`Headless::input_mut`](crate::Headless::input_mut).
#[derive(Clone, Debug, Default)]
pub struct Input {
    held: Vec<Key>,
    pressed: Vec<Key>,
    released: Vec<Key>,
    pointer: Option<Vec2>,
    wheel: Vec2,
    text: String,
    dropped: Vec<PathBuf>,
    #[cfg(feature = "window")]
    pub(crate) window_events: Vec<winit::event::WindowEvent>,
}

impl Input {
    /// Whether the key is down.
    pub fn held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    /// Whether the key went down since the last update, even if it is up again.
    pub fn pressed(&self, key: Key) -> bool {
        self.pressed.contains(&key)
    }

    /// Whether the key came up since the last update.
    pub fn released(&self, key: Key) -> bool {
        self.released.contains(&key)
    }

    /// Every press since the last update, in order.
    pub fn presses(&self) -> &[Key] {
        &self.pressed
    }

    /// What was typed since the last update, in the user's layout and with key repeat. Backspace is `\u{8}`, so that it
    /// keeps its place among the letters; there are no other control codes.
    #[doc(alias = "characters", alias = "typed")]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The pointer in logical pixels, unless it is outside the window with no button held.
    /// [`Context::pointer_in`](crate::Context::pointer_in) gives it in the world.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// How far the wheel has turned since the last update, in notches; y is positive away from the user.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The files and folders that were dropped on the window since the last update.
    pub fn dropped(&self) -> &[PathBuf] {
        &self.dropped
    }

    /// winit's events since the last update, in order, for what the other methods do not tell. Requests to redraw are
    /// left out. A request to close ends the run at once, so do any last work in the scene's `Drop`.
    #[cfg(feature = "window")]
    pub fn window_events(&self) -> &[winit::event::WindowEvent] {
        &self.window_events
    }

    /// Presses a key. If it is down already, as in key repeat, nothing happens.
    pub fn press(&mut self, key: Key) {
        if !self.held(key) {
            self.held.push(key);
            self.pressed.push(key);
        }
    }

    /// Presses a key and releases it.
    pub fn tap(&mut self, key: Key) {
        self.press(key);
        self.release(key);
    }

    /// Releases a key.
    pub fn release(&mut self, key: Key) {
        self.released.extend(self.held.extract_if(.., |held| *held == key));
    }

    /// Releases every key, as when the window loses the focus and will get no release events.
    pub fn release_all(&mut self) {
        self.released.append(&mut self.held);
    }

    /// Types text. It presses no keys.
    pub fn type_text(&mut self, text: &str) {
        self.text.extend(text.chars().filter(|character| *character == '\u{8}' || !character.is_control()));
    }

    /// Moves the pointer to a logical pixel, or out of the window.
    pub fn move_pointer(&mut self, to: Option<Vec2>) {
        self.pointer = to;
    }

    /// Turns the wheel.
    pub fn turn_wheel(&mut self, notches: Vec2) {
        self.wheel += notches;
    }

    /// Drops a file or a folder on the window.
    pub fn drop_file(&mut self, path: impl Into<PathBuf>) {
        self.dropped.push(path.into());
    }

    /// Clears the events that an update has now seen.
    pub(super) fn clear_events(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.text.clear();
        self.dropped.clear();
        #[cfg(feature = "window")]
        self.window_events.clear();
        self.wheel = Vec2::ZERO;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_no_press_and_a_tap_is_not_lost() {
        let mut input = Input::default();
        input.press(Key::W);
        input.clear_events();
        input.press(Key::W);
        input.press(Key::Space);
        input.release(Key::Space);
        assert_eq!(input.presses(), [Key::Space]);
        assert!(input.held(Key::W) && !input.held(Key::Space) && input.released(Key::Space));
    }
}
