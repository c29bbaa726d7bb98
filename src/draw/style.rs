//! What a sprite can have beyond its record: numbers for a material, a margin and a gradient.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use crate::geom::Color;

/// Settings that [`Painter::draw_styled`](crate::Painter::draw_styled) gives to any sprite, mesh, shape, text or puppet.
/// Styles that differ share a draw call.
///
/// ```
/// # use kineograph::{Atlas, Batch, Camera, Color, Rect, Screen, Shape, glam::Vec2};
/// # let mut atlas = Atlas::new();
/// # let mut batch = Batch::new();
/// # let mut painter = batch.begin(&mut atlas, Screen::new(800, 600), &Camera::default());
/// use kineograph::draw::Style;
///
/// let dusk = Style::new().gradient((Vec2::ZERO, Color::hex(0x203070)), (Vec2::Y, Color::hex(0xf09050)));
/// painter.draw_styled(Shape::rect(Rect::new(0.0, 0.0, 800.0, 600.0)), dusk);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias = "instance data", alias = "vertex colors")]
pub struct Style(pub(super) StyleRecord);

/// Twin: `StyleRecord` in `shaders/sprite/record.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StyleRecord {
    pub parameters: Vec4,
    pub gradient_start: Vec2,
    /// From the start to the end, divided by that distance squared.
    pub gradient_slope: Vec2,
    pub start_color: Color,
    pub end_color: Color,
    pub margin: f32,
    pub padding: u32,
}

impl Default for Style {
    fn default() -> Self {
        Self::new()
    }
}

impl Style {
    /// A style that changes nothing.
    pub fn new() -> Self {
        Self(StyleRecord { start_color: Color::WHITE, end_color: Color::WHITE, ..Zeroable::zeroed() })
    }

    /// Four numbers that a material reads as `fragment.parameters`. One that is not finite becomes 0.
    #[doc(alias = "custom data", alias = "uniforms")]
    pub fn parameters(mut self, parameters: impl Into<Vec4>) -> Self {
        let parameters = parameters.into();
        self.0.parameters = Vec4::select(parameters.is_finite_mask(), parameters, Vec4::ZERO);
        self
    }

    /// Runs a material this many of the frame's pixels beyond each side, for an outline or a glow. `frame_color` is
    /// then transparent outside the frame. A mesh gets no margin, and one that is negative or not finite is 0.
    #[doc(alias = "padding", alias = "expand")]
    pub fn margin(mut self, pixels: f32) -> Self {
        self.0.margin = if pixels.is_finite() { pixels.max(0.0) } else { 0.0 };
        self
    }

    /// Tints it with a colour that changes from one point to another, and stays the same beyond them.
    ///
    /// The points run from (0, 0) at the top left of a frame, a shape or a letter to (1, 1) at its bottom right. So the
    /// gradient turns, flips and bends with it. If they coincide or are not finite, all of it gets the first colour.
    pub fn gradient(mut self, (start, start_color): (Vec2, Color), (end, end_color): (Vec2, Color)) -> Self {
        let slope = (end - start) / start.distance_squared(end);
        if slope.is_finite() {
            self.0.gradient_start = start;
            self.0.gradient_slope = slope;
        } else {
            self.0.gradient_start = Vec2::ZERO;
            self.0.gradient_slope = Vec2::ZERO;
        }
        self.0.start_color = start_color;
        self.0.end_color = end_color;
        self
    }
}
