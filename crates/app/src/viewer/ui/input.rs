//! Keys and dropped files.

use eframe::egui::{self, Event, FocusDirection, Key, Modifiers};
use kineograph::glam::Vec2;
use kineograph_demos::overlay::apply_pacing_key;

use crate::viewer::browser::Kind;
use crate::viewer::selection::Tool;
use crate::viewer::{Command, Mode, Viewer};

/// A control that has the focus keeps these.
const CONTROL_KEYS: [Key; 6] = [Key::Space, Key::Enter, Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];

#[derive(Clone, Copy)]
struct Press {
    key: Key,
    modifiers: Modifiers,
    is_repeat: bool,
}

fn direction(key: Key) -> Option<[isize; 2]> {
    match key {
        Key::ArrowLeft => Some([-1, 0]),
        Key::ArrowRight => Some([1, 0]),
        Key::ArrowUp => Some([0, -1]),
        Key::ArrowDown => Some([0, 1]),
        _ => None,
    }
}

impl Viewer {
    pub(in crate::viewer) fn take_input(&mut self, interface: &egui::Context) {
        let typed_in = interface.memory(|memory| memory.focused()).filter(|_| interface.text_edit_focused());
        self.gesture = interface.dragged_id().or(typed_in).map(|id| id.value());
        self.is_dragging = interface.dragged_id().is_some();
        if let Some(open) = &mut self.files.open {
            open.document.work.history.set_gesture(self.gesture);
        }
        let dropped: Vec<_> =
            interface.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.open(dropped);
        }
        if self.question.is_some() || self.panels.shows_help {
            return;
        }
        let mut events = interface.input_mut(|input| std::mem::take(&mut input.events));
        let mut is_taken = false;
        events.retain(|event| {
            is_taken = match *event {
                // A shortcut goes by its letter, and any other key by its position.
                Event::Key { key, physical_key, pressed: true, repeat, modifiers } => {
                    let key = physical_key.filter(|_| !modifiers.command).unwrap_or(key);
                    self.take_key(Press { key, modifiers, is_repeat: repeat }, interface)
                }
                // This is the letter of the key before it, which must not land in a field that the key opens.
                Event::Text(_) => is_taken,
                _ => false,
            };
            !is_taken
        });
        interface.input_mut(|input| input.events = events);
    }

    /// Returns whether the key was used.
    fn take_key(&mut self, press: Press, interface: &egui::Context) -> bool {
        let Press { key, modifiers, .. } = press;
        let is_typing = interface.text_edit_focused();
        let has_focus = interface.memory(|memory| memory.focused().is_some());
        let is_function_key = (Key::F1..=Key::F12).contains(&key);
        if key == Key::Escape {
            return !press.is_repeat && !self.panels.had_focus && self.escape();
        }
        if key == Key::F10 {
            self.panels.are_shown = true;
            self.panels.wants_menu = true;
            return true;
        }
        let is_browsing = self.mode == Mode::Browse;
        let is_taken = if is_browsing && (is_typing || !has_focus) && self.browser_key(press, is_typing) {
            true
        } else if (modifiers.command && direction(key).is_none()) || is_function_key {
            let is_taken = self.command_key(press);
            if is_taken {
                interface.memory_mut(egui::Memory::stop_text_input);
            }
            is_taken
        } else if !is_typing && modifiers.shift && self.mode == Mode::Cut && direction(key).is_some() {
            // The keyboard goes to the cells, so that Enter then makes a clip of them.
            interface.memory_mut(egui::Memory::stop_text_input);
            self.arrow_key(press)
        } else if is_typing || is_browsing || (has_focus && CONTROL_KEYS.contains(&key)) {
            false
        } else {
            self.arrow_key(press) || self.pacing_key(press) || self.command_key(press)
        };
        if is_taken {
            interface.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            interface.request_repaint();
        }
        is_taken
    }

    fn command_key(&mut self, Press { key, modifiers, is_repeat }: Press) -> bool {
        use Command::*;
        let has_key = |command: &Command| {
            command.look().keys.iter().any(|its| its.logical_key == key && modifiers.matches_exact(its.modifiers))
        };
        let Some(command) = Command::all().find(has_key).filter(|command| self.offers(*command)) else { return false };
        let may_repeat = matches!(
            command,
            PreviousFrame
                | NextFrame
                | PreviousClip
                | NextClip
                | PreviousFile
                | NextFile
                | Undo
                | Redo
                | ZoomIn
                | ZoomOut
        );
        if command == Loop && self.mode == Mode::Cut && self.is_whole_picture() {
            self.cut(Some(crate::content::Cutting::Detect(None)));
        } else if may_repeat || !is_repeat {
            let adds_clip = command == Loop && self.mode == Mode::Cut && self.can(AddClip);
            self.commands.push(if adds_clip { AddClip } else { command });
        }
        true
    }

    /// Backs out of one thing. With nothing left to back out of, it quits.
    fn escape(&mut self) -> bool {
        let is_browsing = self.mode == Mode::Browse;
        if self.panels.drag.take().is_some() || std::mem::take(&mut self.panels.shows_diagnostics) {
            return true;
        }
        if self.has_opened && self.files.opening.take().is_some() {
            return true;
        }
        if let Some(browser) = self.browser.as_mut().filter(|browser| is_browsing && browser.is_searching()) {
            browser.search.clear();
        } else if self.mode == Mode::Cut && self.selection.cells.cursor().is_some() {
            self.selection.cells.clear();
        } else if self.mode != Mode::Animate && self.files.open.is_some() {
            self.set_mode(Mode::Animate);
        } else if self.selection.tool != Tool::Pan || self.selected_cells().count() > 1 {
            self.selection.tool = Tool::Pan;
            self.selection.anchor = None;
        } else {
            self.commands.push(Command::Quit);
        }
        self.waker.wake_by_ref();
        true
    }

    /// The arrows pick cells while cutting. Elsewhere, with Shift, they move what the tool holds or select frames.
    fn arrow_key(&mut self, Press { key, modifiers, .. }: Press) -> bool {
        let Some(([x, y], open)) = direction(key).zip(self.files.open.as_ref()) else { return false };
        match self.mode {
            Mode::Cut => self.selection.cells.move_cursor([x, y], modifiers.shift, open.document.sheet().rows()),
            _ if !modifiers.shift => return false,
            _ if self.selection.tool != Tool::Pan => self.nudge(Vec2::new(x as f32, y as f32), modifiers.command),
            _ => {
                let current = self.playback().map_or(0, |playback| playback.current_step());
                self.select_cell(current.saturating_add_signed(x), true);
            }
        }
        true
    }

    fn browser_key(&mut self, Press { key, modifiers, .. }: Press, is_typing: bool) -> bool {
        let Some(browser) = self.browser.as_mut().filter(|_| self.files.opening.is_none() && !modifiers.command) else {
            return false;
        };
        let [columns, rows] = browser.page.map(|count| count as isize);
        let distance = match key {
            Key::ArrowUp if modifiers.alt => return self.browse_up(),
            Key::Backspace if !is_typing && browser.search.is_empty() => return self.browse_up(),
            Key::ArrowUp => -columns,
            Key::ArrowDown => columns,
            Key::PageUp => -columns * rows,
            Key::PageDown => columns * rows,
            Key::ArrowLeft if !is_typing => -1,
            Key::ArrowRight if !is_typing => 1,
            Key::Home if !is_typing => isize::MIN,
            Key::End if !is_typing => isize::MAX,
            Key::Enter if browser.count() > 0 && !browser.is_listing() => {
                let first = (0..browser.count()).find(|&index| browser.shown(index).kind != Kind::Other).unwrap_or(0);
                let index = browser.selected.unwrap_or(first);
                self.open_listed(index);
                return true;
            }
            _ => return false,
        };
        browser.move_selection(distance);
        true
    }

    /// These work only while the diagnostics are shown, so that no slip of a finger slows the window.
    fn pacing_key(&mut self, Press { key, modifiers, .. }: Press) -> bool {
        let key = match key {
            Key::V => kineograph::Key::V,
            Key::C => kineograph::Key::C,
            Key::L => kineograph::Key::L,
            Key::K => kineograph::Key::K,
            _ => return false,
        };
        self.panels.shows_diagnostics && !modifiers.any() && apply_pacing_key(key, &mut self.pacing)
    }
}
