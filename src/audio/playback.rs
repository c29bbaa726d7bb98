//! The audio thread's side of a voice: it starts a kira sound, and applies volume, pitch, pan, pause and stop to it.
//!
//! kira's own handles are not used for that. kira starts a sound as soon as the audio thread sees it, and ramps
//! every later change from full volume, so the start of a sound would ignore the settings that follow `play`.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use kira::info::Info;
use kira::sound::{Region, Sound, SoundData};
use kira::{Easing, Frame, Panning, StartTime, Tween};

use super::controls::{Controls, Volume};
use super::repeats::{Decision, PlayGroup};

/// Once a sound has started, every change of gain takes this long, so that it does not click.
const RAMP_SECONDS: f64 = 0.010;

/// A kira sound, and functions that control it through its handle.
pub(super) struct Source {
    pub sound: Box<dyn Sound>,
    pub stop: Box<dyn FnMut(Tween) + Send>,
    /// Returns `false` if the change was not applied, and the call must be repeated.
    pub set_looping: Box<dyn FnMut(bool) -> bool + Send>,
    pub is_looping: bool,
}

/// The loop region: the whole sound if it loops, and otherwise none.
pub(super) fn whole_if(is_looping: bool) -> Option<Region> {
    is_looping.then(|| Region::from(..))
}

pub(super) struct Playback {
    source: Source,
    group: Arc<Mutex<PlayGroup>>,
    decision: Decision,
    /// The master volume, and that of the music or of the effects.
    bus_volumes: [Arc<Volume>; 2],
    /// `None` until the first sample is mixed.
    ramps: Option<Ramps>,
}

#[derive(Clone, Copy)]
struct Ramps {
    /// The product of the bus volumes, or 0 while the sound is paused or stopped.
    gate: Ramp,
    volume: Ramp,
    pan: Ramp,
}

impl Playback {
    pub fn new(source: Source, group: Arc<Mutex<PlayGroup>>, bus_volumes: [Arc<Volume>; 2]) -> Self {
        Self { source, group, decision: Decision::Wait, bus_volumes, ramps: None }
    }

    /// The ramps for the next samples, or `None` if the source is not to advance.
    fn update_ramps(&self, controls: &Controls, dt: f64) -> Option<Ramps> {
        let is_fading_out = self.ramps.is_some_and(|ramps| ramps.gate.value > 0.0);
        if !controls.is_playing() && !is_fading_out {
            return None;
        }
        let gate = if controls.is_playing() { self.bus_volumes.iter().map(|bus| bus.get()).product() } else { 0.0 };
        let [volume, seconds] = controls.fade();
        let [_, pan] = controls.pitch_and_pan();
        let first =
            || Ramps { gate: Ramp::at(gate), volume: Ramp::at(controls.first_volume.get()), pan: Ramp::at(pan) };
        let ramps = self.ramps.unwrap_or_else(first);
        Some(Ramps {
            gate: ramps.gate.towards(gate, 0.0, dt),
            volume: ramps.volume.towards(volume, seconds, dt),
            pan: ramps.pan.towards(pan, 0.0, dt),
        })
    }

    fn mix(&mut self, out: &mut [Frame], dt: f64, info: &Info, controls: &Controls, mut ramps: Ramps) {
        let source = &mut self.source;
        let is_looping = controls.is_looping();
        if source.is_looping != is_looping && (source.set_looping)(is_looping) {
            source.is_looping = is_looping;
            source.sound.on_start_processing();
        }
        // Scaling the time step by the pitch makes the source play faster and higher.
        source.sound.process(out, dt * f64::from(controls.pitch_and_pan()[0]), info);
        for frame in out {
            let gain = ramps.gate.advance() * ramps.volume.advance();
            *frame = (*frame * gain).panned(Panning(ramps.pan.advance()));
        }
        if controls.stops_after_fade() && ramps.volume.value == 0.0 {
            controls.stop();
        }
        self.ramps = Some(ramps);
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
            self.decision = group.decide();
        }
        let has_ended = match &self.decision {
            Decision::Wait => false,
            Decision::Skip => true,
            Decision::Start(controls) => {
                let controls = Arc::clone(controls);
                // Read first, so that a stop which arrives in between is still faded out.
                let has_ended = controls.has_ended();
                if let Some(ramps) = self.update_ramps(&controls, dt) {
                    return self.mix(out, dt, info, &controls, ramps);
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

/// A value that moves linearly to its target. A long fade's steps would be lost in an `f32`.
#[derive(Clone, Copy)]
struct Ramp {
    value: f64,
    target: f32,
    /// The requested length of the move to `target`.
    seconds: f32,
    /// The change in one second.
    speed: f64,
    /// The length of a sample, in seconds. It changes with the device.
    dt: f64,
}

impl Ramp {
    fn at(value: f32) -> Self {
        Self { value: value.into(), target: value, seconds: 0.0, speed: 0.0, dt: 0.0 }
    }

    fn towards(self, target: f32, seconds: f32, dt: f64) -> Self {
        let is_same_move = target == self.target && seconds == self.seconds;
        let speed = if is_same_move {
            self.speed
        } else {
            (f64::from(target) - self.value).abs() / f64::from(seconds).max(RAMP_SECONDS)
        };
        Self { value: self.value, target, seconds, speed, dt }
    }

    fn advance(&mut self) -> f32 {
        // Slightly more than the exact step, so that rounding cannot leave the ramp a sample short.
        let step = self.speed * self.dt * (1.0 + 1e-9);
        self.value = f64::from(self.target).max(self.value - step).min(self.value + step);
        self.value as f32
    }
}
