//! Paints a glyph of a `COLR` table: outlines in layers, with colours and gradients, as Windows's emoji are.

use glam::vec2;
use image::RgbaImage;
use read_fonts::model::glyph::color::{Brush, Color, ColorGlyph, ColorStop, CompositeMode, Extend, PaintSink};
use read_fonts::types::{BoundingBox, GlyphId, Matrix, Point};
use tiny_skia::{
    BlendMode, FillRule, GradientStop, LinearGradient, Mask, Paint, PathBuilder, Pixmap, PixmapPaint, RadialGradient,
    Shader, SpreadMode, SweepGradient, Transform,
};

use super::{Rasterized, checked_size, outline};
use crate::atlas::GlyphPicture;
use crate::draw::text::sfnt::Sfnt;
use crate::error::Cause;
use crate::geom::{Rect, unpremultiply};

pub fn rasterize(file: &Sfnt, glyph: &ColorGlyph<'_>, size: f32) -> Rasterized {
    let damaged = |_| Cause::corrupt("its colour layers are damaged");
    let ink = glyph.extents().map_err(damaged)?;
    let scale = size / file.units_per_em();
    let corner = vec2(ink.x_bearing, -ink.y_bearing) * scale;
    let bounds = Rect { min: corner.floor(), max: (corner + vec2(ink.width, ink.height) * scale).ceil() };
    let Some(size) = checked_size(bounds)? else { return Ok(None) };
    let Some((blank, mut whole)) = Pixmap::new(size.x, size.y).zip(Mask::new(size.x, size.y)) else { return Ok(None) };
    whole.invert();
    let mut canvas = Canvas {
        file,
        palette: file.font.palettes().get(0).map_or(&[], |palette| palette.colors()),
        layer: blank.clone(),
        lower_layers: Vec::new(),
        blank,
        clip: whole,
        outer_clips: Vec::new(),
        transform: Transform::from_row(scale, 0.0, 0.0, -scale, -bounds.min.x, -bounds.min.y),
        outer_transforms: Vec::new(),
        is_colored: false,
    };
    glyph.paint(&mut canvas).map_err(damaged)?;
    let Some(mut image) = RgbaImage::from_raw(size.x, size.y, canvas.layer.take()) else { return Ok(None) };
    unpremultiply(&mut image);
    Ok(Some(GlyphPicture { image, corner: bounds.min, is_colored: canvas.is_colored }))
}

struct Canvas<'a> {
    file: &'a Sfnt,
    palette: &'a [Color],
    layer: Pixmap,
    lower_layers: Vec<Pixmap>,
    blank: Pixmap,
    clip: Mask,
    outer_clips: Vec<Mask>,
    /// From the font's units to pixels.
    transform: Transform,
    outer_transforms: Vec<Transform>,
    /// Whether a colour of the palette was used. A glyph with none takes the text's colour.
    is_colored: bool,
}

impl Canvas<'_> {
    fn push_clip(&mut self, path: Option<tiny_skia::Path>) {
        self.outer_clips.push(self.clip.clone());
        match path {
            Some(path) => self.clip.intersect_path(&path, FillRule::Winding, true, self.transform),
            None => self.clip.clear(),
        }
    }

    fn color(&mut self, palette_index: u16, opacity: f32) -> tiny_skia::Color {
        let mut color = tiny_skia::Color::WHITE;
        if let Some(&Color { red, green, blue, alpha }) = self.palette.get(usize::from(palette_index)) {
            color = tiny_skia::Color::from_rgba8(red, green, blue, alpha);
            self.is_colored = true;
        }
        color.apply_opacity(opacity);
        color
    }

    fn stops(&mut self, stops: &[ColorStop]) -> Vec<GradientStop> {
        stops.iter().map(|stop| GradientStop::new(stop.offset, self.color(stop.palette_index, stop.alpha))).collect()
    }

    fn shader(&mut self, brush: Brush<'_>) -> Option<Shader<'static>> {
        let point = |Point { x, y }| tiny_skia::Point { x, y };
        let transform = self.transform;
        match brush {
            Brush::Solid { palette_index, alpha } => Some(Shader::SolidColor(self.color(palette_index, alpha))),
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                LinearGradient::new(point(p0), point(p1), self.stops(color_stops), spread(extend), transform)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let stops = self.stops(color_stops);
                RadialGradient::new(point(c0), r0.max(0.0), point(c1), r1.max(0.0), stops, spread(extend), transform)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                // The angles are clockwise, and the font's y axis points up.
                let flipped = transform.pre_translate(c0.x, c0.y).pre_scale(1.0, -1.0);
                let stops = self.stops(color_stops);
                SweepGradient::new(tiny_skia::Point::zero(), start_angle, end_angle, stops, spread(extend), flipped)
            }
        }
    }
}

