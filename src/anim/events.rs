//! What happened while a player advanced.

use std::fmt;
use std::sync::Arc;

use super::clip::Markers;
use super::timeline::Order;

/// The name of a marker. It compares with a string: `marker == "hit"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Marker(Arc<str>);

impl Marker {
    pub(super) fn new(name: &str) -> Self {
        Self(name.into())
    }
}

impl std::ops::Deref for Marker {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for Marker {
    fn eq(&self, name: &&str) -> bool {
        *self.0 == **name
    }
}

impl PartialEq<str> for Marker {
    fn eq(&self, name: &str) -> bool {
        *self.0 == *name
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Something that a [`Player`](crate::Player) passed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Another pass begins with the frame that follows: the clip wrapped round, or reached a turn.
    Looped,
    /// The frame at this index of the clip was entered, however briefly.
    Frame(usize),
    /// The frame just entered has this marker.
    Marker(Marker),
    /// The clip reached its end or, played backwards, its start.
    Finished,
}

impl Event {
    /// Whether it is the marker of this name.
    pub fn is_marker(&self, name: &str) -> bool {
        matches!(self, Self::Marker(marker) if marker == name)
    }
}

/// Every [`Event`] of one advance, in the order in which they happened.
///
/// It works them out as it goes, so a step of a year takes no memory, and nothing at all if it is
/// dropped. It does not borrow the player, and a clone goes through the same events again.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub(super) walk: Option<Walk>,
    pub(super) finished: bool,
}

/// A walk over the steps that were entered.
#[derive(Clone, Debug)]
pub(super) struct Walk {
    pub order: Order,
    pub markers: Markers,
    pub step: i128,
    pub step_in_cycle: u32,
    /// The step where the playhead stopped.
    pub goal: i128,
    pub next: Stage,
}

/// What a walk has yet to report of its current step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stage {
    Frame,
    /// The markers from this index of the list on.
    Markers(usize),
    Nothing,
}

impl Iterator for Walk {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        let markers = self.markers.as_deref().unwrap_or_default();
        loop {
            let frame = self.order.frame(self.step_in_cycle);
            match self.next {
                Stage::Frame => {
                    self.next = Stage::Markers(markers.partition_point(|(on, _)| *on < frame));
                    return Some(Event::Frame(frame));
                }
                Stage::Markers(index) => match markers.get(index) {
                    Some((on, marker)) if *on == frame => {
                        self.next = Stage::Markers(index + 1);
                        return Some(Event::Marker(marker.clone()));
                    }
                    _ => self.next = Stage::Nothing,
                },
                Stage::Nothing if self.step == self.goal => return None,
                Stage::Nothing => {
                    let backwards = self.goal < self.step;
                    let steps = self.order.steps_per_cycle();
                    self.step += if backwards { -1 } else { 1 };
                    self.step_in_cycle += if backwards { steps - 1 } else { 1 };
                    self.step_in_cycle -= if self.step_in_cycle < steps { 0 } else { steps };
                    self.next = Stage::Frame;
                    if self.order.loops_at(self.step, self.step_in_cycle, backwards) {
                        return Some(Event::Looped);
                    }
                }
            }
        }
    }
}

impl Iterator for Events {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        let walked = self.walk.as_mut().and_then(Walk::next);
        walked.or_else(|| std::mem::take(&mut self.finished).then_some(Event::Finished))
    }
}

impl std::iter::FusedIterator for Events {}
