//! Sound effects and a tune. Times are in seconds and frequencies in hertz.

mod effects;
mod synth;
mod track;
mod tune;

pub use track::{RATE, Track};

/// One sound in the assets directory.
pub struct Sound {
    /// Relative to [`assets_dir`](crate::assets_dir).
    pub path: &'static str,
    pub synthesise: fn() -> Track,
}

pub const TUNE: Sound = Sound { path: "sounds/tune.wav", synthesise: tune::tune };

/// Every sound that this crate makes. Only [`TUNE`] loops.
pub const CATALOGUE: [Sound; 10] = [
    Sound { path: "sounds/shot.wav", synthesise: effects::shot },
    Sound { path: "sounds/missile.wav", synthesise: effects::missile },
    Sound { path: "sounds/enemy-shot.wav", synthesise: effects::enemy_shot },
    Sound { path: "sounds/hit.wav", synthesise: effects::hit },
    Sound { path: "sounds/explosion.wav", synthesise: effects::explosion },
    Sound { path: "sounds/coin.wav", synthesise: effects::coin },
    Sound { path: "sounds/flap.wav", synthesise: effects::flap },
    Sound { path: "sounds/game-over.wav", synthesise: effects::game_over },
    Sound { path: "sounds/step.wav", synthesise: effects::step },
    TUNE,
];
