//! The audio thread's side of a voice: it starts a kira sound, and applies volume, pause and stop to it.
//!
//! kira's own handles are not used for that. kira starts a sound as soon as the audio thread sees it, and ramps
//! every later change from full volume, so the start of a sound would ignore the settings that follow `play`.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Easing, Frame, StartTime, Tween};

use super::clock::Clock;
use super::controls::{Controls, Volume};
use super::repeats::{Decision, PlayGroup};

/// Once a sound has started, every change of gain takes this long, so that it does not click.
const RAMP_SECONDS: f64 = 0.010;

/// A kira sound, and a function that stops it through its handle.
pub(super) struct Source {
    pub sound: Box<dyn Sound>,
    pub stop: Box<dyn FnMut(Tween) + Send>,
}

pub(super) struct Playback {
    source: Source,
    group: Arc<Mutex<PlayGroup>>,
    decision: Decision,
    clock: Clock,
    master_volume: Arc<Volume>,
    /// `None` until the first sample is mixed.
    gain: Option<Ramp>,
}

impl Playback {
    pub fn new(source: Source, group: Arc<Mutex<PlayGroup>>, clock: Clock, master_volume: Arc<Volume>) -> Self {
        Self { source, group, decision: Decision::Wait, clock, master_volume, gain: None }
    }

    /// The gain to apply to the next samples, or `None` if the source is not to advance.
    fn update_gain(&mut self, controls: &Controls, dt: f64) -> Option<Ramp> {
        let is_fading_out = self.gain.is_some_and(|gain| gain.value > 0.0);
        if !controls.is_playing() && !is_fading_out {
            return None;
        }
        let target = controls.audible_volume() * self.master_volume.get();
        let gain = self.gain.unwrap_or(Ramp { value: target, target, step: 0.0 });
        Some(gain.towards(target, dt))
    }

    /// Stopping the source, and not just dropping it later, ends a stream's decoder thread at once.
    fn stop_source(&mut self) {
        (self.source.stop)(Tween {
            start_time: StartTime::Immediate,
            duration: Duration::ZERO,
            easing: Easing::Linear,
        });
    }
}

impl Sound for Playback {
    fn on_start_processing(&mut self) {
        self.source.sound.on_start_processing();
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        // The audio thread must not block. If the game's thread has the lock, the next chunk tries again.
        if let Decision::Wait = self.decision
            && let Ok(mut group) = self.group.try_lock()
        {
            self.decision = group.decide(self.clock.now());
        }
        let has_ended = match &self.decision {
            Decision::Wait => false,
            Decision::Skip => true,
            Decision::Start(controls) => {
                let controls = Arc::clone(controls);
                // Read first, so that a stop which arrives in between is still faded out.
                let has_ended = controls.has_ended();
                if let Some(mut gain) = self.update_gain(&controls, dt) {
                    self.source.sound.process(out, dt, info);
                    out.iter_mut().for_each(|frame| *frame *= gain.advance());
                    self.gain = Some(gain);
                    return;
                }
                has_ended
            }
        };
        if has_ended {
            self.stop_source();
        }
        // With no samples the source keeps its position, but still acts on a stop or a decoding error.
        self.source.sound.process(&mut [], dt, info);
        out.fill(Frame::ZERO);
    }

    fn finished(&self) -> bool {
        self.source.sound.finished()
    }
}

impl SoundData for Playback {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

/// A gain that moves linearly to its target.
#[derive(Clone, Copy)]
struct Ramp {
    value: f32,
    target: f32,
    /// The size of the change in one sample.
    step: f32,
}

impl Ramp {
    /// `dt` is the length of a sample, in seconds.
    fn towards(self, target: f32, dt: f64) -> Self {
        if target == self.target {
            return self;
        }
        // The floor keeps a tiny step from being lost to rounding, which would leave the ramp unfinished.
        let step =
            ((target - self.value).abs() * (dt / RAMP_SECONDS) as f32).max(self.value.max(target) * f32::EPSILON);
        Self { target, step, ..self }
    }

    fn advance(&mut self) -> f32 {
        self.value = self.target.max(self.value - self.step).min(self.value + self.step);
        self.value
    }
}
