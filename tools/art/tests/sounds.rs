//! Checks the sounds in the assets directory.

use kineograph_art::assets_dir;
use kineograph_art::sound::{CATALOGUE, RATE, Sound, TUNE};
use std::fs;

const HEADER: usize = 44;
const LEVEL: f64 = 1.0 / 32_768.0;

fn bytes(sound: &Sound) -> Vec<u8> {
    fs::read(assets_dir().join(sound.path)).unwrap_or_else(|error| panic!("{}: {error}", sound.path))
}

fn samples(wav: &[u8]) -> Vec<f64> {
    wav[HEADER..].chunks(2).map(|pair| f64::from(i16::from_le_bytes([pair[0], pair[1]])) * LEVEL).collect()
}

fn steps(samples: &[f64]) -> Vec<f64> {
    samples.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn peak(samples: &[f64]) -> f64 {
    samples.iter().fold(0.0, |most, sample| sample.abs().max(most))
}

fn rms(samples: &[f64]) -> f64 {
    (samples.iter().map(|sample| sample * sample).sum::<f64>() / samples.len() as f64).sqrt()
}

#[test]
fn files_match_the_generator() {
    for sound in &CATALOGUE {
        let old = bytes(sound);
        let new = (sound.synthesise)().encode();
        assert_eq!((old.len(), &old[..HEADER]), (new.len(), &new[..HEADER]), "{}", sound.path);
        // Sines and exponentials differ in their last bits between maths libraries.
        let close = samples(&old).iter().zip(samples(&new)).all(|(a, b)| (a - b).abs() <= LEVEL);
        assert!(close, "{} is stale; run `cargo run -p kineograph-art --example assets`", sound.path);
    }
}

#[test]
fn headers_describe_mono_16_bit_pcm() {
    for sound in &CATALOGUE {
        let wav = bytes(sound);
        let word = |at: usize| u32::from_le_bytes(wav[at..at + 4].try_into().unwrap());
        assert_eq!([&wav[..4], &wav[8..16], &wav[36..40]].concat(), b"RIFFWAVEfmt data");
        assert_eq!([word(4) as usize + 8, word(40) as usize + HEADER], [wav.len(); 2]);
        assert_eq!([16, 20, 24, 28, 32].map(word), [16, 0x0001_0001, 22_050, 44_100, 0x0010_0002]);
    }
}

#[test]
fn sounds_have_headroom_and_no_offset() {
    for sound in &CATALOGUE {
        let samples = samples(&bytes(sound));
        assert!((0.1..=0.6).contains(&peak(&samples)), "{}", sound.path);
        assert!((samples.iter().sum::<f64>() / samples.len() as f64).abs() < LEVEL, "{}", sound.path);
    }
}

#[test]
fn sounds_are_not_shrill() {
    for sound in &CATALOGUE {
        let samples = samples(&bytes(sound));
        // Steps grow with frequency. This is the ratio for a sine at about 1,800 Hz.
        assert!(rms(&steps(&samples)) < 0.5 * rms(&samples), "{}", sound.path);
    }
}

#[test]
fn effects_start_and_end_without_a_click() {
    for sound in CATALOGUE.iter().filter(|sound| sound.path != TUNE.path) {
        let samples = samples(&bytes(sound));
        let ends = [&samples[..4], &samples[samples.len() - 4..]].concat();
        assert!(peak(&ends) < 0.003, "{}", sound.path);
    }
}

#[test]
fn the_tune_loops_without_a_jump_or_a_gap() {
    let tune = samples(&bytes(&TUNE));
    assert_eq!(tune.len(), 12 * RATE as usize);
    let join = |reach: usize| [&tune[tune.len() - reach..], &tune[..reach]].concat();
    // The second difference shows a kink as well as a jump.
    let bends = |samples: &[f64]| steps(&steps(samples));
    assert!(peak(&bends(&join(3))) < rms(&bends(&tune)));
    assert!(rms(&join(100)[..100]) > 0.05 * rms(&tune), "the tails do not reach the join");
}

#[test]
fn the_sounds_are_small_enough_to_embed() {
    assert!(CATALOGUE.iter().map(|sound| bytes(sound).len()).sum::<usize>() < 750_000);
}
