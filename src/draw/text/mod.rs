//! Text, drawn as one sprite for each glyph.

mod block;
mod drawing;
mod face;
mod font;
mod layouts;
mod open_type;
mod paragraph;
mod raster;
mod sfnt;
#[cfg(feature = "fonts")]
mod shaper;
mod sizes;
mod typesetter;
mod unicode;
mod unshaped;
mod wrap;

use std::cell::Cell;
use std::fmt::{self, Display, Write};

use glam::Vec2;

use self::block::Block;
pub use self::font::Font;
pub(super) use self::sizes::SizeHistory;
use crate::geom::Color;
use crate::paint::Paint;

/// How the lines of a [`Text`] lie beside its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// The text as a whole begins at the position. Within it, a paragraph that is read from the right, as Arabic is, is
    /// flush with the right end of the longest line, and any other with the left.
    #[default]
    Start,
    /// Each line's left end is at the position.
    Left,
    /// Each line's middle is at the position.
    Center,
    /// Each line's right end is at the position.
    Right,
}

/// Which part of the height of a [`Text`] lies at its position. See also [`Text::on_baseline`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VerticalAlign {
    /// The top of the first line.
    #[default]
    Top,
    /// The middle of all the lines.
    Middle,
    /// The bottom of the last line.
    Bottom,
}

/// Lines of text. They are rasterised at the size at which they reach the screen and put on whole
/// pixels, so they are crisp at any zoom and scale factor. While that size keeps changing, they are scaled instead.
///
/// The content is anything that implements `Display`, in reading order. With `format_args!`, drawing allocates nothing.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Text<'a, T> {
    content: T,
    format: Format<'a>,
    position: Vec2,
    angle: f32,
    scale: Vec2,
    paint: Paint,
    /// The coloured pieces that make up the content. It is empty for text of one colour.
    runs: &'a [(&'a str, Color)],
    /// Its width.
    outline: Option<(f32, Color)>,
    /// Its offset.
    shadow: Option<(Vec2, Color)>,
    revealed: usize,
}

/// The settings that decide where glyphs go.
#[derive(Clone, Copy, Debug)]
struct Format<'a> {
    font: &'a Font,
    size: f32,
    align: Align,
    /// `None` stands for the first baseline.
    vertical_align: Option<VerticalAlign>,
    wrap_width: Option<f32>,
    line_spacing: f32,
}

/// A glyph that [`Text::glyphs`] lists.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedGlyph {
    /// Which font has it: 0 for the text's own, and then its fallbacks in order.
    pub font: usize,
    /// Its number in that font. The placeholder for a missing character is 0.
    pub id: u32,
    /// The byte of the text at which its character begins. A ligature has that of its first character.
    pub cluster: usize,
    /// Its line, counted from 0.
    pub line: usize,
    /// Its origin, which is usually on the baseline, relative to the text's position.
    pub position: Vec2,
    /// How far it moves the pen to the right.
    pub advance: f32,
}

/// The content of a [`Text::from_runs`].
#[derive(Clone, Copy, Debug)]
pub struct Runs<'a>(&'a [(&'a str, Color)]);

impl Display for Runs<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (text, _) in self.0 {
            out.write_str(text)?;
        }
        Ok(())
    }
}

impl<'a> Text<'a, Runs<'a>> {
    /// Text whose pieces have colours of their own, which its [`color`](Self::color) multiplies. It is laid out as one, so
    /// letters join across pieces. A ligature has the colour of its first character, and colour emoji take only the alpha.
    #[doc(alias = "spans", alias = "rich text")]
    pub fn from_runs(runs: &'a [(&'a str, Color)]) -> Self {
        Self { runs, ..Self::new(Runs(runs)) }
    }
}

impl<'a, T: Display> Text<'a, T> {
    /// White text of size 15 in the built-in monospaced font, with its top-left corner at the origin.
    pub fn new(content: T) -> Self {
        let format = Format {
            font: Font::built_in(),
            size: 15.0,
            align: Align::Start,
            vertical_align: Some(VerticalAlign::Top),
            wrap_width: None,
            line_spacing: 1.0,
        };
        Self {
            content,
            format,
            position: Vec2::ZERO,
            angle: 0.0,
            scale: Vec2::ONE,
            paint: Paint::DEFAULT,
            runs: &[],
            outline: None,
            shadow: None,
            revealed: usize::MAX,
        }
    }

    /// Where its top-left corner goes, or the point that it is aligned by. It turns and scales about this point.
    pub fn at(mut self, position: Vec2) -> Self {
        self.position = position;
        self
    }

