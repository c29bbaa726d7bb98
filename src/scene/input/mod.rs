//! The state of the keyboard, the mouse, the touch screen and gamepads.

mod buttons;
mod gamepad;
mod key;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec2;

use self::buttons::Buttons;
pub use self::gamepad::{Button, Gamepad, Side};
pub use self::key::Key;
#[cfg(feature = "winit")]
pub(crate) use self::key::key_from_code;

const DEFAULT_DEAD_ZONE: f32 = 0.2;

/// What is held now, and what has happened since the last update.
///
/// A window feeds it from real events, and ignores key repeat. The first finger on a touch screen is the pointer, with
/// [`Key::MouseLeft`] held. A test feeds it through [`Headless::input_mut`](crate::Headless::input_mut), and a host
/// through [`Embedded::input_mut`](crate::scene::Embedded::input_mut).
#[derive(Clone, Debug)]
pub struct Input {
    keys: Buttons<Key>,
    pointer: Option<Vec2>,
    wheel: Vec2,
    text: String,
    composition: String,
    dropped: Vec<PathBuf>,
    touches: Vec<Touch>,
    /// The finger that acts as the pointer.
    first_finger: Option<u64>,
    gamepads: Vec<Gamepad>,
    dead_zone: f32,
    /// Whether the scene has asked about gamepads. Until then, none is opened.
    wants_gamepads: Arc<AtomicBool>,
    has_focus: bool,
    close_requested: bool,
    #[cfg(feature = "winit")]
    pub(crate) window_events: Vec<winit::event::WindowEvent>,
}

/// A finger on a touch screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The finger's id, which stays the same until it lifts.
    pub id: u64,
    /// In logical pixels.
    pub position: Vec2,
    /// Whether it came down since the last update.
    pub began: bool,
    /// Whether it lifted since the last update. The next update no longer lists it.
    pub ended: bool,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            keys: Buttons::new(),
            pointer: None,
            wheel: Vec2::ZERO,
            text: String::new(),
            composition: String::new(),
            dropped: Vec::new(),
            touches: Vec::new(),
            first_finger: None,
            gamepads: Vec::new(),
            dead_zone: DEFAULT_DEAD_ZONE,
            wants_gamepads: Arc::default(),
            has_focus: true,
            close_requested: false,
            #[cfg(feature = "winit")]
            window_events: Vec::new(),
        }
    }
}

impl Input {
    /// Whether the key is down.
    pub fn held(&self, key: Key) -> bool {
        self.keys.held.iter().any(|held| held.counts_as(key))
    }

    /// Whether the key went down since the last update, even if it is up again.
    pub fn pressed(&self, key: Key) -> bool {
        self.keys.pressed.iter().any(|pressed| pressed.counts_as(key))
    }

    /// Whether the key came up since the last update. A merged key stays down while another of its keys is held.
    pub fn released(&self, key: Key) -> bool {
        let is_held_by_another =
            |released: &Key| self.keys.held.iter().any(|held| held != released && held.counts_as(key));
        self.keys.released.iter().any(|released| released.counts_as(key) && !is_held_by_another(released))
    }

    /// Every press since the last update, in order. Left, right and number pad keys are distinct here, for key binding;
    /// [`Key::merged`] joins them.
    pub fn presses(&self) -> &[Key] {
        &self.keys.pressed
    }

    /// What was typed since the last update, in the user's layout and with key repeat. Backspace is `\u{8}`, so that it
    /// keeps its place among the letters; there are no other control codes. A key with Ctrl or Cmd types nothing.
    #[doc(alias = "characters", alias = "typed")]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What the user's input method is composing, to show at the caret. Once the user confirms it, it arrives as
    /// [`text`](Self::text). [`WindowSettings::text_area`](super::WindowSettings::text_area) turns the input method on.
    #[doc(alias = "preedit", alias = "ime")]
    pub fn composition(&self) -> &str {
        &self.composition
    }

    /// The fingers on the screen, and those that lifted since the last update, oldest first.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// The gamepads, in the order in which they were connected. A window reads them with the feature `gamepad`,
    /// from the update after the first call. A browser lists a gamepad only once a button is pressed on it.
    pub fn gamepads(&self) -> &[Gamepad] {
        self.wants_gamepads.store(true, Ordering::Relaxed);
        &self.gamepads
    }

    /// For a single-player game: the first gamepad that is in use, or else the first. With none, it is an idle
    /// placeholder.
    pub fn gamepad(&self) -> &Gamepad {
        static ABSENT: Gamepad = Gamepad::new(0, false, DEFAULT_DEAD_ZONE);
        let gamepads = self.gamepads();
        let in_use = gamepads.iter().find(|gamepad| gamepad.is_in_use());
        in_use.or(gamepads.first()).unwrap_or(&ABSENT)
    }

