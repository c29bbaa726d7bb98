//! Sound effects and music, played through the kira crate. This needs the feature `audio`.
//!
//! A scene has an [`Audio`] as `cx.audio`. It plays a [`Sound`], which is decoded into memory, or [`Music`], which is
//! streamed and looped. Both return a [`Voice`], to set the volume, pitch, pan and looping, to fade, pause or stop.
//! [`Audio::offline`] plays into a [`Mixer`] instead of a device, for tests.

#[cfg(any(feature = "alsa", windows, target_os = "macos", target_arch = "wasm32"))]
mod backend;
mod clock;
mod controls;
// A build with no back end uses none of this, and a web page does not use its threads.
#[cfg_attr(not(any(feature = "alsa", windows, target_os = "macos", target_os = "linux")), allow(dead_code))]
mod device;
mod mixer;
#[cfg(target_arch = "wasm32")]
mod page;
mod playback;
#[cfg(target_os = "linux")]
mod pulse;
mod repeats;
mod settings;
mod sources;
mod stream;
#[cfg(test)]
mod tests;
mod voice;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kira::sound::SoundData;
use kira::track::MainTrackHandle;
pub use mixer::Mixer;
pub use settings::VoiceSettings;
pub use sources::{Music, Sound};
pub use voice::Voice;
use web_time::Instant;

use self::clock::Clock;
use self::controls::{Controls, Volume};
use self::device::Device;
use self::mixer::Offline;
#[cfg(target_arch = "wasm32")]
use self::page::start_device;
use self::playback::{Playback, Source, whole_if};
use self::repeats::PlayGroup;
use self::sources::decode_error;
use self::stream::StreamHandle;
use crate::anim::Event;
use crate::error::{Cause, Error, Result};

/// Plays sounds and music. A scene has one as `cx.audio`.
///
/// A sound can overlap itself, and up to 128 play at once. If one sound is played several times within 15 ms, only
/// the loudest play is heard, so the events and updates that pile up in a stall do not come out as a burst.
pub struct Audio {
    output: Output,
    master_volume: Arc<Volume>,
    effects_volume: Arc<Volume>,
    music_volume: Arc<Volume>,
    /// The latest group of plays of each recently played sound.
    recent: Vec<(Sound, Arc<Mutex<PlayGroup>>)>,
    streams: Vec<StartedMusic>,
}

enum Output {
    Silent,
    /// The device is opened for the first sound, so that a silent scene needs none.
    Unopened,
    Device(Box<Device>, Clock),
    Offline(Box<Offline>, Clock),
}

/// Music that was started. It is kept in order to report decoding errors, and to stop it with the [`Audio`].
struct StartedMusic {
    name: PathBuf,
    controls: Arc<Controls>,
    handle: StreamHandle,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A voice that controls nothing.
fn silent_voice() -> Voice {
    Voice(Arc::new(Controls::new(Duration::ZERO, false)))
}

/// The sound server comes first, since ALSA would take the device from other programs, or go through the server anyway.
#[cfg(target_os = "linux")]
fn start_device() -> Option<Device> {
    Some(Device::start(|mix, _attempt| -> Result<Box<dyn Send>, String> {
        let no_server = match pulse::open(mix) {
            Ok(stream) => return Ok(Box::new(stream)),
            Err(cause) => cause,
        };
        cfg_select! {
            feature = "alsa" => match backend::open(mix, _attempt) {
                Ok(stream) => Ok(Box::new(stream)),
                Err(no_device) => Err(format!("{no_server}; {no_device}")),
            },
            _ => Err(format!("{no_server}, and kineograph was built without its feature `alsa`")),
        }
    }))
}

#[cfg(all(any(feature = "alsa", windows, target_os = "macos"), not(any(target_os = "linux", target_arch = "wasm32"))))]
fn start_device() -> Option<Device> {
    Some(Device::start(backend::open))
}

#[cfg(not(any(feature = "alsa", windows, target_os = "macos", target_os = "linux", target_arch = "wasm32")))]
fn start_device() -> Option<Device> {
    crate::error::notice(
        "there is no sound: kineograph was built without its feature `alsa`, which needs libasound2-dev",
    );
    None
}

impl Output {
    /// The track that sounds are added to, and its clock. This opens the device if needed.
    fn open(&mut self) -> Option<(&mut MainTrackHandle, &Clock)> {
        if let Self::Unopened = self {
            *self = match start_device() {
                Some(device) => Self::Device(Box::new(device), Clock::Real(Instant::now())),
                None => Self::Silent,
            };
        }
        match self {
            Self::Silent | Self::Unopened => None,
            Self::Device(device, clock) => Some((device.track(), clock)),
            Self::Offline(offline, clock) => Some((offline.track(), clock)),
        }
    }
}

impl std::fmt::Debug for Audio {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Audio").field("volume", &self.volume()).finish_non_exhaustive()
    }
}

