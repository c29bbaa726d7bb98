//! The rules of the shooter. Nothing here draws or plays sound: each step reports what happened as events.

use std::f32::consts::{PI, SQRT_2, TAU};
use std::time::Duration;

use kineograph::Rect;
use kineograph::glam::{Vec2, vec2};

use crate::scenes::shared::Rng;

pub const FIELD: Rect = Rect::new(0.0, 0.0, 800.0, 600.0);
/// The semi-axes of the ellipse that enemies spawn on. It passes just outside the field's corners.
pub const SPAWN_ELLIPSE: Vec2 = vec2(424.0 * SQRT_2, 324.0 * SQRT_2);
pub const ENEMY_COUNT: usize = 5;
pub const PLANE_SPEED: f32 = 170.0;
pub const TURN_RATE: f32 = 3.6;
pub const SHOT_SPEED: f32 = 600.0;
pub const ENEMY_SHOT_SPEED: f32 = SHOT_SPEED / 3.0;
const MISSILE_TURN_RATE: f32 = 7.0;
/// A missile that has chased its target for this long stops homing.
const MISSILE_FUEL: Duration = Duration::from_millis(1500);
const PLANE_RADIUS: f32 = 14.0;
const SHOT_RADIUS: f32 = 4.0;
const SHIELD_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weapon {
    Straight,
    Spread,
    Homing,
}

struct WeaponStats {
    cooldown: Duration,
    /// The angle of each barrel, relative to the plane's heading.
    barrels: &'static [f32],
    damage: u32,
}

impl Weapon {
    fn stats(self) -> WeaponStats {
        match self {
            Self::Straight => WeaponStats { cooldown: Duration::from_millis(125), barrels: &[0.0], damage: 1 },
            Self::Spread => {
                WeaponStats { cooldown: Duration::from_millis(400), barrels: &[-0.3, -0.15, 0.0, 0.15, 0.3], damage: 1 }
            }
            Self::Homing => WeaponStats { cooldown: Duration::from_millis(500), barrels: &[0.0], damage: 2 },
        }
    }
}

pub struct EnemyKind {
    speed: f32,
    radius: f32,
    health: u32,
    fire_interval: Duration,
    barrels: &'static [f32],
    pub score: u32,
}

/// In the order of the sheet's rows: a dart, a fighter and a gunship.
pub const ENEMY_KINDS: [EnemyKind; 3] = [
    EnemyKind {
        speed: 150.0,
        radius: 16.0,
        health: 1,
        fire_interval: Duration::from_millis(2600),
        barrels: &[0.0],
        score: 100,
    },
    EnemyKind {
        speed: 95.0,
        radius: 21.0,
        health: 3,
        fire_interval: Duration::from_millis(1900),
        barrels: &[0.0],
        score: 200,
    },
    EnemyKind {
        speed: 55.0,
        radius: 24.0,
        health: 7,
        fire_interval: Duration::from_millis(2800),
        barrels: &[-0.3, 0.0, 0.3],
        score: 500,
    },
];

/// The position and heading of something that flies forwards.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: Vec2,
    pub heading: f32,
}

impl Body {
    pub fn forward(&self) -> Vec2 {
        Vec2::from_angle(self.heading)
    }

    /// Turns the short way round, by `max_turn` radians at most, and returns the angle turned.
    pub fn turn_towards(&mut self, target: Vec2, max_turn: f32) -> f32 {
        let bearing = (target - self.position).try_normalize().map_or(self.heading, Vec2::to_angle);
        let turn = ((bearing - self.heading + PI).rem_euclid(TAU) - PI).clamp(-max_turn, max_turn);
        self.heading = (self.heading + turn).rem_euclid(TAU);
        turn
    }

    /// Where a shot starts: `ahead` of this body, and heading `turn` radians away from it.
    fn muzzle(&self, turn: f32, ahead: f32) -> Self {
        Self { position: self.position + self.forward() * ahead, heading: self.heading + turn }
    }
}

