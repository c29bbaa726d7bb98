//! The mapping from the world to the pixels of a window or texture.

use glam::{Affine2, UVec2, Vec2};

use super::Rect;

/// The size of whatever is drawn into: a window, an image or a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    /// The size in physical pixels.
    pub pixels: UVec2,
    /// Physical pixels per logical pixel.
    pub scale_factor: f32,
}

impl Screen {
    /// A screen with a scale factor of 1.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { pixels: UVec2::new(width, height), scale_factor: 1.0 }
    }

    /// Sets [`scale_factor`](Self::scale_factor), as a window reports it. The physical size is unchanged.
    #[must_use]
    pub const fn with_scale_factor(self, scale_factor: f32) -> Self {
        Self { scale_factor, ..self }
    }

    /// The whole screen in logical pixels.
    pub fn rect(self) -> Rect {
        Rect::at(Vec2::ZERO, self.pixels.as_vec2() / self.scale_factor)
    }

    /// Converts a rectangle from logical to physical pixels.
    #[doc(hidden)]
    pub fn physical(self, logical: Rect) -> Rect {
        Rect { min: logical.min * self.scale_factor, max: logical.max * self.scale_factor }
    }
}

/// How a scene that is designed for one resolution is fitted to a screen of another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Scaling {
    /// A unit is a logical pixel, so a larger screen shows more.
    #[default]
    None,
    /// This size is scaled to fit, keeping its aspect ratio. Bars of the background colour fill the rest, unless
    /// `Canvas::letterbox` paints them.
    Letterbox(Vec2),
    /// Like `Letterbox`, but a unit is a whole number of physical pixels. On a screen too small for a factor
    /// of 1 it shrinks to fit.
    Integer(Vec2),
    /// This size is stretched over the whole screen.
    Stretch(Vec2),
}

/// Which part of the world is seen, and where on the screen.
///
/// The default shows logical pixels from the top-left corner. A camera that cannot be inverted,
/// such as one with a zoom of 0 or NaN, shows nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point of the world that appears at `anchor`.
    pub position: Vec2,
    /// Where in the visible area `position` appears: (0, 0) is top-left and (1, 1) bottom-right.
    pub anchor: Vec2,
    /// Magnification about `anchor`.
    pub zoom: f32,
    /// The camera's clockwise rotation about `anchor`, in radians; the world appears to rotate the other way.
    pub angle: f32,
    /// How the visible area is fitted to the viewport.
    pub scaling: Scaling,
    /// The part of the screen to draw in, in logical pixels; all of it by default.
    pub viewport: Option<Rect>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: Vec2::ZERO, anchor: Vec2::ZERO, zoom: 1.0, angle: 0.0, scaling: Scaling::None, viewport: None }
    }
}

impl Camera {
    /// Puts `position` at the centre of the visible area.
    #[must_use]
    pub fn looking_at(self, position: Vec2) -> Self {
        Self { position, anchor: Vec2::splat(0.5), ..self }
    }

    /// Sets [`zoom`](Self::zoom).
    #[must_use]
    pub fn with_zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Sets [`angle`](Self::angle).
    #[must_use]
    pub fn with_angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Sets [`scaling`](Self::scaling).
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    /// Sets [`viewport`](Self::viewport).
    #[must_use]
    pub fn with_viewport(self, viewport: Rect) -> Self {
        Self { viewport: Some(viewport), ..self }
    }

    /// Where a point of the world appears, in logical pixels.
    #[doc(alias("project", "world_to_screen"))]
    pub fn to_screen(&self, screen: Screen, world: Vec2) -> Vec2 {
        self.pixels_from_world(screen).transform_point2(world) / screen.scale_factor
    }

    /// The point of the world under a logical pixel; NaN if the camera shows nothing.
    #[doc(alias("unproject", "screen_to_world"))]
    pub fn to_world(&self, screen: Screen, logical: Vec2) -> Vec2 {
        self.world_from_pixels(screen).transform_point2(logical * screen.scale_factor)
    }

    /// The axis-aligned bounding box, in the world, of everything that is visible.
    pub fn visible(&self, screen: Screen) -> Rect {
        self.pixel_area(screen).0.transformed(self.world_from_pixels(screen))
    }

