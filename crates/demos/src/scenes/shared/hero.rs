//! The raccoon: its sheet, its clips, and how it moves and attacks.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Atlas, Audio, Clip, Controller, Event, Grid, Key, Part, Rect, Result, SheetHandle, Sound, Sprite, Timing,
};

use super::assets::{self, Asset, asset};

/// A planted foot goes back 48 pixels in a cycle of half a second.
pub const WALK_SPEED: f32 = 48.0 / 0.5;
pub const RUN_SPEED: f32 = 2.0 * WALK_SPEED;
/// The movement keys and their directions.
pub const DIRECTIONS: [([Key; 2], Vec2); 4] = [
    ([Key::W, Key::Up], Vec2::NEG_Y),
    ([Key::A, Key::Left], Vec2::NEG_X),
    ([Key::S, Key::Down], Vec2::Y),
    ([Key::D, Key::Right], Vec2::X),
];
const WALK_CYCLE: Duration = Duration::from_millis(500);
const ATTACK_MS: [u64; 6] = [70, 90, 40, 90, 70, 90];
const HIT_FRAME: usize = 3;

/// The sheet has a row for each of these. Left is `Side`, flipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Facing {
    Down,
    Up,
    Side,
}

/// Each facing, with the sword's hit box on `HIT_FRAME`.
const FACINGS: [(Facing, Rect); 3] = [
    (Facing::Down, Rect::new(14.0, 59.0, 62.0, 33.0)),
    (Facing::Up, Rect::new(16.0, 6.0, 67.0, 38.0)),
    (Facing::Side, Rect::new(59.0, 20.0, 33.0, 53.0)),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Idle(Facing),
    Walk(Facing),
    Attack(Facing),
}

pub struct Hero {
    pub position: Vec2,
    pub controller: Controller<Action>,
    sheet: SheetHandle,
    facing: Facing,
    faces_left: bool,
    footstep: Sound,
}

impl Hero {
    /// Each of `hats` is a sheet that lines up with the hero's own.
    pub fn new(atlas: &mut Atlas, hats: &[Asset]) -> Result<Self> {
        let cells = |asset| assets::sheet(&[asset])?.cut(Grid::new(96, 96));
        let mut sheet = cells(asset!("walker/hero.png"))?;
        for &(name, bytes) in hats {
            sheet.add_part(name, cells((name, bytes))?)?;
        }
        sheet.set_pivot(.., vec2(48.0, 72.0))?;
        for ((facing, hitbox), row) in FACINGS.into_iter().zip(1..) {
            let idle = Clip::new(sheet.cells(&format!("1-4,{row}"))?, Timing::Each(Duration::from_millis(220)))?;
            let walk = Clip::new(sheet.cells(&format!("1-8,{}", row + 3))?, Timing::Period(WALK_CYCLE))?;
            let attack = Clip::new(
                sheet.cells(&format!("1-6,{}", row + 6))?,
                Timing::PerFrame(ATTACK_MS.map(Duration::from_millis).into()),
            )?;
            let hit = attack.frames()[HIT_FRAME];
            sheet.set_rect(hit..=hit, "sword", hitbox)?;
            sheet.set_clip(&format!("idle {facing:?}"), idle)?;
            sheet.set_clip(&format!("walk {facing:?}"), walk.with_marker(0, "step")?.with_marker(4, "step")?)?;
            sheet.set_clip(&format!("attack {facing:?}"), attack.with_marker(HIT_FRAME, "hit")?)?;
        }
        let sheet = atlas.add(sheet)?;

        let mut controller = Controller::new(Action::Idle(Facing::Down), sheet.clip("idle Down")?);
        for (facing, _) in FACINGS {
            if facing != Facing::Down {
                controller.add(Action::Idle(facing), sheet.clip(&format!("idle {facing:?}"))?)?;
            }
            controller.add(Action::Walk(facing), sheet.clip(&format!("walk {facing:?}"))?)?;
            controller.add_one_shot(
                Action::Attack(facing),
                sheet.clip(&format!("attack {facing:?}"))?,
                Action::Idle(facing),
            )?;
        }
        Ok(Self {
            position: Vec2::ZERO,
            controller,
            sheet,
            facing: Facing::Down,
            faces_left: false,
            footstep: assets::sound(asset!("sounds/step.wav"))?,
        })
    }

    pub fn hats(&self) -> Vec<Part> {
        self.sheet.parts()
    }

    pub fn is_attacking(&self) -> bool {
        matches!(self.controller.state(), Action::Attack(_))
    }

    /// Turns towards `direction`, unless that is zero. On a diagonal the hero faces sideways.
    pub fn face(&mut self, direction: Vec2) {
        if direction != Vec2::ZERO {
            self.facing = match direction {
                Vec2 { x, y } if x.abs() >= y.abs() => Facing::Side,
                Vec2 { y, .. } if y < 0.0 => Facing::Up,
                _ => Facing::Down,
            };
            self.faces_left = self.facing == Facing::Side && direction.x < 0.0;
        }
    }

    /// Plays the walk at a rate that matches `speed`, in pixels a second, or the idle clip for `None`.
    pub fn set_move_speed(&mut self, speed: Option<f32>) -> Result<()> {
        self.controller.player_mut().set_speed(speed.map_or(1.0, |speed| speed / WALK_SPEED).into());
        match (speed, self.controller.state()) {
            (None, _) => self.controller.play(Action::Idle(self.facing)),
            (Some(_), Action::Walk(_)) => self.controller.play_in_phase(Action::Walk(self.facing)),
            (Some(_), _) => self.controller.play(Action::Walk(self.facing)),
        }
    }

    pub fn attack(&mut self) -> Result<()> {
        self.controller.player_mut().set_speed(1.0);
        self.controller.play(Action::Attack(self.facing))
    }

    /// Advances the animation. If it reached the `hit` marker, returns the sword's hit box in world space.
    pub fn animate(&mut self, elapsed: Duration, audio: &mut Audio) -> Option<Rect> {
        // Under lag the hit frame may be skipped, so the hit box comes from that frame and not from the current one.
        let hit_frame = self.controller.player().clip().frames().get(HIT_FRAME).copied();
        let mut landed = false;
        let events = self.controller.advance(elapsed).map(|(_, event)| event);
        let events = events.inspect(|event| landed |= matches!(event, Event::Marker(marker) if *marker == "hit"));
        audio.play_markers(events, &[("step", &self.footstep)]);
        if !landed {
            return None;
        }
        let frame = hit_frame?;
        let sword = self.sheet.rect(frame, "sword")?;
        Some(self.place(Sprite::new(frame)).world_rect(sword))
    }

    pub fn sprite(&self) -> Sprite {
        self.place(Sprite::new(self.controller.frame()))
    }

    fn place(&self, sprite: Sprite) -> Sprite {
        sprite.at(self.position).flip_x(self.faces_left)
    }
}
