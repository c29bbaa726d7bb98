//! Keeps the paragraphs that a font has laid out lately, so that text is shaped only when it changes.
//!
//! They are end to end in a few arrays, so that even text that changes in every frame soon allocates nothing.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::face::Face;
use super::paragraph::{Glyph, Line, Paragraph};
use super::typesetter::Typesetter;
use crate::draw::batch::batches_begun;

/// A paragraph counts as unused after this many batches without it.
const BATCHES_KEPT: u64 = 64;
/// Unused paragraphs are dropped when the store has doubled in size, and has this many items at least.
const MIN_ITEMS: usize = 1 << 12;
/// If more than this many items are in use, all are dropped. That bounds a program that measures and never draws.
const MAX_ITEMS: usize = 1 << 21;

#[derive(Default)]
pub(super) struct Layouts {
    typesetter: Typesetter,
    /// By the hash of the text and the width.
    entries: HashMap<u64, Entry, FixedState>,
    store: Store,
    spare: Store,
    /// The size of the store after unused paragraphs were last dropped.
    kept: usize,
}

struct Entry {
    place: Place,
    /// The bits of the width that it was wrapped at.
    width: Option<u32>,
    last_batch: u64,
}

#[derive(Default)]
struct Store {
    text: String,
    lines: Vec<Line>,
    glyphs: Vec<Glyph>,
}

/// A paragraph's part of each of a store's arrays.
struct Place {
    text: Range<usize>,
    lines: Range<usize>,
    glyphs: Range<usize>,
}

impl Layouts {
    /// The layout of `text`, which has no line feed, in lines of up to `width` ems.
    pub fn get(&mut self, faces: &[Face], text: &str, width: Option<f32>) -> Paragraph<'_> {
        // This is about as quick to lay out as to look up.
        if text.is_ascii() && !faces.iter().any(Face::is_shaped) {
            return self.typesetter.lay_out(faces, text, width);
        }
        let bits = width.map(f32::to_bits);
        let hash = foldhash::quality::FixedState::default().hash_one((text, bits));
        if let Some(entry) = self.entries.get_mut(&hash)
            && entry.width == bits
            && self.store.text[entry.place.text.clone()] == *text
        {
            entry.last_batch = batches_begun();
            return self.store.paragraph(&entry.place);
        }
        if self.store.items() > MIN_ITEMS.max(2 * self.kept) {
            self.drop_unused();
        }
        let place = self.store.add(text, self.typesetter.lay_out(faces, text, width));
        let entry = Entry { place, width: bits, last_batch: batches_begun() };
        self.store.paragraph(&self.entries.entry(hash).insert_entry(entry).get().place)
    }

    fn drop_unused(&mut self) {
        let Self { entries, store, spare, .. } = self;
        let now = batches_begun();
        entries.retain(|_, entry| entry.last_batch + BATCHES_KEPT >= now);
        if self.kept > MAX_ITEMS {
            entries.clear();
        }
        for Entry { place, .. } in entries.values_mut() {
            *place = spare.add(&store.text[place.text.clone()], store.paragraph(place));
        }
        std::mem::swap(store, spare);
        spare.text.clear();
        spare.lines.clear();
        spare.glyphs.clear();
        self.kept = store.items();
    }
}

impl Store {
    fn items(&self) -> usize {
        self.text.len() + self.lines.len() + self.glyphs.len()
    }

    fn add(&mut self, text: &str, Paragraph { lines, glyphs }: Paragraph<'_>) -> Place {
        let place = Place {
            text: self.text.len()..self.text.len() + text.len(),
            lines: self.lines.len()..self.lines.len() + lines.len(),
            glyphs: self.glyphs.len()..self.glyphs.len() + glyphs.len(),
        };
        self.text.push_str(text);
        self.lines.extend_from_slice(lines);
        self.glyphs.extend_from_slice(glyphs);
        place
    }

    fn paragraph(&self, place: &Place) -> Paragraph<'_> {
        Paragraph { lines: &self.lines[place.lines.clone()], glyphs: &self.glyphs[place.glyphs.clone()] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Font;

    #[test]
    fn ever_new_text_takes_bounded_room_and_text_in_use_keeps_its_layout() {
        let faces = Font::built_in().faces();
        let mut layouts = Layouts::default();
        let mut batch = crate::Batch::new();
        let mut atlas = crate::Atlas::new();
        for number in 0..20_000 {
            drop(batch.begin(&mut atlas, crate::Screen::new(1, 1), &crate::Camera::default()));
            let changing = format!("é{number}");
            assert_eq!(layouts.get(faces, &changing, None).glyphs.len(), changing.chars().count());
            assert_eq!(layouts.get(faces, "é é é", Some(1.0)).lines.len(), 3);
        }
        assert!(layouts.store.items() < 2 * MIN_ITEMS);
    }
}
