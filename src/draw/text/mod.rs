//! Text, drawn as one sprite for each glyph.

mod face;
mod font;
mod wrap;

use std::fmt::{self, Display, Write};

use glam::{Affine2, Vec2, vec2};

pub use self::font::Font;
use self::font::Pen;
use super::batch::Geometry;
use super::{Draw, Painter};
use crate::geom::{Color, Rect};
use crate::paint::Paint;

/// Larger glyphs are scaled up from this size, so that zooming in cannot flood the atlas.
const MAX_RASTER_PIXELS: f32 = 256.0;
/// A line is culled when its baseline is this many ems out of view. No usable font draws further from it.
const MAX_OVERHANG: f32 = 8.0;

/// Which part of each line of a [`Text`] lies at its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// Its start.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

/// Lines of text. They are rasterised at the size at which they reach the screen and put on whole
/// pixels, so they are crisp at any zoom and scale factor.
///
/// The content is anything that implements `Display`. With `format_args!`, drawing allocates nothing.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Text<'a, T> {
    content: T,
    font: &'a Font,
    position: Vec2,
    size: f32,
    align: Align,
    paint: Paint,
    /// The coloured pieces that make up the content. It is empty for text of one colour.
    runs: &'a [(&'a str, Color)],
    wrap_width: Option<f32>,
    line_spacing: f32,
    is_on_baseline: bool,
    revealed: usize,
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
    /// Text whose pieces have colours of their own, which its [`color`](Self::color) multiplies. It is laid out as one.
    #[doc(alias = "spans", alias = "rich text")]
    pub fn from_runs(runs: &'a [(&'a str, Color)]) -> Self {
        Self { runs, ..Self::new(Runs(runs)) }
    }
}

impl<'a, T: Display> Text<'a, T> {
    /// White text of size 15 in the built-in monospaced font, with its top-left corner at the origin.
    pub fn new(content: T) -> Self {
        Self {
            content,
            font: Font::built_in(),
            position: Vec2::ZERO,
            size: 15.0,
            align: Align::Left,
            paint: Paint::DEFAULT,
            runs: &[],
            wrap_width: None,
            line_spacing: 1.0,
            is_on_baseline: false,
            revealed: usize::MAX,
        }
    }

    /// Where the top of the first line goes.
    pub fn at(mut self, position: Vec2) -> Self {
        self.position = position;
        self
    }

    /// The font size (the em), in world units. Unless it is finite and above 0, nothing is drawn. Above 256 physical
    /// pixels, glyphs are rasterised at that size and magnified.
    pub fn size(mut self, size: f32) -> Self {
        self.size = size;
        self
    }

    /// Which part of each line lies at the position.
    pub fn align(mut self, align: Align) -> Self {
        self.align = align;
        self
    }

    /// A font of your own.
    pub fn font(mut self, font: &'a Font) -> Self {
        self.font = font;
        self
    }

    crate::paint_methods!();

    /// Breaks lines that are wider than this, by Unicode's rules, so also between Chinese characters. A word that is
    /// wider by itself is broken where it overflows. A width of NaN breaks nothing.
    #[doc(alias = "max_width")]
    pub fn wrap(mut self, width: f32) -> Self {
        self.wrap_width = Some(width);
        self
    }

    /// Multiplies the distance from one line to the next. A factor that is not finite is 1.
    #[doc(alias = "leading", alias = "line_height")]
    pub fn line_spacing(mut self, factor: f32) -> Self {
        self.line_spacing = if factor.is_finite() { factor } else { 1.0 };
        self
    }

    /// Puts the first line's baseline at the position, in place of its top, so that texts of any size line up.
    pub fn on_baseline(mut self) -> Self {
        self.is_on_baseline = true;
        self
    }

    /// Draws only the first `count` characters, spaces included, each where it is in the whole text.
    #[doc(alias = "typewriter", alias = "visible_characters")]
    pub fn reveal(mut self, count: usize) -> Self {
        self.revealed = count;
        self
    }

    /// The width of the longest line and the height of all of them, in world units.
    pub fn measure(&self) -> Vec2 {
        if !self.is_drawable() {
            return Vec2::ZERO;
        }
        let (width, lines) = if self.wrap_width.is_some() {
            let mut text = String::new();
            let mut width = 0.0_f32;
            let mut lines = 0;
            let _ = write!(text, "{}", self.content);
            wrap::for_each_line(&text, self.font, self.size, self.wrap_width, |line| {
                width = width.max(self.measurer().measure(&text[line]).0);
                lines += 1;
            });
            (width, lines)
        } else {
            self.measurer().measure(&self.content)
        };
        vec2(width, ((lines - 1) as f32 * self.line_spacing + 1.0) * self.font.line_height(self.size))
    }

