//! Softmax regression with a Gaussian prior on each weight.

const STEPS: i32 = 200;
/// About how far a weight moves in the first step. Later steps shrink to nothing.
const FIRST_STEP: f32 = 0.25;
/// How much of the running mean of the gradient, and of its square, is kept at each step.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.99;

/// The answers to choose from for one picture, each as the values of its cues.
pub struct Example {
    /// There must be at least one.
    pub right: Vec<Vec<f32>>,
    pub wrong: Vec<Vec<f32>>,
}

/// What is believed about a weight before the examples are seen.
pub struct Prior {
    pub mean: f32,
    /// The standard deviation. At 0, the weight stays at its mean.
    pub spread: f32,
}

/// The most probable weights, found by Adam gradient descent from the priors' means.
pub fn fit(examples: &[Example], priors: &[Prior]) -> Vec<f32> {
    let mut weights: Vec<_> = priors.iter().map(|prior| prior.mean).collect();
    let mut means = vec![0.0; priors.len()];
    let mut squares = vec![0.0; priors.len()];
    for step in 0..STEPS {
        let gradient = gradient(examples, &weights);
        let rate = FIRST_STEP * (1.0 - step as f32 / STEPS as f32);
        for (index, prior) in priors.iter().enumerate().filter(|(_, prior)| prior.spread > 0.0) {
            let slope = gradient[index] + (weights[index] - prior.mean) / prior.spread.powi(2);
            means[index] = MEAN_DECAY * means[index] + (1.0 - MEAN_DECAY) * slope;
            squares[index] = SQUARE_DECAY * squares[index] + (1.0 - SQUARE_DECAY) * slope * slope;
            let mean = means[index] / (1.0 - MEAN_DECAY.powi(step + 1));
            let square = squares[index] / (1.0 - SQUARE_DECAY.powi(step + 1));
            weights[index] -= rate * mean / (square.sqrt() + 1e-6);
        }
    }
    weights
}

/// The gradient of the negative log-probability that a right answer is chosen in every example.
fn gradient(examples: &[Example], weights: &[f32]) -> Vec<f32> {
    let mut gradient = vec![0.0; weights.len()];
    for example in examples {
        add_expected_cues(&mut gradient, 1.0, example.right.iter().chain(&example.wrong), weights);
        add_expected_cues(&mut gradient, -1.0, example.right.iter(), weights);
    }
    gradient
}

/// Adds `sign` times the mean of the answers' cues, in which each answer counts by its softmax probability.
fn add_expected_cues<'a>(
    sums: &mut [f32],
    sign: f32,
    answers: impl Iterator<Item = &'a Vec<f32>> + Clone,
    weights: &[f32],
) {
    let score = |cues: &Vec<f32>| cues.iter().zip(weights).map(|(cue, weight)| cue * weight).sum::<f32>();
    let scores: Vec<_> = answers.clone().map(score).collect();
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<_> = scores.iter().map(|score| (score - best).exp()).collect();
    let total: f32 = odds.iter().sum();
    for (cues, odds) in answers.zip(odds) {
        let share = sign * odds / total;
        // Most answers are far too unlikely to matter.
        if share.abs() < 1e-6 {
            continue;
        }
        for (sum, cue) in sums.iter_mut().zip(cues) {
            *sum += share * cue;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_weights_are_recovered_and_a_fixed_one_stays() {
        // The first cue is right at odds of 3 to 1, and the second at 1 to 4.
        let mut examples = Vec::new();
        for (cues, wins, losses) in [([1.0, 0.0, 0.0], 3, 1), ([0.0, 1.0, 0.0], 1, 4), ([0.0, 0.0, 1.0], 1, 1)] {
            examples.extend((0..wins).map(|_| Example { right: vec![cues.into()], wrong: vec![vec![0.0; 3]] }));
            examples.extend((0..losses).map(|_| Example { right: vec![vec![0.0; 3]], wrong: vec![cues.into()] }));
        }
        let free = || Prior { mean: 0.0, spread: 100.0 };
        let weights = fit(&examples, &[free(), free(), Prior { mean: 7.0, spread: 0.0 }]);
        assert!((weights[0] - 3f32.ln()).abs() < 0.01, "{weights:?}");
        assert!((weights[1] + 4f32.ln()).abs() < 0.01, "{weights:?}");
        assert_eq!(weights[2], 7.0);
    }
}
