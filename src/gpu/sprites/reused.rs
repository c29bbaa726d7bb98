//! A list of GPU resources from the last frame, to be taken again by this one.

use crate::error::Result;

pub(super) struct Reused<'a, T> {
    /// The items that this frame has taken come first.
    items: &'a mut Vec<T>,
    taken: usize,
}

impl<'a, T> Reused<'a, T> {
    pub fn new(items: &'a mut Vec<T>) -> Self {
        Self { items, taken: 0 }
    }

    /// Takes the first wanted item that this frame has not taken yet, or else a new one.
    pub fn take(&mut self, is_wanted: impl Fn(&T) -> bool, new: impl FnOnce() -> Result<T>) -> Result<&mut T> {
        let found = match self.items[self.taken..].iter().position(is_wanted) {
            Some(index) => self.taken + index,
            None => {
                self.items.push(new()?);
                self.items.len() - 1
            }
        };
        self.items.swap(self.taken, found);
        self.taken += 1;
        Ok(&mut self.items[self.taken - 1])
    }

    /// Like `take`, but an item that this frame has taken already will do too.
    pub fn share(&mut self, is_wanted: impl Fn(&T) -> bool, new: impl FnOnce() -> Result<T>) -> Result<&mut T> {
        match self.items[..self.taken].iter().position(&is_wanted) {
            Some(index) => Ok(&mut self.items[index]),
            None => self.take(is_wanted, new),
        }
    }

    pub fn drop_unused(&mut self) {
        self.items.truncate(self.taken);
    }
}
