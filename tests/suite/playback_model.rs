//! Players on random clips, against a model that lists every tick.

use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::{Clip, Controller, Player, Repeat, Timing};

use crate::playback::spell;
use crate::support::{MS, Random};

const DIRECTIONS: [Direction; 4] =
    [Direction::Forward, Direction::Reverse, Direction::PingPong, Direction::PingPongReverse];

fn random_clip(random: &mut Random) -> Clip<usize> {
    let frames = 1 + random.below(5) as usize;
    let durations = (0..frames).map(|_| MS * (1 + random.below(4) as u32)).collect();
    let repeat = random.pick(&[Repeat::Forever, Repeat::Forever, Repeat::ONCE, Repeat::Times(2), Repeat::Times(5)]);
    let clip = Clip::new(0..frames, Timing::PerFrame(durations))
        .unwrap()
        .with_direction(random.pick(&DIRECTIONS))
        .with_repeat(repeat);
    ["a", "b"]
        .into_iter()
        .fold(clip, |clip, name| clip.with_marker(random.below(frames as u64) as usize, name).unwrap())
}

/// Writes a clip out pass by pass, and walks along it a millisecond at a time.
struct Model {
    clip: Clip<usize>,
    /// Each step's frame, and the pass that listed it.
    showings: Vec<(usize, u32)>,
    /// The step at each millisecond.
    ticks: Vec<usize>,
    now: usize,
    bounces: bool,
    finished_going: i64,
    said: Vec<String>,
}

impl Model {
    fn new(clip: &Clip<usize>) -> Self {
        let mut pass_frames = clip.frames().to_vec();
        if matches!(clip.direction(), Direction::Reverse | Direction::PingPongReverse) {
            pass_frames.reverse();
        }
        let bounces =
            matches!(clip.direction(), Direction::PingPong | Direction::PingPongReverse) && pass_frames.len() > 1;
        let passes = if let Repeat::Times(passes) = clip.repeat() { passes } else { 4000 };
        let mut showings = Vec::new();
        for pass in 0..passes {
            showings.extend(pass_frames.iter().skip(usize::from(bounces && pass > 0)).map(|&frame| (frame, pass)));
            if bounces {
                pass_frames.reverse();
            }
        }
        let lasting =
            |(index, &(frame, _)): (usize, &(usize, u32))| vec![index; clip.durations()[frame].as_millis() as usize];
        let ticks: Vec<usize> = showings.iter().enumerate().flat_map(lasting).collect();
        // An endless clip starts in the middle of the list, so that it can go back as well.
        let first = if clip.repeat() == Repeat::Forever {
            showings.iter().position(|(_, pass)| *pass == 2000).unwrap() - usize::from(bounces)
        } else {
            0
        };
        let now = ticks.iter().position(|&showing| showing == first).unwrap();
        let mut model = Self { clip: clip.clone(), showings, ticks, now, bounces, finished_going: 0, said: Vec::new() };
        model.enter();
        model
    }

    fn showing(&self) -> usize {
        self.ticks[self.now.min(self.ticks.len() - 1)]
    }

    fn frame(&self) -> usize {
        self.showings[self.showing()].0
    }

    fn enter(&mut self) {
        let frame = self.frame();
        self.said.push(frame.to_string());
        self.said.extend(self.clip.markers().iter().filter(|(on, _)| *on == frame).map(|(_, name)| name.to_string()));
    }

    fn tick(&mut self, going: i64) {
        let before = self.showing();
        self.now = (self.now as i64 + going).clamp(0, self.ticks.len() as i64) as usize;
        let after = self.showing();
        if after != before {
            let pass = |showing: usize| self.showings.get(showing).map(|(_, pass)| *pass);
            let is_turn = pass(after + 1).is_some_and(|next| Some(next) != pass(after));
            if if self.bounces { is_turn } else { pass(before) != pass(after) } {
                self.said.push("|".to_owned());
            }
            self.enter();
        }
        let at_end = self.now == if going > 0 { self.ticks.len() } else { 0 };
        if at_end && self.finished_going != going {
            self.said.push(".".to_owned());
        }
        self.finished_going = if at_end { going } else { 0 };
    }
}

#[test]
fn a_player_agrees_with_the_model() {
    for seed in 0..400 {
        let mut random = Random(seed);
        let clip = random_clip(&mut random);
        let mut player = Player::new(clip.clone());
        let mut model = Model::new(&clip);
        for _ in 0..25 {
            let speed = random.pick(&[1_i64, 1, 2, -1, -3]);
            let elapsed = 1 + random.below(20);
            player.set_speed(speed as f64);
            let events = spell(player.advance(MS * elapsed as u32));
            for _ in 0..elapsed as i64 * speed.abs() {
                model.tick(speed.signum());
            }
            let expected = (std::mem::take(&mut model.said).join(" "), model.frame(), model.finished_going != 0);
            assert_eq!((events, player.frame(), player.is_finished()), expected, "seed {seed}");
        }
    }
}

/// Random parts of `whole`, some of them empty.
fn split(random: &mut Random, whole: Duration) -> Vec<Duration> {
    let mut cuts: Vec<u64> = (0..random.below(30)).map(|_| random.below(whole.as_nanos() as u64 + 1)).collect();
    cuts.extend([0, 0, whole.as_nanos() as u64]);
    cuts.sort_unstable();
    cuts.windows(2).map(|pair| Duration::from_nanos(pair[1] - pair[0])).collect()
}

#[test]
fn any_split_of_a_step_gives_the_same_player_and_events() {
    for seed in 0..2000 {
        let mut random = Random(seed);
        let mut whole = Player::new(random_clip(&mut random));
        whole.set_speed(random.between(-3.0, 3.0).into());
        whole.restart();
        let mut parts = whole.clone();
        let step = Duration::from_nanos(random.below(60_000_000));
        let in_parts = spell(split(&mut random, step).into_iter().flat_map(|part| parts.advance(part)));
        assert_eq!((spell(whole.advance(step)), &whole), (in_parts, &parts), "seed {seed}");
    }
}

#[test]
fn any_split_of_a_step_takes_a_controller_the_same_way() {
    for seed in 0..1000 {
        let mut random = Random(seed);
        let mut whole = Controller::new(0, random_clip(&mut random));
        for state in 1..4 {
            whole.add_one_shot(state, random_clip(&mut random), state - 1).unwrap();
        }
        whole.player_mut().set_speed(random.between(-3.0, 3.0).into());
        whole.play(3).unwrap();
        let mut parts = whole.clone();
        let step = Duration::from_nanos(random.below(90_000_000));
        let in_parts: Vec<_> = split(&mut random, step).into_iter().flat_map(|part| parts.advance(part)).collect();
        assert_eq!(
            (whole.advance(step).collect::<Vec<_>>(), whole.player()),
            (in_parts, parts.player()),
            "seed {seed}"
        );
    }
}
