//! Reads Tiled's maps, tilesets, templates and projects, in XML and in JSON.

mod grid;
mod ids;
mod layers;
mod objects;
mod project;
mod properties;
mod tilesets;
mod tree;

pub(super) use self::layers::read;
pub(super) use self::tree::parse;
