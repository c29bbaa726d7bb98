//! A skeleton that walks, waves and reaches, beside two meshes.

mod character;
mod props;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::{Camera, Canvas, Color, Context, FrameId, Grid, Key, Puppet, Result, Scaling, Scene, Sprite};

use self::character::{HELD, WALK_SPEED};
use self::props::Props;
use super::Demo;
use super::art::{self, asset};
use crate::figure::draw_bones;

const STAGE: Vec2 = vec2(800.0, 600.0);
const FLOOR: f32 = 524.0;
/// Where it turns round.
const ENDS: [f32; 2] = [250.0, 540.0];
const FADE: Duration = Duration::from_millis(450);
/// How long it walks, and then waves, when left alone.
const ACT: Duration = Duration::from_secs(3);

pub struct Theatre {
    backdrop: FrameId,
    props: Props,
    puppet: Puppet,
    x: f32,
    /// 1 while it faces right, and else -1.
    facing: f32,
    /// How much it is walking and reaching, from 0 to 1.
    pace: f32,
    reach: f32,
    pointer: Vec2,
    held: usize,
    /// Whether it waves, once the player has a say.
    told_to_wave: Option<bool>,
    shows_bones: bool,
}

fn camera() -> Camera {
    Camera::default().with_scaling(Scaling::Letterbox(STAGE))
}

impl Theatre {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let cells = art::cells(&mut cx.atlas, asset!("puppet/parts.png"), Grid::new(128, 128))?;
        Ok(Self {
            backdrop: art::still(&mut cx.atlas, asset!("puppet/stage.png"))?,
            props: Props::new(&mut cx.atlas)?,
            puppet: Puppet::new(character::skeleton(&cells)?),
            x: ENDS[0],
            facing: 1.0,
            pace: 1.0,
            reach: 0.0,
            pointer: Vec2::ZERO,
            held: 0,
            told_to_wave: None,
            shows_bones: false,
        })
    }

    fn answer(&mut self, key: Key) {
        match key {
            Key::Space => self.told_to_wave = Some(self.puppet.motion() != "wave"),
            Key::Tab | Key::MouseLeft => self.held = (self.held + 1) % HELD.len(),
            Key::B => self.shows_bones = !self.shows_bones,
            _ => {}
        }
    }
}

impl Scene for Theatre {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        cx.input.presses().iter().for_each(|key| self.answer(*key));
        let step = cx.dt.div_duration_f32(FADE);
        let towards = |value: f32, on: bool| (value + if on { step } else { -step }).clamp(0.0, 1.0);

        // The ground goes by as fast as the walk's share of the fade moves the feet.
        self.pace = towards(self.pace, self.puppet.motion() == "walk");
        self.x = (self.x + self.facing * self.pace * WALK_SPEED * cx.dt.as_secs_f32()).clamp(ENDS[0], ENDS[1]);
        if self.x == ENDS[usize::from(self.facing > 0.0)] {
            self.facing = -self.facing;
        }
        self.puppet.transform = Affine2::from_scale_angle_translation(vec2(self.facing, 1.0), 0.0, vec2(self.x, FLOOR));
        self.puppet.advance(cx.dt);

        let waves = self.told_to_wave.unwrap_or(art::phase(cx.time, 2 * ACT) >= 0.5);
        self.puppet.play(if waves { "wave" } else { "walk" }, FADE)?;
        self.puppet.show("held", Some(HELD[self.held]))?;
        let pointer = cx.pointer_in(&camera());
        (self.pointer, self.reach) = (pointer.unwrap_or(self.pointer), towards(self.reach, pointer.is_some()));
        self.puppet.reach("reach", self.pointer, self.reach)?;
        self.props.update(cx.time);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::BLACK);
        // A view of its own keeps the largest sprite on the plain shader.
        canvas.view(&camera()).draw(Sprite::new(self.backdrop));
        let painter = &mut canvas.view(&camera());
        painter.draw(&self.props);
        props::shadow(painter, vec2(self.x + self.facing * 8.0, FLOOR), 120.0);
        painter.draw(&self.puppet);
        if self.shows_bones {
            draw_bones(painter, &self.puppet);
        }
    }
}

impl Demo for Theatre {
    fn frame(&self) -> usize {
        self.puppet.player().index()
    }

    fn keys(&self) -> &'static str {
        "pointer reach  Space walk or wave  Tab or click swap what it holds  B bones"
    }
}
