//! The parts of a paragraph that is being laid out, and the result. Lengths are in ems.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::Level;

/// What a reader sees as one character, such as a letter with its accents. Unicode calls it a grapheme cluster.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cluster {
    /// Its bytes in the paragraph.
    pub start: u32,
    pub end: u32,
    /// Which of the font's faces draws it.
    pub face: u16,
    /// Its depth among changes of direction. An odd level runs from right to left.
    pub level: Level,
    pub kind: Kind,
    /// The advance of the glyphs that begin in it. It is known only while the paragraph is wrapped.
    pub width: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Glyphs,
    Tab,
    /// A control character, which takes no room.
    Control,
}

impl Cluster {
    #[inline]
    pub fn text<'a>(&self, paragraph: &'a str) -> &'a str {
        &paragraph[self.start as usize..self.end as usize]
    }
}

/// Clusters in a row, at least one, with the same face and level.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// The whole paragraph.
    pub text: &'a str,
    pub clusters: &'a [Cluster],
}

impl Run<'_> {
    pub fn face(&self) -> u16 {
        self.clusters[0].face
    }

    pub fn is_right_to_left(&self) -> bool {
        self.clusters[0].level.is_rtl()
    }

    /// The text before it, and the text after it.
    #[cfg(feature = "fonts")]
    pub fn context(&self) -> [&str; 2] {
        let end = self.clusters[self.clusters.len() - 1].end;
        [&self.text[..self.clusters[0].start as usize], &self.text[end as usize..]]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub face: u16,
    pub index: u16,
    /// The first byte of its cluster, or of the first cluster of a ligature.
    pub cluster: u32,
    /// Its origin, from the left end of the baseline.
    pub position: Vec2,
    pub advance: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    /// Its part of the paragraph's glyphs, which are from left to right.
    pub glyphs: Range<usize>,
    pub width: f32,
    /// Whether the paragraph is read from the right.
    pub is_right_to_left: bool,
}

/// A paragraph that is laid out. It has one line at least.
#[derive(Clone, Copy)]
pub(super) struct Paragraph<'a> {
    pub lines: &'a [Line],
    pub glyphs: &'a [Glyph],
}
