//! Reads Tiled's maps, tilesets, templates and projects, in XML and in JSON.
//!
//! | Of | Read, up to Tiled 1.12 |
//! |---|---|
//! | Files | Every encoding and compression; external tilesets, templates and embedded pictures |
//! | Maps | All five orientations, finite or infinite; render order; the origin of parallax |
//! | Layers | Groups, offsets, opacity, tints, parallax, draw order, repeating images; add, multiply and screen |
//! | Tilesets | Pictures, collections, parts of pictures, colour keys, offsets, render size, fill mode, alignment |
//! | Tiles | Flips, turns, collision shapes and animations. As in Tiled, a frame of 0 ms ends an animation |
//! | Objects | Every shape, text with its style, and opacity |
//! | Properties | Every type, lists and classes included |
//!
//! Terrain sets and probabilities serve only the editor's brushes, and are not read. Empty chunks add nothing to a
//! map's bounds. If a tileset's picture has become wider or narrower, tiles keep the ids that they had at the width
//! which the tileset states.
//!
//! The defaults of custom classes come from the nearest `.tiled-project`, in the map's folder or above it, and from the
//! file of object types that an older project names. An object's own properties win over its template's, those over its
//! tile's, and those over its class's.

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
