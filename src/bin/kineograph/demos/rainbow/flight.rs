//! The rules of the side-scroller. Nothing here draws or plays.

use kineograph::glam::{Vec2, vec2};

use crate::random::Random;

/// How fast the sky goes by.
pub const SPEED: f32 = 260.0;
pub const FLIER_X: f32 = 280.0;
pub const CEILING: f32 = 30.0;
/// Above the overlay's list of keys.
pub const FLOOR: f32 = 505.0;
pub const GRAVITY: f32 = 520.0;
const THRUST: f32 = 1400.0;
const TOP_SPEED: f32 = 380.0;
const STORM_REACH: f32 = 34.0 + 16.0;
const COIN_REACH: f32 = 14.0 + 26.0;
pub const COIN_SCORE: u32 = 25;
const UNITS_PER_METRE: f64 = 26.0;

pub struct Flight {
    pub height: f32,
    /// Downwards.
    pub velocity: f32,
    pub storms: Vec<Vec2>,
    pub coins: Vec<Vec2>,
    pub coins_taken: u32,
    pub crashed: bool,
    flown: f64,
    /// How far off the next storm is.
    gap: f32,
    random: Random,
}

impl Flight {
    pub fn new(random: Random, height: f32) -> Self {
        Self {
            height,
            velocity: 0.0,
            storms: Vec::new(),
            coins: Vec::new(),
            coins_taken: 0,
            crashed: false,
            flown: 0.0,
            gap: 0.0,
            random,
        }
    }

    pub fn position(&self) -> Vec2 {
        vec2(FLIER_X, self.height)
    }

    pub fn metres(&self) -> u32 {
        (self.flown / UNITS_PER_METRE) as u32
    }

    pub fn score(&self) -> u32 {
        self.metres() + self.coins_taken * COIN_SCORE
    }

    /// How it would steer by itself: for the next coins, which keep clear of the storm beside them.
    pub fn autopilot(&self) -> f32 {
        let beside = |storm: &Vec2| storm.y + if storm.y < (CEILING + FLOOR) / 2.0 { 160.0 } else { -160.0 };
        let goal = self.storms.iter().find(|storm| storm.x > FLIER_X - 45.0).map_or(self.height, |storm| {
            self.coins.iter().find(|coin| (coin.x - storm.x).abs() < 50.0).map_or(beside(storm), |coin| coin.y)
        });
        (((goal - self.height) * 5.0 - self.velocity) * 0.02 - GRAVITY / THRUST).clamp(-1.0, 1.0)
    }

    /// `steer` is -1 for up and 1 for down. Returns where a coin was taken, if one was.
    pub fn step(&mut self, steer: f32, seconds: f32) -> Option<Vec2> {
        let steer = if self.crashed { 0.0 } else { steer };
        self.velocity = (self.velocity + (GRAVITY + THRUST * steer) * seconds).clamp(-TOP_SPEED, TOP_SPEED);
        // After a crash it falls out of sight.
        let free = self.height + self.velocity * seconds;
        self.height = free.clamp(CEILING, if self.crashed { FLOOR + 300.0 } else { FLOOR });
        if self.height != free {
            self.velocity = 0.0;
        }

        let passed = SPEED * seconds;
        for things in [&mut self.storms, &mut self.coins] {
            things.retain_mut(|thing| {
                thing.x -= passed;
                thing.x > -80.0
            });
        }
        self.gap -= passed;
        if self.gap <= 0.0 {
            self.brew();
        }
        if self.crashed {
            return None;
        }
        self.flown += f64::from(passed);
        let flier = self.position();
        self.crashed = self.storms.iter().any(|storm| storm.distance(flier) < STORM_REACH);
        let taken = self.coins.iter().position(|coin| coin.distance(flier) < COIN_REACH)?;
        self.coins_taken += 1;
        Some(self.coins.swap_remove(taken))
    }

    /// Adds a storm beyond the right edge, and an arc of coins that keeps clear of it.
    fn brew(&mut self) {
        // Storms come closer together the further it has flown, and every other one is aimed at it.
        self.gap = (340.0 - self.metres() as f32 * 0.25).max(190.0) * self.random.between(0.85, 1.15);
        let anywhere = self.random.between(CEILING, FLOOR);
        let storm = vec2(880.0, self.random.pick(&[anywhere, self.height.min(FLOOR)]));
        self.storms.push(storm);
        let away = if storm.y < (CEILING + FLOOR) / 2.0 { 1.0 } else { -1.0 } * self.random.between(130.0, 220.0);
        self.coins.extend(
            (-1..=1).map(|place| storm + vec2(40.0 * place as f32, away * (1.0 - 0.08 * (place * place) as f32))),
        );
    }
}
