//! The animations of a `SpriteFrames` or an `AnimatedTexture`, and their timing.

use std::time::Duration;

use tscn::Value;

use super::resources::Resource;
use super::values;
use crate::anim::{Clip, Direction, Repeat, Timing};
use crate::error::{Cause, Result};
use crate::read::builder::model_error;
use crate::read::job::Job;

/// Godot's default frames a second.
const DEFAULT_SPEED: f64 = 5.0;
/// Godot's own limit.
const MAX_TEXTURE_FRAMES: f64 = 256.0;

pub(super) struct Animation<'a> {
    pub name: &'a str,
    pub textures: Vec<Option<&'a Value>>,
    /// How long each frame lasts, in frames of `speed`.
    weights: Vec<f64>,
    /// It is negative to play backwards.
    speed: f64,
    direction: Direction,
    repeat: Repeat,
}

impl<'a> Animation<'a> {
    /// Animations that have no frames, as `default` often does, are left out.
    pub fn of_sprite_frames(job: &mut Job, frames: &'a Resource) -> Vec<Self> {
        let animations = frames.property("animations").map_or(&[][..], values::items);
        let read = animations.iter().map(|animation| Self::of_dictionary(job, frames, animation));
        read.filter(|animation| !animation.textures.is_empty()).collect()
    }

    fn of_dictionary(job: &mut Job, owner: &Resource, animation: &'a Value) -> Self {
        let entry = |key| values::entry(animation, key);
        let name = entry("name").and_then(values::text).unwrap_or("default");
        let frames = entry("frames").map_or(&[][..], values::items);
        let speed = entry("speed").map_or(Some(DEFAULT_SPEED), values::number).filter(|speed| *speed > 0.0);
        if speed.is_none() && frames.len() > 1 {
            job.warn(
                &owner.owner.file,
                format!("the animation {name:?} has no speed; it plays at {DEFAULT_SPEED} fps"),
            );
        }
        // Later versions of Godot 4 store a mode in place of a flag.
        let (direction, repeat) = match entry("loop") {
            Some(Value::Ident(flag)) if flag == "false" => (Direction::Forward, Repeat::ONCE),
            Some(Value::Num(0.0)) => (Direction::Forward, Repeat::ONCE),
            Some(Value::Num(2.0)) => (Direction::PingPong, Repeat::Forever),
            _ => (Direction::Forward, Repeat::Forever),
        };
        // Godot 3 lists textures. Godot 4 adds a duration to each.
        let texture = |frame| Some(values::entry(frame, "texture").unwrap_or(frame));
        let weight = |frame| values::entry(frame, "duration").and_then(values::number).unwrap_or(1.0);
        Self {
            name,
            textures: frames.iter().map(texture).collect(),
            weights: frames.iter().map(weight).collect(),
            speed: speed.unwrap_or(DEFAULT_SPEED),
            direction,
            repeat,
        }
    }

    pub fn of_animated_texture(texture: &'a Resource) -> Result<Self> {
        let number = |key: &str| texture.read(key, values::number);
        let count = number("frames")?.unwrap_or(1.0);
        if !(1.0..=MAX_TEXTURE_FRAMES).contains(&count) {
            let message = format!("it has {count} frames, but an AnimatedTexture has 1 to {MAX_TEXTURE_FRAMES}");
            return Err(texture.error(Cause::corrupt(message)));
        }
        let mut textures = Vec::new();
        let mut seconds = Vec::new();
        for frame in 0..count as usize {
            textures.push(texture.property(&format!("frame_{frame}/texture")));
            seconds.push(if texture.owner.is_godot_3() {
                let rate = number("fps")?.unwrap_or(4.0);
                let delay = number(&format!("frame_{frame}/delay_sec"))?.unwrap_or(0.0);
                if rate > 0.0 { rate.recip() + delay } else { delay }
            } else {
                number(&format!("frame_{frame}/duration"))?.unwrap_or(1.0)
            });
        }
        let plays_once = texture.read("one_shot", values::flag)?.or(texture.read("oneshot", values::flag)?);
        Ok(Self {
            name: "default",
            textures,
            weights: seconds,
            speed: number("speed_scale")?.filter(|scale| *scale != 0.0).unwrap_or(1.0),
            direction: Direction::Forward,
            repeat: if plays_once == Some(true) { Repeat::ONCE } else { Repeat::Forever },
        })
    }

    /// Its clip, given the index of each texture's frame.
    pub fn clip(&self, frames: Vec<usize>, speed_scale: f64) -> Result<Clip<usize>, Cause> {
        let speed = self.speed * speed_scale;
        let duration =
            |weight: &f64| Duration::try_from_secs_f64(weight.max(0.0) / speed.abs()).unwrap_or(Duration::MAX);
        let timing = if self.weights.iter().all(|weight| *weight == 1.0) {
            Timing::Rate(speed.abs())
        } else {
            Timing::PerFrame(self.weights.iter().map(duration).collect())
        };
        let direction = match self.direction {
            Direction::Forward if speed < 0.0 => Direction::Reverse,
            Direction::PingPong if speed < 0.0 => Direction::PingPongReverse,
            direction => direction,
        };
        Ok(Clip::new(frames, timing).map_err(model_error)?.with_direction(direction).with_repeat(self.repeat))
    }
}
