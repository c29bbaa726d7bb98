//! The handle to a sound or to music that is playing.

use std::sync::Arc;

use super::controls::Controls;

/// Controls a sound or music that was started. If that was not played, as when muted, the methods do nothing.
///
/// Whatever is set straight after [`play`](crate::Audio::play) or [`play_music`](crate::Audio::play_music) applies
/// from the first sample. To allow for that, a sound that is mixed on another thread starts when its voice is
/// dropped, or after 10 ms if the voice is kept. For a [`Mixer`](crate::Mixer), that is 10 ms of mixed samples.
/// Later changes are ramped over 10 ms, so that they do not click.
#[derive(Debug)]
#[doc(alias("SoundHandle", "SoundInstance", "Channel"))]
pub struct Voice(pub(super) Arc<Controls>);

impl Voice {
    /// Sets the volume, as an amplitude factor: 1 is as recorded, 10 is the most, and 0 or NaN is silence.
    pub fn set_volume(&mut self, volume: f32) {
        self.0.volume.set(volume);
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
