//! Sounds, which are held in memory, and music, which is read as it plays.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use kira::Frame;
use kira::sound::FromFileError;
use kira::sound::static_sound::StaticSoundData;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::{Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};

use super::stream::Stream;
use crate::error::{Cause, Error, ErrorKind, Result, require};
use crate::formats::fs::{self, File};

/// Ten minutes at 48 kHz, which take 230 MB.
const MAX_SAMPLES: usize = 600 * 48_000;

fn unplayable(kind: ErrorKind, reason: impl std::fmt::Display) -> Cause {
    Cause::new(kind, format_args!("it is not a whole WAV, Ogg Vorbis or MP3 file: {reason}"))
}

pub(super) fn decode_error(name: &Path, error: impl Into<FromFileError>) -> Error {
    use FromFileError::{IoError, SymphoniaError as Symphonia, UnsupportedChannelConfiguration};
    let cause = match error.into() {
        // Decoders also report bad data as I/O errors, but only the operating system's have a code.
        IoError(error) | Symphonia(SymphoniaError::IoError(error)) if error.raw_os_error().is_some() => error.into(),
        error => {
            let kind = match error {
                UnsupportedChannelConfiguration | Symphonia(SymphoniaError::Unsupported(_)) => ErrorKind::Unsupported,
                Symphonia(SymphoniaError::LimitError(_)) => ErrorKind::LimitExceeded,
                _ => ErrorKind::Corrupt,
            };
            unplayable(kind, &error).with_source(error)
        }
    };
    Error::in_file(name, cause)
}

fn open_file(path: &Path) -> Result<File> {
    let file = fs::open(path).map_err(|error| Error::in_file(path, error))?;
    file.ok_or_else(|| Error::in_file(path, Cause::unsupported("it is not an ordinary file")))
}

/// Counts a file's samples by reading all its packets, without decoding them. kira trusts the header, and would
/// wait forever for samples that are not there.
fn count_samples(name: &Path, source: impl MediaSource) -> Result<usize> {
    let read_error = |error| decode_error(name, error);
    let corrupt = |reason| Error::in_file(name, unplayable(ErrorKind::Corrupt, reason));
    let stream = MediaSourceStream::new(Box::new(source), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(read_error)?;
    let has_rate = |track: &&Track| match &track.codec_params {
        Some(CodecParameters::Audio(audio)) => audio.sample_rate > Some(0),
        _ => false,
    };
    let track = reader.default_track(TrackType::Audio).filter(has_rate);
    let track_id = track.ok_or_else(|| corrupt("it has no sample rate"))?.id;
    let mut samples = 0_usize;
    while let Some(packet) = reader.next_packet().map_err(read_error)? {
        if packet.track_id == track_id {
            samples = samples.saturating_add(packet.dur.get() as usize);
        }
    }
    if samples == 0 { Err(corrupt("it has no samples")) } else { Ok(samples) }
}

/// A short sound, decoded into memory: WAV, Ogg Vorbis or MP3, mono or stereo. It is cheap to clone.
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

    /// Like [`open`](Self::open), for a file in memory. `name` is used in error messages.
    ///
    /// # Errors
    /// As for `open`.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::load(Path::new(name), || Ok(Cursor::new(bytes)))
    }

    /// A sound of samples that you have made, each a left and a right value from -1 to 1. A non-finite value becomes 0.
    ///
    /// # Errors
    /// If there are none or over 28,800,000, or the rate is not from 1 to 768,000 a second.
    #[doc(alias = "pcm", alias = "synthesize")]
    pub fn from_samples(sample_rate: u32, samples: impl IntoIterator<Item = [f32; 2]>) -> Result<Self> {
        require!(
            (1..=768_000).contains(&sample_rate),
            "a sound's rate must be from 1 to 768000 samples a second, not {sample_rate}"
        );
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        let frames =
            samples.into_iter().take(MAX_SAMPLES + 1).map(|[left, right]| Frame::new(finite(left), finite(right)));
        let frames: Arc<[Frame]> = frames.collect();
        require!((1..=MAX_SAMPLES).contains(&frames.len()), "a sound must have from 1 to {MAX_SAMPLES} samples");
        Ok(Self(Arc::new(StaticSoundData { sample_rate, frames, settings: Default::default(), slice: None })))
    }

    fn load<S: MediaSource>(name: &Path, open: impl Fn() -> Result<S>) -> Result<Self> {
        let samples = count_samples(name, open()?)?;
        if samples > MAX_SAMPLES {
            let message = format!("it has {samples} samples, and a sound may have {MAX_SAMPLES}; play it as music");
            return Err(Error::in_file(name, Cause::past_limit(message)));
        }
        let data = StaticSoundData::from_media_source(open()?).map_err(|error| decode_error(name, error))?;
        Ok(Self(Arc::new(data)))
    }

    /// The sound's duration.
    #[doc(alias = "duration")]
    pub fn length(&self) -> Duration {
        self.0.duration()
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn data(&self) -> StaticSoundData {
        (*self.0).clone()
    }
}

/// A long sound that is streamed: it is decoded as it plays. The formats are the same as for a [`Sound`].
#[derive(Clone)]
pub struct Music {
    name: PathBuf,
    /// `None` if it is streamed from the file at `name`.
    bytes: Option<Arc<[u8]>>,
    samples: usize,
}

impl std::fmt::Debug for Music {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Music({})", self.name.display())
    }
}

impl Music {
    /// Checks that a file is complete. It is opened again each time that it is played.
    ///
    /// # Errors
    /// If it cannot be read, is not audio or is truncated; a truncated MP3 is accepted, and plays as far as it goes.
    /// Corruption that shows only in decoding is reported later, by [`Audio::check`](crate::Audio::check).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self { name: path.to_owned(), bytes: None, samples: count_samples(path, open_file(path)?)? }.checked()
    }

    /// Like [`open`](Self::open), for a file in memory. `name` is used in error messages.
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

    pub(super) fn stream(&self) -> Result<Stream> {
        let stream = match &self.bytes {
            Some(bytes) => Stream::new(Cursor::new(Arc::clone(bytes)), self.samples),
            None => Stream::new(open_file(&self.name)?, self.samples),
        };
        stream.map_err(|error| decode_error(&self.name, error))
    }
}
