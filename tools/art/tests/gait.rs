//! Checks the fox's skeleton, between frames as well as on them.

use glam::vec2;
use kineograph_art::fox::gait::{Leg, PAW_RADIUS, STANCE};
use kineograph_art::fox::{GROUND, STRIDE};

const STEP: f32 = 0.002;

fn phases() -> impl Iterator<Item = f32> {
    (0..500).map(|i| i as f32 * STEP)
}

#[test]
fn planted_paws_move_at_the_ground_speed() {
    for leg in Leg::ALL {
        let (landing, x) = leg.landing();
        for time in phases().take_while(|&time| time < STANCE) {
            let expected = vec2(x - STRIDE * time, GROUND - PAW_RADIUS);
            let [.., ball, toe] = leg.joints(landing + time);
            assert!(ball.distance(expected) < 0.01, "{leg:?} at {time}: {ball}, not {expected}");
            assert!((toe.y - ball.y).abs() < 0.01, "{leg:?} is not flat at {time}");
        }
    }
}

#[test]
fn joints_never_jump_even_where_the_loop_closes() {
    for leg in Leg::ALL {
        for phase in phases() {
            let next = leg.joints((phase + STEP) % 1.0);
            for (from, to) in leg.joints(phase).into_iter().zip(next) {
                assert!(from.distance(to) < 3.0 * STRIDE * STEP, "{leg:?} at {phase}");
            }
        }
    }
}

#[test]
fn the_fox_is_airborne_twice_a_stride() {
    let airborne = |phase: f32| Leg::ALL.iter().all(|leg| leg.joints(phase)[3].y < GROUND - PAW_RADIUS - 1.0);
    assert_eq!(phases().filter(|&phase| !airborne(phase) && airborne(phase + STEP)).count(), 2);
}
