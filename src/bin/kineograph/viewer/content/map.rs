//! A map, as the viewer and `export` show it.

use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::map::Map;
use kineograph::{Camera, Clip, Rect, Result, SheetHandle, Timing};

/// Animations whose lengths have no smaller common multiple are cut off here, in milliseconds.
const MAX_CYCLE: u64 = 30_000;
const MIN_STEP: u64 = 20;

pub struct BoundedMap {
    pub map: Map,
    /// All that is drawn, rounded out to whole pixels.
    pub bounds: Rect,
}

impl BoundedMap {
    pub fn new(sheet: &SheetHandle) -> Result<Self> {
        sheet.map().map(|map| Self { bounds: bounds(&map), map })
    }

    /// Shows the top-left corner of its bounds at `corner`.
    pub fn camera(&self, corner: Vec2, zoom: f32) -> Camera {
        let mut camera = Camera::default().with_zoom(zoom);
        camera.position = self.bounds.min - corner / zoom;
        camera
    }
}

pub fn bounds(map: &Map) -> Rect {
    let exact = map.bounds();
    Rect { min: exact.min.floor(), max: exact.max.ceil().max(exact.min.floor() + 1.0) }
}

/// One cycle of all its animated tiles, with a step for each time at which one may change. Its frames mean nothing.
pub fn cycle(map: &Map) -> Clip<usize> {
    let (mut step, mut cycle) = (0, 1);
    for tile in map.tiles() {
        let durations = tile.animation.iter().map(|(_, duration)| duration.as_millis().min(MAX_CYCLE.into()) as u64);
        let length = durations.clone().sum::<u64>().clamp(1, MAX_CYCLE);
        (step, cycle) = (durations.fold(step, gcd), (cycle / gcd(cycle, length) * length).min(MAX_CYCLE));
    }
    let step = if step == 0 { 100 } else { step.max(MIN_STEP) };
    let frames = std::iter::repeat_n(0, cycle.div_ceil(step) as usize);
    Clip::new(frames, Timing::Each(Duration::from_millis(step))).expect("it has a step, which takes time")
}

fn gcd(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { gcd(other, one % other) }
}
