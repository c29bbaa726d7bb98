//! Turns a run of characters into glyphs one by one, for the built-in font and for bitmap fonts.

use glam::Vec2;
use unicode_normalization::char::compose;

use super::face::{Face, Source};
use super::paragraph::{Cluster, Glyph, Run};
use super::unicode::is_invisible;

/// Adds a run's glyphs, from left to right. Each one's position is its offset from the pen.
pub(super) fn add_glyphs(face: &Face, run: Run<'_>, glyphs: &mut Vec<Glyph>) {
    let first = glyphs.len();
    let count = run.clusters.len();
    for index in 0..count {
        let cluster = &run.clusters[if run.is_right_to_left() { count - 1 - index } else { index }];
        add_cluster(face, cluster, run.text, glyphs);
    }
    for index in first + 1..glyphs.len() {
        glyphs[index - 1].advance += face.kerning(glyphs[index - 1].index, glyphs[index].index);
    }
}

#[inline]
fn add_cluster(face: &Face, cluster: &Cluster, text: &str, glyphs: &mut Vec<Glyph>) {
    let first = glyphs.len();
    let mut characters = cluster.text(text).chars().filter(|&character| !is_invisible(character)).peekable();
    while let Some(mut character) = characters.next() {
        // A letter and its accent look best as one glyph, and the face may not have the accent alone.
        while let Some(both) =
            characters.peek().and_then(|&next| compose(character, next)).filter(|&both| face.has(both))
        {
            character = both;
            characters.next();
        }
        if cluster.level.is_rtl() {
            character = unicode_bidi_mirroring::get_mirrored(character)
                .filter(|&mirrored| face.has(mirrored))
                .unwrap_or(character);
        }
        let (index, advance) = face.glyph(character);
        let mut glyph = Glyph { face: cluster.face, index, cluster: cluster.start, position: Vec2::ZERO, advance };
        // The built-in font is monospaced, so even an accent has a cell. That cell goes over its letter's.
        if glyphs.len() > first && index != 0 && matches!(face.source, Source::File(..)) {
            glyph.position.x = -advance;
            glyph.advance = 0.0;
        }
        glyphs.push(glyph);
    }
}