impl PaintSink for Canvas<'_> {
    fn push_transform(&mut self, Matrix { xx, yx, xy, yy, dx, dy }: Matrix<f32>) {
        self.outer_transforms.push(self.transform);
        self.transform = self.transform.pre_concat(Transform::from_row(xx, yx, xy, yy, dx, dy));
    }

    fn pop_transform(&mut self) {
        self.transform = self.outer_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        let mut path = PathBuilder::new();
        let mut position = None;
        for [from, to] in outline::edges_of(self.file, glyph.to_u32()).unwrap_or_default() {
            if position.replace(to) != Some(from) {
                path.move_to(from.x, from.y);
            }
            path.line_to(to.x, to.y);
        }
        self.push_clip(path.finish());
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        self.push_clip(tiny_skia::Rect::from_ltrb(x_min, y_min, x_max, y_max).map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        if let Some(outer) = self.outer_clips.pop() {
            self.clip = outer;
        }
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let whole = tiny_skia::Rect::from_xywh(0.0, 0.0, self.layer.width() as f32, self.layer.height() as f32);
        if let Some((shader, whole)) = self.shader(brush).zip(whole) {
            self.layer.fill_rect(whole, &Paint { shader, ..Paint::default() }, Transform::identity(), Some(&self.clip));
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.lower_layers.push(std::mem::replace(&mut self.layer, self.blank.clone()));
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        let Some(lower) = self.lower_layers.pop() else { return };
        let upper = std::mem::replace(&mut self.layer, lower);
        let paint = PixmapPaint { blend_mode: blend_mode(mode), ..PixmapPaint::default() };
        self.layer.draw_pixmap(0, 0, upper.as_ref(), &paint, Transform::identity(), None);
    }
}

fn spread(extend: Extend) -> SpreadMode {
    match extend {
        Extend::Repeat => SpreadMode::Repeat,
        Extend::Reflect => SpreadMode::Reflect,
        _ => SpreadMode::Pad,
    }
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    match mode {
        CompositeMode::Clear => BlendMode::Clear,
        CompositeMode::Src => BlendMode::Source,
        CompositeMode::Dest => BlendMode::Destination,
        CompositeMode::DestOver => BlendMode::DestinationOver,
        CompositeMode::SrcIn => BlendMode::SourceIn,
        CompositeMode::DestIn => BlendMode::DestinationIn,
        CompositeMode::SrcOut => BlendMode::SourceOut,
        CompositeMode::DestOut => BlendMode::DestinationOut,
        CompositeMode::SrcAtop => BlendMode::SourceAtop,
        CompositeMode::DestAtop => BlendMode::DestinationAtop,
        CompositeMode::Xor => BlendMode::Xor,
        CompositeMode::Plus => BlendMode::Plus,
        CompositeMode::Screen => BlendMode::Screen,
        CompositeMode::Overlay => BlendMode::Overlay,
        CompositeMode::Darken => BlendMode::Darken,
        CompositeMode::Lighten => BlendMode::Lighten,
        CompositeMode::ColorDodge => BlendMode::ColorDodge,
        CompositeMode::ColorBurn => BlendMode::ColorBurn,
        CompositeMode::HardLight => BlendMode::HardLight,
        CompositeMode::SoftLight => BlendMode::SoftLight,
        CompositeMode::Difference => BlendMode::Difference,
        CompositeMode::Exclusion => BlendMode::Exclusion,
        CompositeMode::Multiply => BlendMode::Multiply,
        CompositeMode::HslHue => BlendMode::Hue,
        CompositeMode::HslSaturation => BlendMode::Saturation,
        CompositeMode::HslColor => BlendMode::Color,
        CompositeMode::HslLuminosity => BlendMode::Luminosity,
        _ => BlendMode::SourceOver,
    }
}