impl Audio {
    /// Plays on the default device. While there is none, sounds and music play on unheard, and they are heard again
    /// when a device appears. The first time that no device is found, it logs a warning through the `log` crate.
    ///
    /// A browser allows no sound until the user's first key, click or touch. Until then, sounds play on unheard too.
    pub fn device() -> Self {
        Self::with_output(Output::Unopened)
    }

    /// Plays nothing.
    pub fn silent() -> Self {
        Self::with_output(Output::Silent)
    }

    /// Plays into a [`Mixer`], in stereo at 48 kHz, for a test or an output of your own.
    pub fn offline() -> (Self, Mixer) {
        let (offline, clock, mixer) = Offline::new();
        (Self::with_output(Output::Offline(Box::new(offline), clock)), mixer)
    }

    fn with_output(output: Output) -> Self {
        Self {
            output,
            master_volume: Arc::default(),
            effects_volume: Arc::default(),
            music_volume: Arc::default(),
            recent: Vec::new(),
            streams: Vec::new(),
        }
    }

    /// Starts a sound. It plays to its end even if the voice is dropped.
    pub fn play(&mut self, sound: &Sound) -> Voice {
        let Some((_, clock)) = self.output.open() else { return silent_voice() };
        let now = clock.now();
        let controls = Arc::new(Controls::new(now, false));
        let voice = Voice(Arc::clone(&controls));

        self.recent.retain(|(_, group)| lock(group).is_recent(now));
        let new_group = match self.recent.iter().find(|(recent, _)| recent.is_same(sound)) {
            Some((_, group)) => lock(group).join(controls),
            None => Some(PlayGroup::new(controls)),
        };
        if let Some(group) = new_group
            && let Some(group) = self.start(sound, group, false)
        {
            self.recent.retain(|(recent, _)| !recent.is_same(sound));
            self.recent.push((sound.clone(), group));
        }
        voice
    }

    /// Like [`play`](Self::play), with settings. It is never merged with another play, so it suits chords and loops.
    /// A loop goes on if its voice is dropped.
    pub fn play_with(&mut self, sound: &Sound, settings: VoiceSettings) -> Voice {
        let Some((_, clock)) = self.output.open() else { return silent_voice() };
        let mut voice = Voice(Arc::new(Controls::new(clock.now(), false)));
        settings.apply(&mut voice);
        self.start(sound, PlayGroup::new(Arc::clone(&voice.0)), voice.0.is_looping());
        voice
    }

    /// This fails only if 128 sounds are playing, when one more would not be noticed.
    fn start(&mut self, sound: &Sound, group: PlayGroup, is_looping: bool) -> Option<Arc<Mutex<PlayGroup>>> {
        let (track, _) = self.output.open()?;
        let group = Arc::new(Mutex::new(group));
        let (kira_sound, handle) = sound.data().loop_region(whole_if(is_looping)).into_sound().ok()?;
        // Only the audio thread takes this lock.
        let handle = Arc::new(Mutex::new(handle));
        let shared = Arc::clone(&handle);
        let set_looping = Box::new(move |is_looping| {
            lock(&shared).set_loop_region(whole_if(is_looping));
            true
        });
        let source = Source {
            sound: kira_sound,
            stop: Box::new(move |tween| lock(&handle).stop(tween)),
            set_looping,
            is_looping,
        };
        let volumes = [&self.master_volume, &self.effects_volume].map(Arc::clone);
        track.play(Playback::new(source, Arc::clone(&group), volumes)).ok()?;
        Some(group)
    }

