//! The keys that a canvas leaves to the browser. winit cancels every other one.

/// What a `KeyboardEvent` says.
#[derive(Clone, Copy, Default)]
pub(super) struct KeyPress<'a> {
    pub key: &'a str,
    pub code: &'a str,
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    pub meta: bool,
}

/// These keys go to the scene even with Ctrl or Cmd: a game crouches with Ctrl while it walks, and an editor saves,
/// undoes and pastes.
const SCENE_LETTERS: [&str; 11] = ["a", "c", "d", "e", "q", "s", "v", "x", "y", "z", " "];

impl KeyPress<'_> {
    pub fn is_for_browser(self, scene_takes_tab: bool) -> bool {
        // Windows reports AltGr, which types, as Control with Alt.
        let is_command = self.meta || (self.control && !self.alt);
        match self.key {
            "F5" | "F12" | "BrowserBack" | "BrowserForward" | "BrowserRefresh" | "BrowserSearch" => true,
            "Tab" => !scene_takes_tab || self.shift || is_command,
            "ArrowLeft" | "ArrowRight" => self.alt || self.meta,
            "Home" => self.alt,
            "PageUp" | "PageDown" => is_command,
            key if key.chars().count() == 1 => is_command && !self.is_scene_letter(),
            _ => false,
        }
    }

    /// As in browsers' own shortcuts, a key of a non-Latin layout is identified by its physical position.
    fn is_scene_letter(self) -> bool {
        let letter = if self.key.is_ascii() { self.key } else { self.code.trim_start_matches("Key") };
        SCENE_LETTERS.iter().any(|known| known.eq_ignore_ascii_case(letter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_for_browser(chord: &str) -> bool {
        let press = KeyPress {
            key: chord.rsplit('+').next().unwrap(),
            code: "",
            shift: chord.contains("Shift+"),
            control: chord.contains("Ctrl+"),
            alt: chord.contains("Alt+"),
            meta: chord.contains("Cmd+"),
        };
        press.is_for_browser(false)
    }

    #[test]
    fn the_browser_keeps_its_shortcuts_and_the_scene_its_controls() {
        let browser = "Tab Shift+Tab Alt+ArrowLeft Cmd+ArrowRight Cmd+[ Ctrl+f Cmd+p Ctrl+2 Ctrl+Shift+I Cmd+Alt+i F5";
        for chord in browser.split(' ') {
            assert!(is_for_browser(chord), "{chord}");
        }
        for chord in "f ArrowLeft Ctrl+ArrowLeft Ctrl+Control Ctrl+d Cmd+s Ctrl+Shift+Z Ctrl+Alt+@ Backspace".split(' ')
        {
            assert!(!is_for_browser(chord), "{chord}");
        }
        assert!(!KeyPress { key: "ы", code: "KeyS", control: true, ..KeyPress::default() }.is_for_browser(false));
    }

    #[test]
    fn shift_tab_leaves_even_a_scene_that_takes_tab() {
        let tab = KeyPress { key: "Tab", ..KeyPress::default() };
        assert!(!tab.is_for_browser(true));
        assert!(KeyPress { shift: true, ..tab }.is_for_browser(true));
    }
}
