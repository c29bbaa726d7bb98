//! Clips, players and controllers, on cases whose results are derived independently.

use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::{Clip, Controller, Event, Player, Repeat, Timing};

use crate::support::{MS, assert_refused};

const YEAR: Duration = Duration::from_secs(365 * 86_400);

fn clip(frames: usize, each_ms: u32) -> Clip<usize> {
    Clip::new(0..frames, Timing::Each(MS * each_ms)).unwrap()
}

/// Events in short: a number for a frame, `|` for a loop, `.` for the end, and a marker's name.
pub fn spell(events: impl IntoIterator<Item = Event>) -> String {
    let word = |event| match event {
        Event::Frame(index) => index.to_string(),
        Event::Marker(name) => name.to_string(),
        Event::Looped => "|".to_owned(),
        Event::Finished => ".".to_owned(),
        other => panic!("unknown event {other:?}"),
    };
    events.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn twenty_two_frames_take_exactly_two_seconds_for_years() {
    let clip = Clip::new(0..22, Timing::Period(MS * 2000)).unwrap();
    assert_eq!(clip.length(), MS * 2000);
    for start in [Duration::ZERO, YEAR, YEAR * 100] {
        for frame in 1..=22_u64 {
            let edge = start + Duration::from_nanos((frame * 2_000_000_000).div_ceil(22));
            assert_eq!(clip.frame_at(edge - Duration::from_nanos(1)), frame - 1);
            assert_eq!(clip.frame_at(edge), frame % 22);
        }
    }
    assert_eq!(clip.changes_by(YEAR), 365 * 86_400 * 11);
    assert_eq!(clip.frame_at(Duration::MAX), 21);
}

#[test]
fn a_ping_pong_shows_each_turn_once() {
    let frames = |direction| {
        (0..7).map(|tenth| clip(3, 100).with_direction(direction).frame_at(MS * 100 * tenth)).collect::<Vec<_>>()
    };
    assert_eq!(frames(Direction::PingPong), [0, 1, 2, 1, 0, 1, 2]);
    assert_eq!(frames(Direction::PingPongReverse), [2, 1, 0, 1, 2, 1, 0]);
    assert_eq!(frames(Direction::Reverse), [2, 1, 0, 2, 1, 0, 2]);
}

#[test]
fn there_and_back_ends_after_the_last_frame_has_had_its_time() {
    let mut player = Player::new(clip(2, 1000).with_direction(Direction::PingPong).with_repeat(Repeat::Times(2)));
    player.advance(MS * 2900);
    assert_eq!((player.frame(), player.is_finished()), (0, false));
    assert_eq!(spell(player.advance(MS * 100)), ".");
    assert_eq!((player.frame(), player.is_finished(), player.progress()), (0, true, 1.0));
    assert_eq!(spell(player.advance(YEAR)), "");
}

#[test]
fn a_ping_pong_of_one_frame_stands_still() {
    let single = clip(1, 100).with_direction(Direction::PingPong);
    assert!((0..10).all(|step| single.frame_at(MS * 70 * step) == 0));
}

#[test]
fn a_clip_that_cannot_play_is_refused() {
    assert_refused(Clip::new(0..3, Timing::Each(Duration::ZERO)), &["all 0"]);
    assert_refused(Clip::new(0..0, Timing::Each(MS)), &["at least one frame"]);
    assert_refused(Clip::new(0..3, Timing::PerFrame(vec![MS; 2])), &["3 frames", "2 durations"]);
    assert_refused(Clip::new(0..3, Timing::Each(Duration::MAX)), &["century"]);
    assert_refused(Clip::new(std::iter::repeat(()), Timing::Each(MS)), &["at most"]);
    for rate in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_refused(Clip::new(0..3, Timing::Rate(rate)), &["frame rate", &rate.to_string()]);
    }
    assert_refused(clip(3, 1).with_marker(3, "hit"), &["hit", "0 to 2"]);
    assert_refused(Player::new(clip(3, 1)).seek_frame(3), &["frame 3", "0 to 2"]);
}

#[test]
fn a_long_step_loses_no_event_in_either_direction() {
    let mut player = Player::new(clip(4, 100).with_marker(2, "m").unwrap());
    assert_eq!(spell(player.advance(MS * 950)), "0 1 2 m 3 | 0 1 2 m 3 | 0 1");
    assert_eq!(player.frame(), 1);
    player.set_speed(-1.0);
    assert_eq!(spell(player.advance(MS * 950)), "0 | 3 2 m 1 0 | 3 2 m 1 0");
}

#[test]
fn small_steps_still_count_after_a_long_time() {
    let mut player = Player::new(clip(4, 100));
    player.advance(Duration::from_secs(524_288));
    assert_eq!(player.frame(), 0);
    for _ in 0..10 {
        drop(player.advance(MS * 10));
    }
    assert_eq!(player.frame(), 1);
}

#[test]
fn leftover_time_carries_into_the_next_frame() {
    let mut player = Player::new(clip(30, 50));
    for _ in 0..144 {
        drop(player.advance(MS * 7));
    }
    assert_eq!(player.frame(), 20);
}

#[test]
fn backwards_from_the_start_wraps_round() {
    let mut player = Player::new(clip(4, 100));
    player.set_speed(-1.0);
    player.advance(MS * 50);
    assert_eq!(player.frame(), 3);
}

