//! Draws a group's content into a batch of its own, and finds a place for its picture.

use glam::{Affine2, Vec2};

use crate::atlas::Atlas;
use crate::draw::batch::{Batch, Geometry};
use crate::draw::footprint::Footprints;
use crate::draw::record::SourceRect;
use crate::draw::{Draw, Painter, Sort, Source};
use crate::geom::Rect;
use crate::id::TargetId;
use crate::paint::Paint;

/// How a batch lies within groups.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::draw) struct Nesting {
    /// The number of groups around it.
    pub depth: u32,
    /// How many whole pixels beyond the view it must be drawn, since outlines reach in from there.
    pub margin: f32,
}

/// The pixels that a picture covers.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// Those of its content, and this many more on each side.
    Margin(f32),
    Exactly(Rect),
}

/// What a group's content looks like.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    /// Whole pixels of the screen.
    pub area: Rect,
    pub page: TargetId,
    /// From the screen's pixels to the page's.
    pub shift: Vec2,
    /// The sort layer and the key of its frontmost member, if it was sorted.
    front: Option<(i16, f32)>,
    paint: Paint,
}

impl Painter<'_> {
    /// `None` if nothing of it can be seen.
    pub(super) fn capture(&mut self, extent: Extent, sort: Option<Sort>, content: impl Draw) -> Option<Picture> {
        let outer = self.batch.nesting.unwrap_or_default();
        let margin = if let Extent::Margin(margin) = extent { margin } else { 0.0 };
        let nesting = Nesting { depth: outer.depth + 1, margin: outer.margin + margin };
        let groups = self.batch.groups.get_or_insert_default().clone();
        let (slot, mut batch) = groups.lock().take_batch();
        batch.restart_within(self.batch, Some(nesting));
        batch.sorter.begin(sort.unwrap_or(self.batch.sorter.sort));

        let mut painter = Painter { batch: &mut batch, atlas: self.atlas.reborrow(), is_part: false };
        content.draw(&mut painter);
        let front = painter.batch.sorter.front();
        drop(painter);
        batch.groups = None;

        let mut picture = None;
        self.atlas.with(|atlas| {
            let area = match extent {
                Extent::Margin(margin) => bounds(&batch, atlas, margin),
                Extent::Exactly(area) => Some(area),
            };
            picture = area.and_then(|area| {
                let (page, shift) = groups.lock().place(slot, area, nesting.depth, batch.group_format, atlas)?;
                Some(Picture { area, page, shift, front, paint: Paint::DEFAULT })
            });
        });
        groups.lock().return_batch(slot, batch);
        picture
    }
}

/// The whole pixels in view that a finished batch may touch, with a margin.
fn bounds(batch: &Batch, atlas: &Atlas, margin: f32) -> Option<Rect> {
    let reach = batch.clip_rect()?;
    let footprints = Footprints {
        stream: &batch.stream,
        styles: &batch.styles,
        atlas,
        pixels_from_world: batch.pixels_from_world,
        snaps_to_pixels: batch.snap_to_pixels,
    };
    let mut bounds = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
    for run in batch.runs() {
        // Only the shader knows where its sprites are.
        if let Source::Resident(_) = run.state.source {
            return Some(reach);
        }
        for index in 0..run.count {
            let footprint = footprints.of(run.address(index, &batch.list));
            if let Some(seen) = footprint.and_then(|footprint| footprint.intersection(reach)) {
                bounds = bounds.union(seen);
            }
        }
    }
    Rect { min: bounds.min.floor(), max: bounds.max.ceil() }.grown(margin).intersection(reach)
}

impl Picture {
    pub fn painted(self, paint: Paint) -> Self {
        Self { paint, ..self }
    }
}

impl Draw for Picture {
    fn draw(self, painter: &mut Painter<'_>) {
        let Self { area, page, shift, front, mut paint } = self;
        let placement = painter.batch.pixels_from_world.inverse() * Affine2::from_translation(area.min);
        let (layer, y) = front.unwrap_or_else(|| (0, Rect::at(Vec2::ZERO, area.size()).transformed(placement).max.y));
        if paint.layer == 0 {
            paint.layer = layer;
        }
        let window = SourceRect { min: area.min + shift, max: area.max + shift };
        painter.batch.push(page.frame(), placement, Geometry::Window(window), paint, y);
    }
}
