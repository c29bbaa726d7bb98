//! How a sound or music starts.

use std::time::Duration;

use super::voice::Voice;

/// Settings for [`Audio::play_with`](crate::Audio::play_with) and [`play_music_with`](crate::Audio::play_music_with).
/// Each setting works like the matching method of [`Voice`].
///
/// ```
/// # use kineograph::{Audio, Sound, audio::VoiceSettings};
/// # let mut audio = Audio::silent();
/// # let engine = Sound::from_samples(48_000, [[0.0; 2]; 480])?;
/// let mut voice = audio.play_with(&engine, VoiceSettings::new().pitch(0.8).pan(-0.5).looping(true));
/// voice.set_pitch(1.4);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct VoiceSettings {
    volume: f32,
    pitch: f32,
    pan: f32,
    pub(super) looping: Option<bool>,
    fade_in: Duration,
}

impl Default for VoiceSettings {
    fn default() -> Self {
        Self::new()
    }
}

impl VoiceSettings {
    /// Settings that play the audio as it was recorded. Music loops, and a sound does not.
    pub const fn new() -> Self {
        Self { volume: 1.0, pitch: 1.0, pan: 0.0, looping: None, fade_in: Duration::ZERO }
    }

    /// See [`Voice::set_volume`].
    pub const fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// See [`Voice::set_pitch`].
    pub const fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// See [`Voice::set_pan`].
    pub const fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    /// See [`Voice::set_looping`].
    pub const fn looping(self, looping: bool) -> Self {
        Self { looping: Some(looping), ..self }
    }

    /// Rises from silence to its volume over this time.
    pub const fn fade_in(self, fade_in: Duration) -> Self {
        Self { fade_in, ..self }
    }

    pub(super) fn apply(self, voice: &mut Voice) {
        voice.set_pitch(self.pitch);
        voice.set_pan(self.pan);
        if let Some(looping) = self.looping {
            voice.set_looping(looping);
        }
        if self.fade_in.is_zero() {
            voice.set_volume(self.volume);
        } else {
            voice.set_volume(0.0);
            voice.fade_to(self.volume, self.fade_in);
        }
    }
}
