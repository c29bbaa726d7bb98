//! The part of the world that a batch sees, and the pixels that it may draw to.

use glam::{UVec2, Vec2};

use super::Batch;
use crate::geom::Rect;

/// Where a batch is drawn in its render pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Output {
    /// The whole pixels of the attachment that may be drawn to.
    pub area: Rect,
    /// The attachment's size.
    pub size: UVec2,
    /// From the screen's pixels to the attachment's. It is zero except for a group.
    pub shift: Vec2,
}

impl Batch {
    /// A rectangle of the world outside which no sprite can touch a pixel, even if it is snapped.
    pub(crate) fn cull_bounds(&self) -> Rect {
        self.view_grown_by(1.0)
    }

    pub(super) fn view_grown_by(&self, pixels: f32) -> Rect {
        let pixel = self.camera.to_world(self.screen, Vec2::ONE / self.screen.scale_factor)
            - self.camera.to_world(self.screen, Vec2::ZERO);
        let margin = self.nesting.map_or(0.0, |nesting| nesting.margin);
        self.camera.visible(self.screen).grown((pixels + margin) * pixel.length())
    }

    /// The part of [`cull_bounds`](Self::cull_bounds) that the scissor leaves; `None` if there is none.
    pub(crate) fn scissored_bounds(&self) -> Option<Rect> {
        let world_from_pixels = self.camera.pixels_from_world(self.screen).inverse();
        self.clip_rect()?.grown(1.0).transformed(world_from_pixels).intersection(self.cull_bounds())
    }

    /// The camera's viewport, rounded to physical pixels as [`clip_rect`](Self::clip_rect) is.
    pub(crate) fn viewport_pixels(&self) -> Rect {
        let area = self.screen.physical(self.camera.viewport.unwrap_or(self.screen.rect()));
        Rect { min: area.min.round(), max: area.max.round() }
    }

    /// Where it is drawn, unless it is the content of a group. `None` if that is nowhere.
    pub(crate) fn output(&self) -> Option<Output> {
        Some(Output { area: self.clip_rect()?, size: self.screen.pixels, shift: Vec2::ZERO })
    }

    /// The whole physical pixels that may be drawn to; `None` if there are none. A group's may lie beyond the screen.
    pub(crate) fn clip_rect(&self) -> Option<Rect> {
        let mut area = Rect::at(Vec2::ZERO, self.screen.pixels.as_vec2());
        let viewport = self.camera.viewport.map(|logical| self.screen.physical(logical));
        let scissor = self.scissor.map(|logical| self.screen.physical(logical));
        let (camera_area, _) = self.camera.pixel_area(self.screen);
        for limit in [viewport, scissor, Some(camera_area)].into_iter().flatten() {
            area = area.intersection(Rect { min: limit.min.round(), max: limit.max.round() })?;
        }
        Some(area.grown(self.nesting.map_or(0.0, |nesting| nesting.margin)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::Screen;

    fn clipped(scissor: Rect) -> Option<Rect> {
        Batch { screen: Screen::new(64, 64), scissor: Some(scissor), ..Batch::new() }.clip_rect()
    }

    #[test]
    fn a_scissor_is_clipped_to_the_target() {
        assert_eq!(clipped(Rect::new(32.0, 32.0, 100.0, 100.0)), Some(Rect::new(32.0, 32.0, 32.0, 32.0)));
        assert_eq!(clipped(Rect::new(-8.0, -8.0, 10.0, 10.0)), Some(Rect::new(0.0, 0.0, 2.0, 2.0)));
        assert_eq!(clipped(Rect::new(64.0, 0.0, 10.0, 10.0)), None);
        assert_eq!(clipped(Rect::new(0.0, 0.0, f32::NAN, 10.0)), None);
    }
}
