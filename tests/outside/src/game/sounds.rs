//! The game's sounds, made in code.

use std::f32::consts::TAU;

use kineograph::{Result, Sound};

const RATE: u32 = 48_000;

pub struct Sounds {
    pub step: Sound,
    pub pop: Sound,
}

impl Sounds {
    pub fn new() -> Result<Self> {
        Ok(Self { step: Sound::decode("step", &beep(110.0, 50))?, pop: Sound::decode("pop", &beep(660.0, 200))? })
    }
}

/// A WAV file, mono and of 16 bits, of a tone that fades from half of full scale.
fn beep(hertz: f32, milliseconds: u32) -> Vec<u8> {
    let samples = RATE * milliseconds / 1000;
    let mut wav = Vec::new();
    wav.extend(b"RIFF");
    wav.extend((36 + 2 * samples).to_le_bytes());
    wav.extend(b"WAVEfmt ");
    wav.extend(16_u32.to_le_bytes());
    wav.extend([1_u16, 1].map(u16::to_le_bytes).concat()); // PCM, one channel.
    wav.extend([RATE, 2 * RATE].map(u32::to_le_bytes).concat()); // Samples and bytes a second.
    wav.extend([2_u16, 16].map(u16::to_le_bytes).concat()); // Bytes and bits a sample.
    wav.extend(b"data");
    wav.extend((2 * samples).to_le_bytes());
    for index in 0..samples {
        let fade = 1.0 - index as f32 / samples as f32;
        let level = 0.5 * fade * (TAU * hertz * index as f32 / RATE as f32).sin();
        wav.extend(((level * f32::from(i16::MAX)) as i16).to_le_bytes());
    }
    wav
}
