//! Which frames are shown, in what order and for how long.

use std::sync::Arc;
use std::time::Duration;

use super::Marker;
use super::timeline::{Order, Timeline, duration};
use crate::error::{Result, require};
use crate::id::FrameId;

/// How long the frames of a [`Clip`] last.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Timing {
    /// Every frame lasts this long.
    Each(Duration),
    /// One duration for each frame. A frame of zero length sends its events and is passed over.
    PerFrame(Vec<Duration>),
    /// This many frames a second.
    Rate(f64),
    /// The frames share this time evenly, and add up to it exactly.
    Period(Duration),
}

/// The order in which a [`Clip`] goes through its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    /// First to last.
    #[default]
    Forward,
    /// Last to first.
    Reverse,
    /// First to last and back. The frame at a turn is shown once.
    PingPong,
    /// Last to first and back.
    PingPongReverse,
}

/// How many passes a [`Clip`] makes. Each leg of a ping-pong is a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Repeat {
    /// It never ends.
    #[default]
    Forever,
    /// This many passes, and at least one.
    Times(u32),
}

impl Repeat {
    /// A single pass.
    pub const ONCE: Self = Self::Times(1);

    pub(super) fn passes(self) -> Option<u32> {
        match self {
            Self::Forever => None,
            Self::Times(passes) => Some(passes.max(1)),
        }
    }
}

/// An animation: a list of frames with their timing. It is immutable, and a clone is a pointer.
///
/// A frame can be any value: a [`FrameId`] to draw, or an index into pictures of your own.
/// The frame to show is a function of time, so a slow machine skips frames and never falls behind.
///
/// ```
/// use std::time::Duration;
/// use kineograph::{Clip, Timing};
///
/// let run = Clip::new(0..22, Timing::Period(Duration::from_secs(2)))?;
/// assert_eq!(run.frame_at(Duration::from_secs(1)), 11);
/// assert_eq!(run.frame_at(Duration::from_secs(2_000_000_000)), 0);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Debug, PartialEq)]
pub struct Clip<F = FrameId>(Arc<Parts<F>>);

#[derive(Clone, Debug, PartialEq)]
struct Parts<F> {
    frames: Box<[F]>,
    durations: Box<[Duration]>,
    timeline: Timeline,
    markers: Markers,
}

/// Markers by frame, in order; `None` spares a clip without any the cost of sharing them.
pub(super) type Markers = Option<Arc<[(usize, Marker)]>>;

const MAX_FRAMES: usize = 1 << 24;
/// A century, so that a cycle's nanoseconds fit in 63 bits even there and back.
const MAX_PASS: Duration = Duration::from_secs(36_525 * 86_400);

impl<F> Clone for Clip<F> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<F: Copy> Clip<F> {
    /// A clip that plays `frames` forwards, forever.
    ///
    /// # Errors
    /// If there are no frames, they take no time or over a century, or `timing` does not fit them.
    pub fn new(frames: impl IntoIterator<Item = F>, timing: Timing) -> Result<Self> {
        let frames: Box<[F]> = frames.into_iter().take(MAX_FRAMES + 1).collect();
        require!(!frames.is_empty(), "a clip needs at least one frame");
        require!(frames.len() <= MAX_FRAMES, "a clip may have at most {MAX_FRAMES} frames");
        let durations = timing.durations(frames.len())?;
        let pass = durations.iter().fold(Duration::ZERO, |sum, &next| sum.saturating_add(next));
        require!(!pass.is_zero(), "a clip's frames must take some time, but their durations are all 0");
        require!(pass <= MAX_PASS, "a clip's frames may last a century at most, not {pass:?}");
        let order = Order { frames: frames.len() as u32, direction: Direction::Forward, repeat: Repeat::Forever };
        let timeline = Timeline::new(order, &durations);
        Ok(Self(Arc::new(Parts { frames, durations, timeline, markers: None })))
    }

    /// The same clip in another direction.
    #[must_use]
    pub fn with_direction(self, direction: Direction) -> Self {
        let order = Order { direction, ..self.timeline().order };
        self.with_order(order)
    }

    /// The same clip with another number of passes.
    #[must_use]
    pub fn with_repeat(self, repeat: Repeat) -> Self {
        let order = Order { repeat, ..self.timeline().order };
        self.with_order(order)
    }

    fn with_order(mut self, order: Order) -> Self {
        let parts = Arc::make_mut(&mut self.0);
        parts.timeline = Timeline::new(order, &parts.durations);
        self
    }

    /// The same clip with a marker, which a [`Player`](crate::Player) reports each time that it
    /// enters the frame at `index`.
    ///
    /// # Errors
    /// If the clip has no such frame.
    pub fn with_marker(self, index: usize, name: &str) -> Result<Self> {
        self.with_markers([(index, name)])
    }

