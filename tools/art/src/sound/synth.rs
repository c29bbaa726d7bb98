//! Voices. Each is called once for every sample, with its age.

use super::RATE;
use crate::meadow::Scatter;
use std::f64::consts::TAU;

const STEP: f64 = 1.0 / RATE as f64;

/// The frequency of a MIDI note number.
pub fn pitch(note: u8) -> f64 {
    440.0 * ((f64::from(note) - 69.0) / 12.0).exp2()
}

/// Moves from `from` towards `to`, and is most of the way there after `time`.
pub fn glide(from: f64, to: f64, time: f64) -> impl Fn(f64) -> f64 {
    move |age| to + (from - to) * (-age / time).exp()
}

/// A sum of a few harmonics, which cannot alias as a square wave would. Higher ones die sooner, as a string's do.
pub fn tone(harmonics: &'static [f64], decay: f64, frequency: impl Fn(f64) -> f64) -> impl FnMut(f64) -> f64 {
    let mut angle = 0.0;
    move |age| {
        angle += TAU * frequency(age) * STEP;
        let partial = |(i, level): (usize, &f64)| {
            let order = (i + 1) as f64;
            level * (angle * order).sin() * (-age / decay * order.sqrt()).exp()
        };
        harmonics.iter().enumerate().map(partial).sum()
    }
}

/// A band of noise, about three octaves wide, that ends at `cutoff`.
pub fn noise(seed: u32, envelope: impl Fn(f64) -> f64, cutoff: impl Fn(f64) -> f64) -> impl FnMut(f64) -> f64 {
    let mut scatter = Scatter(seed);
    let mut poles = [0.0; 3];
    let mut rumble = 0.0;
    move |age| {
        let rate = |frequency: f64| 1.0 - (-TAU * frequency * STEP).exp();
        let top = rate(cutoff(age));
        // A narrower band holds less power, which the divisor makes up.
        let mut sample = f64::from(scatter.between(-1.0, 1.0)) / top.sqrt();
        for pole in &mut poles {
            *pole += (sample - *pole) * top;
            sample = *pole;
        }
        rumble += (sample - rumble) * rate(cutoff(age) / 8.0);
        (sample - rumble) * 2.0 * envelope(age)
    }
}

/// An envelope that starts at full strength.
pub fn fall(time: f64) -> impl Fn(f64) -> f64 {
    glide(1.0, 0.0, time)
}

/// An envelope that is at full strength after `time`.
pub fn swell(time: f64) -> impl Fn(f64) -> f64 {
    move |age| (age / time * (1.0 - age / time).exp()).powi(2)
}
