//! Runs the detector with other weights, and shows the values of its cues. Only `tools/grids` uses this.

use image::RgbaImage;

use super::axis::{Axis, Summary};
use super::pair_cues::Pair;
use super::profile::Profile;
use super::weights::{AXIS_TERMS, PAIR_TERMS};
use super::{Background, SHORTLIST};

pub use super::Layout;

/// A grid that the detector considers. A single cell stands for the picture left whole.
pub struct Choice {
    /// Where its cells are.
    pub layout: Layout,
    /// The weighted sum of its cues.
    pub score: f32,
    /// The value of each cue, in the order of [`weights`]. An axis cue is summed over both axes.
    pub cues: Vec<f32>,
}

/// The name and the current weight of every cue.
pub fn weights() -> Vec<(&'static str, f32)> {
    let axis = AXIS_TERMS.iter().map(|term| (term.name, term.weight));
    let pair = PAIR_TERMS.iter().map(|term| (term.name, term.weight));
    axis.chain(pair).collect()
}

/// The grids that the detector would choose from, if it had these weights and no file name. Its choice is first.
pub fn choices(image: &RgbaImage, weights: &[f32]) -> Vec<Choice> {
    let (axis_weights, pair_weights) = weights.split_at(AXIS_TERMS.len());
    let [columns, rows] = Profile::both(image, Background::of(image)).map(|profile| shortlist(&profile, axis_weights));
    let mut choices = Vec::new();
    for x in &columns {
        for y in &rows {
            let pair = Pair { columns: &x.summary, rows: &y.summary };
            let pair_cues: Vec<_> = PAIR_TERMS.iter().map(|term| (term.cue)(&pair)).collect();
            let axis_cues = x.cues.iter().zip(&y.cues).map(|(x, y)| x + y);
            choices.push(Choice {
                layout: Layout::new([x.summary.split, y.summary.split]),
                score: x.score + y.score + dot(pair_weights, &pair_cues),
                cues: axis_cues.chain(pair_cues).collect(),
            });
        }
    }
    // Of equal scores, the detector takes the last.
    choices.sort_by(|a, b| a.score.total_cmp(&b.score));
    choices.reverse();
    choices
}

/// A split of one axis, with the values of its cues.
struct Rated {
    summary: Summary,
    score: f32,
    cues: Vec<f32>,
}

fn shortlist(profile: &Profile, weights: &[f32]) -> Vec<Rated> {
    let mut splits = Vec::new();
    for axis in Axis::all(profile) {
        let cues: Vec<_> = AXIS_TERMS.iter().map(|term| (term.cue)(&axis)).collect();
        splits.push(Rated { summary: axis.summary, score: dot(weights, &cues), cues });
    }
    splits.sort_by(|a, b| b.score.total_cmp(&a.score));
    splits.truncate(SHORTLIST);
    splits
}

fn dot(weights: &[f32], cues: &[f32]) -> f32 {
    weights.iter().zip(cues).map(|(weight, cue)| weight * cue).sum()
}
