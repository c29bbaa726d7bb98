//! The demo scenes. Each uses only the library's public API and the `shared` folder.
//!
//! # Copying a demo into a project of your own
//!
//! 1. Depend on `kineograph` with `default-features = false, features = ["window", "audio"]`.
//! 2. Copy the repository's `assets/` folder next to your `Cargo.toml`.
//! 3. Copy `shared/` and the demo's file or folder, such as `walker/`, into your `src/demos/`.
//! 4. Write `src/main.rs`:
//!
//! ```ignore
//! #[allow(unused)] // No demo uses everything in `shared`.
//! mod demos {
//!     pub mod shared;
//!     pub mod walker;
//! }
//!
//! fn main() -> kineograph::Result<()> {
//!     let seed = 1;
//!     kineograph::window::run(Default::default(), |cx| demos::walker::Walker::new(cx, seed))
//! }
//! ```

pub mod batch;
pub mod lag;
pub mod puppet;
pub mod rainbow;
pub mod sequence;
pub mod shared;
pub mod shooter;
pub mod showcase;
pub mod walker;
