//! Lesson 5's counter, cap and rules, on a simulated clock.

use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;
use lessons::Lesson;

use super::Screen;
use crate::examples::time::{FpsCounter, Pacer, Race, Rules};

const MILLISECOND: Duration = Duration::from_millis(1);

/// The milliseconds at which five renders begin, if the loop wakes up for each as late as `lateness` says.
fn render_times(pacer: Pacer, lateness: [u32; 5]) -> [u128; 5] {
    let screen = Screen::new(UVec2::splat(3));
    let mut race = Race::new(&screen.gpu, &[RgbaImage::new(1, 1)], pacer).unwrap();
    lateness.map(|late| {
        let time = race.next_frame_at() + late * MILLISECOND;
        screen.draw(&mut race, time);
        time.as_millis()
    })
}

#[test]
fn a_late_wake_up_does_not_slow_the_cap() {
    assert_eq!(render_times(Pacer::new(10, 0), [0, 15, 15, 15, 0]), [0, 115, 215, 315, 400]);
}

#[test]
fn no_burst_follows_a_stall() {
    assert_eq!(render_times(Pacer::new(10, 0), [0, 0, 550, 0, 0]), [0, 100, 750, 850, 950]);
}

#[test]
fn the_slower_of_the_cap_and_the_lag_counts() {
    assert_eq!(render_times(Pacer::new(0, 0), [0, 1, 1, 1, 1]), [0, 1, 2, 3, 4]);
    assert_eq!(render_times(Pacer::new(10, 30), [0; 5]), [0, 100, 200, 300, 400]);
    assert_eq!(render_times(Pacer::new(10, 250), [0; 5]), [0, 250, 500, 750, 1000]);
}

#[test]
fn the_counter_divides_by_the_time_that_has_really_passed() {
    let mut counter = FpsCounter::default();
    let rates = [0, 400, 800, 1200, 1600, 2000, 2400].map(|time| counter.count(time * MILLISECOND));
    assert_eq!(rates, [None, None, None, Some(2.5), None, None, Some(2.5)]);
}

/// These are the figures of the page's table.
#[test]
fn only_the_clock_takes_two_seconds_for_a_loop_at_any_rate() {
    for (rate, expected) in [(144, [0.15, 2.14, 2.0]), (60, [0.37, 2.2, 2.0]), (5, [4.4, 4.4, 2.0])] {
        let mut rules = Rules::default();
        for render in 1..=1000 * rate {
            rules.advance(Duration::from_secs(render) / rate as u32, 22);
        }
        let loop_seconds = [rules.every_render, rules.timer, rules.clock].map(|played| 1000.0 * 22.0 / played as f64);
        assert_eq!(loop_seconds.map(|seconds| (seconds * 100.0).round() / 100.0), expected, "at {rate} fps");
    }
}
