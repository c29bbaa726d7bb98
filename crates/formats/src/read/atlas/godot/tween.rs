//! The values that a track takes between two of its keys.

use std::time::Duration;

/// A key's time and numbers.
pub(super) type Point = (f64, Vec<f32>);

pub(super) struct Tween {
    start: f64,
    end: f64,
    transition: f64,
    /// For each number, the coefficients of its polynomial in the eased share of the time, from the constant up.
    polynomials: Vec<[f64; 4]>,
    /// The shares at which one of the numbers turns round.
    turns: Vec<f64>,
    is_godot_3: bool,
}

impl Tween {
    pub fn linear((start, from): &Point, (end, to): &Point, transition: f64, is_godot_3: bool) -> Self {
        let line = |(&from, &to): (&f32, &f32)| [f64::from(from), f64::from(to - from), 0.0, 0.0];
        let polynomials = from.iter().zip(to).map(line).collect();
        Self { start: *start, end: *end, transition, polynomials, turns: Vec::new(), is_godot_3 }
    }

    /// Bends it into a Catmull-Rom spline through the keys before and after it. Godot 3 takes the keys as evenly spaced.
    pub fn bend(&mut self, before: &Point, after: &Point) {
        let span = self.end - self.start;
        for ((polynomial, &earlier), &later) in self.polynomials.iter_mut().zip(&before.1).zip(&after.1) {
            let [from, rise, ..] = *polynomial;
            // The slope at a key, given the rise and the time to the key on its other side.
            let tangent = |other_rise: f64, other_span: f64| match other_span / span {
                _ if self.is_godot_3 => f64::midpoint(rise, other_rise),
                ratio if ratio > 0.0 => (other_rise / ratio + rise * ratio) / (1.0 + ratio),
                _ => 0.0,
            };
            let first = tangent(from - f64::from(earlier), self.start - before.0);
            let last = tangent(f64::from(later) - from - rise, after.0 - self.end);
            let square = 3.0 * rise - 2.0 * first - last;
            let cube = first + last - 2.0 * rise;
            *polynomial = [from, first, square, cube];
            // The derivative's roots, in a form that holds when `cube` is 0. One that does not exist is not finite.
            let sum = -square - (square * square - 3.0 * cube * first).sqrt().copysign(square);
            self.turns.extend([sum / (3.0 * cube), first / sum].into_iter().filter(|turn| turn.is_finite()));
        }
    }

    /// How many turns have been passed at a time, and the numbers then. Neither comes back once it has changed.
    fn at(&self, time: Duration) -> (usize, Vec<f32>) {
        let share = ((time.as_secs_f64() - self.start) / (self.end - self.start)).clamp(0.0, 1.0);
        let share = ease(share, self.transition);
        let whole = |polynomial: &[f64; 4]| {
            let value = polynomial.iter().rev().fold(0.0, |sum, coefficient| sum * share + coefficient);
            // Godot 3 drops the fraction, and Godot 4 rounds.
            (if self.is_godot_3 { value.trunc() } else { value.round() }) as f32
        };
        (self.turns.iter().filter(|turn| **turn <= share).count(), self.polynomials.iter().map(whole).collect())
    }

    /// Each new value from `start` until before `end`, with its time. A binary search finds each change.
    pub fn changes(&self, mut start: Duration, end: Duration) -> impl Iterator<Item = (Duration, Vec<f32>)> {
        const TICK: Duration = Duration::from_nanos(1);
        std::iter::from_fn(move || {
            let first = (start < end).then(|| (start, self.at(start).1))?;
            while start < end && self.at(start).1 == first.1 {
                let state = self.at(start);
                let mut different = end;
                while different - start > TICK {
                    let middle = start + (different - start) / 2;
                    if self.at(middle) == state { start = middle } else { different = middle }
                }
                start = different;
            }
            Some(first)
        })
    }
}

/// Godot's easing: a curve above 1 starts slowly, one below 1 ends slowly, and a negative one does both.
fn ease(share: f64, curve: f64) -> f64 {
    match curve {
        1.0.. => share.powf(curve),
        0.0.. => 1.0 - (1.0 - share).powf(curve.recip()),
        _ if share < 0.5 => (2.0 * share).powf(-curve) / 2.0,
        _ => 1.0 - (2.0 - 2.0 * share).powf(-curve) / 2.0,
    }
}
