//! The state of playback: the selected clip, the time within it, and the speed.

use std::ops::Range;
use std::time::Duration;

use kineograph::sheet::LazySheet;
use kineograph::{Player, Repeat};

use crate::content::{Alignment, Animation, animation};

pub const SPEEDS: [f64; 11] = [0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0, 8.0, 16.0];
const NANOSECOND: Duration = Duration::from_nanos(1);

pub struct Playback {
    pub sheet: LazySheet,
    pub clips: Vec<Animation>,
    /// The index of the selected clip.
    pub clip: usize,
    pub player: Player<usize>,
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
    pub fn new(sheet: &LazySheet) -> Self {
        let clips = animation::list(sheet);
        let mut playback = Self {
            sheet: sheet.clone(),
            player: Player::new(clips[0].clip.clone()),
            clips,
            clip: 0,
            looping: false,
            steps: Vec::new(),
            alignment: Alignment::default(),
        };
        playback.select(0);
        playback
    }

    pub fn animation(&self) -> &Animation {
        &self.clips[self.clip]
    }

    pub fn name(&self) -> &str {
        &self.animation().name
    }

    /// Whether the clip shows frames of the sheet, which a motion and a map's cycle do not.
    pub fn has_frames(&self) -> bool {
        self.animation().motion.is_none() && self.sheet.map().is_none()
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|animation| animation.name == name)
    }

    /// Plays the clip of this name from its start, if there is one.
    pub fn select_named(&mut self, name: &str) {
        if let Some(index) = self.find(name) {
            self.select(index);
        }
    }

    /// Selects the clip that is `distance` away in the list, wrapping around at the ends.
    pub fn select_neighbour(&mut self, distance: isize) {
        self.select((self.clip as isize + distance).rem_euclid(self.clips.len() as isize) as usize);
    }

    /// Takes another playback's state: its time, its speed, and its clip if there is one of that name.
    pub fn follow(&mut self, leader: &Self) {
        let clip = self.find(leader.name()).unwrap_or(self.clip);
        if (clip, leader.looping) != (self.clip, self.looping) {
            self.looping = leader.looping;
            self.select(clip);
        }
        self.player.set_speed(leader.player.speed());
        self.player.seek(leader.player.time());
        self.player.set_paused(leader.player.is_paused());
    }

    pub fn select(&mut self, index: usize) {
        self.clip = index;
        let clip = self.animation().clip.clone();
        self.alignment =
            if self.has_frames() { Alignment::new(&self.sheet, clip.frames()) } else { Alignment::default() };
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
        self.player.start(clip);
    }

    /// Continues in the new version of the clip. If no clip has its name, it starts the one in its place.
    pub fn replace(&mut self, sheet: &LazySheet) {
        let name = self.name().to_owned();
        self.sheet = sheet.clone();
        self.clips = animation::list(sheet);
        match self.find(&name) {
            Some(index) => self.reselect(index),
            None => self.select(self.clip.min(self.clips.len() - 1)),
        }
    }

    /// Selects a clip, and stays on the same frame and at the same offset within it.
    fn reselect(&mut self, index: usize) {
        let step = self.current_step();
        let finished = self.player.is_finished();
        let offset = self.time().saturating_sub(self.steps[step].time.start);
        self.select(index);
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
        self.steps.len() == 1 && self.animation().motion.is_none()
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

    /// Pauses on a cell of the timeline.
    pub fn go_to(&mut self, step: usize) {
        self.player.pause();
        self.player.seek(self.steps[step.min(self.steps.len() - 1)].time.start);
    }

    /// The clip's own frames a second, whatever the speed: that of its most usual duration, so that a hold does not count.
    pub fn rate(&self) -> f64 {
        let mut durations: Vec<Duration> = self.player.clip().durations().to_vec();
        durations.retain(|duration| !duration.is_zero());
        durations.sort_unstable();
        // A rate's frames differ by a nanosecond.
        let runs = durations.chunk_by(|one, next| *next - *one <= NANOSECOND);
        let usual = runs.rev().max_by_key(|run| run.len()).map_or(1.0, |run| run[0].as_secs_f64());
        (100.0 / usual).round() / 100.0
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

    pub fn toggle_loop(&mut self) {
        self.looping = !self.looping;
        self.reselect(self.clip);
    }
}
