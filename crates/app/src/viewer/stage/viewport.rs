//! Zoom and pan.

use kineograph::Rect;
use kineograph::glam::Vec2;

use crate::viewer::settings::ZOOM_RANGE;

/// The zoom levels of the keys and the wheel, in physical pixels per texel.
const ZOOM_LEVELS: [f32; 20] =
    [0.03125, 0.0625, 0.125, 0.25, 0.5, 0.75, 1., 2., 3., 4., 5., 6., 8., 12., 16., 24., 32., 48., 64., 128.];

#[derive(Clone, Copy)]
pub struct Viewport {
    /// `None` fits the pane.
    chosen_zoom: Option<f32>,
    fitted_zoom: f32,
    pub scale_factor: f32,
    /// From the centre of a pane to the centre of the frame.
    pan: Vec2,
    /// The fraction of a wheel notch that a touchpad has scrolled so far.
    wheel_remainder: f32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { chosen_zoom: None, fitted_zoom: 1.0, scale_factor: 1.0, pan: Vec2::ZERO, wheel_remainder: 0.0 }
    }
}

impl Viewport {
    pub fn zoom(&self) -> f32 {
        self.chosen_zoom.unwrap_or(self.fitted_zoom)
    }

    /// Also centres the frame. `None` fits it.
    pub fn set_zoom(&mut self, zoom: Option<f32>) {
        self.chosen_zoom = zoom;
        self.pan = Vec2::ZERO;
    }

    /// Finds the zoom at which `size` fits in `room`.
    pub fn find_fit(&mut self, room: Vec2, size: Vec2, scale_factor: f32) {
        let fit = ((room * scale_factor).round().max(Vec2::ONE) / size).min_element();
        self.fitted_zoom = if fit >= 1.0 { fit.floor() } else { fit } / scale_factor;
        self.scale_factor = scale_factor;
    }

    pub fn pan(&mut self, by: Vec2) {
        self.pan += by;
    }

    /// Zooms by one level for each notch, around `anchor`, which is relative to the pane's centre.
    pub fn zoom_by(&mut self, notches: f32, anchor: Vec2) {
        let old = self.zoom();
        let total = self.wheel_remainder + notches;
        self.wheel_remainder = total.fract();
        let levels = ZOOM_LEVELS.into_iter().map(|level| level / self.scale_factor);
        let new = match total as isize {
            0 => return,
            steps @ 1.. => levels.filter(|level| *level > old * 1.001).take(steps.unsigned_abs()).last(),
            steps => levels.rev().filter(|level| *level < old / 1.001).take(steps.unsigned_abs()).last(),
        };
        self.zoom_to(new.unwrap_or(old), anchor);
    }

    /// Zooms smoothly, as a pinch does.
    pub fn scale_by(&mut self, factor: f32, anchor: Vec2) {
        self.zoom_to(self.zoom() * factor, anchor);
    }

    fn zoom_to(&mut self, zoom: f32, anchor: Vec2) {
        let old = self.zoom();
        let new = zoom.clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
        self.chosen_zoom = Some(new);
        self.pan = anchor + (self.pan - anchor) * new / old;
    }

    /// The position of a frame's top-left corner, snapped to a physical pixel so that the frame stays sharp.
    pub fn corner(&self, area: Rect, size: Vec2) -> Vec2 {
        let corner = area.center() + self.pan - size * self.zoom() / 2.0;
        (corner * self.scale_factor + 0.01).floor() / self.scale_factor
    }
}
