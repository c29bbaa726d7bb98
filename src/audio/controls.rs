//! The settings of a voice, which the game's thread writes and the audio thread reads without a lock.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// The longest that a sound's start is delayed to let the caller of `play` set up its voice.
const SETUP_TIME: Duration = Duration::from_millis(10);

/// An amplitude factor from 0 to 10.
#[derive(Debug)]
pub(super) struct Volume(AtomicU32);

impl Default for Volume {
    fn default() -> Self {
        Self(AtomicU32::new(1.0_f32.to_bits()))
    }
}

impl Volume {
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(SeqCst))
    }

    /// NaN, and anything at or below -60 dB, is silence.
    pub fn set(&self, volume: f32) {
        self.0.store(if volume > 0.001 { volume.min(10.0) } else { 0.0 }.to_bits(), SeqCst);
    }
}

/// The state of one call to `play` or `play_music`.
#[derive(Debug)]
pub(super) struct Controls {
    /// The output's time at that call.
    pub played_at: Duration,
    caller: ThreadId,
    pub volume: Volume,
    paused: AtomicBool,
    stopped: AtomicBool,
    voice_dropped: AtomicBool,
}

impl Controls {
    pub fn new(played_at: Duration) -> Self {
        Self {
            played_at,
            caller: thread::current().id(),
            volume: Volume::default(),
            paused: AtomicBool::new(false),
            stopped: AtomicBool::new(false),
            voice_dropped: AtomicBool::new(false),
        }
    }

    pub fn set_paused(&self, paused: bool) {
        self.paused.store(paused, SeqCst);
    }

    pub fn stop(&self) {
        self.stopped.store(true, SeqCst);
    }

    pub fn mark_voice_dropped(&self) {
        self.voice_dropped.store(true, SeqCst);
    }

    /// Whether the caller may still be between `play` and the calls that follow it, such as `set_volume`.
    /// That is impossible once the voice is dropped, or if the caller's own thread is the one that is mixing.
    pub fn is_being_set_up(&self, now: Duration) -> bool {
        !self.voice_dropped.load(SeqCst) && now < self.played_at + SETUP_TIME && thread::current().id() != self.caller
    }

    pub fn is_playing(&self) -> bool {
        !self.paused.load(SeqCst) && !self.stopped.load(SeqCst)
    }

    /// Whether it can never play again: it was stopped, or is paused with no voice left to resume it.
    pub fn has_ended(&self) -> bool {
        self.stopped.load(SeqCst) || (self.voice_dropped.load(SeqCst) && self.paused.load(SeqCst))
    }

    /// The volume while it is playing, and otherwise 0.
    pub fn audible_volume(&self) -> f32 {
        if self.is_playing() { self.volume.get() } else { 0.0 }
    }
}
