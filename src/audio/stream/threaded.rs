//! A stream that kira decodes on a thread of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{FromFileError, PlaybackState, SoundData};
use symphonia::core::io::MediaSource;

use crate::audio::playback::{Source, whole_if};

pub(in crate::audio) struct Stream(StreamingSoundData<FromFileError>);

impl Stream {
    /// `samples` is the true length. An MP3's header may give only an estimate of it, or none.
    pub fn new(file: impl MediaSource + 'static, samples: usize) -> Result<Self, FromFileError> {
        let mut data = StreamingSoundData::from_media_source(file)?;
        data.slice = Some((0, samples.min(data.num_frames()).max(1)));
        Ok(Self(data))
    }

    pub fn start(self, is_looping: bool) -> Result<(Source, StreamHandle), FromFileError> {
        let (sound, handle) = self.0.loop_region(whole_if(is_looping)).into_sound()?;
        let handle = Arc::new(Mutex::new(handle));
        let shared = Arc::clone(&handle);
        // The audio thread must not block, so it only tries the lock. It calls this until the stream has stopped.
        let stop = Box::new(move |tween| {
            if let Ok(mut handle) = shared.try_lock() {
                handle.stop(tween);
            }
        });
        let shared = Arc::clone(&handle);
        let set_looping = Box::new(move |is_looping| {
            let Ok(mut handle) = shared.try_lock() else { return false };
            handle.set_loop_region(whole_if(is_looping));
            true
        });
        Ok((Source { sound, stop, set_looping, is_looping }, StreamHandle(handle)))
    }
}

pub(in crate::audio) struct StreamHandle(Arc<Mutex<StreamingSoundHandle<FromFileError>>>);

impl StreamHandle {
    fn lock(&self) -> MutexGuard<'_, StreamingSoundHandle<FromFileError>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_stopped(&self) -> bool {
        self.lock().state() == PlaybackState::Stopped
    }

    pub fn take_error(&self) -> Option<FromFileError> {
        self.lock().pop_error()
    }
}
