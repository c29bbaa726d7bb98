//! Advancing a million players, beside the timer that most engines use: `cargo bench --bench players`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use kineograph::{Clip, Player, Result, Timing};

const PLAYERS: u32 = 1_000_000;
const STEP: Duration = Duration::from_nanos(16_666_667);

/// Seconds in a float and a frame counter: inexact, and with no events, so a lower bound.
struct FloatTimer {
    elapsed: f32,
    each: f32,
    frame: u32,
    frames: u32,
}

fn main() -> Result<()> {
    let clip = Clip::new(0..22, Timing::Period(Duration::from_secs(2)))?.with_marker(3, "step")?;
    let phase = |index: u32| Duration::from_micros(u64::from(index.wrapping_mul(2_654_435_761) % 2_000_000));
    let player = |index| {
        let mut player = Player::new(clip.clone());
        player.seek(phase(index));
        player
    };
    let mut players: Vec<_> = (0..PLAYERS).map(player).collect();
    let timer = |index| FloatTimer {
        elapsed: phase(index).as_secs_f32() % (1.0 / 11.0),
        each: 1.0 / 11.0,
        frame: 0,
        frames: 22,
    };
    let mut timers: Vec<_> = (0..PLAYERS).map(timer).collect();

    let mut times = [const { Vec::new() }; 3];
    for _ in 0..61 {
        let mut time = |row: usize, work: &mut dyn FnMut()| {
            let began = Instant::now();
            work();
            times[row].push(began.elapsed().as_secs_f64() * 1000.0);
        };
        let step = black_box(STEP);
        time(0, &mut || players.iter_mut().for_each(|player| drop(player.advance(step))));
        time(1, &mut || {
            black_box(players.iter_mut().map(|player| player.advance(step).count()).sum::<usize>());
        });
        time(2, &mut || {
            for timer in &mut timers {
                timer.elapsed += step.as_secs_f32();
                while timer.elapsed >= timer.each {
                    (timer.elapsed, timer.frame) = (timer.elapsed - timer.each, (timer.frame + 1) % timer.frames);
                }
            }
        });
        black_box((&players, &timers));
    }
    let medians = times.map(|mut times| *times.select_nth_unstable_by(30, f64::total_cmp).1);
    for (name, median) in ["advance", "advance and read every event", "float timer"].into_iter().zip(medians) {
        println!("{name:<30}{median:6.2} ms  {:.2}x the timer", median / medians[2]);
    }
    Ok(())
}
