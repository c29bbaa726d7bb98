use std::f32::consts::PI;
use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::{Audio, Headless, Options};

use super::battle::{BattleEvent, Body, ENEMY_COUNT, SPAWN_ELLIPSE};
use super::*;

const MS: Duration = Duration::from_millis(1);
const STEP: Duration = Duration::from_millis(4);

fn start(lag_ms: u32) -> Headless<Shooter> {
    let mut options = Options::default();
    options.pacing.lag = MS * lag_ms;
    Headless::new(options, |cx| Shooter::new(cx, 1)).unwrap()
}

/// Moves every enemy off the field, except one, which is put at `target` with this health.
fn place_target(battle: &mut Battle, target: Vec2, health: u32) {
    for enemy in &mut battle.enemies {
        enemy.body.position = FIELD.center() + Vec2::X * 550.0;
    }
    battle.enemies[0].body.position = target;
    battle.enemies[0].health = health;
}

#[test]
fn it_turns_the_short_way_round_at_a_limited_rate() {
    // From 170 degrees to -170 is 20 degrees onwards, not 340 back.
    let mut body = Body { position: Vec2::ZERO, heading: 170.0_f32.to_radians() };
    let target = Vec2::from_angle(-170.0_f32.to_radians());
    assert_eq!(body.turn_towards(target, 0.1), 0.1);
    assert!((body.turn_towards(target, PI) - (20.0_f32.to_radians() - 0.1)).abs() < 1e-5);
    assert_eq!(body.turn_towards(Vec2::from_angle(2.0), 0.1), -0.1);
    assert!(body.turn_towards(body.position, 0.1).abs() < 1e-6);
}

#[test]
fn holding_fire_waits_for_each_weapons_cooldown() {
    for (weapon, volleys, shots) in [(Weapon::Straight, 8, 1), (Weapon::Spread, 3, 5), (Weapon::Homing, 2, 1)] {
        let mut battle = Battle::new(Rng::seeded(1));
        battle.weapon = weapon;
        let mut fired = 0;
        for step in 0..250 {
            battle.step(Controls { aim: None, fire: true }, STEP);
            assert!(step > 0 || battle.shots.len() == shots);
            fired += battle.events.iter().filter(|event| **event == BattleEvent::Fired(weapon)).count();
        }
        assert_eq!(fired, volleys, "{weapon:?}");
    }
}

#[test]
fn only_a_missile_hits_a_target_that_is_off_to_the_side() {
    for (weapon, hits) in [(Weapon::Straight, false), (Weapon::Homing, true)] {
        let mut battle = Battle::new(Rng::seeded(1));
        battle.weapon = weapon;
        for step in 0..250 {
            place_target(&mut battle, vec2(650.0, 150.0), 1);
            battle.step(Controls { aim: None, fire: step == 0 }, STEP);
        }
        assert_eq!(battle.score > 0, hits, "{weapon:?}");
    }
}

#[test]
fn five_enemies_spawn_on_the_ellipse_heading_for_the_centre_and_their_shots_are_slow() {
    let mut battle = Battle::new(Rng::seeded(3));
    let mut arrivals = 0;
    let mut timed_shots = 0;
    for _ in 0..15_000 {
        battle.shield = MS * 100;
        let before: Vec<Vec2> = battle.shots.iter().map(|shot| shot.body.position).collect();
        battle.step(Controls::default(), STEP);
        assert_eq!(battle.enemies.len(), ENEMY_COUNT);
        for (offset, forward) in battle
            .enemies
            .iter()
            .map(|enemy| (enemy.body.position - FIELD.center(), enemy.body.forward()))
            .filter(|(offset, _)| ((*offset / SPAWN_ELLIPSE).length() - 1.0).abs() < 1e-5)
        {
            assert!(offset.perp_dot(forward).abs() < 0.5 && !FIELD.grown(20.0).contains(offset + FIELD.center()));
            arrivals += usize::from(offset.dot(forward) < 0.0);
        }
        assert!(battle.shots.iter().all(|shot| FIELD.grown(12.0).contains(shot.body.position)));
        if let Some(shot) = battle.shots.first()
            && before.len() == battle.shots.len()
            && battle.events.is_empty()
        {
            assert!((shot.body.position.distance(before[0]) / 0.004 - 600.0 / 3.0).abs() < 0.1);
            timed_shots += 1;
        }
    }
    assert!(arrivals > 10 && timed_shots > 1000, "{arrivals} and {timed_shots}");
}

#[test]
fn lag_changes_nothing_so_no_shot_passes_through() {
    let outcomes = [0, 400].map(|lag| {
        let mut run = start(lag);
        run.advance(MS * 8000).unwrap();
        let battle = &run.scene().battle;
        (battle.score, battle.lives, battle.plane.position)
    });
    assert!(outcomes[0] == outcomes[1] && outcomes[0].0 > 0, "{outcomes:?}");
}

#[test]
fn a_plane_that_does_not_fight_loses_and_can_start_again() {
    for key in [Key::Enter, Key::MouseLeft] {
        let mut run = start(0);
        run.input_mut().move_pointer(Some(FIELD.center()));
        run.input_mut().tap(Key::MouseLeft);
        run.advance(MS * 90_000).unwrap();
        assert_eq!(run.scene().battle.lives, 0);
        run.input_mut().press(key);
        run.advance(STEP).unwrap();
        assert_eq!((run.scene().battle.lives, run.scene().battle.score), (3, 0));
    }
}

#[test]
fn firing_is_heard() {
    let (audio, mut mixer) = Audio::offline();
    let mut run = Headless::new(Options::default(), |cx| {
        cx.audio = audio;
        Shooter::new(cx, 1)
    })
    .unwrap();
    let mut loudest = |run: &mut Headless<Shooter>| {
        let mut samples = [[0.0; 2]; 4800];
        run.advance(MS * 100).unwrap();
        mixer.mix(&mut samples);
        samples.as_flattened().iter().copied().fold(0.0, f32::max)
    };
    assert_eq!(loudest(&mut run), 0.0);
    run.input_mut().press(Key::Space);
    assert!(loudest(&mut run) > 0.02);
}

#[test]
fn a_scripted_run_ends_the_same_at_any_frame_rate() {
    let outcomes = [15.0, 60.0, 240.0].map(|fps| {
        let mut options = Options::default();
        options.pacing.fps_cap = fps;
        let mut run = Headless::new(options, |cx| Shooter::new(cx, 1)).unwrap();
        run.input_mut().press(Key::MouseLeft);
        for (key, pointer) in [(Key::Digit2, vec2(100.0, 100.0)), (Key::Digit3, vec2(700.0, 300.0))] {
            run.input_mut().press(key);
            run.input_mut().move_pointer(Some(pointer));
            run.advance(MS * 3000).unwrap();
        }
        let battle = &run.scene().battle;
        (battle.score, battle.lives, battle.plane.position, battle.shots.len())
    });
    assert!(outcomes[0].0 > 0 && outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
}

#[test]
fn a_gamepad_takes_over_steers_and_picks_a_weapon() {
    let mut run = start(0);
    for button in [Button::Left, Button::East] {
        run.input_mut().gamepad_mut(0).press(button);
    }
    run.advance(MS * 1200).unwrap();
    let Battle { plane, weapon, .. } = &run.scene().battle;
    assert!(!run.scene().autopilot && *weapon == Weapon::Homing && plane.heading.cos() < -0.99);
}
