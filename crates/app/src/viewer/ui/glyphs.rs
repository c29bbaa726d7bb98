//! Draws text in columns, as a terminal does. Characters that the built-in font lacks come from the system's fonts.

use std::collections::HashMap;

use kineograph::glam::{UVec2, Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Color, Context, Font, Frame, FrameId, Painter, Sheet, Sprite, Text};

use super::style::{CHAR_WIDTH, LINE_HEIGHT, TEXT_SIZE};
use crate::viewer::text::character_columns;

/// Wide enough for any character.
const CELL: Vec2 = vec2(2.0 * CHAR_WIDTH, LINE_HEIGHT);
/// A Chinese character is as wide as its font size, and has two columns to fill.
const FALLBACK_SIZE: f32 = 14.0;

pub struct Glyphs {
    font: Font,
    rasterize: fn(char, f32, UVec2) -> Option<RgbaImage>,
    /// Keyed by the character and the bits of the scale factor.
    fallbacks: HashMap<(char, u32), Option<FrameId>>,
}

impl Glyphs {
    pub fn new(rasterize: fn(char, f32, UVec2) -> Option<RgbaImage>) -> Self {
        Self { font: Font::default(), rasterize, fallbacks: HashMap::new() }
    }

    /// Gets the characters of a text ready to draw.
    pub fn load(&mut self, text: &str, cx: &mut Context) {
        let scale = cx.screen().scale_factor;
        for character in text.chars().filter(|character| !character.is_ascii() && !self.font.has_glyph(*character)) {
            self.fallbacks.entry((character, scale.to_bits())).or_insert_with(|| {
                let image = (self.rasterize)(character, FALLBACK_SIZE * scale, (CELL * scale).ceil().as_uvec2())?;
                Some(cx.atlas.add(Sheet::new([Frame::new(character, image)]).ok()?).ok()?.frames()[0])
            });
        }
    }

    pub fn draw(&self, painter: &mut Painter<'_>, text: &str, at: Vec2, color: Color) {
        let mut at = at.round();
        let scale = painter.screen().scale_factor;
        if text.is_ascii() {
            return painter.draw(Text::new(text).size(TEXT_SIZE).at(at).color(color));
        }
        for character in text.chars() {
            let columns = character_columns(character);
            // A combining mark goes over the character before it.
            let corner = at - Vec2::X * if columns == 0 { CHAR_WIDTH } else { 0.0 };
            match self.fallbacks.get(&(character, scale.to_bits())) {
                Some(Some(frame)) => {
                    painter.draw(
                        Sprite::new(*frame).at((corner * scale).round() / scale).scale(scale.recip()).color(color),
                    );
                }
                Some(None) if columns == 0 => {}
                _ => painter.draw(Text::new(character).size(TEXT_SIZE).at(corner).color(color)),
            }
            at.x += columns as f32 * CHAR_WIDTH;
        }
    }
}