    /// For each marker among `events`, plays the sounds that `cues` lists under its name.
    pub fn play_markers(&mut self, events: impl IntoIterator<Item = Event>, cues: &[(&str, &Sound)]) {
        for event in events {
            let Event::Marker(marker) = event else { continue };
            for (_, sound) in cues.iter().filter(|(name, _)| marker == *name) {
                self.play(sound);
            }
        }
    }

    /// Starts music. It loops until its voice is stopped, and goes on if the voice is dropped.
    ///
    /// # Errors
    /// If its file can no longer be read, or 128 sounds are playing already.
    pub fn play_music(&mut self, music: &Music) -> Result<Voice> {
        self.play_music_with(music, VoiceSettings::new())
    }

    /// Like [`play_music`](Self::play_music), with settings.
    ///
    /// # Errors
    /// As for `play_music`.
    pub fn play_music_with(&mut self, music: &Music, settings: VoiceSettings) -> Result<Voice> {
        let is_looping = settings.looping.unwrap_or(true);
        let Some((track, clock)) = self.output.open() else { return Ok(silent_voice()) };
        let name = music.name();
        let (source, handle) = music.stream()?.start(is_looping).map_err(|error| decode_error(name, error))?;
        self.streams.retain(|stream| !stream.handle.has_stopped());

        let controls = Arc::new(Controls::new(clock.now(), is_looping));
        let mut voice = Voice(Arc::clone(&controls));
        settings.apply(&mut voice);
        let group = Arc::new(Mutex::new(PlayGroup::new(Arc::clone(&controls))));
        let playback = Playback::new(source, group, [&self.master_volume, &self.music_volume].map(Arc::clone));
        if track.play(playback).is_err() {
            let message = format!("cannot play it: {} sounds are playing, which is the limit", track.sound_capacity());
            return Err(Error::in_file(name, Cause::past_limit(message)));
        }
        self.streams.push(StartedMusic { name: name.to_owned(), controls, handle });
        Ok(voice)
    }

    /// Sets the master volume, as an amplitude factor: 1 is as recorded, 10 is the most, and 0 or NaN is silence.
    /// Sounds that are playing fade to it over 10 ms, and later ones start at it.
    pub fn set_volume(&mut self, volume: f32) {
        self.master_volume.set(volume);
    }

    /// The master volume.
    pub fn volume(&self) -> f32 {
        self.master_volume.get()
    }

    /// Sets a volume for every [`Sound`]. It multiplies the [master volume](Self::set_volume), and has the same range
    /// and fade.
    #[doc(alias = "bus", alias = "sfx")]
    pub fn set_effects_volume(&mut self, volume: f32) {
        self.effects_volume.set(volume);
    }

    /// The volume for every sound.
    pub fn effects_volume(&self) -> f32 {
        self.effects_volume.get()
    }

    /// Sets a volume for all [`Music`]. It multiplies the [master volume](Self::set_volume), and has the same range and
    /// fade.
    pub fn set_music_volume(&mut self, volume: f32) {
        self.music_volume.set(volume);
    }

    /// The volume for all music.
    pub fn music_volume(&self) -> f32 {
        self.music_volume.get()
    }

    /// Reports errors from streaming music. A scene's runner calls this after each update.
    ///
    /// # Errors
    /// If music has stopped because a later part of its file is corrupt or cannot be read.
    pub fn check(&mut self) -> Result<()> {
        for stream in &self.streams {
            if let Some(error) = stream.handle.take_error() {
                return Err(decode_error(&stream.name, error));
            }
        }
        Ok(())
    }
}

impl Drop for Audio {
    fn drop(&mut self) {
        for stream in &self.streams {
            stream.controls.stop();
        }
    }
}
