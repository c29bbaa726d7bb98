//! A stream that is decoded a packet at a time, as it is mixed.

use std::collections::VecDeque;
use std::io::Cursor;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use kira::info::Info;
use kira::sound::{FromFileError, Sound};
use kira::{Frame, interpolate_frame};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use crate::audio::playback::Source;

type File = Cursor<Arc<[u8]>>;

pub(in crate::audio) struct Stream {
    file: File,
    pass: Pass,
    /// Decoded samples. The one that plays is the second, since interpolation needs one before it and two after.
    queue: VecDeque<Frame>,
    /// The playhead's position between the playing sample and the next, from 0 to 1.
    fraction: f64,
    handle: StreamHandle,
}

impl Stream {
    /// The stream ends or loops when its packets run out, so it does not need the sample count.
    pub fn new(file: File, _samples: usize) -> Result<Self, FromFileError> {
        let pass = Pass::new(file.clone())?;
        Ok(Self { file, pass, queue: [Frame::ZERO].into(), fraction: 0.0, handle: StreamHandle::default() })
    }

    pub fn start(self, is_looping: bool) -> Result<(Source, StreamHandle), FromFileError> {
        let handle = self.handle.clone();
        let shared = self.handle.clone();
        let stop = Box::new(move |_| shared.0.has_stopped.store(true, Ordering::Relaxed));
        let shared = self.handle.clone();
        let set_looping = Box::new(move |is_looping: bool| {
            shared.0.plays_once.store(!is_looping, Ordering::Relaxed);
            true
        });
        set_looping(is_looping);
        Ok((Source { sound: Box::new(self), stop, set_looping, is_looping }, handle))
    }

    fn next_sample(&mut self, dt: f64) -> Result<Frame, FromFileError> {
        let played = self.fraction as usize;
        while self.queue.len() < played + 4 {
            if !self.pass.decode_packet(&mut self.queue)? {
                if self.handle.0.plays_once.load(Ordering::Relaxed) {
                    self.handle.0.has_stopped.store(true, Ordering::Relaxed);
                    return Ok(Frame::ZERO);
                }
                self.pass = Pass::new(self.file.clone())?;
            }
        }
        self.queue.drain(..played);
        let queue = &self.queue;
        let fraction = self.fraction.fract();
        self.fraction = fraction + f64::from(self.pass.sample_rate) * dt;
        Ok(interpolate_frame(queue[0], queue[1], queue[2], queue[3], fraction as f32))
    }
}

impl Sound for Stream {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        if self.finished() {
            return;
        }
        for frame in out {
            match self.next_sample(dt) {
                Ok(sample) => *frame = sample,
                Err(error) => {
                    *self.handle.0.error.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
                    self.handle.0.has_stopped.store(true, Ordering::Relaxed);
                    return;
                }
            }
        }
    }

    fn finished(&self) -> bool {
        self.handle.has_stopped()
    }
}

/// One reading of the file, from its start to its end.
struct Pass {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    sample_rate: u32,
    has_samples: bool,
    interleaved: Vec<f32>,
}

impl Pass {
    fn new(file: File) -> Result<Self, FromFileError> {
        let source = MediaSourceStream::new(Box::new(file), Default::default());
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&Default::default(), source, Default::default(), Default::default())?;
        let track = reader.default_track(TrackType::Audio).ok_or(FromFileError::NoDefaultTrack)?;
        let Some(CodecParameters::Audio(codec)) = &track.codec_params else {
            return Err(FromFileError::NoDefaultTrack);
        };
        let sample_rate = codec.sample_rate.ok_or(FromFileError::UnknownSampleRate)?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
        Ok(Self { track: track.id, reader, decoder, sample_rate, has_samples: false, interleaved: Vec::new() })
    }

    /// Returns `false` at the end of the file.
    fn decode_packet(&mut self, into: &mut VecDeque<Frame>) -> Result<bool, FromFileError> {
        let Some(packet) = self.reader.next_packet()? else {
            // A file that decodes to nothing would otherwise be read again for ever.
            return if self.has_samples { Ok(false) } else { Err(FromFileError::UnknownDuration) };
        };
        if packet.track_id == self.track {
            let decoded = self.decoder.decode(&packet)?;
            let channels = decoded.num_planes();
            if !(1..=2).contains(&channels) {
                return Err(FromFileError::UnsupportedChannelConfiguration);
            }
            decoded.copy_to_vec_interleaved(&mut self.interleaved);
            self.has_samples |= !self.interleaved.is_empty();
            into.extend(
                self.interleaved.chunks_exact(channels).map(|sample| Frame::new(sample[0], sample[channels - 1])),
            );
        }
        Ok(true)
    }
}

#[derive(Clone, Default)]
pub(in crate::audio) struct StreamHandle(Arc<State>);

#[derive(Default)]
struct State {
    has_stopped: AtomicBool,
    plays_once: AtomicBool,
    error: Mutex<Option<FromFileError>>,
}

impl StreamHandle {
    pub fn has_stopped(&self) -> bool {
        self.0.has_stopped.load(Ordering::Relaxed)
    }

    pub fn take_error(&self) -> Option<FromFileError> {
        self.0.error.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

#[cfg(test)]
mod tests {
    use kira::info::MockInfoBuilder;
    use kira::sound::static_sound::StaticSoundData;

    use super::*;

    #[test]
    fn it_loops_the_samples_that_kira_decodes_at_any_output_rate() {
        for path in ["tests/sounds/tone.ogg", "tests/sounds/tone.mp3", "assets/sounds/coin.wav"] {
            let file = File::new(std::fs::read(path).unwrap().into());
            let whole = StaticSoundData::from_cursor(file.clone()).unwrap();
            let length = whole.frames.len();
            // An output at half the file's rate takes every second sample, and one at twice its rate adds one between.
            for (file_step, output_step) in [(1, 1), (2, 1), (1, 2)] {
                let (mut source, handle) = Stream::new(file.clone(), length).unwrap().start(true).unwrap();
                let mut out = vec![Frame::ZERO; 5 * length];
                let dt = file_step as f64 / output_step as f64 / f64::from(whole.sample_rate);
                source.sound.process(&mut out, dt, &MockInfoBuilder::new().build());
                let expected = whole.frames.iter().cycle().step_by(file_step);
                let errors = out.iter().step_by(output_step).zip(expected).map(|(seen, sample)| *seen - *sample);
                let worst = errors.map(|error| error.left.abs().max(error.right.abs())).fold(0.0, f32::max);
                assert!(worst < 1e-4 && out.iter().any(|frame| frame.left > 0.05), "{path}: {worst}");

                assert!(!handle.has_stopped() && handle.take_error().is_none());
                (source.stop)(Default::default());
                assert!(handle.has_stopped() && source.sound.finished());
            }
        }
    }
}
