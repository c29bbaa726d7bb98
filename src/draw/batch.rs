//! The list of sprites for one view, in the form that the GPU reads.

use std::ops::Range;
use std::time::Duration;

use bytemuck::Zeroable;
use glam::{Affine2, Vec2};

use super::record::{Compact, DETAILED, Detail, Record};
use super::sort::{Sort, Sorter};
use super::{Painter, retained};
use crate::atlas::Atlas;
use crate::geom::{Blend, Camera, Color, Rect, Screen};
use crate::id::{FrameId, MaterialId};

/// How a frame's pixels are read when they do not match the screen's one to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Bilinear: smooth.
    #[default]
    Linear,
    /// The nearest pixel: hard squares, of uneven size unless the zoom is a whole number.
    Nearest,
    /// Hard squares with anti-aliased edges, which keep their size and do not shimmer at any zoom.
    PixelArt,
}

/// Which part of a frame is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outline {
    Whole,
    Cut(Rect),
    /// A rounded box from the origin, filled inwards to the depth of `stroke`.
    Box {
        size: Vec2,
        corner_radius: f32,
        stroke: f32,
    },
}

/// All that decides how a quad is coloured and ordered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Paint {
    pub color: Color,
    pub flash: Color,
    pub blend: Blend,
    pub material: Option<MaterialId>,
    pub layer: i16,
}

impl Paint {
    pub const PLAIN: Self =
        Self { color: Color::WHITE, flash: Color::TRANSPARENT, blend: Blend::Alpha, material: None, layer: 0 };
}

/// Where a run's pictures come from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Source {
    #[default]
    Atlas,
    /// The render target with this serial number.
    Target(u32),
    /// The batch's retained layer at this index. The run is one blank record that keeps its place.
    Layer(u32),
}

/// What cannot change within a draw call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct State {
    pub source: Source,
    pub material: Option<MaterialId>,
    pub blend: Blend,
}

/// Where each run of records with one state begins.
#[derive(Clone, Debug, Default)]
pub(super) struct Runs {
    /// The first run is implied: it begins at 0 with the default state.
    starts: Vec<(usize, State)>,
    current: State,
    /// Whether that is not the default one: a single test, for the usual sprite.
    is_special: bool,
}

impl Runs {
    #[inline]
    pub fn enter(&mut self, index: usize, state: State) {
        if state != self.current {
            (self.current, self.is_special) = (state, state != State::default());
            self.starts.push((index, state));
        }
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        (self.current, self.is_special) = (State::default(), false);
    }

    /// The runs that are not empty, among `count` records.
    pub fn iter(&self, count: usize) -> impl Iterator<Item = (Range<usize>, State)> {
        let starts = std::iter::once((0, State::default())).chain(self.starts.iter().copied());
        let ends = self.starts.iter().map(|(start, _)| *start).chain([count]);
        starts.zip(ends).map(|((start, state), end)| (start..end, state)).filter(|(run, _)| !run.is_empty())
    }

    /// The state of the record at `index`.
    pub fn state_of(&self, index: usize) -> State {
        let begun = self.starts.partition_point(|(start, _)| *start <= index);
        begun.checked_sub(1).map_or_else(State::default, |run| self.starts[run].1)
    }
}

/// The sprites of one view, with its camera and settings.
///
/// Keep it from frame to frame: once it has grown, filling it allocates nothing.
/// A [`Canvas`](crate::Canvas) does that for a scene.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The sprites, for as long as every one fits; from the first that does not, they are all `records`.
    pub(crate) compact: Vec<Compact>,
    is_compact: bool,
    pub(crate) records: Vec<Record>,
    pub(crate) details: Vec<Detail>,
    /// Each retained layer, and the time to show it at.
    pub(crate) layers: Vec<(retained::Shared, Duration)>,
    pub(crate) mipmaps: bool,
    pub(crate) meshes: bool,
    pub(crate) camera: Camera,
    pub(crate) screen: Screen,
    pub(crate) filter: Filter,
    pub(crate) snap: bool,
    pub(super) scissor: Option<Rect>,
    pub(super) runs: Runs,
    pub(super) sorter: Sorter,
    /// Where text is formatted.
    pub(super) letters: String,
}

impl Default for Batch {
    fn default() -> Self {
        Self::new()
    }
}

impl Batch {
    /// An empty batch.
    pub fn new() -> Self {
        Self {
            compact: Vec::new(),
            is_compact: true,
            records: Vec::new(),
            details: Vec::new(),
            layers: Vec::new(),
            mipmaps: false,
            meshes: false,
            camera: Camera::default(),
            screen: Screen::new(0, 0),
            filter: Filter::Linear,
            snap: false,
            scissor: None,
            runs: Runs::default(),
            sorter: Sorter::default(),
            letters: String::new(),
        }
    }

    /// Empties the batch and starts to fill it, for a target of the size of `screen`.
    /// The batch is complete when the painter is dropped. Text adds its letters to `atlas`, which
    /// drops those that go unused for long: fill a batch with text in it for every frame.
    pub fn begin<'a>(&'a mut self, atlas: &'a mut Atlas, screen: Screen, camera: &Camera) -> Painter<'a> {
        self.compact.clear();
        self.is_compact = true;
        self.records.clear();
        self.details.clear();
        self.layers.clear();
        self.runs.clear();
        self.sorter.begin(Sort::None, 0);
        (self.camera, self.screen) = (*camera, screen);
        (self.filter, self.scissor) = (Filter::Linear, None);
        (self.mipmaps, self.meshes, self.snap) = (false, false, false);
        atlas.age_glyphs();
        Painter { batch: self, atlas }
    }

