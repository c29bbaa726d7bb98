//! The state of a set of keys or buttons.

#[derive(Clone, Debug)]
pub(super) struct Buttons<B> {
    pub held: Vec<B>,
    /// Since the last update, in order.
    pub pressed: Vec<B>,
    pub released: Vec<B>,
}

impl<B: Copy + PartialEq> Buttons<B> {
    pub const fn new() -> Self {
        Self { held: Vec::new(), pressed: Vec::new(), released: Vec::new() }
    }

    /// If the button is down already, nothing happens.
    pub fn press(&mut self, button: B) {
        if !self.held.contains(&button) {
            self.held.push(button);
            self.pressed.push(button);
        }
    }

    pub fn release(&mut self, button: B) {
        self.released.extend(self.held.extract_if(.., |held| *held == button));
    }

    pub fn release_all(&mut self) {
        self.released.append(&mut self.held);
    }

    pub fn clear_events(&mut self) {
        self.pressed.clear();
        self.released.clear();
    }
}
