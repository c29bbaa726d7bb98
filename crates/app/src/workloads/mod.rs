//! The workloads, as `docs/performance.md` defines them. The browser's benchmark draws them too.

mod drift;
mod extras;
mod fountain;
mod game;
mod lines;
mod runner;
mod swarm;
mod tiles;
mod workload;
mod world;

pub use drift::Drift;
pub use extras::WithExtras;
pub use fountain::Fountain;
pub use game::Game;
pub use lines::Lines;
pub use runner::Runner;
pub use swarm::{Style, Swarm};
pub use tiles::Tiles;
pub use workload::{CELL_COUNT, CELL_SIZE, SCREEN, Workload};
pub use world::World;
