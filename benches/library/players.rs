//! Advancing a million players, compared with the timer that most engines use.

use std::hint::black_box;
use std::time::Duration;

use kineograph::{Clip, Player, Result, Timing};

const PLAYERS: u32 = 1_000_000;
const STEP: Duration = Duration::from_nanos(16_666_667);

/// Seconds in a float, and a frame counter. It is inexact and has no events, so its cost is a lower bound.
struct FloatTimer {
    elapsed: f32,
    each: f32,
    frame: u32,
    frames: u32,
}

pub fn run() -> Result<()> {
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

    let mut others = players.clone();

    let step = black_box(STEP);
    crate::compare(
        "1,000,000 players",
        &mut [
            ("float timer, no events", &mut || {
                for timer in black_box(&mut timers) {
                    timer.elapsed += step.as_secs_f32();
                    while timer.elapsed >= timer.each {
                        timer.elapsed -= timer.each;
                        timer.frame = (timer.frame + 1) % timer.frames;
                    }
                }
            }),
            ("advance", &mut || {
                for player in black_box(&mut players) {
                    player.advance(step);
                }
            }),
            ("advance and read every event", &mut || {
                black_box(others.iter_mut().map(|player| player.advance(step).count()).sum::<usize>());
            }),
        ],
    );
    Ok(())
}
