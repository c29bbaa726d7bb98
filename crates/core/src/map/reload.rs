//! The tiles of a map whose frames have been replaced.
//!
//! A map belongs to the game, which reads and edits it, so nothing changes it from outside. It is drawn with its own
//! cells and objects, and with a second list of tiles that has the same indices.

use std::collections::HashMap;
use std::sync::Arc;

use super::level::Map;
use super::tile::Tile;
use crate::id::{FrameId, next_revision};
use crate::reload::{Origin, Replacements};

/// The sheet that a map was taken from.
#[derive(Clone, Debug)]
pub struct Source {
    /// The map as that sheet had it, which tells what the game has changed since.
    pub(super) unedited: Arc<Map>,
    pub(super) origin: Origin<Map>,
}

/// The result of `Map::with_latest_tiles`, and the revisions of the map and the atlas that it holds for.
pub struct LatestTiles {
    pub tiles: Arc<Map>,
    pub map_revision: u64,
    pub atlas_revision: u64,
}

impl Map {
    /// A map of nothing but this one's tiles, as their sheets have them now.
    #[doc(hidden)]
    pub fn with_latest_tiles(&self, replacements: &Replacements) -> Self {
        let mut latest = Self::default();
        latest.revision = next_revision();
        latest.tiles = self.tiles.clone();
        latest.frames = self.frames.iter().map(|frame| replacements.current(*frame)).collect();
        for ((tile, old), new) in latest.tiles.iter_mut().zip(&self.frames).zip(&latest.frames) {
            follow(&mut tile.size, &old.size(), new.size());
        }
        if let Some(Source { unedited, origin }) = &self.source
            && origin.is_stale()
            && let Some(saved) = origin.latest()
        {
            latest.take_tiles(self, unedited, &saved);
        }
        latest
    }

    /// Takes the tiles of the `saved` map, except for what the game has changed in its `own`.
    fn take_tiles(&mut self, own: &Self, unedited: &Self, saved: &Self) {
        // Indices shift when a tileset grows. Pictures of image layers may share a name, and are matched in order.
        let mut known = HashMap::<_, Vec<usize>>::new();
        for (index, tile) in unedited.tiles.iter().enumerate().rev() {
            known.entry((&tile.tileset, tile.id)).or_default().push(index);
            self.frames[index] = FrameId::NOTHING;
        }
        let mut indices = Vec::new();
        for (tile, frame) in saved.tiles.iter().zip(&saved.frames) {
            let same = known.get_mut(&(&tile.tileset, tile.id)).and_then(Vec::pop);
            let index = same.unwrap_or_else(|| self.add_tile(*frame));
            self.frames[index] = *frame;
            indices.push(index);
        }
        for (tile, &index) in saved.tiles.iter().zip(&indices) {
            let animation = tile.animation.iter().map(|(shown, duration)| (indices[*shown], *duration)).collect();
            let beside = tile.beside.map(|other| other.map(|other| indices[other]));
            let saved = Tile { animation, beside, ..tile.clone() };
            self.tiles[index] = match own.tiles.get(index).zip(unedited.tiles.get(index)) {
                Some((own, unedited)) => merged(own.clone(), unedited, saved),
                None => saved,
            };
        }
    }
}

fn merged(mut own: Tile, unedited: &Tile, saved: Tile) -> Tile {
    follow(&mut own.size, &unedited.size, saved.size);
    follow(&mut own.offset, &unedited.offset, saved.offset);
    follow(&mut own.animation, &unedited.animation, saved.animation);
    follow(&mut own.properties, &unedited.properties, saved.properties);
    Tile { aspect: saved.aspect, beside: saved.beside, ..own }
}

/// Gives a value its new state, unless the game has changed it from the old.
fn follow<T: PartialEq>(value: &mut T, old: &T, new: T) {
    if value == old {
        *value = new;
    }
}
