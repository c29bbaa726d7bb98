//! One sound or piece of music, while it plays.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kira::sound::static_sound::StaticSoundHandle;
use kira::sound::streaming::StreamingSoundHandle;
use kira::sound::{FromFileError, PlaybackState};
use kira::{Decibels, Easing, StartTime, Tween};

use super::sources::unplayable;
use crate::error::Result;

/// Every change takes this long, so that it does not click.
pub(super) const SMOOTH: Tween =
    Tween { start_time: StartTime::Immediate, duration: Duration::from_millis(10), easing: Easing::Linear };

/// A factor of loudness in kira's unit, held between silence and ten times.
pub(super) fn decibels(volume: f32) -> Decibels {
    if volume > 0.001 { Decibels(20.0 * volume.min(10.0).log10()) } else { Decibels::SILENCE }
}

/// Music that is playing. The [`Audio`](crate::Audio) holds it too, to hear of its errors.
#[derive(Debug)]
pub(super) struct Stream {
    pub name: PathBuf,
    pub handle: Mutex<StreamingSoundHandle<FromFileError>>,
}

impl Stream {
    fn lock(&self) -> MutexGuard<'_, StreamingSoundHandle<FromFileError>> {
        self.handle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_stopped(&self) -> bool {
        self.lock().state() == PlaybackState::Stopped
    }

    pub fn check(&self) -> Result<()> {
        self.lock().pop_error().map_or(Ok(()), |cause| Err(unplayable(&self.name, cause)))
    }
}

/// A sound or music that was started. If it is not heard, as with no device, this does nothing.
#[derive(Debug)]
pub struct Voice(Playing);

#[derive(Debug)]
enum Playing {
    Nothing,
    Sound(Box<StaticSoundHandle>),
    Music(Arc<Stream>),
}

/// kira's two handles have the same methods, and no trait in common.
macro_rules! on_handle {
    ($voice:ident.$($call:tt)+) => {
        match &mut $voice.0 {
            Playing::Nothing => {}
            Playing::Sound(handle) => handle.$($call)+,
            Playing::Music(stream) => stream.lock().$($call)+,
        }
    };
}

impl Voice {
    pub(super) fn silent() -> Self {
        Self(Playing::Nothing)
    }

    pub(super) fn of_sound(handle: StaticSoundHandle) -> Self {
        Self(Playing::Sound(Box::new(handle)))
    }

    pub(super) fn of_music(stream: Arc<Stream>) -> Self {
        Self(Playing::Music(stream))
    }

    /// Sets its loudness, as a factor: 1 is as recorded, and 0 or NaN is silence.
    pub fn set_volume(&mut self, volume: f32) {
        on_handle!(self.set_volume(decibels(volume), SMOOTH));
    }

    /// Holds it where it is.
    pub fn pause(&mut self) {
        on_handle!(self.pause(SMOOTH));
    }

    /// Goes on from there.
    pub fn resume(&mut self) {
        on_handle!(self.resume(SMOOTH));
    }

    /// Ends it for good.
    pub fn stop(&mut self) {
        on_handle!(self.stop(SMOOTH));
    }
}
