//! Fits the weights of the grid detector to generated sheets. Its `README.md` is the manual.

mod art;
mod cells;
mod compose;
mod label;
mod random;
mod real;
mod refit;
mod report;
mod softmax;
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use kineograph_core::sheet::grid_fitting;

use art::Art;
use compose::KINDS;
use random::Random;
use report::Report;
use softmax::Example;

type Result<T> = std::result::Result<T, String>;

/// How many pictures are generated to fit the weights, and how many more to test them.
const PICTURES: u32 = 1000;

/// Fits the weights of the grid detector to generated sheets, and compares them with the current weights.
#[derive(Parser)]
struct Flags {
    /// Chooses the generated pictures
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The standard deviation of the prior around each current weight. At 0, only weights of 0 are fitted
    #[arg(long, default_value_t = 0.2)]
    spread: f32,
    /// Also scores the PNG files in this list, whose lines are like `hero.png 32x48` or `logo.png whole`
    #[arg(long, value_name = "LIST")]
    real: Option<PathBuf>,
    /// Puts the new weights in the detector's source
    #[arg(long)]
    write: bool,
}

fn main() -> ExitCode {
    match run(&Flags::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(flags: &Flags) -> Result<()> {
    if !(flags.spread == 0.0 || (0.001..=1000.0).contains(&flags.spread)) {
        return Err(format!("--spread is {}, but it must be 0, or 0.001 to 1000", flags.spread));
    }
    let real = flags.real.as_deref().map(real::read).transpose()?;
    let terms = grid_fitting::weights();
    let names: Vec<_> = terms.iter().map(|&(name, _)| name).collect();
    let current: Vec<_> = terms.iter().map(|&(_, weight)| weight).collect();
    let mut random = Random::new(flags.seed);

    let examples = examples(&mut random, &current)?;
    println!("Fitting to the {} of {PICTURES} pictures whose right grid is among the choices.", examples.len());
    let new = refit::refit(&examples, &terms, flags.spread);

    let report = Report { names: &names, current: &current, new: &new };
    report.print_weights();
    report.print_accuracy_heading();
    let art = Art::load(&art::HELD_OUT)?;
    for kind in KINDS {
        let pictures: Vec<_> = (0..PICTURES * kind.percent / 100).map(|_| (kind.generate)(&mut random, &art)).collect();
        report.print_accuracy(kind.name, &pictures);
    }
    if let Some(real) = real {
        let (files, pictures): (Vec<_>, Vec<_>) = real.into_iter().unzip();
        report.print_accuracy("Real pictures", &pictures);
        for (file, picture) in files.iter().zip(&pictures) {
            report.print_if_wrong(file, picture);
        }
    }
    if flags.write {
        table::write(&names, &new)?;
        println!("\nWrote {}.", table::PATH);
    }
    Ok(())
}

/// Generates the pictures to fit to, and keeps only the values of their cues.
fn examples(random: &mut Random, weights: &[f32]) -> Result<Vec<Example>> {
    let art = Art::load(&art::FITTING)?;
    let mut examples = Vec::new();
    for kind in KINDS {
        for _ in 0..PICTURES * kind.percent / 100 {
            examples.extend(refit::example(&(kind.generate)(random, &art), weights));
        }
    }
    Ok(examples)
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}
