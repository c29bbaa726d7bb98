//! A skeleton that walks, waves and reaches, beside two meshes.

mod character;
mod props;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::scene::Button;
use kineograph::{
    Atlas, Camera, Canvas, Color, Context, FrameId, Grid, Key, Puppet, Result, Scaling, Scene, Skeleton, Sprite,
};

use self::character::{HELD, WALK_SPEED};
use self::props::{FLOOR, Props};
use crate::scenes::shared::assets::{self, asset};
use crate::scenes::shared::{Demo, draw_bones, phase};

const STAGE: Vec2 = vec2(800.0, 600.0);
/// The x coordinates at which the character turns round.
const TURN_POINTS: [f32; 2] = [250.0, 540.0];
const FADE: Duration = Duration::from_millis(450);
/// How long the character walks, and then waves, until the player takes over.
const AUTO_MOTION_TIME: Duration = Duration::from_secs(3);

pub struct PuppetDemo {
    background: FrameId,
    props: Props,
    puppet: Puppet,
    x: f32,
    /// 1 when facing right, -1 when facing left.
    facing: f32,
    /// The blend weight of the walk, from 0 to 1.
    walk_weight: f32,
    /// The weight of the IK constraint that reaches for the pointer, from 0 to 1.
    reach_weight: f32,
    pointer: Vec2,
    held: usize,
    /// The player's choice of waving or walking. It is `None` until the player takes over.
    wave_override: Option<bool>,
    shows_bones: bool,
}

fn camera() -> Camera {
    Camera::default().with_scaling(Scaling::Letterbox(STAGE))
}

/// Adds the wooden character's parts to the atlas, and returns its skeleton.
pub fn skeleton(atlas: &mut Atlas) -> Result<Skeleton> {
    character::skeleton(&assets::cells(atlas, asset!("puppet/parts.png"), Grid::new(128, 128))?)
}

impl PuppetDemo {
    pub fn new(cx: &mut Context) -> Result<Self> {
        Ok(Self {
            background: assets::image(&mut cx.atlas, asset!("puppet/stage.png"))?,
            props: Props::new(&mut cx.atlas)?,
            puppet: Puppet::new(skeleton(&mut cx.atlas)?),
            x: TURN_POINTS[0],
            facing: 1.0,
            walk_weight: 1.0,
            reach_weight: 0.0,
            pointer: Vec2::ZERO,
            held: 0,
            wave_override: None,
            shows_bones: false,
        })
    }

    fn handle_key(&mut self, key: Key) {
        match key {
            Key::Space => self.wave_override = Some(self.puppet.motion() != "wave"),
            // Browsers take Tab for themselves, so S does the same.
            Key::Tab | Key::S | Key::MouseLeft => self.held = (self.held + 1) % HELD.len(),
            Key::B => self.shows_bones = !self.shows_bones,
            _ => {}
        }
    }
}

impl Scene for PuppetDemo {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        for key in cx.input.presses() {
            self.handle_key(*key);
        }
        let buttons = [(Button::South, Key::Space), (Button::West, Key::Tab), (Button::North, Key::B)];
        for (button, key) in buttons {
            if cx.input.gamepad().pressed(button) {
                self.handle_key(key);
            }
        }
        let step = cx.dt.div_duration_f32(FADE);
        let towards = |value: f32, on: bool| (value + if on { step } else { -step }).clamp(0.0, 1.0);

        // Scale the speed by the walk's weight in the cross-fade, so that the feet do not slide.
        self.walk_weight = towards(self.walk_weight, self.puppet.motion() == "walk");
        self.x = (self.x + self.facing * self.walk_weight * WALK_SPEED * cx.dt.as_secs_f32())
            .clamp(TURN_POINTS[0], TURN_POINTS[1]);
        let turn_point = if self.facing > 0.0 { TURN_POINTS[1] } else { TURN_POINTS[0] };
        if self.x == turn_point {
            self.facing = -self.facing;
        }
        self.puppet.transform = Affine2::from_scale_angle_translation(vec2(self.facing, 1.0), 0.0, vec2(self.x, FLOOR));
        self.puppet.advance(cx.dt);

        let waves = self.wave_override.unwrap_or(phase(cx.time, 2 * AUTO_MOTION_TIME) >= 0.5);
        self.puppet.play(if waves { "wave" } else { "walk" }, FADE)?;
        self.puppet.show("held", Some(HELD[self.held]))?;
        let pointer = cx.pointer_in(&camera());
        self.pointer = pointer.unwrap_or(self.pointer);
        self.reach_weight = towards(self.reach_weight, pointer.is_some());
        self.puppet.reach("reach", self.pointer, self.reach_weight)?;
        self.props.update(cx.time);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::BLACK);
        // A separate `canvas.view` keeps the background off the slower shader that the meshes need.
        canvas.view(&camera()).draw(Sprite::new(self.background));
        let painter = &mut canvas.view(&camera());
        painter.draw(&self.props);
        props::draw_shadow(painter, vec2(self.x + self.facing * 8.0, FLOOR), 120.0);
        painter.draw(&self.puppet);
        if self.shows_bones {
            draw_bones(painter, &self.puppet);
        }
    }
}

impl Demo for PuppetDemo {
    fn frame(&self) -> usize {
        self.puppet.player().index()
    }

    fn keys(&self) -> &'static str {
        "pointer reach  Space walk or wave  Tab or click swap what it holds  B bones"
    }
}
