//! The text that describes a packed sheet, for each kind of reader.

pub mod aseprite;
pub mod gdx;
pub mod godot;
mod json;
pub mod texturepacker;
