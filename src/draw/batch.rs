//! The list of sprites for one view, in the form that the GPU reads.

use std::time::Duration;

use bytemuck::Zeroable;
use glam::{Affine2, Vec2};

use super::paint::Paint;
use super::record::{CompactRecord, Detail, Kind, Record, RoundedBox, SourceRect};
use super::retained::SharedStore;
use super::runs::{DrawState, Run, Runs, ShaderTier, TextureSource};
use super::sort::{Sort, Sorter};
use crate::geom::{Blend, Camera, Color, Rect, Screen};
use crate::id::{FrameId, MaterialId, TargetId};

/// How a frame's texels are sampled when they do not match the screen's pixels one to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "sampler", alias = "FilterMode")]
#[non_exhaustive]
pub enum Filter {
    /// Bilinear: smooth.
    #[default]
    Linear,
    /// The nearest texel: hard squares, of uneven size unless the zoom is a whole number.
    #[doc(alias = "point")]
    Nearest,
    /// Hard squares with anti-aliased edges, which keep their size and do not shimmer at any zoom.
    PixelArt,
}

/// What a quad shows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Geometry {
    WholeFrame,
    SourceRect(SourceRect),
    RoundedBox(RoundedBox),
}

/// The sprites of one view, with its camera and settings. [`begin`](Self::begin) starts to fill it.
///
/// Keep it from frame to frame: once it has grown, filling it allocates nothing.
/// A [`Canvas`](crate::Canvas) does that for a scene.
#[derive(Clone, Debug)]
#[doc(alias = "SpriteBatch", alias = "ID3DXSprite")]
pub struct Batch {
    /// Holds the sprites until one does not fit a compact record. Then they all move to `records`.
    pub(crate) compact: Vec<CompactRecord>,
    is_compact: bool,
    pub(crate) records: Vec<Record>,
    pub(crate) details: Vec<Detail>,
    /// Each retained layer, and the time to show it at.
    pub(crate) retained_layers: Vec<(SharedStore, Duration)>,
    pub(crate) camera: Camera,
    pub(crate) screen: Screen,
    pub(crate) filter: Filter,
    pub(crate) snap_to_pixels: bool,
    pub(super) scissor: Option<Rect>,
    pub(super) runs: Runs,
    pub(super) sorter: Sorter,
    /// Scratch space for formatting text.
    pub(super) text_buffer: String,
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
            retained_layers: Vec::new(),
            camera: Camera::default(),
            screen: Screen::new(0, 0),
            filter: Filter::Linear,
            snap_to_pixels: false,
            scissor: None,
            runs: Runs::default(),
            sorter: Sorter::default(),
            text_buffer: String::new(),
        }
    }

    /// Empties the batch, and keeps its memory.
    pub(super) fn reset(&mut self, screen: Screen, camera: &Camera) {
        self.compact.clear();
        self.is_compact = true;
        self.records.clear();
        self.details.clear();
        self.retained_layers.clear();
        self.runs.clear();
        self.sorter.begin(Sort::None, 0);
        (self.camera, self.screen) = (*camera, screen);
        (self.filter, self.scissor, self.snap_to_pixels) = (Filter::Linear, None, false);
    }

    /// Adds a quad. `y` is its key in a sort by y.
    #[inline(always)]
    pub(super) fn push(&mut self, frame: FrameId, world_from_frame: Affine2, geometry: Geometry, paint: Paint, y: f32) {
        let is_usual = matches!(geometry, Geometry::WholeFrame)
            && matches!(
                paint,
                Paint { flash: Color { a: 0, .. }, blend: Blend::Alpha | Blend::Add, material: None, .. }
            );
        if self.is_compact {
            match CompactRecord::new(world_from_frame, frame.serial(), paint).filter(|_| is_usual && frame.is_plain()) {
                Some(compact) => return self.compact.push(compact),
                None => self.expand(),
            }
        }
        let reference = if is_usual && frame.is_plain() && self.runs.is_in_default_state() {
            (Kind::Frame, frame.serial())
        } else {
            self.prepare_unusual(
                (frame.serial(), frame.target(), frame.has_mipmaps()),
                geometry,
                (paint.flash, paint.blend, paint.material),
            )
        };
        self.sorter.add_key(paint.layer, y);
        self.records.push(Record::quad(world_from_frame, reference, paint));
    }

    /// Switches from compact records to whole ones.
    #[cold]
    #[inline(never)]
    pub(super) fn expand(&mut self) {
        self.is_compact = false;
        self.records.extend(self.compact.drain(..).map(CompactRecord::expanded));
    }

    /// Sets the state and adds the detail that the next quad needs, and returns its kind and index.
    /// It takes fields, since passing a whole frame or paint would make every caller write them to the stack.
    #[cold]
    #[inline(never)]
    fn prepare_unusual(
        &mut self,
        (serial, target, mipmaps): (u32, Option<u32>, bool),
        geometry: Geometry,
        (flash, blend, material): (Color, Blend, Option<MaterialId>),
    ) -> (Kind, u32) {
        let (kind, detail) = match geometry {
            Geometry::WholeFrame if flash.a == 0 => (Kind::Frame, None),
            Geometry::WholeFrame => (Kind::Flashed, Some(Detail::new((), serial, flash))),
            Geometry::SourceRect(source) => (Kind::SourceRect, Some(Detail::new(source, serial, flash))),
            Geometry::RoundedBox(shape) => (Kind::RoundedBox, Some(Detail::new(shape, serial, flash))),
        };
        self.set_state(kind, (target, mipmaps), blend, material);
        (kind, detail.map_or(serial, |detail| self.push_detail(detail)))
    }

    /// Sets the draw state for the records that follow.
    pub(super) fn set_state(
        &mut self,
        kind: Kind,
        (target, mipmaps): (Option<u32>, bool),
        blend: Blend,
        material: Option<MaterialId>,
    ) {
        let shader = if mipmaps && kind != Kind::SourceRect {
            ShaderTier::Mipmapped
        } else if kind != Kind::Frame || material.is_some() || blend == Blend::Opaque {
            ShaderTier::Detailed
        } else {
            ShaderTier::Basic
        };
        // Additive blending is a bit of the record.
        let blend = if blend == Blend::Add { Blend::Alpha } else { blend };
        let source = target.map_or(TextureSource::Atlas, TextureSource::Target);
        self.runs.set_state(self.records.len(), DrawState { source, material, blend, shader });
    }

    /// Returns the detail's index.
    #[inline]
    pub(super) fn push_detail(&mut self, detail: Detail) -> u32 {
        self.details.push(detail);
        self.details.len() as u32 - 1
    }

    pub(super) fn push_retained_layer(&mut self, layer: SharedStore, time: Duration) {
        self.expand();
        let source = TextureSource::RetainedLayer(self.retained_layers.len() as u32);
        self.runs.set_state(self.records.len(), DrawState { source, ..DrawState::default() });
        self.sorter.add_key(i16::MIN, f32::NEG_INFINITY);
        self.records.push(Record::zeroed());
        self.retained_layers.push((layer, time));
    }

    /// Puts the records in the order that was asked for.
    pub(super) fn apply_sort(&mut self) {
        self.sorter.apply(&mut self.records, &mut self.runs);
    }

    /// The number of records, with the blank one of each retained layer.
    pub(crate) fn len(&self) -> usize {
        self.compact.len() + self.records.len()
    }

    #[inline]
    pub(crate) fn record(&self, index: usize) -> Record {
        if self.is_compact { self.compact[index].expanded() } else { self.records[index] }
    }

    /// See [`Runs::merge`].
    pub(crate) fn merge_runs(&self, min_shader: ShaderTier, merged: &mut Vec<Run>) {
        self.runs.merge(self.len(), min_shader, merged);
    }

    /// Whether any sprite shows this render target.
    pub(crate) fn samples(&self, target: TargetId) -> bool {
        self.runs.iter(self.len()).any(|run| run.state.source == TextureSource::Target(target.frame().serial()))
    }

    /// A rectangle of the world outside which no sprite can touch a pixel, even if it is snapped.
    pub(crate) fn cull_bounds(&self) -> Rect {
        let pixel = self.camera.to_world(self.screen, Vec2::ONE / self.screen.scale_factor)
            - self.camera.to_world(self.screen, Vec2::ZERO);
        self.camera.visible(self.screen).grown(pixel.length())
    }

    /// The whole physical pixels that may be drawn to; `None` if there are none.
    pub(crate) fn clip_rect(&self) -> Option<Rect> {
        let mut area = Rect::at(Vec2::ZERO, self.screen.pixels.as_vec2());
        let limits = [self.camera.viewport, self.scissor].into_iter().flatten();
        for limit in limits.map(|logical| self.screen.physical(logical)).chain([self.camera.pixel_area(self.screen).0])
        {
            area = area.intersection(Rect { min: limit.min.round(), max: limit.max.round() })?;
        }
        Some(area)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