    /// The area that is drawn into, in physical pixels, and the physical pixels per world unit before zooming.
    #[doc(hidden)]
    pub fn pixel_area(&self, screen: Screen) -> (Rect, Vec2) {
        let whole = Rect::at(Vec2::ZERO, screen.pixels.as_vec2());
        let area = self.viewport.map_or(whole, |viewport| screen.physical(viewport));
        let fit_scale = |size: Vec2| (area.size() / size).min_element();
        let centered = |size: Vec2, factor: f32| {
            let corner = Rect::around(area.center(), size * factor).min.round();
            (Rect::at(corner, size * factor), Vec2::splat(factor))
        };
        match self.scaling {
            Scaling::None => (area, Vec2::splat(screen.scale_factor)),
            Scaling::Stretch(size) => (area, area.size() / size),
            Scaling::Integer(size) if fit_scale(size) >= 1.0 => centered(size, fit_scale(size).floor()),
            Scaling::Integer(size) | Scaling::Letterbox(size) => centered(size, fit_scale(size)),
        }
    }

    #[doc(hidden)]
    pub fn pixels_from_world(&self, screen: Screen) -> Affine2 {
        let (area, pixels_per_unit) = self.pixel_area(screen);
        Affine2::from_translation(area.min + area.size() * self.anchor)
            * Affine2::from_scale(pixels_per_unit * self.zoom)
            * Affine2::from_angle(-self.angle)
            * Affine2::from_translation(-self.position)
    }

    fn world_from_pixels(&self, screen: Screen) -> Affine2 {
        let forward = self.pixels_from_world(screen);
        if forward.is_finite() && forward.matrix2.determinant().is_normal() { forward.inverse() } else { Affine2::NAN }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use glam::vec2;

    use super::*;

    const SCREEN: Screen = Screen::new(800, 600);

    #[test]
    fn it_pans_zooms_and_rotates_about_its_position() {
        let camera = Camera::default().looking_at(vec2(10.0, 20.0)).with_zoom(2.0).with_angle(FRAC_PI_2);
        // The camera is rotated clockwise, so what lay to its right is now above.
        let seen = camera.to_screen(SCREEN, vec2(15.0, 20.0));
        assert!(seen.abs_diff_eq(vec2(400.0, 290.0), 1e-3), "{seen}");
        assert!(camera.to_world(SCREEN, seen).abs_diff_eq(vec2(15.0, 20.0), 1e-3));
        assert!(camera.visible(SCREEN).size().abs_diff_eq(vec2(300.0, 400.0), 1e-2));
    }

    #[test]
    fn each_scaling_fills_the_screen_its_own_way() {
        let size = vec2(320.0, 180.0);
        let area = |scaling, screen| Camera::default().with_scaling(scaling).pixel_area(screen).0;
        assert_eq!(area(Scaling::Letterbox(size), SCREEN), Rect::new(0.0, 75.0, 800.0, 450.0));
        assert_eq!(area(Scaling::Integer(size), SCREEN), Rect::new(80.0, 120.0, 640.0, 360.0));
        assert_eq!(area(Scaling::Integer(size), Screen::new(160, 90)), Rect::new(0.0, 0.0, 160.0, 90.0));
        let stretched = Camera::default().with_scaling(Scaling::Stretch(size));
        assert!(stretched.to_screen(SCREEN, size).abs_diff_eq(vec2(800.0, 600.0), 1e-3));
    }

    #[test]
    fn integer_scaling_counts_physical_pixels() {
        let screen = Screen { scale_factor: 1.5, ..Screen::new(1200, 900) };
        let camera = Camera::default().with_scaling(Scaling::Integer(vec2(320.0, 180.0)));
        assert_eq!(camera.pixel_area(screen).1, Vec2::splat(3.0));
    }

    #[test]
    fn a_camera_that_cannot_be_inverted_has_no_world_point() {
        for zoom in [0.0, f32::NAN, f32::INFINITY] {
            assert!(Camera::default().with_zoom(zoom).to_world(SCREEN, Vec2::ONE).is_nan());
        }
    }
}
