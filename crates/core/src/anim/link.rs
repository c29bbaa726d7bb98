//! What ties a clip to its sheet, so that it follows when the sheet is replaced.

use std::sync::{Arc, Weak};

use super::clip::{Clip, ClipData};
use super::marker::Marker;
use super::order::{Direction, Repeat};
use crate::reload::{Memo, Origin};

#[derive(Clone, Debug)]
pub(super) struct Link<F> {
    origin: Origin<Clip<F>>,
    edits: Edits,
    /// The edited clip of a later edition, so that all the players of this one share it.
    successor: Memo<Weak<ClipData<F>>>,
}

/// What a program has changed in a sheet's clip. The same is done to each later edition.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Edits {
    pub direction: Option<Direction>,
    pub repeat: Option<Repeat>,
    /// Whether it is played once if it would be endless.
    pub must_end: bool,
    pub markers: Vec<(usize, Marker)>,
}

impl<F> Link<F> {
    /// The edits, to add one.
    pub fn edit(&mut self) -> &mut Edits {
        self.successor = Memo::default();
        &mut self.edits
    }

    /// A file may have millions of markers, so a clip that follows no sheet keeps no second copy.
    pub fn note_markers(&mut self, markers: Vec<(usize, Marker)>) {
        if self.origin.is_known() {
            self.edit().markers.extend(markers);
        }
    }
}

impl<F> Default for Link<F> {
    fn default() -> Self {
        Self { origin: Origin::default(), edits: Edits::default(), successor: Memo::default() }
    }
}

/// Clips are equal if they play the same, wherever they came from.
impl<F> PartialEq for Link<F> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Edits {
    fn apply<F: Copy>(&self, mut clip: Clip<F>) -> Clip<F> {
        if let Some(direction) = self.direction {
            clip = clip.with_direction(direction);
        }
        if let Some(repeat) = self.repeat {
            clip = clip.with_repeat(repeat);
        }
        if self.must_end {
            clip = clip.ending();
        }
        // A marker whose frame was deleted moves to the last one, since a game may wait for it.
        let last = clip.frames().len() - 1;
        clip.add_markers(self.markers.iter().map(|(index, marker)| (last.min(*index), marker.clone())));
        *clip.data_mut().link.edit() = self.clone();
        clip
    }
}

impl<F: Copy> Clip<F> {
    #[doc(hidden)]
    pub fn with_origin(mut self, origin: Origin<Self>) -> Self {
        self.data_mut().link = Link { origin, ..Link::default() };
        self
    }

    /// Whether its sheet has been replaced since it was taken from it.
    #[inline]
    #[doc(hidden)]
    pub fn is_stale(&self) -> bool {
        self.0.link.origin.is_stale()
    }

    /// The clip as its sheet has it now, after any `Atlas::replace`. A direction, a repeat count and markers that you
    /// gave it still apply. If it is from no sheet, or the sheet has lost it, it is unchanged.
    ///
    /// A [`Player`](crate::Player), [`frame_at`](Self::frame_at) and whatever draws a clip do this themselves.
    #[must_use]
    #[inline]
    pub fn latest(self) -> Self {
        if self.is_stale() { self.successor() } else { self }
    }

    #[cold]
    fn successor(&self) -> Self {
        let Link { origin, edits, successor } = &self.0.link;
        let mut successor = successor.lock();
        if let Some(known) = successor.as_ref().and_then(Weak::upgrade).map(Self)
            && !known.is_stale()
        {
            return known;
        }
        let latest = match origin.latest() {
            Some(latest) if *edits == Edits::default() => latest,
            Some(latest) => edits.apply(latest),
            None => {
                let mut same = self.clone();
                same.data_mut().link.origin.skip_edition();
                same
            }
        };
        *successor = Some(Arc::downgrade(&latest.0));
        latest
    }
}
