//! What the library costs on one core, with no device: `cargo bench --bench library`.

mod batches;
mod particles;
mod players;

use std::time::Instant;

const ROUNDS: usize = 61;

fn main() -> kineograph::Result<()> {
    players::run()?;
    particles::run()?;
    batches::run()
}

/// Runs the entries in turn, round after round, and prints each median beside the first one's.
fn race(title: &str, entries: &mut [(&str, &mut dyn FnMut())]) {
    let mut times = vec![Vec::new(); entries.len()];
    for _ in 0..ROUNDS {
        for ((_, work), times) in entries.iter_mut().zip(&mut times) {
            let began = Instant::now();
            work();
            times.push(began.elapsed().as_secs_f64() * 1000.0);
        }
    }
    let medians: Vec<f64> =
        times.iter_mut().map(|times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1).collect();
    println!("{title}");
    for ((name, _), median) in entries.iter().zip(&medians) {
        println!("  {name:<36}{median:6.2} ms {:6.2}x", median / medians[0]);
    }
}
