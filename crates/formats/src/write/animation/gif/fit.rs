//! Searches for the GIF that is closest to an animation, among those that fit in a number of bytes.
//!
//! For a palette and a frame step, the price of a bit is raised until the file just fits. The search starts with all the
//! colours and frames, and takes fewer of either for as long as that lowers the error.

use std::collections::HashMap;

use image::RgbaImage;

use super::lossy::{Colors, Trial, encode};
use super::quantize::{self, Tally};
use super::{harden_alpha, repeat_count};
use crate::anim::Repeat;
use crate::error::{Cause, Error, Result};
use crate::parallel::parallel_map_on;
use crate::progress::Progress;
use crate::write::frames::Frames;
use crate::write::output::Detail;

const COLOR_COUNTS: [usize; 7] = [255, 127, 63, 31, 15, 7, 3];
/// The natural logarithms of the prices that are tried, in squared error times hundredths of a second, for a bit.
const LOWEST_PRICE: f32 = -4.0;
const HIGHEST_PRICE: f32 = 12.0;
const FIRST_PRICE: f32 = 4.0;
/// A file that fills this share of its limit is close enough.
const FULL: f64 = 0.985;
const MAX_TRIALS: usize = 8;
/// About how the logarithm of the size falls with that of the price, until it has been measured.
const USUAL_SLOPE: f32 = -0.2;

/// The frames to encode, each with its delay.
pub(in crate::write::animation) struct Original {
    pub(super) frames: Vec<(RgbaImage, u16)>,
    pub(super) repeat: Option<gif::Repeat>,
}

/// An index into `COLOR_COUNTS`, and a frame step.
type Setting = (usize, usize);

/// The best trial of one setting: the closest that fits, or else the smallest.
struct Outcome {
    trial: Trial,
    colors: usize,
    log_price: f32,
}

impl Original {
    pub fn new(plays: Repeat) -> Result<Self, Cause> {
        Ok(Self { frames: Vec::new(), repeat: repeat_count(plays)? })
    }

    pub fn push(&mut self, mut image: RgbaImage, delay: u16) {
        harden_alpha(&mut image);
        match self.frames.last_mut() {
            Some((last, sum)) if *last == image && sum.checked_add(delay).is_some() => *sum += delay,
            _ => self.frames.push((image, delay)),
        }
    }

    /// The best file of at most `limit` bytes.
    pub fn fit(&self, limit: u64, source: &Frames<'_>, threads: usize) -> Result<(Vec<u8>, Detail)> {
        let mut tally = Tally::default();
        for (image, _) in &self.frames {
            tally.add(quantize::histogram(image.as_chunks().0.iter().copied()));
        }
        let histogram = tally.total();
        // Fewer is no use until it is fewer than the animation has.
        let first_palette = COLOR_COUNTS.iter().rposition(|count| *count >= histogram.len()).unwrap_or(0);
        // At least two frames stay, so that it still moves.
        let max_step = self.frames.len().div_ceil(2);
        let rank = |outcome: &Outcome| match outcome.trial.bytes.len() as u64 {
            size if size <= limit => (0, outcome.trial.error),
            size => (size, 0.0),
        };
        let mut tried: HashMap<Setting, Outcome> = HashMap::new();
        let mut best: Setting = (first_palette, 1);
        loop {
            let (palette, step) = best;
            let next_step = (step + step.div_ceil(2)).min(max_step);
            let mut settings = vec![best, ((palette + 1).min(COLOR_COUNTS.len() - 1), step), (palette, next_step)];
            settings.push((palette.saturating_sub(1).max(first_palette), step));
            settings.sort_unstable();
            settings.dedup();
            settings.retain(|setting| !tried.contains_key(setting));
            let start = tried.get(&best).map_or(FIRST_PRICE, |outcome| outcome.log_price);
            let solve = |&(palette, step): &Setting| {
                let colors = Colors::new(histogram, COLOR_COUNTS[palette]);
                self.solve(&colors, step, start, limit, source, tried.len())
            };
            let outcomes = parallel_map_on(threads, &settings, &Progress::default(), solve)?;
            let mut winner = best;
            tried.extend(settings.iter().copied().zip(outcomes));
            for setting in settings {
                if rank(&tried[&setting]) < rank(&tried[&winner]) {
                    winner = setting;
                }
            }
            if winner == best {
                break;
            }
            best = winner;
        }
        let Outcome { trial: Trial { bytes, error }, colors, .. } = &tried[&best];
        if bytes.len() as u64 > limit {
            return Err(too_small(source, limit, bytes.len()));
        }
        Ok((bytes.clone(), Detail::Reduced { colors: *colors, frame_step: best.1, error: *error }))
    }

    /// Finds the price at which one setting just fits, by the secant method on the logarithms.
    fn solve(
        &self,
        colors: &Colors,
        step: usize,
        start: f32,
        limit: u64,
        source: &Frames<'_>,
        done: usize,
    ) -> Result<Outcome> {
        let goal = (limit as f64 * FULL.midpoint(1.0)).ln() as f32;
        let mut log_price = start;
        let mut last: Option<(f32, f32)> = None;
        let mut best: Option<Outcome> = None;
        let mut trials = 0;
        loop {
            // How many settings are left is not known.
            source.export.progress.report(done, done + 3)?;
            let trial = encode(self, colors, step, log_price.exp()).map_err(|cause| source.error(cause))?;
            let size = trial.bytes.len() as u64;
            let fits = size <= limit;
            trials += 1;
            let is_better = best.as_ref().is_none_or(|best| match best.trial.bytes.len() as u64 {
                best_size if best_size > limit => size < best_size,
                _ => fits && trial.error < best.trial.error,
            });
            let outcome = match best.take() {
                Some(best) if !is_better => best,
                _ => Outcome { trial, colors: colors.count(), log_price },
            };
            let has_fit = outcome.trial.bytes.len() as u64 <= limit;
            let is_at_end = if fits {
                size as f64 >= FULL * limit as f64 || log_price <= LOWEST_PRICE
            } else {
                log_price >= HIGHEST_PRICE
            };
            if is_at_end || (has_fit && trials >= MAX_TRIALS) {
                return Ok(outcome);
            }
            best = Some(outcome);

            let log_size = (size as f32).ln();
            let measured = last.map(|(price, size)| (log_size - size) / (log_price - price));
            let slope =
                measured.filter(|slope| slope.is_finite()).map_or(USUAL_SLOPE, |slope| slope.min(USUAL_SLOPE / 8.0));
            last = Some((log_price, log_size));
            // If nothing has fitted for this long, the steps grow until something does.
            let push = 0.25 * trials.saturating_sub(MAX_TRIALS - 2) as f32;
            let change = ((goal - log_size) / slope).clamp(-4.0, 4.0) + if has_fit { 0.0 } else { push };
            log_price = (log_price + change).clamp(LOWEST_PRICE, HIGHEST_PRICE);
        }
    }
}

fn too_small(source: &Frames<'_>, limit: u64, least: usize) -> Error {
    let message =
        format!("no GIF of it fits in {limit} bytes, and the smallest takes {least}; scale it down, or allow more");
    source.error(Cause::past_limit(message))
}
