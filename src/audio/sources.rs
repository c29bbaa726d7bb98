//! Sounds, which are held in memory, and music, which is read as it plays.

use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use kira::sound::FromFileError;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::formats::{Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};

use crate::error::{Error, Result};

/// Ten minutes at 48,000 a second, which take 230 MB.
const MOST_SAMPLES: usize = 600 * 48_000;

pub(super) fn unplayable(name: &Path, cause: impl std::fmt::Display) -> Error {
    Error::file(name, format!("it is not a whole WAV, Ogg Vorbis or MP3 file: {cause}"))
}

fn open_file(path: &Path) -> Result<File> {
    // Opening a pipe would wait forever.
    if !path.metadata().map_err(|cause| Error::file(path, cause))?.is_file() {
        return Err(Error::file(path, "it is not an ordinary file"));
    }
    File::open(path).map_err(|cause| Error::file(path, cause))
}

/// Reads a file through without decoding it, and counts its samples. kira trusts the header, and would
/// wait forever for samples that are not there.
fn count_samples(name: &Path, source: impl MediaSource) -> Result<usize> {
    let broken = |cause| unplayable(name, cause);
    let stream = MediaSourceStream::new(Box::new(source), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(broken)?;
    let has_rate = |track: &&Track| matches!(&track.codec_params, Some(CodecParameters::Audio(audio)) if audio.sample_rate > Some(0));
    let track = reader
        .default_track(TrackType::Audio)
        .filter(has_rate)
        .ok_or_else(|| unplayable(name, "it has no sample rate"))?
        .id;
    let mut samples = 0_usize;
    while let Some(packet) = reader.next_packet().map_err(broken)? {
        samples = samples.saturating_add(if packet.track_id == track { packet.dur.get() as usize } else { 0 });
    }
    if samples == 0 { Err(unplayable(name, "it has no samples")) } else { Ok(samples) }
}

/// A short sound, decoded into memory: WAV, Ogg Vorbis or MP3, mono or stereo. A clone is a pointer.
#[derive(Clone, Debug)]
pub struct Sound(Arc<StaticSoundData>);

impl Sound {
    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, is corrupt, or has over 28,800,000 samples: ten minutes at 48 kHz.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::load(path, || open_file(path))
    }

    /// Like [`open`](Self::open), for a file in memory. `name` is for messages.
    ///
    /// # Errors
    /// As for `open`.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::load(Path::new(name), || Ok(Cursor::new(bytes)))
    }

    fn load<S: MediaSource>(name: &Path, open: impl Fn() -> Result<S>) -> Result<Self> {
        let samples = count_samples(name, open()?)?;
        if samples > MOST_SAMPLES {
            return Err(Error::file(
                name,
                format!("it has {samples} samples, and a sound may have {MOST_SAMPLES}; play it as music"),
            ));
        }
        StaticSoundData::from_media_source(open()?)
            .map(|data| Self(Arc::new(data)))
            .map_err(|cause| unplayable(name, cause))
    }

    /// How long it lasts.
    pub fn length(&self) -> Duration {
        self.0.duration()
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn data(&self) -> StaticSoundData {
        (*self.0).clone()
    }
}

/// A long sound that is decoded as it plays, in the formats of a [`Sound`].
#[derive(Clone)]
pub struct Music {
    name: PathBuf,
    /// Unless it is read from its file.
    bytes: Option<Arc<[u8]>>,
    samples: usize,
}

impl std::fmt::Debug for Music {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Music({})", self.name.display())
    }
}

impl Music {
    /// Checks that a file is whole. It is opened again each time that it is played.
    ///
    /// # Errors
    /// If it cannot be read, is no sound or is cut short; but an MP3 plays as far as it goes. A fault that only decoding shows is found by
    /// [`Audio::check`](crate::Audio::check).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self { name: path.to_owned(), bytes: None, samples: count_samples(path, open_file(path)?)? }.checked()
    }

    /// Like [`open`](Self::open), for a file in memory. `name` is for messages.
    ///
    /// # Errors
    /// As for `open`.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let samples = count_samples(Path::new(name), Cursor::new(bytes))?;
        Self { name: name.into(), bytes: Some(bytes.into()), samples }.checked()
    }

    fn checked(self) -> Result<Self> {
        self.stream()?;
        Ok(self)
    }

    pub(super) fn name(&self) -> &Path {
        &self.name
    }

    pub(super) fn stream(&self) -> Result<StreamingSoundData<FromFileError>> {
        let stream = match &self.bytes {
            Some(bytes) => StreamingSoundData::from_cursor(Cursor::new(Arc::clone(bytes))),
            None => StreamingSoundData::from_media_source(open_file(&self.name)?),
        };
        let mut stream = stream.map_err(|cause| unplayable(&self.name, cause))?;
        // An MP3's header may give only a guess at its length, or none.
        stream.slice = Some((0, self.samples.min(stream.num_frames()).max(1)));
        Ok(stream)
    }
}
