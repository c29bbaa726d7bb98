//! The files of a folder, as a grid of moving thumbnails.

mod folder;
mod grid;
mod thumbnails;

pub use self::folder::Folder;
pub use self::grid::{Browser, Request};