    /// Sets the radius within which every stick counts as centred: from 0 to 0.9, and 0.2 by default. NaN is 0.
    pub fn set_dead_zone(&mut self, radius: f32) {
        self.dead_zone = if radius > 0.0 { radius.min(0.9) } else { 0.0 };
        for gamepad in &mut self.gamepads {
            gamepad.dead_zone = self.dead_zone;
        }
    }

    /// Whether the window has the keyboard's focus. A game may pause when it does not.
    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    /// Whether the user has tried to close the window since the last update. That ends the run, unless the scene
    /// [confirms closing](super::WindowSettings::confirms_close).
    pub fn close_requested(&self) -> bool {
        self.close_requested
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

    /// winit's events since the last update, in order, for what the other methods do not tell. Requests to redraw and
    /// to close are left out.
    #[cfg(feature = "winit")]
    pub fn window_events(&self) -> &[winit::event::WindowEvent] {
        &self.window_events
    }

    /// Presses a key. If it is down already, as in key repeat, nothing happens.
    pub fn press(&mut self, key: Key) {
        self.keys.press(key);
    }

    /// Presses a key and releases it.
    pub fn tap(&mut self, key: Key) {
        self.press(key);
        self.release(key);
    }

    /// Releases a key.
    pub fn release(&mut self, key: Key) {
        self.keys.release(key);
    }

    /// Releases every key, as when the window loses the focus and will get no release events.
    pub fn release_all(&mut self) {
        self.keys.release_all();
    }

    /// Releases every key but the modifiers and the mouse buttons.
    #[cfg(feature = "winit")]
    pub(crate) fn release_plain_keys(&mut self) {
        use Key::{Alt, Control, MouseLeft, MouseMiddle, MouseRight, Shift, Super};
        for key in self.keys.held.clone() {
            if !matches!(key.merged(), Shift | Control | Alt | Super | MouseLeft | MouseRight | MouseMiddle) {
                self.release(key);
            }
        }
    }

    /// Types text. It presses no keys.
    pub fn type_text(&mut self, text: &str) {
        self.text.extend(text.chars().filter(|character| *character == '\u{8}' || !character.is_control()));
    }

    /// Sets the [`composition`](Self::composition).
    pub fn compose(&mut self, text: &str) {
        text.clone_into(&mut self.composition);
    }

    /// Puts a finger down at a logical pixel, or moves it there.
    pub fn touch(&mut self, id: u64, position: Vec2) {
        match self.touches.iter_mut().find(|touch| touch.id == id && !touch.ended) {
            Some(touch) => touch.position = position,
            None => {
                self.touches.push(Touch { id, position, began: true, ended: false });
                if *self.first_finger.get_or_insert(id) == id {
                    self.press(Key::MouseLeft);
                }
            }
        }
        if self.first_finger == Some(id) {
            self.pointer = Some(position);
        }
    }

    /// Lifts a finger. The pointer stays where it was, since a tap can be over before any update has seen it.
    pub fn lift(&mut self, id: u64) {
        for touch in self.touches.iter_mut().filter(|touch| touch.id == id) {
            touch.ended = true;
        }
        if self.first_finger == Some(id) {
            self.first_finger = None;
            self.release(Key::MouseLeft);
        }
    }

    /// The gamepad with this id, to press its buttons and move its sticks. It is connected if it was not.
    pub fn gamepad_mut(&mut self, id: usize) -> &mut Gamepad {
        let gamepad = match self.gamepads.iter().position(|gamepad| gamepad.id == id) {
            Some(known) => &mut self.gamepads[known],
            None => self.gamepads.push_mut(Gamepad::new(id, true, self.dead_zone)),
        };
        gamepad.is_connected = true;
        gamepad
    }

    /// Unplugs a gamepad.
    pub fn disconnect_gamepad(&mut self, id: usize) {
        for gamepad in &mut self.gamepads {
            if gamepad.id == id {
                gamepad.disconnect();
            }
        }
    }

    #[cfg(feature = "winit")]
    pub(crate) fn wants_gamepads(&self) -> bool {
        self.wants_gamepads.load(Ordering::Relaxed)
    }

    /// Gives or takes the focus. Losing it releases every key.
    pub fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
        if !has_focus {
            self.release_all();
        }
    }

    /// Asks to close, as the window's button does.
    pub fn request_close(&mut self) {
        self.close_requested = true;
    }

    /// Moves the pointer to a logical pixel, counted from the scene's top-left corner, or out of the scene.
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
        self.keys.clear_events();
        self.touches.retain(|touch| !touch.ended);
        for touch in &mut self.touches {
            touch.began = false;
        }
        self.gamepads.retain(Gamepad::is_connected);
        for gamepad in &mut self.gamepads {
            gamepad.buttons.clear_events();
        }
        self.close_requested = false;
        self.text.clear();
        self.dropped.clear();
        #[cfg(feature = "winit")]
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