    /// Adds a quad. `y` is its place in a sort by height.
    #[inline(always)]
    pub(super) fn push(&mut self, frame: FrameId, world_from_frame: Affine2, outline: Outline, paint: Paint, y: f32) {
        let is_usual = matches!(outline, Outline::Whole)
            && matches!(
                paint,
                Paint { flash: Color { a: 0, .. }, blend: Blend::Alpha | Blend::Add, material: None, .. }
            );
        if self.is_compact {
            match Compact::new(world_from_frame, frame.serial(), paint).filter(|_| is_usual && frame.is_plain()) {
                Some(compact) => return self.compact.push(compact),
                None => self.expand(),
            }
        }
        let word = if is_usual && frame.is_plain() && !self.runs.is_special {
            frame.serial()
        } else {
            self.prepare_for(
                (frame.serial(), frame.target(), frame.has_mipmaps()),
                outline,
                (paint.flash, paint.blend, paint.material),
            )
        };
        self.sorter.note(paint.layer, y);
        self.records.push(Record::new(world_from_frame, word, paint));
    }

    /// Changes to whole records.
    #[cold]
    #[inline(never)]
    pub(super) fn expand(&mut self) {
        self.is_compact = false;
        self.records.extend(self.compact.drain(..).map(Compact::expanded));
    }

    pub(crate) fn len(&self) -> usize {
        self.compact.len() + self.records.len()
    }

    #[inline]
    pub(super) fn record(&self, index: usize) -> Record {
        if self.is_compact { self.compact[index].expanded() } else { self.records[index] }
    }

    /// Does what few sprites need, and returns the next record's word.
    /// It takes no whole frame or paint, which would have every sprite written to the stack.
    #[cold]
    #[inline(never)]
    pub(super) fn prepare_for(
        &mut self,
        (serial, target, mipmaps): (u32, Option<u32>, bool),
        outline: Outline,
        (flash, blend, material): (Color, Blend, Option<MaterialId>),
    ) -> u32 {
        let source = target.map_or(Source::Atlas, Source::Target);
        let blend = if blend == Blend::Add { Blend::Alpha } else { blend };
        self.runs.enter(self.records.len(), State { source, material, blend });
        self.mipmaps |= mipmaps;
        let (area, corner_radius, stroke) = match outline {
            Outline::Whole if flash.a == 0 => return serial,
            Outline::Whole => ([Vec2::ZERO; 2], 0.0, 0.0),
            Outline::Cut(area) => ([area.min, area.max], 0.0, 0.0),
            Outline::Box { size, corner_radius, stroke } => ([Vec2::ZERO, size], corner_radius, stroke),
        };
        self.details.push(Detail { area, serial, flash, corner_radius, stroke });
        DETAILED | (self.details.len() - 1) as u32
    }

    pub(super) fn push_layer(&mut self, layer: retained::Shared, time: Duration) {
        self.expand();
        self.runs
            .enter(self.records.len(), State { source: Source::Layer(self.layers.len() as u32), ..State::default() });
        self.sorter.note(i16::MIN, f32::NEG_INFINITY);
        self.records.push(Record::zeroed());
        self.layers.push((layer, time));
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = (Range<usize>, State)> {
        self.runs.iter(self.len())
    }

    /// A rectangle of the world outside which no sprite can touch a pixel, even if it is snapped.
    pub(crate) fn reach(&self) -> Rect {
        let pixel = self.camera.to_world(self.screen, Vec2::ONE / self.screen.scale_factor)
            - self.camera.to_world(self.screen, Vec2::ZERO);
        self.camera.visible(self.screen).grown(pixel.length())
    }

    /// The whole physical pixels that may be drawn to; `None` if there are none.
    pub(crate) fn clip_rect(&self) -> Option<Rect> {
        let mut area = Rect::at(Vec2::ZERO, self.screen.pixels.as_vec2());
        let limits = [self.camera.viewport, self.scissor].into_iter().flatten();
        for limit in limits.map(|logical| self.screen.physical(logical)).chain([self.camera.frame(self.screen).0]) {
            area = area.intersection(Rect { min: limit.min.round(), max: limit.max.round() })?;
        }
        Some(area)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clipped(scissor: Rect) -> Option<Rect> {
        let mut batch = Batch::new();
        drop(batch.begin(&mut Atlas::new(), Screen::new(64, 64), &Camera::default()).scissor(scissor));
        batch.clip_rect()
    }

    #[test]
    fn a_scissor_is_clipped_to_the_target() {
        assert_eq!(clipped(Rect::new(32.0, 32.0, 100.0, 100.0)), Some(Rect::new(32.0, 32.0, 32.0, 32.0)));
        assert_eq!(clipped(Rect::new(-8.0, -8.0, 10.0, 10.0)), Some(Rect::new(0.0, 0.0, 2.0, 2.0)));
        assert_eq!(clipped(Rect::new(64.0, 0.0, 10.0, 10.0)), None);
        assert_eq!(clipped(Rect::new(0.0, 0.0, f32::NAN, 10.0)), None);
    }
}
