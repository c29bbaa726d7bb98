//! One-shot sounds. The more often one plays, the quieter it is.

use super::Track;
use super::synth::{fall, glide, noise, pitch, swell, tone};

/// Over within an eighth of a second, so that rapid fire does not pile up.
pub fn shot() -> Track {
    let mut track = Track::silence(0.12);
    track.add(0.0, 0.12, 1.0, tone(&[1.0, 0.25, 0.12], 0.04, glide(1100.0, 330.0, 0.03)));
    track.add(0.0, 0.04, 0.25, noise(1, fall(0.01), |_| 2000.0));
    track.normalised(0.3)
}

pub fn missile() -> Track {
    let mut track = Track::silence(0.45);
    track.add(0.0, 0.45, 1.0, noise(2, swell(0.11), glide(500.0, 2200.0, 0.25)));
    track.add(0.0, 0.45, 0.45, tone(&[1.0, 0.4, 0.2], 0.2, glide(170.0, 700.0, 0.35)));
    track.normalised(0.38)
}

/// Lower and hollower than the player's, with a wobble.
pub fn enemy_shot() -> Track {
    let mut track = Track::silence(0.2);
    let slide = glide(470.0, 190.0, 0.08);
    track.add(
        0.0,
        0.2,
        1.0,
        tone(&[1.0, 0.0, 0.4, 0.0, 0.18], 0.09, |age| slide(age) * (1.0 + 0.08 * (age * 220.0).sin())),
    );
    track.normalised(0.28)
}

pub fn hit() -> Track {
    let mut track = Track::silence(0.14);
    track.add(0.0, 0.14, 1.0, tone(&[1.0, 0.5], 0.04, glide(360.0, 150.0, 0.025)));
    track.add(0.0, 0.08, 0.9, noise(3, fall(0.018), |_| 2200.0));
    // Two unrelated pitches ring like metal.
    for frequency in [1130.0, 1710.0] {
        track.add(0.0, 0.1, 0.25, tone(&[1.0], 0.025, |_| frequency));
    }
    track.normalised(0.42)
}

pub fn explosion() -> Track {
    let mut track = Track::silence(0.7);
    track.add(0.0, 0.7, 1.0, noise(4, fall(0.23), glide(2000.0, 260.0, 0.13)));
    track.add(0.0, 0.5, 0.7, tone(&[1.0, 0.4], 0.14, glide(150.0, 48.0, 0.07)));
    for (seed, start, gain) in [(5, 0.09, 0.35), (6, 0.2, 0.22), (7, 0.33, 0.12)] {
        track.add(start, 0.15, gain, noise(seed, fall(0.04), |_| 1100.0));
    }
    track.saturated(2.8).normalised(0.58)
}

/// A rising chord in the key of the tune.
pub fn coin() -> Track {
    let mut track = Track::silence(0.4);
    for (start, note, decay) in [(0.0, 81, 0.04), (0.045, 84, 0.04), (0.09, 89, 0.1)] {
        track.add(start, 0.4 - start, 1.0, tone(&[1.0, 0.22, 0.08], decay, |_| pitch(note)));
    }
    track.normalised(0.38)
}

pub fn flap() -> Track {
    let mut track = Track::silence(0.18);
    track.add(0.0, 0.18, 1.0, noise(8, swell(0.04), glide(1000.0, 350.0, 0.08)));
    track.normalised(0.12)
}

/// Falls through the minor of the tune's key, and the last note droops.
pub fn game_over() -> Track {
    const REED: &[f64] = &[1.0, 0.35, 0.3, 0.1];
    let mut track = Track::silence(1.2);
    for (start, note) in [(0.0, 72), (0.17, 68), (0.34, 70), (0.44, 67)] {
        track.add(start, 0.2, 1.0, tone(REED, 0.22, |_| pitch(note)));
    }
    let droop = |age: f64| 1.0 - 0.14 * age * age + 0.015 * age * (age * 38.0).sin();
    for (note, gain) in [(65, 1.0), (53, 0.6)] {
        track.add(0.58, 0.62, gain, tone(REED, 0.4, |age| pitch(note) * droop(age)));
    }
    track.normalised(0.48)
}

/// A soft thud, and the rustle of grass.
pub fn step() -> Track {
    let mut track = Track::silence(0.1);
    track.add(0.0, 0.1, 1.0, tone(&[1.0], 0.02, glide(170.0, 80.0, 0.02)));
    track.add(0.0, 0.1, 0.6, noise(11, fall(0.02), |_| 1300.0));
    track.normalised(0.2)
}
