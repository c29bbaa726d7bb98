//! What the library costs on one core: `cargo bench --bench library [NAME...]`.

mod batches;
mod loading;
mod particles;
mod players;
mod puppets;
mod text;

use std::time::Instant;

const ROUNDS: usize = 61;

fn main() -> kineograph::Result<()> {
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let run = |name: &str, bench: fn() -> kineograph::Result<()>| {
        if named.is_empty() || named.iter().any(|word| word == name) { bench() } else { Ok(()) }
    };
    run("players", players::run)?;
    run("particles", particles::run)?;
    run("puppets", puppets::run)?;
    run("batches", batches::run)?;
    run("text", text::run)?;
    run("loading", loading::run)
}

/// Times the entries in interleaved rounds, and prints each one's median and its ratio to the first one's.
fn compare(title: &str, entries: &mut [(&str, &mut dyn FnMut())]) {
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
