//! Which frames are shown, in what order and for how long.

use std::sync::Arc;
use std::time::Duration;

use super::link::Link;
use super::marker::{Marker, Markers};
use super::order::{Direction, Order, Repeat};
use super::timeline::{Timeline, saturating_duration};
use crate::error::{Result, require, require_within_limit};
use crate::id::FrameId;

/// How long the frames of a [`Clip`] last.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Timing {
    /// Every frame lasts this long.
    Each(Duration),
    /// One duration for each frame. A frame of zero length sends its events but is never shown.
    PerFrame(Vec<Duration>),
    /// This many frames a second.
    Rate(f64),
    /// One pass takes exactly this long, divided evenly between the frames.
    Period(Duration),
}

/// An animation: a list of frames with their timing. It is immutable, and cheap to clone.
///
/// A frame can be any value: a [`FrameId`] to draw, or an index into images of your own.
/// The frame to show is a function of time, so a slow machine skips frames and never falls behind.
///
/// ```
/// # use kineograph_core as kineograph;
/// use std::time::Duration;
/// use kineograph::{Clip, Timing};
///
/// let run = Clip::new(0..22, Timing::Period(Duration::from_secs(2)))?;
/// assert_eq!(run.frame_at(Duration::from_secs(1)), 11);
/// assert_eq!(run.frame_at(Duration::from_secs(2_000_000_000)), 0);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Debug, PartialEq)]
#[doc(alias("Animation", "AnimationClip"))]
pub struct Clip<F = FrameId>(pub(super) Arc<ClipData<F>>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ClipData<F> {
    frames: Box<[F]>,
    durations: Box<[Duration]>,
    timeline: Timeline,
    markers: Markers,
    pub link: Link<F>,
}

const MAX_FRAMES: usize = 1 << 24;
/// A century, so that a cycle's nanoseconds fit in an `i64`, even for a ping-pong.
const MAX_PASS_LENGTH: Duration = Duration::from_secs(36_525 * 86_400);

impl<F> Clone for Clip<F> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<F: Copy> Clip<F> {
    /// A clip that plays `frames` forwards, forever.
    ///
    /// # Errors
    /// If there are no frames, their total duration is zero or over a century, or `timing` has an invalid rate or
    /// the wrong number of durations.
    pub fn new(frames: impl IntoIterator<Item = F>, timing: Timing) -> Result<Self> {
        let frames: Box<[F]> = frames.into_iter().take(MAX_FRAMES + 1).collect();
        require!(!frames.is_empty(), "a clip needs at least one frame");
        require_within_limit!(frames.len() <= MAX_FRAMES, "a clip may have at most {MAX_FRAMES} frames");
        let durations = timing.durations(frames.len())?;
        let pass_length = durations.iter().fold(Duration::ZERO, |sum, &next| sum.saturating_add(next));
        require!(!pass_length.is_zero(), "a clip's frames must take some time, but their durations are all 0");
        require_within_limit!(
            pass_length <= MAX_PASS_LENGTH,
            "a clip's frames may last a century at most, not {pass_length:?}"
        );
        let order = Order { frame_count: frames.len() as u32, direction: Direction::Forward, repeat: Repeat::Forever };
        let timeline = Timeline::new(order, &durations);
        Ok(Self(Arc::new(ClipData { frames, durations, timeline, markers: None, link: Link::default() })))
    }

    /// The same clip in another direction.
    #[must_use]
    pub fn with_direction(mut self, direction: Direction) -> Self {
        self.data_mut().link.edit().direction = Some(direction);
        let order = Order { direction, ..self.timeline().order };
        self.with_order(order)
    }

    /// The same clip with another number of passes.
    #[must_use]
    pub fn with_repeat(mut self, repeat: Repeat) -> Self {
        let edits = self.data_mut().link.edit();
        edits.repeat = Some(repeat);
        edits.must_end = false;
        let order = Order { repeat, ..self.timeline().order };
        self.with_order(order)
    }

    /// The same clip, played once if it is endless.
    pub(super) fn ending(mut self) -> Self {
        self.data_mut().link.edit().must_end = true;
        if self.repeat() != Repeat::Forever {
            return self;
        }
        let order = Order { repeat: Repeat::ONCE, ..self.timeline().order };
        self.with_order(order)
    }

    pub(super) fn data_mut(&mut self) -> &mut ClipData<F> {
        Arc::make_mut(&mut self.0)
    }

    fn with_order(mut self, order: Order) -> Self {
        let data = self.data_mut();
        data.timeline = Timeline::new(order, &data.durations);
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

    /// Adds many markers at once. This is faster than calling [`with_marker`](Self::with_marker) for each, which
    /// copies the existing markers every time.
    ///
    /// # Errors
    /// If the clip lacks one of the frames.
    pub fn with_markers<'a>(mut self, new: impl IntoIterator<Item = (usize, &'a str)>) -> Result<Self> {
        let last = self.frames().len() - 1;
        let mut markers = Vec::new();
        for (index, name) in new {
            require!(index <= last, "the marker {name:?} is on frame {index}, but the clip's frames are 0 to {last}");
            markers.push((index, Marker::new(name)));
        }
        self.add_markers(markers.iter().cloned());
        self.data_mut().link.note_markers(markers);
        Ok(self)
    }

    pub(super) fn add_markers(&mut self, new: impl Iterator<Item = (usize, Marker)>) {
        let mut markers: Vec<_> = self.markers().iter().cloned().chain(new).collect();
        markers.sort_by_cached_key(|(frame, _)| *frame);
        self.data_mut().markers = (!markers.is_empty()).then(|| markers.into());
    }

    /// The same clip with another timing.
    #[doc(hidden)]
    pub fn retimed(&self, timing: Timing) -> Result<Self> {
        let clip = Self::new(self.frames().iter().copied(), timing)?;
        let markers = self.markers().iter().map(|(index, marker)| (*index, &**marker));
        clip.with_direction(self.direction()).with_repeat(self.repeat()).with_markers(markers)
    }

    /// The same clip with each frame converted to another value. It no longer follows its sheet.
    pub fn map<G>(&self, convert: impl FnMut(F) -> G) -> Clip<G> {
        Clip(Arc::new(ClipData {
            frames: self.frames().iter().copied().map(convert).collect(),
            durations: self.0.durations.clone(),
            timeline: self.0.timeline.clone(),
            markers: self.0.markers.clone(),
            link: Link::default(),
        }))
    }

    /// The frame to show at `time` since the start. A clip that has ended stays on its last frame.
    // The arithmetic is in `timeline.rs`.
    #[inline]
    pub fn frame_at(&self, time: Duration) -> F {
        self.frame_at_nanos(time.as_nanos() as i128)
    }

    /// Like `frame_at`, for a time that may be negative.
    #[inline]
    pub(crate) fn frame_at_nanos(&self, nanos: i128) -> F {
        if self.is_stale() {
            return self.clone().latest().frame_at_nanos(nanos);
        }
        let timeline = self.timeline();
        self.frames()[timeline.order.frame(timeline.locate(nanos).step_in_cycle)]
    }

    /// When a step of the first cycle starts, in nanoseconds.
    pub(crate) fn start_of(&self, step: usize) -> i128 {
        self.timeline().time(self.timeline().start_of(step as i128))
    }

    /// How many times the frame has changed by `time`, over all passes. If this grows by more than
    /// one between two renders, frames were skipped.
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
        saturating_duration(timeline.length.unwrap_or(timeline.cycle_length().into()))
    }

    /// The frame and start time of each step of one cycle. Steps of zero length are left out.
    #[doc(hidden)]
    pub fn cycle(&self) -> impl Iterator<Item = (F, Duration)> {
        let timeline = self.timeline();
        let shown = (0..timeline.order.steps_per_cycle()).filter(|&step| !timeline.span(step).is_empty());
        shown.map(|step| (self.frames()[timeline.order.frame(step)], Duration::from_nanos(timeline.span(step).start)))
    }

    /// An identity that this clip shares with its clones. It is unique for as long as any clone exists.
    #[doc(hidden)]
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    #[inline]
    pub(super) fn timeline(&self) -> &Timeline {
        &self.0.timeline
    }

    /// The markers for an advance that enters `frames` frames and ends on `last`, or `None` if it can pass no marker.
    /// Cloning the `Arc` takes two atomic operations, which would be most of the cost of an advance.
    #[inline]
    pub(super) fn markers_for(&self, frames: u128, last: usize) -> Markers {
        let markers = self.0.markers.as_ref()?;
        let may_pass_one = frames > 1 || markers.binary_search_by_key(&last, |(frame, _)| *frame).is_ok();
        may_pass_one.then(|| Arc::clone(markers))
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
                // The period is rounded down; otherwise frame k of a later cycle would start after k / rate. Adding
                // 1e-3 stops a division that lands just under a whole nanosecond from losing that nanosecond.
                let period = Duration::from_nanos((frames as f64 * 1e9 / rate + 1e-3) as u64);
                Self::Period(period).durations(frames)
            }
            Self::Period(period) => {
                // Rounding each frame boundary up makes the frame at time t exactly floor(t * frames / period).
                let boundary = |index: usize| (period.as_nanos() * index as u128).div_ceil(frames as u128);
                Ok((0..frames).map(|index| Duration::from_nanos_u128(boundary(index + 1) - boundary(index))).collect())
            }
        }
    }
}
