//! Fits the detector's weights to labelled pictures.

use kineograph_core::sheet::grid_fitting::choices;

use crate::label::{Label, Picture};
use crate::softmax::{self, Example, Prior};

/// These weights are decisions; `weights.rs` gives the reasons.
const NOT_FITTED: [&str; 2] = ["lone_sprite", "gutters_or_spare_pixel"];
/// The spread of the prior for a weight of 0, which is how a new cue starts.
const NEW_SPREAD: f32 = 5.0;
/// How many of the best-scoring wrong grids each picture contributes.
const RIVALS: usize = 32;

/// The picture's right and wrong grids, or `None` if no right one is among the detector's choices.
pub fn example(picture: &Picture, weights: &[f32]) -> Option<Example> {
    let mut example = Example { right: Vec::new(), wrong: Vec::new() };
    for choice in choices(&picture.image, weights) {
        if picture.label.accepts(choice.layout) {
            example.right.push(choice.cues);
        } else if example.wrong.len() < RIVALS {
            example.wrong.push(choice.cues);
        }
    }
    (!example.right.is_empty()).then_some(example)
}

/// New weights, rounded to one decimal. The prior holds each within about `spread` of its current value.
pub fn refit(examples: &[Example], current: &[(&str, f32)], spread: f32) -> Vec<f32> {
    let mut priors = Vec::new();
    for &(name, mean) in current {
        let spread = if NOT_FITTED.contains(&name) {
            0.0
        } else if mean == 0.0 {
            NEW_SPREAD
        } else {
            spread
        };
        priors.push(Prior { mean, spread });
    }
    softmax::fit(examples, &priors).iter().map(|weight| (weight * 10.0).round() / 10.0).collect()
}

/// Whether the detector would be right about the picture, if it had these weights.
pub fn is_right(picture: &Picture, weights: &[f32]) -> bool {
    match choices(&picture.image, weights).first() {
        Some(choice) => picture.label.accepts(choice.layout),
        // A blank picture has no choices, and stays whole.
        None => matches!(picture.label, Label::Whole),
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;
    use kineograph_core::Grid;
    use kineograph_core::sheet::grid_fitting::weights;

    use super::*;
    use crate::art::{Art, FITTING};
    use crate::compose::KINDS;
    use crate::random::Random;

    #[test]
    fn the_first_choice_is_the_detectors() {
        let art = Art::load(&FITTING).unwrap();
        let mut random = Random::new(1);
        let weights: Vec<_> = weights().iter().map(|&(_, weight)| weight).collect();
        for kind in KINDS.iter().cycle().take(40) {
            let image = (kind.generate)(&mut random, &art).image;
            let layout = choices(&image, &weights)[0].layout;
            let detected = Grid::detect(&image, "").map(|grid| grid.rects(&image)[0]);
            let chosen = Grid::new(layout.cell.x, layout.cell.y).offset(layout.offset.x, layout.offset.y);
            assert_eq!(detected, (layout.count != UVec2::ONE).then(|| chosen.rects(&image)[0]));
        }
    }

    #[test]
    fn a_weight_that_was_zeroed_is_repaired() {
        let art = Art::load(&FITTING).unwrap();
        let mut random = Random::new(1);
        let mut terms = weights();
        let zeroed = terms.iter().position(|&(name, _)| name == "square_cells").unwrap();
        terms[zeroed].1 = 0.0;
        let weights: Vec<_> = terms.iter().map(|&(_, weight)| weight).collect();
        let pictures = KINDS.iter().cycle().take(80).map(|kind| (kind.generate)(&mut random, &art));
        let examples: Vec<_> = pictures.filter_map(|picture| example(&picture, &weights)).collect();
        let mut new = refit(&examples, &terms, 0.0);
        assert!(new[zeroed] > 1.0, "{}", new[zeroed]);
        new[zeroed] = 0.0;
        assert_eq!(new, weights);
    }

    #[test]
    fn the_weights_that_are_not_fitted_exist() {
        for name in NOT_FITTED {
            assert!(weights().iter().any(|&(cue, _)| cue == name), "{name}");
        }
    }
}
