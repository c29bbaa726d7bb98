//! One drawing of a map, or of some of its layers.

use std::ops::Range;
use std::time::Duration;

use glam::Vec2;

use super::layer::Layer;
use super::level::Map;
use crate::paint::Paint;

/// A [`Map`] at a time, for a `Painter` to draw.
///
/// A tile layer is one draw call, in which the vertex shader finds each cell's tile and frame. In a batch that is
/// sorted by `Sort::LayerThenY`, the visible tiles are sprites instead, and sort by the bottom of their cells.
///
/// There, the tiles of one object, such as a tree, all sort by its lowest pixel. Tiles are one object if they lie side by
/// side in a layer as they do in their tileset, and their pixels touch. A tile with a number as its property `foot` joins
/// no object: it sorts that many cells below the bottom of its own.
///
/// A material colours each tile as it would a sprite. When a zoomed-out layer is drawn as one image of its cells' mean
/// colours, the material gets no companion frames.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct MapAtTime<'a> {
    #[doc(hidden)]
    pub map: &'a Map,
    /// The indices of the first layer to draw, and of the one after the last.
    start: usize,
    end: usize,
    /// In milliseconds.
    #[doc(hidden)]
    pub time: u32,
    #[doc(hidden)]
    pub offset: Vec2,
    #[doc(hidden)]
    pub has_parallax: bool,
    #[doc(hidden)]
    pub is_in_full_detail: bool,
    #[doc(hidden)]
    pub paint: Paint,
}

impl Map {
    /// The map's visible layers, with tile animations at `time`. Animations restart every 49.7 days.
    pub fn at_time(&self, time: Duration) -> MapAtTime<'_> {
        let time = time.as_millis() as u32;
        MapAtTime {
            map: self,
            start: 0,
            end: self.layers.len(),
            time,
            offset: Vec2::ZERO,
            has_parallax: true,
            is_in_full_detail: false,
            paint: Paint::DEFAULT,
        }
    }
}

impl<'a> MapAtTime<'a> {
    /// Draws only the [layer](Map::layer) or group of this name, so that sprites can go between layers. If there is
    /// none, it draws nothing, and a notice lists the layers that there are.
    pub fn only(self, name: &str) -> Self {
        self.within(self.range_of(name))
    }

    /// Draws only the layers under the one of this name. If there is none, it draws them all, with a notice.
    pub fn below(self, name: &str) -> Self {
        self.within(0..self.range_of(name).start)
    }

    /// Draws only the layers over the layer or group of this name. If there is none, it draws nothing, with a notice.
    /// `above("ground").below("roofs")` draws the layers between those two.
    pub fn above(self, name: &str) -> Self {
        self.within(self.range_of(name).end..self.end)
    }

    /// A missing layer gives an empty range at the top.
    fn range_of(&self, name: &str) -> Range<usize> {
        let count = self.map.layers.len();
        self.map.find_or_notice(name).map_or(count..count, |index| self.map.with_members(index))
    }

    fn within(self, range: Range<usize>) -> Self {
        Self { start: self.start.max(range.start), end: self.end.min(range.end), ..self }
    }

    #[doc(hidden)]
    pub fn layers(&self) -> &'a [Layer] {
        self.map.layers.get(self.start..self.end).unwrap_or_default()
    }

    /// Moves the whole map.
    pub fn offset(mut self, offset: Vec2) -> Self {
        self.offset = offset;
        self
    }

    /// Keeps every layer where the editor shows it, wherever the camera is.
    pub fn without_parallax(mut self) -> Self {
        self.has_parallax = false;
        self
    }

    /// Draws individual tiles as long as a cell covers at least a pixel. By default, once cells shrink to 4 pixels, a
    /// large layer is drawn as one image of its cells' mean colours, which is much faster.
    pub fn in_full_detail(mut self) -> Self {
        self.is_in_full_detail = true;
        self
    }

    crate::paint_methods!();
}
