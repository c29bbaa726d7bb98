//! The rules of the shooter. Nothing here draws or plays: it reports what happened.

use std::f32::consts::{PI, SQRT_2, TAU};
use std::time::Duration;

use kineograph::Rect;
use kineograph::glam::{Vec2, vec2};

use crate::random::Random;

pub const FIELD: Rect = Rect::new(0.0, 0.0, 800.0, 600.0);
/// The half-axes of the ellipse that enemies enter from. It passes just outside the field's corners.
pub const ELLIPSE: Vec2 = vec2(424.0 * SQRT_2, 324.0 * SQRT_2);
pub const ENEMIES: usize = 5;
pub const PLANE_SPEED: f32 = 170.0;
pub const TURN_RATE: f32 = 3.6;
pub const SHOT_SPEED: f32 = 600.0;
pub const ENEMY_SHOT_SPEED: f32 = SHOT_SPEED / 3.0;
const MISSILE_TURN_RATE: f32 = 7.0;
/// A missile that has circled its mark for this long flies straight on.
const MISSILE_FUEL: Duration = Duration::from_millis(1500);
const PLANE_RADIUS: f32 = 14.0;
const SHOT_RADIUS: f32 = 4.0;
const SHIELD: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weapon {
    Straight,
    Spread,
    Homing,
}

impl Weapon {
    /// Its cool-down, the angles of its barrels, and the harm that a shot does.
    pub fn traits(self) -> (Duration, &'static [f32], u32) {
        match self {
            Self::Straight => (Duration::from_millis(125), &[0.0], 1),
            Self::Spread => (Duration::from_millis(400), &[-0.3, -0.15, 0.0, 0.15, 0.3], 1),
            Self::Homing => (Duration::from_millis(500), &[0.0], 2),
        }
    }
}

pub struct Kind {
    speed: f32,
    radius: f32,
    health: u32,
    reload: Duration,
    barrels: &'static [f32],
    pub score: u32,
}

/// In the order of the sheet's rows: a dart, a fighter and a gunship.
pub const KINDS: [Kind; 3] = [
    Kind { speed: 150.0, radius: 16.0, health: 1, reload: Duration::from_millis(2600), barrels: &[0.0], score: 100 },
    Kind { speed: 95.0, radius: 21.0, health: 3, reload: Duration::from_millis(1900), barrels: &[0.0], score: 200 },
    Kind {
        speed: 55.0,
        radius: 24.0,
        health: 7,
        reload: Duration::from_millis(2800),
        barrels: &[-0.3, 0.0, 0.3],
        score: 500,
    },
];

/// Something that flies the way that it points.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: Vec2,
    pub heading: f32,
}

impl Body {
    pub fn forward(&self) -> Vec2 {
        Vec2::from_angle(self.heading)
    }

    /// Turns by `most` at most, the short way round, and returns the turn.
    pub fn turn_towards(&mut self, mark: Vec2, most: f32) -> f32 {
        let wanted = (mark - self.position).try_normalize().map_or(self.heading, Vec2::to_angle);
        let turn = ((wanted - self.heading + PI).rem_euclid(TAU) - PI).clamp(-most, most);
        self.heading = (self.heading + turn).rem_euclid(TAU);
        turn
    }

    fn facing(&self, turn: f32, ahead: f32) -> Self {
        Self { position: self.position + self.forward() * ahead, heading: self.heading + turn }
    }
}

pub struct Enemy {
    pub body: Body,
    pub kind: usize,
    pub health: u32,
    /// The time since it was last hit.
    pub unhurt: Duration,
    reloading: Duration,
}

pub struct Shot {
    pub body: Body,
    /// `None` for an enemy's.
    pub weapon: Option<Weapon>,
    age: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    Fired(Weapon),
    EnemyFired,
    Hit(Vec2),
    Exploded(Vec2),
    GameOver,
}

#[derive(Clone, Copy, Default)]
pub struct Orders {
    pub aim: Option<Vec2>,
    pub fire: bool,
}

pub struct Battle {
    pub plane: Body,
    /// How hard it is turning, from -1 to 1, smoothed.
    pub bank: f32,
    pub weapon: Weapon,
    pub lives: u32,
    pub shield: Duration,
    pub score: u32,
    pub enemies: Vec<Enemy>,
    pub shots: Vec<Shot>,
    pub news: Vec<News>,
    cooling: Duration,
    random: Random,
}

impl Battle {
    pub fn new(random: Random) -> Self {
        let mut battle = Self {
            plane: Body { position: FIELD.center() + Vec2::Y * 150.0, heading: -PI / 2.0 },
            bank: 0.0,
            weapon: Weapon::Straight,
            lives: 3,
            shield: SHIELD,
            score: 0,
            enemies: Vec::new(),
            shots: Vec::new(),
            news: Vec::new(),
            cooling: Duration::ZERO,
            random,
        };
        battle.reinforce();
        battle
    }

    /// A step must be short: nothing may move further in it than a shot is wide.
    pub fn step(&mut self, orders: Orders, dt: Duration) {
        self.news.clear();
        if self.lives > 0 {
            self.fly(orders, dt);
        }
        self.move_enemies(dt);
        self.move_shots(dt);
        self.collide();
        self.reinforce();
    }

