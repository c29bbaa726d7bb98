//! Running, jumping and colliding.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Clip, Controller, Rect, Result, SheetHandle, Sprite, Timing};

use super::controls::Controls;
use super::level::Level;

const SIZE: Vec2 = vec2(10.0, 14.0);
const RUN_SPEED: f32 = 100.0;
const JUMP_SPEED: f32 = 340.0;
const GRAVITY: f32 = 1000.0;
/// Under a cell a step, so that no floor is skipped.
const MAX_FALL_SPEED: f32 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pose {
    Stand,
    Run,
}

pub struct Hero {
    pub feet: Vec2,
    previous_feet: Vec2,
    fall_speed: f32,
    is_grounded: bool,
    faces_left: bool,
    poses: Controller<Pose>,
}

impl Hero {
    pub fn new(feet: Vec2, people: &SheetHandle) -> Result<Self> {
        let clip = |frames: &[_]| Clip::new(frames.iter().copied(), Timing::Rate(8.0));
        let mut poses = Controller::new(Pose::Stand, clip(&people.frames()[..1])?);
        poses.add(Pose::Run, clip(&people.frames()[1..3])?)?;
        Ok(Self { feet, previous_feet: feet, fall_speed: 0.0, is_grounded: false, faces_left: false, poses })
    }

    pub fn update(&mut self, controls: &Controls, level: &Level, dt: Duration) -> Result<()> {
        let seconds = dt.as_secs_f32();
        self.previous_feet = self.feet;
        if controls.jump && self.is_grounded {
            self.fall_speed = -JUMP_SPEED;
        }
        self.fall_speed = (self.fall_speed + GRAVITY * seconds).min(MAX_FALL_SPEED);
        self.run(controls.run * RUN_SPEED * seconds, level);
        self.fall(self.fall_speed * seconds, level);

        if controls.run != 0.0 {
            self.faces_left = controls.run < 0.0;
        }
        self.poses.play(if controls.run == 0.0 { Pose::Stand } else { Pose::Run })?;
        for _ in self.poses.advance(dt) {}
        Ok(())
    }

    fn run(&mut self, distance: f32, level: &Level) {
        self.feet.x += distance;
        if let Some(wall) = level.solid_in(self.body()) {
            self.feet.x = if distance > 0.0 { wall.min.x - SIZE.x / 2.0 } else { wall.max.x + SIZE.x / 2.0 };
        }
    }

    fn fall(&mut self, distance: f32, level: &Level) {
        self.feet.y += distance;
        self.is_grounded = false;
        if let Some(block) = level.solid_in(self.body()) {
            self.is_grounded = distance > 0.0;
            self.feet.y = if self.is_grounded { block.min.y } else { block.max.y + SIZE.y };
            self.fall_speed = 0.0;
        }
    }

    pub fn body(&self) -> Rect {
        Rect::at(self.feet - vec2(SIZE.x / 2.0, SIZE.y), SIZE)
    }

    pub fn drawn_feet(&self, step_fraction: f32) -> Vec2 {
        self.previous_feet.lerp(self.feet, step_fraction)
    }

    pub fn sprite(&self, step_fraction: f32) -> Sprite {
        Sprite::new(self.poses.frame()).at(self.drawn_feet(step_fraction)).flip_x(self.faces_left)
    }
}
