//! The state of playback: the selected clip, the time within it, and the speed.

use std::ops::Range;
use std::time::Duration;

use kineograph::{Player, Repeat};

use super::document::Document;
use crate::viewer::content::{Alignment, Animation, MotionName};

const SPEEDS: [f64; 11] = [0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0, 8.0, 16.0];
const NANOSECOND: Duration = Duration::from_nanos(1);

pub struct Playback {
    pub player: Player<usize>,
    /// The index of the selected clip.
    pub clip: usize,
    pub name: String,
    pub motion: Option<MotionName>,
    /// Whether to loop clips that would otherwise end.
    pub looping: bool,
    /// The frames of one cycle in playing order, so a ping-pong goes there and back. It is never empty.
    pub steps: Vec<Step>,
    pub alignment: Alignment,
}

/// One cell of the timeline: a frame, and when it is shown.
pub struct Step {
    /// An index into the clip's frames.
    pub index: usize,
    pub time: Range<Duration>,
}

impl Playback {
    pub fn new(document: &Document, name: &str, speed: f64) -> Self {
        let mut player = Player::new(document.clips[0].clip.clone());
        player.set_speed(speed);
        let mut playback = Self {
            player,
            clip: 0,
            name: name.to_owned(),
            motion: None,
            looping: false,
            steps: Vec::new(),
            alignment: Alignment::default(),
        };
        playback.select(document, playback.find(&document.clips).unwrap_or(0));
        playback
    }

    /// Plays the clip of this name from its start.
    pub fn start(&mut self, document: &Document, name: &str) {
        *self = Self::new(document, name, self.player.speed());
    }

    /// Takes another playback's state: its time, its speed, and its clip if there is one of that name.
    pub fn follow(&mut self, leader: &Self, document: &Document) {
        let clip = leader.find(&document.clips).unwrap_or(self.clip);
        if (clip, leader.looping) != (self.clip, self.looping) {
            self.looping = leader.looping;
            self.select(document, clip);
        }
        self.player.set_speed(leader.player.speed());
        self.player.seek(leader.player.time());
        if leader.player.is_paused() { self.player.pause() } else { self.player.resume() }
    }

    /// Whether to stay on this clip in a new version of the document. A clip of chosen cells takes over from `all`.
    pub fn can_reselect(&self, document: &Document) -> bool {
        self.find(&document.clips).is_some() && (document.source.cells.is_none() || self.name != "all")
    }

    fn find(&self, clips: &[Animation]) -> Option<usize> {
        clips.iter().position(|animation| animation.name == self.name)
    }

    pub fn select(&mut self, document: &Document, index: usize) {
        let Animation { name, clip, motion } = document.clips[index].clone();
        self.alignment =
            if motion.is_none() { Alignment::new(&document.sheet, clip.frames()) } else { Alignment::default() };
        let endless = clip.clone().with_repeat(Repeat::Forever);
        let clip = if self.looping { endless.clone() } else { clip };
        let mut probe = Player::new(clip.clone());
        let mut time = Duration::ZERO;
        self.steps.clear();
        while time < clip.length().min(endless.length()) {
            probe.seek(time);
            let end = time + clip.durations()[probe.index()];
            self.steps.push(Step { index: probe.index(), time: time..end });
            time = end;
        }
        self.clip = index;
        self.name = name;
        self.motion = motion;
        self.player.start(clip);
    }

    /// Continues in the new version of the clip, on the same frame and at the same offset within it. If the clip is
    /// gone, it starts the first clip.
    pub fn reselect(&mut self, document: &Document) {
        let Some(index) = self.find(&document.clips) else { return self.select(document, 0) };
        let step = self.current_step();
        let finished = self.player.is_finished();
        let offset = self.time().saturating_sub(self.steps[step].time.start);
        self.select(document, index);
        // A clip that had ended plays again, to show the change.
        if let Some(Step { time, .. }) = self.steps.get(step).filter(|_| !finished || self.player.is_paused()) {
            self.player.seek((time.start + offset).min(time.end - NANOSECOND));
        }
    }

    pub fn advance(&mut self, elapsed: Duration) {
        if !self.is_idle() {
            self.player.advance(elapsed);
        }
    }

    /// Whether the passing of time changes nothing on screen.
    pub fn is_idle(&self) -> bool {
        self.player.is_paused() || self.player.is_finished() || self.player.speed() == 0.0 || self.is_single_image()
    }

    /// Always false for a motion, since a skeleton can move within one frame.
    pub fn is_single_image(&self) -> bool {
        self.steps.len() == 1 && self.motion.is_none()
    }

    /// The length of the timeline.
    pub fn cycle(&self) -> Duration {
        self.steps[self.steps.len() - 1].time.end
    }

    /// The playhead's position on the timeline.
    pub fn time(&self) -> Duration {
        let time = self.player.time().min(self.player.clip().length() - NANOSECOND);
        Duration::from_nanos_u128(time.as_nanos() % self.cycle().as_nanos())
    }

    pub fn current_step(&self) -> usize {
        let time = self.time();
        self.steps.partition_point(|step| step.time.end <= time)
    }

    /// The step that is `distance` from the current one, wrapping around at the ends.
    pub fn neighbour(&self, distance: isize) -> &Step {
        &self.steps[(self.current_step() as isize + distance).rem_euclid(self.steps.len() as isize) as usize]
    }

    pub fn toggle_pause(&mut self) {
        if self.player.is_finished() {
            self.player.restart();
            self.player.resume();
        } else if self.player.is_paused() {
            self.player.resume();
        } else {
            self.player.pause();
        }
    }

    pub fn step(&mut self, distance: isize) {
        self.player.pause();
        self.player.seek(self.neighbour(distance).time.start);
    }

    /// Pauses at this fraction of the timeline.
    pub fn scrub(&mut self, fraction: f64) {
        self.player.pause();
        self.player.seek(self.cycle().mul_f64(fraction).min(self.cycle() - NANOSECOND));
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
        // A finished player that is reversed needs an advance to start playing again.
        self.player.advance(Duration::ZERO);
    }

    pub fn toggle_loop(&mut self, document: &Document) {
        self.looping = !self.looping;
        self.reselect(document);
    }
}