    fn fly(&mut self, orders: Orders, dt: Duration) {
        let seconds = dt.as_secs_f32();
        let turn = orders.aim.map_or(0.0, |aim| self.plane.turn_towards(aim, TURN_RATE * seconds));
        self.bank += (turn / (TURN_RATE * seconds) - self.bank) * 12.0 * seconds;
        let room = FIELD.grown(-PLANE_RADIUS);
        self.plane.position =
            (self.plane.position + self.plane.forward() * PLANE_SPEED * seconds).clamp(room.min, room.max);
        self.shield = self.shield.saturating_sub(dt);
        self.cooling = self.cooling.saturating_sub(dt);
        if orders.fire && self.cooling.is_zero() {
            let (cool_down, barrels, _) = self.weapon.traits();
            self.cooling = cool_down;
            let shot =
                |&turn| Shot { body: self.plane.facing(turn, 24.0), weapon: Some(self.weapon), age: Duration::ZERO };
            self.shots.extend(barrels.iter().map(shot));
            self.news.push(News::Fired(self.weapon));
        }
    }

    fn move_enemies(&mut self, dt: Duration) {
        for enemy in &mut self.enemies {
            let kind = &KINDS[enemy.kind];
            enemy.body.position += enemy.body.forward() * kind.speed * dt.as_secs_f32();
            enemy.unhurt += dt;
            enemy.reloading = enemy.reloading.saturating_sub(dt);
            if enemy.reloading.is_zero() && self.lives > 0 && FIELD.contains(enemy.body.position) {
                enemy.reloading = kind.reload;
                let mut gun = enemy.body;
                gun.turn_towards(self.plane.position, PI);
                self.shots.extend(kind.barrels.iter().map(|&turn| Shot {
                    body: gun.facing(turn, kind.radius),
                    weapon: None,
                    age: Duration::ZERO,
                }));
                self.news.push(News::EnemyFired);
            }
        }
        self.enemies.retain(|enemy| ((enemy.body.position - FIELD.center()) / ELLIPSE).length() < 1.01);
    }

    fn move_shots(&mut self, dt: Duration) {
        for shot in &mut self.shots {
            shot.age += dt;
            if shot.weapon == Some(Weapon::Homing)
                && shot.age < MISSILE_FUEL
                && let Some(mark) = nearest(&self.enemies, shot.body.position)
            {
                shot.body.turn_towards(mark, MISSILE_TURN_RATE * dt.as_secs_f32());
            }
            let speed = if shot.weapon.is_some() { SHOT_SPEED } else { ENEMY_SHOT_SPEED };
            shot.body.position += shot.body.forward() * speed * dt.as_secs_f32();
        }
        self.shots.retain(|shot| FIELD.grown(12.0).contains(shot.body.position));
    }

    fn collide(&mut self) {
        let (plane, exposed) = (self.plane.position, self.lives > 0 && self.shield.is_zero());
        let mut plane_hit = false;
        self.shots.retain(|shot| {
            let touches = |position: Vec2, radius: f32| shot.body.position.distance(position) < radius + SHOT_RADIUS;
            let Some(weapon) = shot.weapon else {
                let hits = exposed && touches(plane, PLANE_RADIUS);
                plane_hit |= hits;
                return !hits;
            };
            let struck = self
                .enemies
                .iter_mut()
                .find(|enemy| enemy.health > 0 && touches(enemy.body.position, KINDS[enemy.kind].radius));
            let Some(enemy) = struck else { return true };
            (enemy.health, enemy.unhurt) = (enemy.health.saturating_sub(weapon.traits().2), Duration::ZERO);
            self.score += if enemy.health == 0 { KINDS[enemy.kind].score } else { 0 };
            self.news.push(News::Hit(shot.body.position));
            false
        });
        for enemy in &mut self.enemies {
            if exposed && enemy.body.position.distance(plane) < KINDS[enemy.kind].radius + PLANE_RADIUS {
                (enemy.health, plane_hit) = (0, true);
            }
        }
        self.news.extend(
            self.enemies.extract_if(.., |enemy| enemy.health == 0).map(|enemy| News::Exploded(enemy.body.position)),
        );
        if plane_hit {
            (self.lives, self.shield) = (self.lives - 1, SHIELD);
            self.news.push(News::Exploded(plane));
            self.news.extend((self.lives == 0).then_some(News::GameOver));
        }
    }

    fn reinforce(&mut self) {
        while self.enemies.len() < ENEMIES {
            let offset = Vec2::from_angle(self.random.between(0.0, TAU)) * ELLIPSE;
            let kind = self.random.pick(&[0, 0, 1, 1, 2]);
            self.enemies.push(Enemy {
                body: Body { position: FIELD.center() + offset, heading: (-offset).to_angle() },
                kind,
                health: KINDS[kind].health,
                unhurt: SHIELD,
                reloading: KINDS[kind].reload.mul_f32(self.random.between(0.5, 1.5)),
            });
        }
    }
}

/// Where the nearest enemy in sight is.
pub fn nearest(enemies: &[Enemy], from: Vec2) -> Option<Vec2> {
    let in_sight = enemies.iter().map(|enemy| enemy.body.position).filter(|position| FIELD.contains(*position));
    in_sight.min_by(|left, right| left.distance(from).total_cmp(&right.distance(from)))
}
