//! Paths that are built once, and drawn many times.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;

use super::tessellation::{PixelSize, Request, Tessellation};
use super::{Geometry, Outline, Path, Placing, Settings, Step, placing_methods};
use crate::draw::{Draw, Painter};
use crate::geom::Color;
use crate::paint::Paint;

/// How many scales' tessellations are cached.
const KEPT_SCALES: usize = 8;

/// A [`Path`] that owns its points, and keeps the work of preparing them. It is cheap to clone.
///
/// It is prepared when it is first drawn, and again when its size on the screen has doubled or halved, so its curves
/// stay smooth at any zoom. Draw a reference to it, or place it first with [`at`](Self::at).
#[derive(Clone, Debug)]
pub struct BuiltPath {
    shared: Arc<Shared>,
    placing: Placing,
    paint: Paint,
}

#[derive(Debug)]
struct Shared {
    steps: Vec<Step>,
    settings: Settings,
    colors: Vec<Color>,
    taper: Vec<f32>,
    /// The latest to have been drawn comes first. At a scale where the whole is too large, only its part in view is
    /// tessellated, in each frame.
    ready: Mutex<Vec<(PixelSize, Option<Tessellation>)>>,
}

/// A [`BuiltPath`] with a place and a paint for one drawing. Both begin as those of the path that was built.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PlacedPath<'a> {
    shared: &'a Shared,
    placing: Placing,
    paint: Paint,
}

impl Path<'_> {
    /// Copies it, to draw many times with less work.
    #[doc(alias = "tessellate", alias = "cache")]
    pub fn build(self) -> BuiltPath {
        let Self { geometry, placing, paint } = self;
        let mut steps = Vec::new();
        geometry.for_each_step(|step| steps.push(step));
        let Geometry { settings, colors, taper, .. } = geometry;
        let shared =
            Shared { steps, settings, colors: colors.to_vec(), taper: taper.to_vec(), ready: Mutex::default() };
        BuiltPath { shared: Arc::new(shared), placing, paint }
    }
}

impl BuiltPath {
    /// Puts the origin of its points at this position. The result can also be turned, scaled and painted.
    pub fn at(&self, position: Vec2) -> PlacedPath<'_> {
        PlacedPath { shared: &self.shared, placing: self.placing, paint: self.paint }.at(position)
    }
}

impl PlacedPath<'_> {
    placing_methods!();
    crate::paint_methods!();
}

impl Draw for &BuiltPath {
    fn draw(self, painter: &mut Painter<'_>) {
        self.at(self.placing.position).draw(painter);
    }
}

impl Draw for PlacedPath<'_> {
    fn draw(self, Painter { batch, .. }: &mut Painter<'_>) {
        let Shared { steps, settings, colors, taper, ready } = self.shared;
        let world_from_path = self.placing.world_from_path();
        let Some(exact) = PixelSize::of(batch, world_from_path) else { return };
        // Powers of two around the exact size. The slack keeps the rounding errors of a turn from changing them.
        let pixel = PixelSize { least: power_below(exact.least * 1.01), most: 2.0 * power_below(exact.most * 0.99) };

        let geometry = Geometry { outline: Outline::Steps(steps), holes: &[], settings: *settings, colors, taper };
        let mut ready = ready.lock().unwrap_or_else(PoisonError::into_inner);
        let index = ready.iter().position(|(known, _)| *known == pixel).unwrap_or_else(|| {
            let oldest = if ready.len() == KEPT_SCALES { ready.pop() } else { None };
            let mut tessellation = oldest.and_then(|(_, tessellation)| tessellation).unwrap_or_default();
            let (tessellator, _) = &mut **batch.path_scratch.get_or_insert_default();
            let request = Request { pixel, view: None, shows_overlaps: true };
            let outcome = tessellator.tessellate(&geometry, request, &mut tessellation);
            ready.push((pixel, outcome.is_ok().then_some(tessellation)));
            ready.len() - 1
        });
        ready[..=index].rotate_right(1);
        match &ready[0].1 {
            Some(tessellation) => batch.push_path(tessellation, world_from_path, self.paint),
            None => batch.push_geometry(&geometry, world_from_path, self.paint),
        }
    }
}

/// The largest power of two that is at most `value`.
fn power_below(value: f32) -> f32 {
    const EXPONENT: u32 = 0x7f80_0000;
    f32::from_bits(value.to_bits() & EXPONENT)
}
