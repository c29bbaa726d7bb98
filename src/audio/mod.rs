//! Sound: a thin face over the mixer crate kira. This needs the feature `audio`.

mod device;
mod mixer;
mod sources;
mod voice;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use kira::track::MainTrackHandle;
pub use mixer::Mixer;
pub use sources::{Music, Sound};
pub use voice::Voice;

use self::device::Device;
use self::mixer::Offline;
use self::voice::{SMOOTH, Stream, decibels};
use crate::anim::Event;
use crate::error::{Error, Result, notice};

/// A sound does not start again within this time. Copies so close would only be louder.
const SHORTEST_REPEAT: Duration = Duration::from_millis(15);

/// Plays sounds and music. A scene has one as `cx.audio`.
///
/// A sound overlaps itself, and up to 128 play at once. It starts at most once in 15 ms, so that the
/// events and updates which pile up in a stall do not come out as a burst.
pub struct Audio {
    output: Output,
    volume: f32,
    /// The sounds that started within the last `SHORTEST_REPEAT`, and when.
    recent: Vec<(Sound, Duration)>,
    streams: Vec<Arc<Stream>>,
}

enum Output {
    Silent,
    /// A device is opened for the first sound, so that a silent scene needs none.
    Unopened,
    Device(Box<Device>, Instant),
    Offline(Box<Offline>),
}

impl std::fmt::Debug for Audio {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Audio").field("volume", &self.volume).finish_non_exhaustive()
    }
}

impl Audio {
    /// Plays on the default device. If there is none, it says so once on standard error and is silent.
    pub fn device() -> Self {
        Self::with(Output::Unopened)
    }

    /// Plays nothing.
    pub fn silent() -> Self {
        Self::with(Output::Silent)
    }

    /// Plays into a [`Mixer`] of 48,000 stereo samples a second, for a test or an output of your own.
    pub fn offline() -> (Self, Mixer) {
        let (offline, mixer) = Offline::new();
        (Self::with(Output::Offline(Box::new(offline))), mixer)
    }

    fn with(output: Output) -> Self {
        Self { output, volume: 1.0, recent: Vec::new(), streams: Vec::new() }
    }

    /// Where sounds are added, and the time there.
    fn track(&mut self) -> Option<(&mut MainTrackHandle, Duration)> {
        if let Output::Unopened = self.output {
            self.output = Device::open(decibels(self.volume)).map_or_else(
                |why| {
                    notice(format_args!("there is no sound: {why}"));
                    Output::Silent
                },
                |device| Output::Device(Box::new(device), Instant::now()),
            );
        }
        match &mut self.output {
            Output::Silent | Output::Unopened => None,
            Output::Device(device, opened) => Some((device.track(), opened.elapsed())),
            Output::Offline(offline) => Some(offline.track()),
        }
    }

    /// Starts a sound. It plays to its end even if the voice is dropped.
    pub fn play(&mut self, sound: &Sound) -> Voice {
        let Some((_, now)) = self.track() else { return Voice::silent() };
        self.recent.retain(|(_, started)| now - *started < SHORTEST_REPEAT);
        if self.recent.iter().any(|(recent, _)| recent.is(sound)) {
            return Voice::silent();
        }
        self.recent.push((sound.clone(), now));
        // With every voice taken, one more would not be heard.
        let started = self.track().and_then(|(track, _)| track.play(sound.data()).ok());
        started.map_or_else(Voice::silent, Voice::of_sound)
    }

    /// Plays the sound that `cues` gives for each marker among `events`.
    pub fn play_markers(&mut self, events: impl IntoIterator<Item = Event>, cues: &[(&str, &Sound)]) {
        for event in events {
            let Event::Marker(marker) = event else { continue };
            for (_, sound) in cues.iter().filter(|(name, _)| marker == *name) {
                self.play(sound);
            }
        }
    }

    /// Starts music, which loops until its voice is stopped, even if that is dropped.
    ///
    /// # Errors
    /// If its file can no longer be read.
    pub fn play_music(&mut self, music: &Music) -> Result<Voice> {
        let Some((track, _)) = self.track() else { return Ok(Voice::silent()) };
        let handle = track.play(music.stream()?.loop_region(..));
        let handle = handle.map_err(|cause| Error::file(music.name(), format!("cannot play it: {cause:?}")))?;
        let stream = Arc::new(Stream { name: music.name().to_owned(), handle: Mutex::new(handle) });
        self.streams.retain(|stream| !stream.has_stopped());
        self.streams.push(Arc::clone(&stream));
        Ok(Voice::of_music(stream))
    }

    /// Sets the loudness of everything, as a factor: 1 is as recorded, and 0 or NaN is silence.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = volume;
        if !matches!(self.output, Output::Unopened)
            && let Some((track, _)) = self.track()
        {
            track.set_volume(decibels(volume), SMOOTH);
        }
    }

    /// The loudness of everything.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Reports on the music that is being read. A scene's runner does so after each update.
    ///
    /// # Errors
    /// If some has stopped because its file is corrupt further on.
    pub fn check(&mut self) -> Result<()> {
        self.streams.iter().try_for_each(|stream| stream.check())
    }
}

impl Drop for Audio {
    fn drop(&mut self) {
        self.streams.drain(..).for_each(|stream| Voice::of_music(stream).stop());
    }
}
