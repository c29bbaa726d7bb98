//! The handle to a sound or to music that is playing.

use std::sync::Arc;
use std::time::Duration;

use super::controls::Controls;

/// Controls a sound or music that was started. If nothing was played, as when audio is muted, the methods do nothing.
///
/// A sound starts as soon as the audio thread sees it. From then on each change is ramped over 10 ms, so that it does
/// not click. [`Audio::play_with`](crate::Audio::play_with) gives a sound its settings before it can start.
#[derive(Debug)]
#[doc(alias("SoundHandle", "SoundInstance", "Channel"))]
pub struct Voice(pub(super) Arc<Controls>);

impl Voice {
    /// Sets the volume, as an amplitude factor: 1 is as recorded, 10 is the most, and 0 or NaN is silence.
    pub fn set_volume(&mut self, volume: f32) {
        self.0.set_fade(volume, Duration::ZERO, false);
    }

    /// Fades linearly from the current volume to `volume`. Pausing the voice also pauses the fade.
    pub fn fade_to(&mut self, volume: f32, duration: Duration) {
        self.0.set_fade(volume, duration, false);
    }

    /// Fades to silence, and then stops, even if the voice has been dropped. Setting a new volume cancels the stop.
    pub fn fade_out(&mut self, duration: Duration) {
        self.0.set_fade(0.0, duration, true);
    }

    /// Sets the playback rate, so that 2 is an octave higher and twice as fast. It is clamped from 1/16 to 16, and NaN
    /// is 1.
    #[doc(alias = "speed", alias = "playback_rate")]
    pub fn set_pitch(&mut self, pitch: f32) {
        self.0.set_pitch_and_pan(Some(pitch), None);
    }

    /// Sets the stereo position, from -1 (left) to 1 (right), with constant-power panning. NaN is the centre.
    #[doc(alias = "balance")]
    pub fn set_pan(&mut self, pan: f32) {
        self.0.set_pitch_and_pan(None, Some(pan));
    }

    /// Sets whether playback loops. Music is decoded a third of a second ahead, so call this at least that long before
    /// its end.
    pub fn set_looping(&mut self, looping: bool) {
        self.0.set_looping(looping);
    }

    /// Pauses playback, keeping its position.
    pub fn pause(&mut self) {
        self.0.set_paused(true);
    }

    /// Continues from where it was paused.
    pub fn resume(&mut self) {
        self.0.set_paused(false);
    }

    /// Stops playback. It cannot be resumed.
    pub fn stop(&mut self) {
        self.0.stop();
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.0.mark_voice_dropped();
    }
}