#[test]
fn a_change_of_clip_can_keep_the_phase() {
    let mut player = Player::new(clip(4, 100));
    player.advance(MS * 250);
    player.start_in_phase(clip(6, 100));
    assert_eq!((player.frame(), spell(player.advance(MS * 49))), (2, String::new()));
    assert_eq!(spell(player.advance(MS)), "3");
    player.advance(MS * 50);
    player.start_in_phase(clip(6, 10));
    assert_eq!(player.time(), MS * 35);
}

#[test]
fn a_restarted_clip_finishes_again() {
    let mut player = Player::new(clip(2, 100).with_repeat(Repeat::ONCE));
    for _ in 0..2 {
        assert_eq!(spell(player.advance(MS * 500)), "0 1 .");
        player.restart();
        assert_eq!((player.frame(), player.is_finished()), (0, false));
    }
    player.set_speed(-2.0);
    player.restart();
    assert_eq!(spell(player.advance(MS * 99)), "1 0");
    assert_eq!(spell(player.advance(MS)), ".");
}

#[test]
fn each_leg_of_a_ping_pong_is_a_pass() {
    let played = |passes| {
        spell(
            Player::new(clip(3, 100).with_direction(Direction::PingPong).with_repeat(Repeat::Times(passes)))
                .advance(YEAR),
        )
    };
    assert_eq!([1, 2, 3].map(played), ["0 1 2 .", "0 1 | 2 1 0 .", "0 1 | 2 1 | 0 1 2 ."]);
}

#[test]
fn a_frame_of_no_length_is_reported_and_not_shown() {
    let clip = Clip::new(0..3, Timing::PerFrame(vec![Duration::ZERO, MS, Duration::ZERO])).unwrap();
    let mut player = Player::new(clip.with_marker(0, "m").unwrap());
    assert_eq!(player.frame(), 1);
    assert_eq!(spell(player.advance(MS)), "0 m 1 2 | 0 m 1");
}

#[test]
fn a_paused_player_can_step_and_seek() {
    let mut player = Player::new(clip(4, 100).with_direction(Direction::Reverse).with_marker(1, "m").unwrap());
    player.pause();
    assert_eq!((spell(player.advance(YEAR)), player.frame()), (String::new(), 3));
    assert_eq!(spell(player.step(2)), "3 2 1 m");
    assert_eq!(spell(player.step(-3)), "2 3 | 0");
    player.seek_frame(2).unwrap();
    assert_eq!((player.frame(), player.time(), player.progress()), (2, MS * 100, 0.25));
    player.seek(MS * 4390);
    player.resume();
    assert_eq!(spell(player.advance(MS * 10)), "| 3");
}

#[test]
fn extreme_speeds_and_steps_are_harmless() {
    for (speed, kept) in [(f64::NAN, 0.0), (f64::INFINITY, 35_791.0), (f64::NEG_INFINITY, -35_791.0)] {
        for repeat in [Repeat::Forever, Repeat::Times(u32::MAX), Repeat::Times(0)] {
            let mut player =
                Player::new(Clip::new(0..2, Timing::Each(Duration::from_nanos(1))).unwrap().with_repeat(repeat));
            player.set_speed(speed);
            assert_eq!(player.speed().trunc(), kept);
            assert_eq!(player.advance(Duration::MAX).next(), Some(Event::Frame(0)));
            assert_eq!(player.is_finished(), repeat != Repeat::Forever && kept != 0.0);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hero {
    Idle,
    Walk,
    Recover,
    Attack,
    Fly,
}

fn hero() -> Controller<Hero, usize> {
    let mut hero = Controller::new(Hero::Idle, clip(4, 100));
    hero.add(Hero::Walk, clip(8, 100)).unwrap();
    hero.add_one_shot(Hero::Recover, clip(1, 100), Hero::Idle).unwrap();
    hero.add_one_shot(Hero::Attack, clip(2, 100).with_marker(1, "hit").unwrap(), Hero::Recover).unwrap();
    hero
}

#[test]
fn only_another_state_starts_from_its_beginning() {
    let mut hero = hero();
    for _ in hero.advance(MS * 250) {}
    hero.play(Hero::Idle).unwrap();
    assert_eq!(hero.frame(), 2);
    hero.play_in_phase(Hero::Walk).unwrap();
    assert_eq!((hero.state(), hero.player().time()), (Hero::Walk, MS * 250));
    hero.play(Hero::Idle).unwrap();
    assert_eq!(hero.player().time(), Duration::ZERO);
}

#[test]
fn one_shots_carry_leftover_time_into_the_next_state() {
    let mut hero = hero();
    hero.play(Hero::Attack).unwrap();
    hero.player_mut().set_speed(0.5);
    let (states, events): (Vec<Hero>, Vec<Event>) = hero.advance(MS * 901).unzip();
    assert_eq!(spell(events), "0 1 hit . 0 . 0 1");
    assert_eq!(states, [&[Hero::Attack; 4][..], &[Hero::Recover; 2], &[Hero::Idle; 2]].concat());
    assert_eq!(hero.player().time(), Duration::from_micros(150_500));
}

#[test]
fn the_error_for_an_unknown_state_lists_the_known_ones() {
    assert_refused(hero().play(Hero::Fly), &["Fly", "Idle, Walk"]);
    assert_refused(hero().add(Hero::Walk, clip(1, 1)), &["Walk", "already"]);
    assert_refused(hero().add_one_shot(Hero::Fly, clip(1, 1), Hero::Fly), &["Fly", "no clip"]);
}
