//! Labels, buttons and fields.

use std::ops::RangeInclusive;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, Key, Rect};

use super::state::{Draft, Id, Ui};
use super::style::*;
use crate::viewer::text::{columns, ellipsize, word_wrap};

/// From a row's top-left corner to its text.
const TEXT_INSET: Vec2 = vec2(6.0, 3.0);
const NUMBER_WIDTH: f32 = 6.0 * CHAR_WIDTH + 2.0 * TEXT_INSET.x;
const STEPPER_WIDTH: f32 = CHAR_WIDTH + 2.0 * TEXT_INSET.x;

fn columns_in(width: f32) -> usize {
    (width / CHAR_WIDTH) as usize
}

impl Ui {
    /// Text in a rectangle of a row's height, shortened to fit.
    pub fn text_in(&mut self, rect: Rect, text: &str, color: Color) {
        self.text(ellipsize(text, columns_in(rect.size().x - 2.0 * TEXT_INSET.x)), rect.min + TEXT_INSET, color);
    }

    /// The width of a button with this text.
    pub fn width_of(text: &str) -> f32 {
        columns(text) as f32 * CHAR_WIDTH + 2.0 * TEXT_INSET.x
    }

    /// Text that takes the rest of the row, less `reserved`.
    pub fn label(&mut self, text: &str, reserved: f32, color: Color) {
        let rect = self.allocate(vec2((self.room() - reserved).max(0.0), ROW_HEIGHT));
        self.text(ellipsize(text, columns_in(rect.size().x)), rect.min + TEXT_INSET.with_x(0.0), color);
    }

    pub fn paragraph(&mut self, text: &str, color: Color) {
        let lines = word_wrap(text, columns_in(self.width()));
        let corner = self.allocate(vec2(self.width(), lines.len() as f32 * LINE_HEIGHT)).min;
        for (row, line) in lines.into_iter().enumerate() {
            self.text(line, corner + vec2(0.0, 1.0 + row as f32 * LINE_HEIGHT), color);
        }
    }

    /// Draws a selectable rectangle, and returns whether it was clicked.
    pub fn choice(&mut self, rect: Rect, is_selected: bool, color: Color) -> bool {
        let is_hovered = self.pointer_in(rect).is_some();
        self.fill(
            rect,
            if is_selected {
                SELECTED
            } else if is_hovered {
                HOVERED
            } else {
                color
            },
        );
        self.is_clicked(rect)
    }

    /// A button that shows whether something is on.
    pub fn toggle(&mut self, text: &str, is_on: bool) -> bool {
        let rect = self.allocate(vec2(Self::width_of(text), ROW_HEIGHT));
        let is_clicked = self.choice(rect, is_on, BUTTON);
        self.text_in(rect, text, Color::WHITE);
        is_clicked
    }

    pub fn button(&mut self, text: &str) -> bool {
        self.toggle(text, false)
    }

    /// A button that does what a key does.
    pub fn key(&mut self, text: &str, key: Key, is_on: bool) {
        if self.toggle(text, is_on) {
            self.taps.push(key);
        }
    }

    pub fn checkbox(&mut self, text: &str, is_on: &mut bool) -> bool {
        let is_clicked = self.toggle(text, *is_on);
        *is_on ^= is_clicked;
        is_clicked
    }

    /// Puts the caret at the end of a field.
    pub fn focus(&mut self, id: Id, text: String) {
        self.focus = Some(Draft { id, text, is_selected: false });
    }

    /// Whether Enter has just been pressed in a field.
    pub fn was_entered(&self, id: Id) -> bool {
        !self.is_clicked && self.finished.as_ref().is_some_and(|draft| draft.id == id)
    }

    pub fn has_focus(&self, id: Id) -> bool {
        self.focus.as_ref().is_some_and(|draft| draft.id == id)
    }

    /// A line of text that changes with each key. It shows its id while it is empty, and returns whether it changed.
    pub fn field(&mut self, id: Id, text: &mut String, width: f32) -> bool {
        let draft = self.focus.iter().chain(&self.finished).find(|draft| draft.id == id && draft.text != *text);
        let has_changed = draft.is_some();
        if let Some(draft) = draft {
            text.clone_from(&draft.text);
        }
        self.text_box(id, text, width);
        has_changed
    }

    fn text_box(&mut self, id: Id, text: &str, width: f32) {
        let rect = self.allocate(vec2(width, ROW_HEIGHT));
        if self.is_clicked(rect) {
            self.focus = Some(Draft { id, text: text.to_owned(), is_selected: true });
        }
        self.fill(rect, if self.has_focus(id) { ACCENT } else { BUTTON });
        self.fill(rect.grown(-1.0), FIELD);
        let Some(Draft { text, is_selected, .. }) = self.focus.as_ref().filter(|draft| draft.id == id) else {
            let (text, color) = if text.is_empty() { (id, DIM_TEXT.with_alpha(0.6)) } else { (text, Color::WHITE) };
            return self.text_in(rect, text, color);
        };
        let room = columns_in(rect.size().x - 2.0 * TEXT_INSET.x);
        let tail = text.char_indices().map(|(at, _)| &text[at..]).find(|tail| columns(tail) <= room);
        let tail = tail.unwrap_or_default().to_owned();
        let is_selected = *is_selected;
        let typed = Rect::at(rect.min + TEXT_INSET, vec2(columns(&tail) as f32 * CHAR_WIDTH, LINE_HEIGHT - 2.0));
        self.fill(typed, if is_selected { SELECTED } else { FIELD });
        self.caret = Rect::new(typed.max.x, typed.min.y, 1.0, typed.size().y);
        self.fill(self.caret, ACCENT);
        self.text_in(rect, &tail, Color::WHITE);
    }

    /// A row with a number that can be typed or stepped. It returns the new value, if there is one.
    pub fn number(&mut self, label: Id, value: f64, step: f64, range: RangeInclusive<f64>) -> Option<f64> {
        self.end_row();
        self.label(label, NUMBER_WIDTH + 2.0 * STEPPER_WIDTH + 3.0 * GAP, DIM_TEXT);
        let draft = self.finished.as_ref().filter(|draft| draft.id == label && !draft.is_selected);
        let typed = draft.and_then(|draft| draft.text.trim().replace(',', ".").parse().ok());
        let mut new: f64 = typed.filter(|typed: &f64| typed.is_finite()).unwrap_or(value);
        new -= if self.button("-") { step } else { 0.0 };
        self.text_box(label, &((value * 100.0).round() / 100.0).to_string(), NUMBER_WIDTH);
        new += if self.button("+") { step } else { 0.0 };
        self.end_row();
        (new != value).then(|| new.min(*range.end()).max(*range.start())).filter(|new| *new != value)
    }

    /// Like [`number`](Self::number), for an integer. It returns whether it changed.
    pub fn integer(&mut self, label: Id, value: &mut u32, range: RangeInclusive<u32>) -> bool {
        let new = self.number(label, (*value).into(), 1.0, (*range.start()).into()..=(*range.end()).into());
        if let Some(new) = new {
            *value = new.round() as u32;
        }
        new.is_some()
    }
}
