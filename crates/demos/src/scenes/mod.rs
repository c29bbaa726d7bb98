//! The demo scenes. Each uses only the library's public API and the `shared` folder.
//!
//! # Copying a demo into a project of your own
//!
//! 1. Depend on `kineograph` with `default-features = false, features = ["window", "audio"]`. The dungeon needs
//!    `"maps"` too.
//! 2. Copy the repository's `assets/` folder next to your `Cargo.toml`.
//! 3. Copy `shared/` and the demo's file or folder, such as `walker/`, into your `src/scenes/`.
//! 4. Write `src/main.rs`:
//!
//! ```ignore
//! #[allow(unused)] // No demo uses everything in `shared`.
//! mod scenes {
//!     pub mod shared;
//!     pub mod walker;
//! }
//!
//! fn main() -> kineograph::Result<()> {
//!     let seed = 1;
//!     kineograph::window::run(Default::default(), |cx| scenes::walker::Walker::new(cx, seed))
//! }
//! ```

pub mod batch;
pub mod dungeon;
pub mod film;
pub mod lag;
pub mod puppet;
pub mod rainbow;
pub mod sequence;
pub mod shared;
pub mod shooter;
pub mod showcase;
pub mod walker;

use kineograph::{Context, Error, Result};

use self::shared::{Demo, assets};

/// Builds the demo of this name, with its default settings.
pub fn create(name: &str, cx: &mut Context, seed: u64) -> Result<Box<dyn Demo>> {
    Ok(match name {
        "showcase" => Box::new(showcase::Showcase::new(cx, seed)?),
        "sequence" => Box::new(sequence::Sequence::new(assets::fox()?, assets::FOX_PERIOD)?),
        "batch" => Box::new(batch::BatchDemo::new(cx, 200, seed)?),
        "lag" => Box::new(lag::Lag::new()?),
        "walker" => Box::new(walker::Walker::new(cx, seed)?),
        "shooter" => Box::new(shooter::Shooter::new(cx, seed)?),
        "rainbow" => Box::new(rainbow::Rainbow::new(cx, seed)?),
        "puppet" => Box::new(puppet::PuppetDemo::new(cx)?),
        "dungeon" => Box::new(dungeon::Dungeon::new(cx)?),
        _ => return Err(Error::invalid(format!("there is no demo {name:?}"))),
    })
}
