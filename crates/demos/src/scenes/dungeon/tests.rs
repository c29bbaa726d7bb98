use kineograph::{Headless, Options};

use super::*;

const MS: Duration = Duration::from_millis(1);

fn start_at(position: Vec2) -> Headless<Dungeon> {
    let mut run = Headless::new(Options::default(), Dungeon::new).unwrap();
    run.scene_mut().hero.position = position;
    run
}

fn hold(run: &mut Headless<Dungeon>, key: Key, time: Duration) {
    run.input_mut().press(key);
    run.advance(time).unwrap();
    run.input_mut().release_all();
    run.advance(MS * 20).unwrap();
}

#[test]
fn walls_water_and_props_stop_the_hero() {
    // The feet reach 14 pixels to each side, and 6 up and down.
    for (from, key, expected) in [
        (vec2(400.0, 500.0), Key::Down, vec2(400.0, 550.0 - 6.0)), // The south wall.
        (vec2(550.0, 450.0), Key::Up, vec2(550.0, 400.0 + 6.0)),   // The canal.
        (vec2(400.0, 510.0), Key::Left, vec2(323.0 + 14.0, 510.0)), // A pillar.
    ] {
        let mut run = start_at(from);
        hold(&mut run, key, MS * 1500);
        let position = run.scene().hero.position;
        assert!(position.abs_diff_eq(expected, 0.5), "{key:?}: {position}");
    }
}

#[test]
fn the_door_leads_to_the_other_room_through_a_fade() {
    let mut run = start_at(vec2(400.0, 145.0));
    hold(&mut run, Key::Up, MS * 230);
    assert!(run.scene().room == 0 && (0.3..0.7).contains(&run.scene().fade));
    run.advance(MS * 400).unwrap();
    assert!(run.scene().room == 1 && (0.3..0.7).contains(&run.scene().fade));
    run.advance(MS * 400).unwrap();
    assert_eq!((run.scene().fade, run.scene().hero.position), (0.0, vec2(400.0, 535.0)));
}

#[test]
fn a_sign_opens_from_nearby_and_is_finished_before_it_closes() {
    let mut far = start_at(vec2(400.0, 505.0));
    hold(&mut far, Key::Space, MS * 20);
    assert!(matches!(far.scene().state, State::Walking));

    let mut run = start_at(vec2(480.0, 475.0));
    for is_typed in [false, true] {
        hold(&mut run, Key::Space, MS * 20);
        let State::Reading(dialogue) = &run.scene().state else { panic!("the sign is closed") };
        assert!(dialogue.text.starts_with("Welcome"));
        assert_eq!(dialogue.age >= dialogue.typing_time(), is_typed);
    }
    hold(&mut run, Key::Space, MS * 20);
    assert!(matches!(run.scene().state, State::Walking));
}

#[test]
fn the_autopilot_reads_in_both_rooms_and_goes_round_again() {
    let mut options = Options::default();
    options.pacing.fps_cap = 4.0;
    let mut run = Headless::new(options, Dungeon::new).unwrap();
    let mut readings = Vec::new();
    for _ in 0..240 {
        run.advance(MS * 250).unwrap();
        if matches!(run.scene().state, State::Reading(_)) {
            readings.push(run.scene().room);
        }
    }
    readings.dedup();
    assert!(readings.starts_with(&[0, 1, 0]), "{readings:?}");
}
