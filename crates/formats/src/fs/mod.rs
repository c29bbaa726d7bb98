//! The files that paths refer to: those on disk or, in a browser, those that were fetched or added.

#[cfg(not(target_arch = "wasm32"))]
mod disk;
#[cfg(any(target_arch = "wasm32", test))]
pub(crate) mod memory;

#[cfg(not(target_arch = "wasm32"))]
pub use disk::{File, exists, is_file, is_folder, list, open};
#[cfg(target_arch = "wasm32")]
pub use memory::{File, exists, is_file, is_folder, list, open};
