//! The settings of a voice, which the game's thread writes and the audio thread reads without a lock.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::Duration;

use crate::error::notice_once;

const MAX_VOLUME: f32 = 10.0;
const MAX_PITCH: f32 = 16.0;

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
        self.0.store(clamp_volume(volume).to_bits(), SeqCst);
    }
}

fn clamp_volume(volume: f32) -> f32 {
    if volume > MAX_VOLUME {
        notice_once!("a volume of {volume} is lowered to the limit, {MAX_VOLUME}; 1 is the sound's own");
    }
    if volume > 0.001 { volume.min(MAX_VOLUME) } else { 0.0 }
}

fn clamp_pitch(pitch: f32) -> f32 {
    if pitch.is_nan() {
        return 1.0;
    }
    let allowed = pitch.clamp(1.0 / MAX_PITCH, MAX_PITCH);
    if allowed != pitch {
        notice_once!("a pitch of {pitch} is played as {allowed}, since it must be from 1/{MAX_PITCH} to {MAX_PITCH}");
    }
    allowed
}

fn clamp_pan(pan: f32) -> f32 {
    if pan.is_nan() { 0.0 } else { pan.clamp(-1.0, 1.0) }
}

/// Two numbers that are written and read in one atomic operation.
#[derive(Debug)]
struct Pair(AtomicU64);

impl Pair {
    fn new(values: [f32; 2]) -> Self {
        Self(AtomicU64::new(bytemuck::cast(values)))
    }

    fn get(&self) -> [f32; 2] {
        bytemuck::cast(self.0.load(SeqCst))
    }

    fn set(&self, values: [f32; 2]) {
        self.0.store(bytemuck::cast(values), SeqCst);
    }
}

/// The state of one call to `play` or `play_music`.
#[derive(Debug)]
pub(super) struct Controls {
    /// The output's time at that call.
    pub played_at: Duration,
    /// The volume that the sound starts at. It has no effect once the sound has started.
    pub first_volume: Volume,
    /// The target volume, and the length of the fade to it in seconds.
    fade: Pair,
    stops_after_fade: AtomicBool,
    pitch_and_pan: Pair,
    looping: AtomicBool,
    paused: AtomicBool,
    stopped: AtomicBool,
    voice_dropped: AtomicBool,
}

impl Controls {
    pub fn new(played_at: Duration, looping: bool) -> Self {
        Self {
            played_at,
            first_volume: Volume::default(),
            fade: Pair::new([1.0, 0.0]),
            stops_after_fade: AtomicBool::new(false),
            pitch_and_pan: Pair::new([1.0, 0.0]),
            looping: AtomicBool::new(looping),
            paused: AtomicBool::new(false),
            stopped: AtomicBool::new(false),
            voice_dropped: AtomicBool::new(false),
        }
    }

    pub fn fade(&self) -> [f32; 2] {
        self.fade.get()
    }

    pub fn set_fade(&self, volume: f32, duration: Duration, then_stop: bool) {
        self.stops_after_fade.store(false, SeqCst);
        if duration.is_zero() {
            self.first_volume.set(volume);
        }
        self.fade.set([clamp_volume(volume), duration.as_secs_f32()]);
        self.stops_after_fade.store(then_stop, SeqCst);
    }

    pub fn stops_after_fade(&self) -> bool {
        self.stops_after_fade.load(SeqCst)
    }

    pub fn pitch_and_pan(&self) -> [f32; 2] {
        self.pitch_and_pan.get()
    }

    /// Only the voice writes the pair, so it cannot change between the read and the write here.
    pub fn set_pitch_and_pan(&self, pitch: Option<f32>, pan: Option<f32>) {
        let [old_pitch, old_pan] = self.pitch_and_pan();
        let pitch = pitch.map_or(old_pitch, clamp_pitch);
        let pan = pan.map_or(old_pan, clamp_pan);
        self.pitch_and_pan.set([pitch, pan]);
    }

    pub fn is_looping(&self) -> bool {
        self.looping.load(SeqCst)
    }

    pub fn set_looping(&self, looping: bool) {
        self.looping.store(looping, SeqCst);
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

    pub fn is_playing(&self) -> bool {
        !self.paused.load(SeqCst) && !self.stopped.load(SeqCst)
    }

    /// Whether the sound can never play again: it was stopped, or is paused with no voice left to resume it.
    pub fn has_ended(&self) -> bool {
        self.stopped.load(SeqCst) || (self.voice_dropped.load(SeqCst) && self.paused.load(SeqCst))
    }

    /// The target volume while the sound is playing, and otherwise 0.
    pub fn audible_volume(&self) -> f32 {
        if self.is_playing() { self.fade()[0] } else { 0.0 }
    }
}