pub struct Enemy {
    pub body: Body,
    pub kind: usize,
    pub health: u32,
    /// The time since it was last hit.
    pub since_hit: Duration,
    cooldown: Duration,
}

pub struct Shot {
    pub body: Body,
    /// `None` for an enemy's shot.
    pub weapon: Option<Weapon>,
    age: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BattleEvent {
    Fired(Weapon),
    EnemyFired,
    Hit(Vec2),
    Exploded(Vec2),
    GameOver,
}

#[derive(Clone, Copy, Default)]
pub struct Controls {
    pub aim: Option<Vec2>,
    pub fire: bool,
}

pub struct Battle {
    pub plane: Body,
    /// How hard the plane is turning, from -1 to 1, smoothed.
    pub bank: f32,
    pub weapon: Weapon,
    pub lives: u32,
    /// How much longer the plane is invulnerable.
    pub shield: Duration,
    pub score: u32,
    pub enemies: Vec<Enemy>,
    pub shots: Vec<Shot>,
    /// What happened in the last step.
    pub events: Vec<BattleEvent>,
    cooldown: Duration,
    rng: Rng,
}

impl Battle {
    pub fn new(rng: Rng) -> Self {
        let mut battle = Self {
            plane: Body { position: FIELD.center() + Vec2::Y * 150.0, heading: -PI / 2.0 },
            bank: 0.0,
            weapon: Weapon::Straight,
            lives: 3,
            shield: SHIELD_TIME,
            score: 0,
            enemies: Vec::new(),
            shots: Vec::new(),
            events: Vec::new(),
            cooldown: Duration::ZERO,
            rng,
        };
        battle.spawn_enemies();
        battle
    }

    /// `dt` must be so short that nothing moves further than the width of a shot, or collisions may be missed.
    pub fn step(&mut self, controls: Controls, dt: Duration) {
        self.events.clear();
        if self.lives > 0 {
            self.move_plane(controls, dt);
        }
        self.move_enemies(dt);
        self.move_shots(dt);
        self.collide();
        self.spawn_enemies();
    }

    fn move_plane(&mut self, controls: Controls, dt: Duration) {
        let seconds = dt.as_secs_f32();
        let turn = match controls.aim {
            Some(aim) => self.plane.turn_towards(aim, TURN_RATE * seconds),
            None => 0.0,
        };
        self.bank += (turn / (TURN_RATE * seconds) - self.bank) * 12.0 * seconds;
        let bounds = FIELD.grown(-PLANE_RADIUS);
        self.plane.position =
            (self.plane.position + self.plane.forward() * PLANE_SPEED * seconds).clamp(bounds.min, bounds.max);
        self.shield = self.shield.saturating_sub(dt);
        self.cooldown = self.cooldown.saturating_sub(dt);
        if controls.fire && self.cooldown.is_zero() {
            let stats = self.weapon.stats();
            self.cooldown = stats.cooldown;
            for &turn in stats.barrels {
                let body = self.plane.muzzle(turn, 24.0);
                self.shots.push(Shot { body, weapon: Some(self.weapon), age: Duration::ZERO });
            }
            self.events.push(BattleEvent::Fired(self.weapon));
        }
    }

    fn move_enemies(&mut self, dt: Duration) {
        for enemy in &mut self.enemies {
            let kind = &ENEMY_KINDS[enemy.kind];
            enemy.body.position += enemy.body.forward() * kind.speed * dt.as_secs_f32();
            enemy.since_hit += dt;
            enemy.cooldown = enemy.cooldown.saturating_sub(dt);
            if enemy.cooldown.is_zero() && self.lives > 0 && FIELD.contains(enemy.body.position) {
                enemy.cooldown = kind.fire_interval;
                let mut gun = enemy.body;
                gun.turn_towards(self.plane.position, PI);
                for &turn in kind.barrels {
                    self.shots.push(Shot { body: gun.muzzle(turn, kind.radius), weapon: None, age: Duration::ZERO });
                }
                self.events.push(BattleEvent::EnemyFired);
            }
        }
        self.enemies.retain(|enemy| ((enemy.body.position - FIELD.center()) / SPAWN_ELLIPSE).length() < 1.01);
    }

