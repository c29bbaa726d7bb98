//! The time of an audio output, readable from both the game's thread and the audio thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

/// The sample rate of the offline mixer.
pub(super) const OFFLINE_RATE: u32 = 48_000;

#[derive(Clone, Debug)]
pub(super) enum Clock {
    /// Real time since a device was opened. A device mixes in bursts, so its sample count would not do.
    Real(Instant),
    /// The number of samples that the offline mixer has produced, which keeps it deterministic.
    Samples(Arc<AtomicU64>),
}

impl Clock {
    pub fn now(&self) -> Duration {
        match self {
            Self::Real(opened) => opened.elapsed(),
            Self::Samples(count) => Duration::from_secs(count.load(Ordering::Relaxed)) / OFFLINE_RATE,
        }
    }
}
