//! The rules of the side-scroller. Nothing here draws or plays sound.

use kineograph::glam::{Vec2, vec2};

use crate::scenes::shared::Rng;

/// The scrolling speed, in pixels a second.
pub const SPEED: f32 = 260.0;
pub const FLIER_X: f32 = 280.0;
pub const CEILING: f32 = 30.0;
/// Above the overlay's list of keys.
pub const FLOOR: f32 = 505.0;
pub const GRAVITY: f32 = 520.0;
const THRUST: f32 = 1400.0;
const TOP_SPEED: f32 = 380.0;
const STORM_HIT_DISTANCE: f32 = 34.0 + 16.0;
const COIN_PICKUP_DISTANCE: f32 = 14.0 + 26.0;
pub const COIN_SCORE: u32 = 25;
const UNITS_PER_METRE: f64 = 26.0;

pub struct Flight {
    pub height: f32,
    /// Positive is down.
    pub velocity: f32,
    pub storms: Vec<Vec2>,
    pub coins: Vec<Vec2>,
    pub coins_taken: u32,
    pub crashed: bool,
    distance_flown: f64,
    /// The distance to scroll before the next storm spawns.
    next_storm_in: f32,
    rng: Rng,
}

impl Flight {
    pub fn new(rng: Rng, height: f32) -> Self {
        Self {
            height,
            velocity: 0.0,
            storms: Vec::new(),
            coins: Vec::new(),
            coins_taken: 0,
            crashed: false,
            distance_flown: 0.0,
            next_storm_in: 0.0,
            rng,
        }
    }

    pub fn position(&self) -> Vec2 {
        vec2(FLIER_X, self.height)
    }

    pub fn metres(&self) -> u32 {
        (self.distance_flown / UNITS_PER_METRE) as u32
    }

    pub fn score(&self) -> u32 {
        self.metres() + self.coins_taken * COIN_SCORE
    }

    /// The steering that heads for the next coins, which are always clear of their storm.
    pub fn autopilot(&self) -> f32 {
        let mut goal = self.height;
        if let Some(storm) = self.storms.iter().find(|storm| storm.x > FLIER_X - 45.0) {
            goal = match self.coins.iter().find(|coin| (coin.x - storm.x).abs() < 50.0) {
                Some(coin) => coin.y,
                None if storm.y < (CEILING + FLOOR) / 2.0 => storm.y + 160.0,
                None => storm.y - 160.0,
            };
        }
        (((goal - self.height) * 5.0 - self.velocity) * 0.02 - GRAVITY / THRUST).clamp(-1.0, 1.0)
    }

    /// `steer` is -1 for up and 1 for down. Returns where a coin was taken, if one was.
    pub fn step(&mut self, steer: f32, seconds: f32) -> Option<Vec2> {
        let steer = if self.crashed { 0.0 } else { steer };
        self.velocity = (self.velocity + (GRAVITY + THRUST * steer) * seconds).clamp(-TOP_SPEED, TOP_SPEED);
        // After a crash the flier falls off the screen.
        let unclamped = self.height + self.velocity * seconds;
        self.height = unclamped.clamp(CEILING, if self.crashed { FLOOR + 300.0 } else { FLOOR });
        if self.height != unclamped {
            self.velocity = 0.0;
        }

        let scrolled = SPEED * seconds;
        for positions in [&mut self.storms, &mut self.coins] {
            positions.retain_mut(|position| {
                position.x -= scrolled;
                position.x > -80.0
            });
        }
        self.next_storm_in -= scrolled;
        if self.next_storm_in <= 0.0 {
            self.spawn_storm();
        }
        if self.crashed {
            return None;
        }
        self.distance_flown += f64::from(scrolled);
        let flier = self.position();
        self.crashed = self.storms.iter().any(|storm| storm.distance(flier) < STORM_HIT_DISTANCE);
        let taken = self.coins.iter().position(|coin| coin.distance(flier) < COIN_PICKUP_DISTANCE)?;
        self.coins_taken += 1;
        Some(self.coins.swap_remove(taken))
    }

    /// Adds a storm beyond the right edge, and an arc of coins that keeps clear of it.
    fn spawn_storm(&mut self) {
        // Storms come closer together as the distance grows, and about half are at the flier's height.
        self.next_storm_in = (340.0 - self.metres() as f32 * 0.25).max(190.0) * self.rng.range(0.85, 1.15);
        let anywhere = self.rng.range(CEILING, FLOOR);
        let storm = vec2(880.0, self.rng.pick(&[anywhere, self.height.min(FLOOR)]));
        self.storms.push(storm);
        let side = if storm.y < (CEILING + FLOOR) / 2.0 { 1.0 } else { -1.0 };
        let coin_offset = side * self.rng.range(130.0, 220.0);
        for column in [-1.0, 0.0, 1.0] {
            self.coins.push(storm + vec2(40.0 * column, coin_offset * (1.0 - 0.08 * column * column)));
        }
    }
}
