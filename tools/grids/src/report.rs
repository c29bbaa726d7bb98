//! Prints how the current and the new weights compare.

use crate::label::Picture;
use crate::refit::is_right;

/// The two sets of weights, in the same order as the names of their cues.
pub struct Report<'a> {
    pub names: &'a [&'a str],
    pub current: &'a [f32],
    pub new: &'a [f32],
}

impl Report<'_> {
    pub fn print_weights(&self) {
        println!("\n{:<28} {:>8} {:>8}", "Cue", "Current", "New");
        for (index, name) in self.names.iter().enumerate() {
            println!("{name:<28} {:>8.1} {:>8.1}", self.current[index], self.new[index]);
        }
    }

    pub fn print_accuracy_heading(&self) {
        println!("\n{:<28} {:>8} {:>8} {:>8}", "Held-out pictures", "Count", "Current", "New");
    }

    /// Prints the share of the pictures that each set of weights gets right.
    pub fn print_accuracy(&self, title: &str, pictures: &[Picture]) {
        let percent = |weights| {
            let right = pictures.iter().filter(|picture| is_right(picture, weights)).count();
            100.0 * right as f32 / pictures.len().max(1) as f32
        };
        println!("{title:<28} {:>8} {:>7.1}% {:>7.1}%", pictures.len(), percent(self.current), percent(self.new));
    }

    /// Names the picture if either set of weights gets it wrong.
    pub fn print_if_wrong(&self, name: &str, picture: &Picture) {
        match (is_right(picture, self.current), is_right(picture, self.new)) {
            (true, true) => {}
            (true, false) => println!("  wrong with the new weights: {name}"),
            (false, true) => println!("  wrong with the current weights: {name}"),
            (false, false) => println!("  wrong with both: {name}"),
        }
    }
}
