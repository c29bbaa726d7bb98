use kineograph::{Headless, Options};

use super::flight::{CEILING, COIN_SCORE, FLOOR, GRAVITY};
use super::*;

const MS: Duration = Duration::from_millis(1);

fn start(fps_cap: f64) -> Headless<Rainbow> {
    let mut options = Options::default();
    options.pacing.fps_cap = fps_cap;
    Headless::new(options, |cx| Rainbow::new(cx, 1)).unwrap()
}

#[test]
fn it_falls_under_gravity_and_is_steered_within_the_screen() {
    let flown = |steer, steps| {
        let mut flight = Flight::new(Rng::seeded(1), 300.0);
        for _ in 0..steps {
            assert_eq!(flight.step(steer, 0.004), None);
        }
        flight.height
    };
    assert!((flown(0.0, 125) - (300.0 + GRAVITY * 0.5 * 0.5 / 2.0)).abs() < 1.0);
    assert_eq!((flown(-1.0, 400), flown(1.0, 400)), (CEILING, FLOOR));
}

#[test]
fn the_trail_is_unbroken_and_the_same_at_any_frame_rate() {
    let trails = [15.0, 60.0, 240.0].map(|fps| {
        let mut run = start(fps);
        for key in [Key::Up, Key::Down, Key::Up] {
            run.input_mut().press(key);
            run.advance(MS * 500).unwrap();
            run.input_mut().release(key);
        }
        run.scene().sky.trail.positions().collect::<Vec<_>>()
    });
    assert!(trails.iter().all(|trail| *trail == trails[0]));
    let trail = &trails[0];
    assert!(trail[0].x < 0.0 && trail[trail.len() - 1].x > 260.0);
    assert!(
        trail.windows(2).all(|pair| (pair[1].x - pair[0].x - 2.0).abs() < 0.05 && (pair[1].y - pair[0].y).abs() < 4.0)
    );
}

#[test]
fn coins_and_distance_score_until_a_storm_is_hit() {
    let mut flight = Flight::new(Rng::seeded(1), FLOOR);
    flight.coins.push(flight.position() + Vec2::X * 100.0);
    flight.storms.push(flight.position() + Vec2::X * 315.0);
    let taken = (0..500).filter_map(|_| flight.step(0.0, 0.004)).count();
    // It reaches the storm's edge after 265 units, which is 10 metres.
    assert_eq!((taken, flight.crashed, flight.metres(), flight.score()), (1, true, 10, 10 + COIN_SCORE));
}

#[test]
fn it_plays_itself_until_a_key_and_starts_again_after_a_crash() {
    let mut run = start(0.0);
    run.advance(MS * 12_000).unwrap();
    assert!(run.scene().flight.coins_taken >= 6 && !run.scene().flight.crashed);
    run.input_mut().press(Key::Down);
    run.advance(MS * 4).unwrap();
    assert_eq!(run.scene().flight.score(), 0);
    run.advance(MS * 30_000).unwrap();
    assert!(run.scene().flight.crashed && run.scene().sky.trail.is_empty());
    for key in [Key::Enter, Key::MouseLeft] {
        run.input_mut().tap(key);
        run.advance(MS * 100).unwrap();
        assert!(!run.scene().flight.crashed && run.scene().flight.metres() <= 1);
        run.advance(MS * 30_000).unwrap();
        assert!(run.scene().flight.crashed);
    }
}

#[test]
fn a_gamepad_takes_over_and_rises() {
    let mut run = start(60.0);
    run.input_mut().gamepad_mut(0).press(Button::South);
    run.advance(MS * 300).unwrap();
    assert!(run.scene().started && run.scene().flight.height < 190.0);
}