    fn move_shots(&mut self, dt: Duration) {
        for shot in &mut self.shots {
            shot.age += dt;
            if shot.weapon == Some(Weapon::Homing)
                && shot.age < MISSILE_FUEL
                && let Some(target) = nearest_enemy(&self.enemies, shot.body.position)
            {
                shot.body.turn_towards(target, MISSILE_TURN_RATE * dt.as_secs_f32());
            }
            let speed = if shot.weapon.is_some() { SHOT_SPEED } else { ENEMY_SHOT_SPEED };
            shot.body.position += shot.body.forward() * speed * dt.as_secs_f32();
        }
        self.shots.retain(|shot| FIELD.grown(12.0).contains(shot.body.position));
    }

    fn collide(&mut self) {
        let plane = self.plane.position;
        let vulnerable = self.lives > 0 && self.shield.is_zero();
        let mut plane_hit = false;
        self.shots.retain(|shot| {
            let touches = |position: Vec2, radius: f32| shot.body.position.distance(position) < radius + SHOT_RADIUS;
            let Some(weapon) = shot.weapon else {
                let hits = vulnerable && touches(plane, PLANE_RADIUS);
                plane_hit |= hits;
                return !hits;
            };
            let hit_enemy = self
                .enemies
                .iter_mut()
                .find(|enemy| enemy.health > 0 && touches(enemy.body.position, ENEMY_KINDS[enemy.kind].radius));
            let Some(enemy) = hit_enemy else { return true };
            enemy.health = enemy.health.saturating_sub(weapon.stats().damage);
            enemy.since_hit = Duration::ZERO;
            if enemy.health == 0 {
                self.score += ENEMY_KINDS[enemy.kind].score;
            }
            self.events.push(BattleEvent::Hit(shot.body.position));
            false
        });
        for enemy in &mut self.enemies {
            if vulnerable && enemy.body.position.distance(plane) < ENEMY_KINDS[enemy.kind].radius + PLANE_RADIUS {
                enemy.health = 0;
                plane_hit = true;
            }
        }
        for enemy in self.enemies.extract_if(.., |enemy| enemy.health == 0) {
            self.events.push(BattleEvent::Exploded(enemy.body.position));
        }
        if plane_hit {
            self.lives -= 1;
            self.shield = SHIELD_TIME;
            self.events.push(BattleEvent::Exploded(plane));
            if self.lives == 0 {
                self.events.push(BattleEvent::GameOver);
            }
        }
    }

    fn spawn_enemies(&mut self) {
        while self.enemies.len() < ENEMY_COUNT {
            let offset = Vec2::from_angle(self.rng.range(0.0, TAU)) * SPAWN_ELLIPSE;
            let kind = self.rng.pick(&[0, 0, 1, 1, 2]);
            self.enemies.push(Enemy {
                body: Body { position: FIELD.center() + offset, heading: (-offset).to_angle() },
                kind,
                health: ENEMY_KINDS[kind].health,
                since_hit: SHIELD_TIME,
                cooldown: ENEMY_KINDS[kind].fire_interval.mul_f32(self.rng.range(0.5, 1.5)),
            });
        }
    }
}

/// The position of the nearest enemy that is on the field.
pub fn nearest_enemy(enemies: &[Enemy], from: Vec2) -> Option<Vec2> {
    let visible = enemies.iter().map(|enemy| enemy.body.position).filter(|position| FIELD.contains(*position));
    visible.min_by(|left, right| left.distance(from).total_cmp(&right.distance(from)))
}