    /// The font size (the em), in world units. Unless it is finite and above 0, nothing is drawn. Above 256 physical
    /// pixels, glyphs are rasterised at that size and magnified.
    pub fn size(mut self, size: f32) -> Self {
        self.format.size = size;
        self
    }

    /// How its lines lie beside the position.
    pub fn align(mut self, align: Align) -> Self {
        self.format.align = align;
        self
    }

    /// Which part of its height lies at the position.
    #[doc(alias = "valign")]
    pub fn vertical_align(mut self, align: VerticalAlign) -> Self {
        self.format.vertical_align = Some(align);
        self
    }

    /// Turns it clockwise about its position, in radians.
    #[doc(alias = "rotation")]
    pub fn angle(mut self, radians: f32) -> Self {
        self.angle = radians;
        self
    }

    /// Scales it about its position, with its outline. Unlike a change of size, this moves no word to another line.
    pub fn scale(self, factor: f32) -> Self {
        self.scale_xy(Vec2::splat(factor))
    }

    /// Like [`scale`](Self::scale), with a factor for each of its axes.
    pub fn scale_xy(mut self, factors: Vec2) -> Self {
        self.scale = factors;
        self
    }

    /// Draws a border of this width behind the glyphs. It may be as wide as half of the text's size.
    #[doc(alias = "stroke", alias = "border")]
    pub fn outline(mut self, width: f32, color: Color) -> Self {
        self.outline = (width > 0.0).then_some((width, color));
        self
    }

    /// Draws the text's silhouette, with its outline, behind it. The offset is in the world, so it does not turn.
    pub fn shadow(mut self, offset: Vec2, color: Color) -> Self {
        self.shadow = Some((offset, color));
        self
    }

    /// A font of your own.
    pub fn font(mut self, font: &'a Font) -> Self {
        self.format.font = font;
        self
    }

    crate::paint_methods!();

    /// Breaks lines that are wider than this, by Unicode's rules, so also between Chinese characters. A word that is
    /// wider by itself is broken where it overflows. A width of NaN breaks nothing.
    #[doc(alias = "max_width")]
    pub fn wrap(mut self, width: f32) -> Self {
        self.format.wrap_width = Some(width);
        self
    }

    /// Multiplies the distance from one line to the next. A factor that is not finite is 1.
    #[doc(alias = "leading", alias = "line_height")]
    pub fn line_spacing(mut self, factor: f32) -> Self {
        self.format.line_spacing = if factor.is_finite() { factor } else { 1.0 };
        self
    }

    /// Puts the first line's baseline at the position, in place of its top, so that texts of any size line up.
    pub fn on_baseline(mut self) -> Self {
        self.format.vertical_align = None;
        self
    }

    /// Draws only the first `count` characters in reading order, spaces included, each where it is in the whole text.
    /// A letter with its accents counts as one, and so does an emoji. A ligature appears with its first character.
    #[doc(alias = "typewriter", alias = "visible_characters")]
    pub fn reveal(mut self, count: usize) -> Self {
        self.revealed = count;
        self
    }

    /// The width of the longest line and the height of all of them, in world units. It leaves out the scale, the angle,
    /// the outline and the shadow.
    pub fn measure(&self) -> Vec2 {
        self.with_block(|block| block.size()).unwrap_or(Vec2::ZERO)
    }

    /// All its glyphs, line by line and from left to right, before it is scaled or turned. Use it to place a caret, or to
    /// find the character under the pointer.
    pub fn glyphs(&self) -> Vec<PlacedGlyph> {
        let mut placed = Vec::new();
        self.with_block(|block| {
            block.for_each_line(f32::NEG_INFINITY..f32::INFINITY, |line| {
                placed.extend(line.glyphs.iter().map(|glyph| PlacedGlyph {
                    font: glyph.face.into(),
                    id: glyph.index.into(),
                    cluster: line.first_byte + glyph.cluster as usize,
                    line: line.number,
                    position: line.start + glyph.position * block.format.size,
                    advance: glyph.advance * block.format.size,
                }));
            });
        });
        placed
    }

    /// Calls `read` with the content as a string, unless the size is not one that can be drawn.
    fn with_block<R>(&self, read: impl FnOnce(Block<'_>) -> R) -> Option<R> {
        thread_local!(static BUFFER: Cell<String> = const { Cell::new(String::new()) });
        if !(self.format.size > 0.0 && self.format.size.is_finite()) {
            return None;
        }
        let mut text = BUFFER.take();
        text.clear();
        // Content that fails to format is measured, and drawn, as far as it got.
        let _ = write!(text, "{}", self.content);
        let outcome = read(Block { text: &text, format: self.format });
        BUFFER.set(text);
        Some(outcome)
    }
}