    /// The same for many markers at the cost of one, since each call copies those that are there.
    ///
    /// # Errors
    /// If the clip lacks one of the frames.
    pub fn with_markers<'a>(mut self, new: impl IntoIterator<Item = (usize, &'a str)>) -> Result<Self> {
        let (last, mut markers) = (self.frames().len() - 1, self.markers().to_vec());
        for (index, name) in new {
            require!(index <= last, "the marker {name:?} is on frame {index}, but the clip's frames are 0 to {last}");
            markers.push((index, Marker::new(name)));
        }
        markers.sort_by_key(|(frame, _)| *frame);
        Arc::make_mut(&mut self.0).markers = (!markers.is_empty()).then(|| markers.into());
        Ok(self)
    }

    /// The same clip with each frame exchanged for another value.
    pub fn map<G>(&self, exchange: impl FnMut(F) -> G) -> Clip<G> {
        Clip(Arc::new(Parts {
            frames: self.frames().iter().copied().map(exchange).collect(),
            durations: self.0.durations.clone(),
            timeline: self.0.timeline.clone(),
            markers: self.0.markers.clone(),
        }))
    }

    /// The frame to show at `time` since the start. A clip that has ended rests on its last frame.
    #[inline]
    pub fn frame_at(&self, time: Duration) -> F {
        self.frame_at_nanos(time.as_nanos() as i128)
    }

    /// The same for a time that may be before the start.
    #[inline]
    pub(crate) fn frame_at_nanos(&self, nanos: i128) -> F {
        let timeline = self.timeline();
        self.frames()[timeline.order.frame(timeline.locate(nanos).step_in_cycle)]
    }

    /// When a step of the first cycle starts, in nanoseconds.
    pub(crate) fn start_of(&self, step: usize) -> i128 {
        self.timeline().time(self.timeline().start_of(step as i128))
    }

    /// How many times the frame has changed by `time`, over all passes. If this grows by more than
    /// one between two renders, the rest were skipped.
    pub fn changes_by(&self, time: Duration) -> u64 {
        let timeline = self.timeline();
        timeline.step(timeline.locate(time.as_nanos() as i128)).try_into().unwrap_or(u64::MAX)
    }

    /// The frames, before the direction is applied.
    #[inline]
    pub fn frames(&self) -> &[F] {
        &self.0.frames
    }

    /// How long each of the [`frames`](Self::frames) lasts.
    pub fn durations(&self) -> &[Duration] {
        &self.0.durations
    }

    /// Each marker with the index of its frame, in order.
    pub fn markers(&self) -> &[(usize, Marker)] {
        self.0.markers.as_deref().unwrap_or_default()
    }

    /// The order of the frames.
    pub fn direction(&self) -> Direction {
        self.timeline().order.direction
    }

    /// The number of passes.
    pub fn repeat(&self) -> Repeat {
        self.timeline().order.repeat
    }

    /// The time until the clip ends or, if it never does, until it repeats itself.
    pub fn length(&self) -> Duration {
        let timeline = self.timeline();
        duration(timeline.length.unwrap_or(timeline.cycle_length().into()))
    }

    /// Each showing of a frame in one cycle, and when it starts. Those of no length are left out.
    pub(crate) fn cycle(&self) -> impl Iterator<Item = (F, Duration)> {
        let timeline = self.timeline();
        let shown = (0..timeline.order.steps_per_cycle()).filter(|&step| !timeline.span(step).is_empty());
        shown.map(|step| (self.frames()[timeline.order.frame(step)], Duration::from_nanos(timeline.span(step).start)))
    }

    /// The same for this clip and its clones, and for no other while one of them lives.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    #[inline]
    pub(super) fn timeline(&self) -> &Timeline {
        &self.0.timeline
    }

    /// The markers for a walk that enters `frames` frames and ends on `last`, if it can meet one.
    /// Sharing them takes two atomic operations, which would be most of the cost of an advance.
    #[inline]
    pub(super) fn markers_for(&self, frames: u128, last: usize) -> Markers {
        let meets_one = || frames > 1 || self.markers().binary_search_by_key(&last, |(on, _)| *on).is_ok();
        self.0.markers.as_ref().filter(|_| meets_one()).cloned()
    }
}

impl Timing {
    fn durations(self, frames: usize) -> Result<Box<[Duration]>> {
        match self {
            Self::Each(each) => Ok(vec![each; frames].into()),
            Self::PerFrame(list) => {
                require!(list.len() == frames, "a clip of {frames} frames was given {} durations", list.len());
                Ok(list.into())
            }
            Self::Rate(rate) => {
                require!(rate > 0.0 && rate.is_finite(), "a frame rate must be above 0 and finite, not {rate}");
                let period = Duration::try_from_secs_f64(frames as f64 / rate).unwrap_or(Duration::MAX);
                Self::Period(period).durations(frames)
            }
            Self::Period(period) => {
                // Rounding each edge up makes the frame at time t exactly floor(t * frames / period).
                let edge = |index: usize| (period.as_nanos() * index as u128).div_ceil(frames as u128);
                Ok((0..frames).map(|index| Duration::from_nanos_u128(edge(index + 1) - edge(index))).collect())
            }
        }
    }
}
