//! Merges plays of one sound that come close together, so that only the loudest is heard.
//!
//! A play's volume is set after `Audio::play` returns, so the loudest is not known there. Instead, plays wait in a
//! [`PlayGroup`], and the audio thread chooses among them just before it mixes the first sample.

use std::sync::Arc;
use std::time::Duration;

use super::controls::Controls;

/// Plays of one sound within this time are merged. Copies so close together would only sound louder.
const MERGE_WINDOW: Duration = Duration::from_millis(15);

fn is_recent(play: &Controls, now: Duration) -> bool {
    now < play.played_at + MERGE_WINDOW
}

/// The plays that compete for one playback of a sound.
pub(super) struct PlayGroup {
    /// Oldest first, and never empty.
    plays: Vec<Arc<Controls>>,
    /// A recent play from an earlier group, which has started already. It is replaced only by a louder one.
    earlier: Option<Arc<Controls>>,
    /// The play that is heard, once that is decided. It may be `earlier`.
    winner: Option<Arc<Controls>>,
}

/// What the playback of a group is to do.
pub(super) enum Decision {
    Wait,
    Start(Arc<Controls>),
    /// The sound is already playing at least as loudly.
    Skip,
}

impl PlayGroup {
    pub fn new(play: Arc<Controls>) -> Self {
        Self { plays: vec![play], earlier: None, winner: None }
    }

    /// Adds `play` to this group if it can still join. Otherwise returns a new group for it.
    pub fn join(&mut self, play: Arc<Controls>) -> Option<Self> {
        let now = play.played_at;
        if self.winner.is_none() && is_recent(&self.plays[0], now) {
            self.plays.push(play);
            return None;
        }
        Some(Self { earlier: self.winner.clone().filter(|winner| is_recent(winner, now)), ..Self::new(play) })
    }

    /// Whether a play at `now` could be merged with one of this group.
    pub fn is_recent(&self, now: Duration) -> bool {
        self.plays.last().is_some_and(|last| is_recent(last, now))
    }

    /// Chooses the loudest play, or the oldest among equals. This runs on the audio thread, so it frees nothing.
    pub fn decide(&mut self) -> Decision {
        // Among silent plays, prefer one that can still be resumed or turned up.
        let rank = |play: &Controls| (play.audible_volume(), !play.has_ended(), play.fade()[0]);
        let candidates = self.earlier.iter().chain(&self.plays);
        let loudest = candidates.reduce(|best, play| if rank(play) > rank(best) { play } else { best });
        let winner = self.winner.insert(Arc::clone(loudest.unwrap_or(&self.plays[0])));
        match &self.earlier {
            Some(earlier) if Arc::ptr_eq(earlier, winner) => return Decision::Skip,
            Some(earlier) => earlier.stop(),
            None => {}
        }
        Decision::Start(Arc::clone(winner))
    }
}
