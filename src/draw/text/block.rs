//! Stacks a text's paragraphs, and aligns their lines. Lengths are in the text's units, from its position.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::paragraph::{Glyph, Line, Paragraph};
use super::unicode::may_be_right_to_left;
use super::{Align, Format, VerticalAlign};

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub text: &'a str,
    pub format: Format<'a>,
}

pub(super) struct PlacedLine<'a> {
    pub number: usize,
    /// Where its paragraph begins in the text.
    pub first_byte: usize,
    /// The left end of its baseline.
    pub start: Vec2,
    pub width: f32,
    pub glyphs: &'a [Glyph],
}

impl Block<'_> {
    fn lay_out<R>(&self, paragraph: &str, read: impl FnOnce(Paragraph<'_>) -> R) -> R {
        let Format { font, size, wrap_width, .. } = self.format;
        font.lay_out(paragraph, wrap_width.map(|width| width / size), read)
    }

    /// The width of the longest line, and the height of all.
    pub fn size(&self) -> Vec2 {
        let mut width = 0.0_f32;
        let mut count = 0;
        for paragraph in self.text.split('\n') {
            self.lay_out(paragraph, |Paragraph { lines, .. }| {
                width = lines.iter().map(|line| line.width).fold(width, f32::max);
                count += lines.len();
            });
        }
        let Format { font, size, line_spacing, .. } = self.format;
        vec2(width * size, ((count - 1) as f32 * line_spacing + 1.0) * font.line_height(size))
    }

    /// Calls `visit` with each line whose baseline is within `heights`.
    pub fn for_each_line(&self, heights: Range<f32>, mut visit: impl FnMut(PlacedLine<'_>)) {
        let Format { font, size, align, vertical_align, wrap_width, line_spacing } = self.format;
        let first_baseline = match vertical_align {
            None => 0.0,
            Some(VerticalAlign::Top) => font.ascent(size),
            Some(VerticalAlign::Middle) => font.ascent(size) - self.size().y / 2.0,
            Some(VerticalAlign::Bottom) => font.ascent(size) - self.size().y,
        };
        let step = font.line_height(size) * line_spacing;
        let baseline = |number: usize| first_baseline + number as f32 * step;
        let may_have_lines = || wrap_width.is_some() || self.text.contains('\n');
        let needs_width = align == Align::Start && may_be_right_to_left(self.text) && may_have_lines();
        let block_width = needs_width.then(|| self.size().x);

        let mut number = 0;
        let mut first_byte = 0;
        for paragraph in self.text.split('\n') {
            // A paragraph that is not wrapped is one line, so it need not be laid out to be skipped.
            if wrap_width.is_none() && !heights.contains(&baseline(number)) {
                number += 1;
            } else {
                self.lay_out(paragraph, |Paragraph { lines, glyphs }| {
                    for Line { glyphs: range, width, is_right_to_left } in lines {
                        let width = width * size;
                        let x = match align {
                            Align::Start if *is_right_to_left => block_width.map_or(0.0, |block| block - width),
                            Align::Start | Align::Left => 0.0,
                            Align::Center => -width / 2.0,
                            Align::Right => -width,
                        };
                        let start = vec2(x, baseline(number));
                        if heights.contains(&start.y) {
                            visit(PlacedLine { number, first_byte, start, width, glyphs: &glyphs[range.clone()] });
                        }
                        number += 1;
                    }
                });
            }
            first_byte += paragraph.len() + 1;
        }
    }
}
