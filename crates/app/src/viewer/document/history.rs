//! Undo and redo, as earlier and later texts of the project.

use std::collections::VecDeque;

/// Names something that the user is doing, such as a drag or the typing of one number.
pub type Gesture = u64;

/// The oldest texts are dropped past this. A usual project takes a kilobyte or two.
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone)]
struct Entry {
    name: &'static str,
    text: String,
}

#[derive(Clone, Default)]
pub struct History {
    done: VecDeque<Entry>,
    undone: Vec<Entry>,
    /// What made the last entry, if that is still going on.
    gesture: Option<Gesture>,
}

impl History {
    /// Records the text from before an edit of this name.
    pub fn record(&mut self, name: &'static str, before: &str, gesture: Option<Gesture>) {
        let continues = gesture.is_some() && gesture == self.gesture && self.next_undo() == Some(name);
        if !continues {
            self.done.push_back(Entry { name, text: before.to_owned() });
        }
        self.gesture = gesture;
        self.undone.clear();
        let mut bytes: usize = self.done.iter().map(|entry| entry.text.len()).sum();
        while bytes > MAX_BYTES && self.done.len() > 1 {
            bytes -= self.done.pop_front().map_or(0, |entry| entry.text.len());
        }
    }

    /// Ends the last edit's gesture, unless that is still `current`.
    pub fn set_gesture(&mut self, current: Option<Gesture>) {
        self.gesture = self.gesture.filter(|_| self.gesture == current);
    }

    pub fn next_undo(&self) -> Option<&'static str> {
        self.done.back().map(|entry| entry.name)
    }

    pub fn next_redo(&self) -> Option<&'static str> {
        self.undone.last().map(|entry| entry.name)
    }

    /// The text that an undo would give.
    pub fn previous(&self) -> Option<&str> {
        self.done.back().map(|entry| entry.text.as_str())
    }

    /// Trades the current text for the one before it.
    pub fn undo(&mut self, current: &str) -> Option<String> {
        let Entry { name, text } = self.done.pop_back()?;
        self.undone.push(Entry { name, text: current.to_owned() });
        self.gesture = None;
        Some(text)
    }

    pub fn redo(&mut self, current: &str) -> Option<String> {
        let Entry { name, text } = self.undone.pop()?;
        self.done.push_back(Entry { name, text: current.to_owned() });
        self.gesture = None;
        Some(text)
    }

    pub fn forget_undone(&mut self) {
        self.undone.clear();
    }
}
