//! A map, as the viewer and `export` show it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::map::{Map, Tile};
use kineograph::{Camera, Clip, Rect, Result, SheetHandle, Timing};

/// The most steps of a cycle. With ten changes a second, that is nearly three hours.
const MAX_STEPS: usize = 100_000;
/// The longest cycle, in milliseconds. A map's clock wraps around after this.
const MAX_LENGTH: u64 = u32::MAX as u64;
/// The one step of a map with no animation, in milliseconds.
const STILL: u64 = 100;
/// How long an animation that ends stays on its last tile before the cycle starts again, in milliseconds.
const REST: u64 = 1000;

pub struct BoundedMap {
    pub map: Map,
    /// All that is drawn, rounded out to whole pixels.
    pub bounds: Rect,
}

impl BoundedMap {
    pub fn new(sheet: &SheetHandle) -> Result<Self> {
        let map = sheet.map()?;
        Ok(Self { bounds: bounds(&map), map })
    }

    /// A camera that puts the top-left corner of the map's bounds at `corner` on screen.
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

/// The time after which all the animated tiles that a map shows are back where they started.
pub struct Cycle {
    /// The time from each change of the picture to the next.
    pub steps: Vec<Duration>,
    /// The whole cycle's length, if the steps end before that.
    pub cut_from: Option<Duration>,
}

/// A tile's animation, in milliseconds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Changes {
    /// When each of its frames ends.
    ends: Vec<u64>,
    /// An animation that does not repeat stays on the frame after the last of `ends`.
    repeats: bool,
}

impl Changes {
    fn of(tile: &Tile) -> Self {
        let mut ends = Vec::new();
        let mut end = 0;
        for (_, duration) in &tile.animation {
            let milliseconds = (duration.as_secs_f64() * 1000.0).round() as u64;
            if milliseconds >= MAX_LENGTH - end {
                return Self { ends, repeats: false };
            }
            if milliseconds > 0 {
                end += milliseconds;
                ends.push(end);
            }
        }
        Self { ends, repeats: true }
    }

    fn length(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    fn next_after(&self, time: u64) -> Option<u64> {
        let within = if self.repeats { time % self.length() } else { time };
        let end = self.ends.get(self.ends.partition_point(|end| *end <= within))?;
        Some(time - within + end)
    }
}

impl Cycle {
    /// The cycle from `start` on. It is cut at `limit`, but not before each animation has played once.
    pub fn new(map: &Map, start: Duration, limit: Duration) -> Self {
        let all = map.animated_tiles().into_iter().map(|index| Changes::of(&map.tiles()[index]));
        let distinct: BTreeSet<Changes> = all.filter(|changes| changes.length() > 0).collect();
        let animations: Vec<Changes> = distinct.into_iter().collect();
        let whole = whole_length(&animations);
        let longest = animations.iter().map(Changes::length).max().unwrap_or(0);
        let limit = limit.as_millis().clamp(u128::from(longest + REST), u128::from(MAX_LENGTH + REST)) as u64;
        // The map's clock has 32 bits.
        let start = u64::from(start.as_millis() as u32);
        let end = start + whole.min(limit);

        let next_change = |index: usize, time| Some(Reverse((animations[index].next_after(time)?, index)));
        let mut changes: BinaryHeap<_> = (0..animations.len()).filter_map(|index| next_change(index, start)).collect();
        let mut steps = Vec::new();
        let mut now = start;
        while now < end && steps.len() < MAX_STEPS {
            let mut next = end;
            if let Some(Reverse((time, index))) = changes.pop() {
                changes.extend(next_change(index, time));
                next = time.min(end);
            }
            if next > now {
                steps.push(Duration::from_millis(next - now));
                now = next;
            }
        }
        Self { steps, cut_from: (now - start < whole).then(|| Duration::from_millis(whole)) }
    }

    /// A clip with the cycle's timing. Its frame numbers are all 0.
    pub fn clip(self) -> Clip<usize> {
        Clip::new(vec![0; self.steps.len()], Timing::PerFrame(self.steps)).expect("it has a step, which takes time")
    }
}

/// The length of the whole cycle in milliseconds, saturating on overflow.
fn whole_length(animations: &[Changes]) -> u64 {
    let repeating = animations.iter().filter(|changes| changes.repeats).map(Changes::length);
    let common = repeating.reduce(|one, other| (one / gcd(one, other)).saturating_mul(other));
    let settled = animations.iter().filter(|changes| !changes.repeats).map(|changes| changes.length() + REST).max();
    match (common, settled) {
        (Some(common), Some(settled)) => settled.next_multiple_of(common),
        _ => common.or(settled).unwrap_or(STILL),
    }
}

fn gcd(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { gcd(other, one % other) }
}

/// The names by which its levels are opened.
pub fn level_names(map: &Map) -> Vec<String> {
    let has_worlds = map.levels.iter().any(|level| level.world != map.levels[0].world);
    let name = |world: &str, level: &str| if has_worlds { format!("{world}/{level}") } else { level.to_owned() };
    map.levels.iter().map(|level| name(&level.world, &level.name)).collect()
}
