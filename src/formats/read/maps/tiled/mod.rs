//! Reads Tiled's maps, tilesets and templates, in XML and in JSON.

mod data;
mod layers;
mod objects;
mod properties;
mod tilesets;
mod tree;

pub(super) use self::layers::read;
pub(super) use self::tree::parse;
