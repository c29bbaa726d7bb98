//! Mixed samples and their WAV form.

use std::f64::consts::PI;

/// Samples a second.
pub const RATE: u32 = 22_050;

/// Mono samples, with full scale at 1. Doubles keep rounding in long sums of phase far below one level.
pub struct Track(Vec<f64>);

fn count(seconds: f64) -> usize {
    (seconds * f64::from(RATE)).round() as usize
}

impl Track {
    pub(super) fn silence(seconds: f64) -> Self {
        Self(vec![0.0; count(seconds)])
    }

    /// Mixes in a voice, which maps its age to a sample. It fades in and out, so that it cannot click.
    ///
    /// Whatever runs past the end wraps round to the start, which is what a loop needs.
    pub(super) fn add(&mut self, start: f64, seconds: f64, gain: f64, mut voice: impl FnMut(f64) -> f64) {
        let ease = |t: f64| 0.5 - 0.5 * (t.min(1.0) * PI).cos();
        let length = count(seconds);
        let total = self.0.len();
        let window =
            |i: usize| ease(i as f64 / count(0.004) as f64) * ease((length - 1 - i) as f64 / (length as f64 * 0.3));
        let samples: Vec<_> = (0..length).map(|i| voice(i as f64 / f64::from(RATE)) * window(i)).collect();
        // The DC offset is removed under the same fade window, so both ends stay at zero.
        let offset = samples.iter().sum::<f64>() / (0..length).map(window).sum::<f64>();
        for (i, sample) in samples.into_iter().enumerate() {
            self.0[(count(start) + i) % total] += gain * (sample - offset * window(i));
        }
    }

    /// Soft-clips the peaks, so that the rest can be louder.
    pub(super) fn saturated(self, drive: f64) -> Self {
        let Self(samples) = self.normalised(drive);
        let mut rounded = samples.iter().map(|sample| sample.tanh());
        let seconds = samples.len() as f64 / f64::from(RATE);
        // Soft clipping leaves a DC offset, which mixing removes again.
        let mut track = Self::silence(seconds);
        track.add(0.0, seconds, 1.0, |_| rounded.next().unwrap_or(0.0));
        track
    }

    pub(super) fn normalised(self, peak: f64) -> Self {
        let gain = peak / self.0.iter().fold(0.0, |most, sample| sample.abs().max(most));
        Self(self.0.into_iter().map(|sample| sample * gain).collect())
    }

    /// A 16-bit PCM WAV file.
    pub fn encode(&self) -> Vec<u8> {
        let data: Vec<_> =
            self.0.iter().flat_map(|sample| ((sample * 32_767.0).round() as i16).to_le_bytes()).collect();
        let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
        let pcm = 1u16;
        let channels = 1u16;
        let frame_bytes = 2u16;
        let bits = 16u16;
        let format = [
            &pcm.to_le_bytes()[..],
            &channels.to_le_bytes(),
            &RATE.to_le_bytes(),
            &(RATE * u32::from(frame_bytes)).to_le_bytes(),
            &frame_bytes.to_le_bytes(),
            &bits.to_le_bytes(),
        ];
        chunk(b"RIFF", &[&b"WAVE"[..], &chunk(b"fmt ", &format.concat()), &chunk(b"data", &data)].concat())
    }
}
