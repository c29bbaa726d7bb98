//! Eight bars in F major, at 160 beats a minute, with a light swing.

use super::Track;
use super::synth::{fall, glide, noise, pitch, tone};

const BEAT: f64 = 60.0 / 160.0;
/// The share of a beat that its first quaver takes.
const SWING: f64 = 0.58;

struct Bar {
    /// MIDI notes, with the root first.
    chord: [u8; 3],
    /// `(note, quavers)`
    melody: &'static [(u8, usize)],
}

const F: [u8; 3] = [65, 69, 60];
const G_MINOR: [u8; 3] = [67, 58, 62];
const B_FLAT: [u8; 3] = [58, 62, 65];
const C: [u8; 3] = [60, 64, 67];
const D_MINOR: [u8; 3] = [62, 65, 69];

/// The last bar stays on the dominant, so that it leads back to the first.
const BARS: [Bar; 8] = [
    Bar { chord: F, melody: &[(77, 2), (72, 1), (77, 1), (81, 1), (84, 2), (81, 1)] },
    Bar { chord: B_FLAT, melody: &[(82, 1), (81, 1), (77, 1), (74, 3), (77, 2)] },
    Bar { chord: G_MINOR, melody: &[(79, 2), (74, 1), (79, 1), (82, 1), (86, 2), (82, 1)] },
    Bar { chord: C, melody: &[(84, 1), (82, 1), (81, 1), (79, 3), (72, 1), (76, 1)] },
    Bar { chord: F, melody: &[(77, 2), (72, 1), (77, 1), (81, 1), (84, 2), (81, 1)] },
    Bar { chord: D_MINOR, melody: &[(86, 2), (84, 1), (81, 2), (77, 1), (79, 1), (81, 1)] },
    Bar { chord: B_FLAT, melody: &[(82, 1), (86, 2), (82, 1), (77, 1), (74, 2), (77, 1)] },
    Bar { chord: C, melody: &[(79, 3), (81, 1), (79, 1), (72, 1), (74, 1), (76, 1)] },
];

fn time(quaver: usize) -> f64 {
    ((quaver / 2) as f64 + (quaver % 2) as f64 * SWING) * BEAT
}

pub fn tune() -> Track {
    let mut track = Track::silence(time(BARS.len() * 8));
    for (i, bar) in BARS.iter().enumerate() {
        melody(&mut track, i * 8, bar.melody);
        backing(&mut track, i * 8, bar.chord);
        drums(&mut track, i * 8, i % 4 == 3);
    }
    track.normalised(0.55)
}

fn melody(track: &mut Track, mut quaver: usize, notes: &[(u8, usize)]) {
    for &(note, quavers) in notes {
        let start = time(quaver);
        let end = time(quaver + quavers);
        let vibrato = |age: f64| pitch(note) * (1.0 + 0.012 * age * (age * 36.0).sin());
        // A quiet echo stands in for a room.
        for (delay, gain) in [(0.0, 1.0), (BEAT, 0.14)] {
            track.add(start + delay, end - start + 0.04, gain, tone(&[1.0, 0.28, 0.16, 0.05], 0.34, vibrato));
        }
        quaver += quavers;
    }
}

fn backing(track: &mut Track, bar: usize, chord: [u8; 3]) {
    let root = 41 + (chord[0] - 41) % 12;
    for (quaver, note, beats) in [(0, root, 1.3), (3, root, 0.4), (4, root + 7, 0.95), (6, root, 0.9)] {
        // The overtones carry the bass on small speakers.
        track.add(time(bar + quaver), BEAT * beats, 0.7, tone(&[1.0, 0.55, 0.25, 0.1], 0.35, |_| pitch(note)));
    }
    for quaver in [2, 5, 6] {
        for note in chord {
            track.add(time(bar + quaver), BEAT * 0.6, 0.24, tone(&[1.0, 0.3, 0.1], 0.11, |_| pitch(note)));
        }
    }
}

fn drums(track: &mut Track, bar: usize, fill: bool) {
    for quaver in 0..8 {
        let start = time(bar + quaver);
        let seed = (bar + quaver) as u32 * 7919;
        track.add(start, 0.06, [0.11, 0.17][quaver % 2], noise(seed, fall(0.016), |_| 5000.0));
        if quaver % 4 == 0 {
            track.add(start, 0.14, 0.55, tone(&[1.0], 0.05, glide(150.0, 55.0, 0.02)));
        } else if quaver % 4 == 2 || (fill && quaver > 4) {
            track.add(start, 0.12, 0.42, noise(seed + 1, fall(0.03), |_| 2200.0));
        }
    }
}
