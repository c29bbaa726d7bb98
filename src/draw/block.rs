//! A growing array of records.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::record::Unit;

/// The units that are made ready at a time.
const STEP: usize = 4096;

/// Like a `Vec<Unit>`, but adding a record is always a few stores. In a build for size, as for a page, a `Vec` calls
/// `memcpy` for each one, which takes as long as all the other work on a sprite.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// Those from `len` on are spare.
    units: Vec<Unit>,
    len: usize,
}

impl Block {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds a value of `N` units.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, value: impl Pod) {
        let units: [Unit; N] = bytemuck::cast(value);
        loop {
            if let Some(room) = self.units.get_mut(self.len..).and_then(<[Unit]>::first_chunk_mut) {
                *room = units;
                self.len += N;
                return;
            }
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.units.resize(self.len + STEP, [0; 2]);
    }
}

impl Deref for Block {
    type Target = [Unit];

    #[inline(always)]
    fn deref(&self) -> &[Unit] {
        &self.units[..self.len]
    }
}

impl DerefMut for Block {
    fn deref_mut(&mut self) -> &mut [Unit] {
        &mut self.units[..self.len]
    }
}
