//! What happened while a player advanced.

use super::marker::{Marker, Markers};
use super::order::Order;

/// Something that a [`Player`](crate::Player) passed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The clip wrapped round, or a ping-pong turned round. The next frame begins another pass.
    Looped,
    /// The frame at this index of the clip was entered, however briefly.
    Frame(usize),
    /// The frame just entered has this marker.
    Marker(Marker),
    /// The clip reached its end or, played backwards, its start.
    Finished,
}

impl Event {
    /// Whether this is a marker called `name`.
    pub fn is_marker(&self, name: &str) -> bool {
        matches!(self, Self::Marker(marker) if marker == name)
    }
}

/// Every [`Event`] of one advance, in the order in which they happened.
///
/// The iterator is lazy, so even an advance of a year allocates nothing, and events that are not read cost
/// no time. It does not borrow the player, and a clone yields the same events again.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub(super) steps: Option<StepEvents>,
    pub(super) finished: bool,
}

/// Iterates over the events of the steps that were entered.
#[derive(Clone, Debug)]
pub(super) struct StepEvents {
    pub order: Order,
    pub markers: Markers,
    pub step: i128,
    pub step_in_cycle: u32,
    /// The step where the playhead stopped.
    pub last_step: i128,
    pub pending: Pending,
}

/// What remains to be reported for the current step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pending {
    Frame,
    /// The markers from this index of the list on.
    Markers(usize),
    Nothing,
}

impl Iterator for StepEvents {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        let markers = self.markers.as_deref().unwrap_or_default();
        loop {
            let frame = self.order.frame(self.step_in_cycle);
            match self.pending {
                Pending::Frame => {
                    self.pending = Pending::Markers(markers.partition_point(|(marker_frame, _)| *marker_frame < frame));
                    return Some(Event::Frame(frame));
                }
                Pending::Markers(index) => match markers.get(index) {
                    Some((marker_frame, marker)) if *marker_frame == frame => {
                        self.pending = Pending::Markers(index + 1);
                        return Some(Event::Marker(marker.clone()));
                    }
                    _ => self.pending = Pending::Nothing,
                },
                Pending::Nothing if self.step == self.last_step => return None,
                Pending::Nothing => {
                    let backwards = self.last_step < self.step;
                    let steps = self.order.steps_per_cycle();
                    self.step += if backwards { -1 } else { 1 };
                    self.step_in_cycle += if backwards { steps - 1 } else { 1 };
                    self.step_in_cycle -= if self.step_in_cycle < steps { 0 } else { steps };
                    self.pending = Pending::Frame;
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
        if let Some(event) = self.steps.as_mut().and_then(StepEvents::next) {
            return Some(event);
        }
        std::mem::take(&mut self.finished).then_some(Event::Finished)
    }
}

impl std::iter::FusedIterator for Events {}
