//! Scores a grid as a weighted sum of cues. A score is a log-likelihood, up to a constant.

use super::axis::{Axis, Summary};
use super::pair_cues::Pair;
use super::weights::{AXIS_TERMS, PAIR_TERMS};

pub(super) type AxisCue = fn(&Axis) -> f32;
pub(super) type PairCue = fn(&Pair) -> f32;

/// A cue with its weight.
pub(super) struct Term<Cue> {
    pub name: &'static str,
    pub cue: Cue,
    pub weight: f32,
}

/// Turns the table in `weights.rs` into `AXIS_TERMS` and `PAIR_TERMS`. Each name there is a cue's function.
macro_rules! weights {
    (axis_cues { $($axis:ident: $axis_weight:expr,)* } pair_cues { $($pair:ident: $pair_weight:expr,)* }) => {
        use super::score::{AxisCue, PairCue, Term};

        pub(super) const AXIS_TERMS: &[Term<AxisCue>] =
            &[$(Term { name: stringify!($axis), cue: super::axis_cues::$axis, weight: $axis_weight }),*];
        pub(super) const PAIR_TERMS: &[Term<PairCue>] =
            &[$(Term { name: stringify!($pair), cue: super::pair_cues::$pair, weight: $pair_weight }),*];
    };
}
pub(super) use weights;

/// A split of one axis, with its score.
pub(super) struct Candidate {
    pub summary: Summary,
    pub score: f32,
}

impl Candidate {
    pub fn new(axis: &Axis) -> Self {
        let score = AXIS_TERMS.iter().map(|term| term.weight * (term.cue)(axis)).sum();
        Self { summary: axis.summary, score }
    }

    /// The score of the grid that has these columns and those rows.
    pub fn score_with(&self, rows: &Self) -> f32 {
        let pair = Pair { columns: &self.summary, rows: &rows.summary };
        let together: f32 = PAIR_TERMS.iter().map(|term| term.weight * (term.cue)(&pair)).sum();
        self.score + rows.score + together
    }
}
