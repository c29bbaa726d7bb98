//! Two torchlit rooms from Tiled maps. Their walls, lights, signs and doors are all in `assets/dungeon/`.

mod dialogue;
mod lighting;
mod room;
mod scenery;
mod shadows;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::scene::Button;
use kineograph::{Align, Canvas, Color, Context, FrameId, Input, Key, Result, Scene, Shape, Stepping, Text};

use self::dialogue::Dialogue;
use self::room::Room;
use self::scenery::Scenery;
use crate::scenes::shared::assets::{self, asset};
use crate::scenes::shared::hero::{DIRECTIONS, Hero, RUN_SPEED, WALK_SPEED};
use crate::scenes::shared::palette::ACCENT;
use crate::scenes::shared::{Demo, game};

/// The time to fade out, and again to fade in.
const FADE_SECONDS: f32 = 0.4;
/// How long the autopilot leaves a sign's whole text up.
const READING_TIME: Duration = Duration::from_millis(2000);

enum State {
    Walking,
    Reading(Dialogue),
    /// Fading out, on the way to the room with this index.
    Leaving(usize),
}

pub struct Dungeon {
    rooms: Vec<Room>,
    room: usize,
    hero: Hero,
    state: State,
    scenery: Scenery,
    panel: FrameId,
    /// From 0 for none to 1 for black.
    fade: f32,
    /// An index into the room's route, or `None` once the player has taken over.
    next_waypoint: Option<usize>,
}

impl Dungeon {
    pub fn new(cx: &mut Context) -> Result<Self> {
        cx.audio.set_volume(game::VOLUME);
        let rooms = room::load_all(&mut cx.atlas)?;
        let mut hero = Hero::new(&mut cx.atlas, &[])?;
        hero.position = rooms[0].route[0];
        Ok(Self {
            scenery: Scenery::new(cx, &rooms[0])?,
            rooms,
            room: 0,
            hero,
            state: State::Walking,
            panel: assets::image(&mut cx.atlas, asset!("walker/panel.png"))?,
            fade: 0.0,
            next_waypoint: Some(0),
        })
    }

    /// Returns the velocity towards the waypoint, and whether to read. At each waypoint the hero reads any nearby sign.
    fn autopilot(&mut self, waypoint: usize) -> (Vec2, bool) {
        let route = &self.rooms[self.room].route;
        let offset = route.get(waypoint).map_or(Vec2::ZERO, |target| *target - self.hero.position);
        let has_arrived = offset.length() < 1.0;
        self.next_waypoint = Some(waypoint + usize::from(has_arrived));
        (offset.normalize_or_zero() * WALK_SPEED * 1.25, has_arrived)
    }

    fn walk(&mut self, velocity: Vec2, reads: bool, seconds: f32) -> Result<()> {
        let room = &self.rooms[self.room];
        let before = self.hero.position;
        self.hero.face(velocity);
        self.hero.position = room.walk(before, velocity * seconds);
        if reads && let Some(sign) = room.sign_near(self.hero.position) {
            self.hero.face(sign.position - self.hero.position);
            self.state = State::Reading(Dialogue::new(&sign.text));
        } else if let Some(door) = room.doors.iter().find(|door| door.area.contains(self.hero.position)) {
            self.state = State::Leaving(door.to);
        }
        let speed = self.hero.position.distance(before) / seconds.max(f32::MIN_POSITIVE);
        let is_walking = speed > 0.0 && matches!(self.state, State::Walking);
        self.hero.set_move_speed(is_walking.then_some(speed))
    }

    fn enter(&mut self, room: usize) {
        self.room = room;
        self.state = State::Walking;
        self.hero.position = self.rooms[room].entrance;
        if self.next_waypoint.is_some() {
            self.next_waypoint = Some(0);
        }
    }
}

fn player_velocity(input: &Input) -> Vec2 {
    let held = DIRECTIONS.iter().filter(|(keys, _)| keys.iter().any(|key| input.held(*key)));
    let direction = held.map(|(_, direction)| *direction).sum::<Vec2>() + game::steering(input.gamepad());
    let runs = input.held(Key::Shift) || input.gamepad().held(Button::West);
    direction.clamp_length_max(1.0) * if runs { RUN_SPEED } else { WALK_SPEED }
}

impl Scene for Dungeon {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        game::handle_mute_key(cx);
        let mut controls = DIRECTIONS.into_iter().flat_map(|(keys, _)| keys).chain([Key::Space, Key::Shift]);
        if controls.any(|key| cx.input.pressed(key)) || game::is_touched(cx.input.gamepad()) {
            self.next_waypoint = None;
        }
        let acts = cx.input.pressed(Key::Space) || cx.input.gamepad().pressed(Button::South);
        let seconds = cx.dt.as_secs_f32();
        let fade_direction = if matches!(self.state, State::Leaving(_)) { 1.0 } else { -1.0 };
        self.fade = (self.fade + fade_direction * seconds / FADE_SECONDS).clamp(0.0, 1.0);

        match &mut self.state {
            State::Walking => {
                let (velocity, reads) = match self.next_waypoint {
                    Some(waypoint) => self.autopilot(waypoint),
                    None => (player_velocity(&cx.input), acts),
                };
                self.walk(velocity, reads, seconds)?;
            }
            State::Reading(dialogue) => {
                dialogue.age += cx.dt;
                let typed = dialogue.typing_time();
                let is_done = match self.next_waypoint {
                    Some(_) => dialogue.age > typed + READING_TIME,
                    None => acts || (player_velocity(&cx.input) != Vec2::ZERO && dialogue.age > typed),
                };
                if acts && dialogue.age < typed {
                    dialogue.age = typed;
                } else if is_done {
                    self.state = State::Walking;
                }
            }
            &mut State::Leaving(to) if self.fade == 1.0 => self.enter(to),
            State::Leaving(_) => {}
        }
        self.hero.animate(cx.dt, &mut cx.audio);
        self.scenery.update(cx, &self.rooms[self.room])
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let room = &self.rooms[self.room];
        self.scenery.draw(canvas, room, self.hero.sprite(), self.hero.position);
        let mut hud = canvas.view(&game::camera());
        if let State::Reading(dialogue) = &self.state {
            dialogue.draw(&mut hud, self.panel, self.hero.position);
        } else if self.next_waypoint.is_none()
            && let Some(sign) = room.sign_near(self.hero.position)
        {
            hud.draw(Text::new("Read").align(Align::Center).at(sign.position - vec2(0.0, 84.0)).color(ACCENT));
        }
        if self.fade > 0.0 {
            hud.draw(Shape::rect(hud.visible().grown(1.0)).color(Color::BLACK.with_alpha(self.fade)));
        }
    }

    fn stepping(&self) -> Stepping {
        game::STEPPING
    }
}

impl Demo for Dungeon {
    fn frame(&self) -> usize {
        self.hero.controller.player().index()
    }

    fn keys(&self) -> &'static str {
        "WASD or arrows walk  Shift run  Space read  M mute"
    }
}
