//! The playhead: which clip, where in it, and how fast.

use std::ops::Range;
use std::time::Duration;

use kineograph::{Player, Repeat};

use super::document::Clips;
use crate::catalogue::{Entry, MotionName};

const SPEEDS: [f64; 11] = [0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0, 8.0, 16.0];
const TICK: Duration = Duration::from_nanos(1);

pub struct Transport {
    pub player: Player<usize>,
    /// Its place in the list of clips.
    pub clip: usize,
    pub name: String,
    pub motion: Option<MotionName>,
    /// Whether a clip that would end is made to go round.
    pub looping: bool,
    /// One cycle as it plays, so a ping-pong is there and back. There is at least one.
    pub steps: Vec<Step>,
}

/// One showing of a frame.
pub struct Step {
    /// In the clip.
    pub index: usize,
    pub time: Range<Duration>,
}

impl Transport {
    pub fn new(clips: &Clips, name: &str, speed: f64) -> Self {
        let mut player = Player::new(clips[0].clip.clone());
        player.set_speed(speed);
        let mut transport =
            Self { player, clip: 0, name: name.to_owned(), motion: None, looping: false, steps: Vec::new() };
        transport.choose(clips, transport.find(clips).unwrap_or(0));
        transport
    }

    fn find(&self, clips: &Clips) -> Option<usize> {
        clips.iter().position(|entry| entry.name == self.name)
    }

    pub fn choose(&mut self, clips: &Clips, index: usize) {
        let Entry { name, clip, motion } = clips[index].clone();
        let endless = clip.clone().with_repeat(Repeat::Forever);
        let clip = if self.looping { endless.clone() } else { clip };
        let (mut scout, mut time) = (Player::new(clip.clone()), Duration::ZERO);
        self.steps.clear();
        while time < clip.length().min(endless.length()) {
            scout.seek(time);
            let end = time + clip.durations()[scout.index()];
            self.steps.push(Step { index: scout.index(), time: std::mem::replace(&mut time, end)..end });
        }
        (self.clip, self.name, self.motion) = (index, name, motion);
        self.player.start(clip);
    }

    /// Goes on in the new version of the clip, on the same frame and as far into it. If the clip is
    /// gone, it starts on the first.
    pub fn carry_over(&mut self, clips: &Clips) {
        let Some(index) = self.find(clips) else { return self.choose(clips, 0) };
        let (step, finished) = (self.step_now(), self.player.is_finished());
        let into = self.time().saturating_sub(self.steps[step].time.start);
        self.choose(clips, index);
        // A clip that had ended plays again, to show the change.
        if let Some(Step { time, .. }) = self.steps.get(step).filter(|_| !finished || self.player.is_paused()) {
            self.player.seek((time.start + into).min(time.end - TICK));
        }
    }

    pub fn advance(&mut self, elapsed: Duration) {
        if !self.is_still() {
            self.player.advance(elapsed);
        }
    }

    /// Whether time changes nothing.
    pub fn is_still(&self) -> bool {
        self.player.is_paused() || self.player.is_finished() || self.player.speed() == 0.0 || self.is_one_picture()
    }

    /// A skeleton may move even within one frame.
    pub fn is_one_picture(&self) -> bool {
        self.steps.len() == 1 && self.motion.is_none()
    }

    /// The length of the timeline.
    pub fn cycle(&self) -> Duration {
        self.steps[self.steps.len() - 1].time.end
    }

    /// The playhead's place on the timeline.
    pub fn time(&self) -> Duration {
        let time = self.player.time().min(self.player.clip().length() - TICK);
        Duration::from_nanos_u128(time.as_nanos() % self.cycle().as_nanos())
    }

    pub fn step_now(&self) -> usize {
        let time = self.time();
        self.steps.partition_point(|step| step.time.end <= time)
    }

    /// The step so many from this one, going round at the ends.
    pub fn neighbour(&self, distance: isize) -> &Step {
        &self.steps[(self.step_now() as isize + distance).rem_euclid(self.steps.len() as isize) as usize]
    }

    pub fn toggle_pause(&mut self) {
        match (self.player.is_finished(), self.player.is_paused()) {
            (false, false) => return self.player.pause(),
            (true, _) => self.player.restart(),
            (false, true) => {}
        }
        self.player.resume();
    }

    pub fn step(&mut self, distance: isize) {
        self.player.pause();
        self.player.seek(self.neighbour(distance).time.start);
    }

    /// Pauses at this share of the timeline.
    pub fn scrub(&mut self, share: f64) {
        self.player.pause();
        self.player.seek(self.cycle().mul_f64(share).min(self.cycle() - TICK));
    }

    pub fn change_speed(&mut self, faster: bool) {
        let speed = self.player.speed();
        let mut speeds = SPEEDS.into_iter();
        let next =
            if faster { speeds.find(|next| *next > speed.abs()) } else { speeds.rfind(|next| *next < speed.abs()) };
        self.player.set_speed(next.map_or(speed, |next| next.copysign(speed)));
    }

    pub fn reverse(&mut self) {
        self.player.set_speed(-self.player.speed());
        // Turning round at an end sets it going again.
        self.player.advance(Duration::ZERO);
    }

    pub fn toggle_loop(&mut self, clips: &Clips) {
        self.looping = !self.looping;
        self.carry_over(clips);
    }
}
