//! Panels, and the flow of widgets within them.

use kineograph::Rect;
use kineograph::glam::{Vec2, vec2};

use super::state::{Flow, Id, Ui};
use super::style::{DIM_TEXT, GAP, PADDING, PANEL, ROW_HEIGHT};

const PIXELS_PER_NOTCH: f32 = 3.0 * ROW_HEIGHT;
const MIN_THUMB_HEIGHT: f32 = 24.0;

#[derive(Clone, Copy)]
pub enum Edge {
    Left,
    Top,
    Right,
    Bottom,
}

impl Edge {
    /// Takes a strip off this edge of `area`.
    pub fn cut(self, area: &mut Rect, thickness: f32) -> Rect {
        let mut strip = *area;
        let axis = usize::from(matches!(self, Self::Top | Self::Bottom));
        let thickness = thickness.round().min(area.size()[axis]).max(0.0);
        if matches!(self, Self::Left | Self::Top) {
            area.min[axis] += thickness;
            strip.max[axis] = area.min[axis];
        } else {
            area.max[axis] -= thickness;
            strip.min[axis] = area.max[axis];
        }
        strip
    }
}

impl Ui {
    /// A panel at the top or the bottom of `area` that is as tall as its contents, up to `share` of that area.
    pub fn bar(&mut self, id: Id, edge: Edge, area: &mut Rect, share: f32, contents: impl FnOnce(&mut Self)) {
        let height = self.scrolls.get(id).map_or(0.0, |scroll| scroll.content_height).min(area.size().y * share);
        self.panel(id, edge.cut(area, height), contents);
    }

    /// Begins an area that has no background, and in which the caller places things itself.
    pub fn overlay(&mut self, area: Rect) {
        self.groups.push((area, Vec::new()));
        self.flow = Flow { clip: area, bounds: area, next: area.min, ..Flow::default() };
    }

    pub fn panel(&mut self, id: Id, area: Rect, contents: impl FnOnce(&mut Self)) {
        self.overlay(area);
        self.fill(area, PANEL);
        let mut scroll = self.scrolls.get(id).copied().unwrap_or_default();
        let visible = area.size().y;
        let track = Edge::Right.cut(&mut { area }, PADDING.x);
        let hidden = (scroll.content_height - visible).max(0.0);
        let thumb_height = (visible * visible / scroll.content_height).max(MIN_THUMB_HEIGHT).min(visible);
        scroll.offset -= self.wheel_in(area) * PIXELS_PER_NOTCH;
        if let Some((pointer, _)) = self.drag(id, track) {
            scroll.offset = (pointer.y - area.min.y - thumb_height / 2.0) / (visible - thumb_height).max(1.0) * hidden;
        }
        scroll.offset = scroll.offset.round().clamp(0.0, hidden);
        self.scrolls.insert(id, scroll);

        let bounds = Rect::at(area.min + PADDING - Vec2::Y * scroll.offset, area.size() - 2.0 * PADDING);
        self.flow = Flow { id, clip: area, bounds, next: bounds.min, row_height: 0.0 };
        contents(self);
        self.end_row();
        let used = self.flow.next.y - bounds.min.y;
        let content_height = if used > 0.0 { used - GAP + 2.0 * PADDING.y } else { 0.0 };
        self.is_unsettled |= content_height != scroll.content_height;
        self.scrolls.entry(id).or_default().content_height = content_height;
        if hidden > 0.0 {
            let top = area.min.y + (visible - thumb_height) * scroll.offset / hidden;
            self.fill(Rect::new(track.min.x + 2.0, top, 4.0, thumb_height), DIM_TEXT);
        }
    }

    /// The next space of this size. It starts a new row if this one has no room.
    pub fn allocate(&mut self, size: Vec2) -> Rect {
        let size = size.with_x(size.x.min(self.width()));
        if size.x > self.room() {
            self.end_row();
        }
        let Flow { next, row_height, .. } = &mut self.flow;
        let rect = Rect::at(*next, size);
        next.x = rect.max.x + GAP;
        *row_height = row_height.max(size.y);
        rect
    }

    pub fn end_row(&mut self) {
        let Flow { bounds, next, row_height, .. } = &mut self.flow;
        if *row_height > 0.0 {
            *next = vec2(bounds.min.x, next.y + std::mem::take(row_height) + GAP);
        }
    }

    /// The width of a whole row.
    pub fn width(&self) -> f32 {
        self.flow.bounds.size().x.max(0.0)
    }

    /// The width that is left in this row.
    pub fn room(&self) -> f32 {
        (self.flow.bounds.max.x - self.flow.next.x).max(0.0)
    }

    /// How many cells of this width fit in a row.
    pub fn columns(&self, width: f32) -> usize {
        ((self.width() / width) as usize).max(1)
    }

    /// Rows of `count` cells that are `size` at least. It returns only the visible cells, so any count is fast.
    /// The panel scrolls as far as it must to show the cell `reveal`.
    pub fn cells(&mut self, count: usize, size: Vec2, reveal: Option<usize>) -> Vec<(usize, Rect)> {
        let columns = self.columns(size.x);
        let clip = self.flow.clip;
        let size = size.with_x((self.width() / columns as f32).floor());
        let block = self.allocate(vec2(self.width(), size.y * count.div_ceil(columns) as f32));
        let cell =
            |index: usize| Rect::at(block.min + vec2((index % columns) as f32, (index / columns) as f32) * size, size);
        if let Some(wanted) = reveal.map(cell) {
            let distance = (wanted.max.y - clip.max.y).max(0.0).min(wanted.min.y - clip.min.y);
            self.scrolls.entry(self.flow.id).or_default().offset += distance;
            self.is_unsettled = true;
        }
        let rows_above = |y: f32| (y - block.min.y) / size.y;
        let first = rows_above(clip.min.y) as usize * columns;
        let end = rows_above(clip.max.y).ceil() as usize * columns;
        (first..end.min(count)).map(|index| (index, cell(index))).collect()
    }
}