    fn is_drawable(&self) -> bool {
        self.size > 0.0 && self.size.is_finite()
    }

    fn measurer(&self) -> Measurer<'a> {
        Measurer { font: self.font, size: self.size, pen: Pen::default(), widest: 0.0, lines: 1 }
    }
}

/// Measures text as it is formatted.
struct Measurer<'a> {
    font: &'a Font,
    size: f32,
    pen: Pen,
    widest: f32,
    lines: u32,
}

impl Measurer<'_> {
    /// The width of the longest line, and the number of lines.
    fn measure(mut self, content: impl Display) -> (f32, u32) {
        // Content that fails to format is measured, and drawn, as far as it got.
        let _ = write!(self, "{content}");
        (self.widest, self.lines)
    }
}

impl Write for Measurer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if character == '\n' {
                self.pen = Pen::default();
                self.lines += 1;
            }
            self.font.advance(&mut self.pen, character, self.size);
            self.widest = self.widest.max(self.pen.x);
        }
        Ok(())
    }
}

impl<T: Display> Draw for Text<'_, T> {
    fn draw(self, painter: &mut Painter<'_>) {
        let Painter { batch, atlas } = painter;
        let pixels_from_world = batch.camera.pixels_from_world(batch.screen);
        let axes = pixels_from_world.matrix2;
        if !(self.is_drawable() && axes.determinant().is_normal()) {
            return;
        }
        let pixels_per_unit = axes.x_axis.length().max(axes.y_axis.length());
        let texels_per_unit = pixels_per_unit.min(MAX_RASTER_PIXELS / self.size);
        let quarter_pixels = (self.size * texels_per_unit * 4.0).round() as u16;
        let on_screen = pixels_from_world.transform_point2(self.position);
        let origin = self.position + axes.inverse() * (on_screen.round() - on_screen);
        let world_from_texels =
            Affine2::from_translation(origin) * Affine2::from_scale(Vec2::splat(texels_per_unit.recip()));

        let mut text = std::mem::take(&mut batch.text_buffer);
        text.clear();
        let _ = write!(text, "{}", self.content);
        let ascent = if self.is_on_baseline { 0.0 } else { self.font.ascent(self.size) };
        let line_height = self.font.line_height(self.size) * self.line_spacing;
        let hidden_from = text.char_indices().nth(self.revealed).map_or(text.len(), |(at, _)| at);
        let overhang = MAX_OVERHANG * self.size + batch.culler.slack() / texels_per_unit;
        let mut row = 0.0;
        let mut runs = self.runs.iter();
        let mut run_end = 0;
        let mut paint = self.paint;
        wrap::for_each_line(&text, self.font, self.size, self.wrap_width, |bytes| {
            let line = &text[bytes.clone()];
            let baseline = ascent + row * line_height;
            row += 1.0;
            let hides = |left: f32, right: f32| {
                let span = Rect { min: origin + vec2(left, baseline), max: origin + vec2(right, baseline) };
                batch.culler.hides(span.grown(overhang))
            };
            if hides(f32::NEG_INFINITY, f32::INFINITY) {
                return;
            }
            let width = || self.measurer().measure(line).0;
            let indent = match self.align {
                Align::Left => 0.0,
                Align::Center => -width() / 2.0,
                Align::Right => -width(),
            };
            if hides(0.0, 0.0) && hides(indent, indent + width()) {
                return;
            }
            let line_start = (vec2(indent, baseline) * texels_per_unit).round();
            let mut pen = Pen::default();
            for (at, character) in line.char_indices().take_while(|(at, _)| bytes.start + at < hidden_from) {
                while bytes.start + at >= run_end
                    && let Some((run, color)) = runs.next()
                {
                    run_end += run.len();
                    paint.color = Color::from_channels(color.channels() * self.paint.color.channels());
                }
                let Some((glyph, x)) = self.font.advance(&mut pen, character, self.size) else { continue };
                let mut found = None;
                atlas.with(|atlas| found = self.font.glyph_frame(atlas, glyph, quarter_pixels));
                if let Some((frame, corner)) = found {
                    let corner = line_start + vec2((x * texels_per_unit).round(), 0.0) + corner;
                    let placed = world_from_texels * Affine2::from_translation(corner);
                    batch.push(frame, placed, Geometry::WholeFrame, paint, self.position.y);
                }
            }
        });
        batch.text_buffer = text;
    }
}
