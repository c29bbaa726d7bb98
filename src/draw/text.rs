//! Text, drawn as one sprite for each glyph.

use std::fmt::{self, Display, Write};

use glam::{Affine2, Vec2, vec2};

use super::batch::Geometry;
use super::font::Pen;
use super::paint::Paint;
use super::{Draw, Font, Painter};
use crate::geom::Color;

/// Larger glyphs are scaled up from this size, so that zooming in cannot flood the atlas.
const MAX_RASTER_PIXELS: f32 = 256.0;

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
        }
    }

    /// Where the top of the first line goes.
    pub fn at(mut self, position: Vec2) -> Self {
        self.position = position;
        self
    }

    /// The font size (the em), in world units. Unless it is finite and above 0, nothing is drawn.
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

    /// Its colour.
    pub fn color(mut self, color: Color) -> Self {
        self.paint.color = color;
        self
    }

    /// Its [sort layer](crate::Sprite::layer).
    pub fn layer(mut self, layer: i16) -> Self {
        self.paint.layer = layer;
        self
    }

    /// The width of the longest line and the height of all of them, in world units.
    pub fn measure(&self) -> Vec2 {
        if self.is_drawable() { self.measurer().measure(&self.content) } else { Vec2::ZERO }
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
    fn measure(mut self, content: impl Display) -> Vec2 {
        // Content that fails to format is measured, and drawn, as far as it got.
        let _ = write!(self, "{content}");
        vec2(self.widest, self.lines as f32 * self.font.line_metrics(self.size).1)
    }
}

impl Write for Measurer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if character == '\n' {
                (self.pen, self.lines) = (Pen::default(), self.lines + 1);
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
        let (ascent, line_height) = self.font.line_metrics(self.size);
        for (row, line) in text.split('\n').enumerate() {
            let indent = match self.align {
                Align::Left => 0.0,
                Align::Center => -self.measurer().measure(line).x / 2.0,
                Align::Right => -self.measurer().measure(line).x,
            };
            let line_start = (vec2(indent, ascent + row as f32 * line_height) * texels_per_unit).round();
            let mut pen = Pen::default();
            for (glyph, x) in line.chars().filter_map(|character| self.font.advance(&mut pen, character, self.size)) {
                let mut found = None;
                atlas.with(|atlas| found = self.font.glyph_frame(atlas, glyph, quarter_pixels));
                if let Some((frame, corner)) = found {
                    let corner = line_start + vec2((x * texels_per_unit).round(), 0.0) + corner;
                    let placed = world_from_texels * Affine2::from_translation(corner);
                    batch.push(frame, placed, Geometry::WholeFrame, self.paint, self.position.y);
                }
            }
        }
        batch.text_buffer = text;
    }
}
