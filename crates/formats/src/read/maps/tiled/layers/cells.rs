//! The cells of a Tiled tile layer, whole or in chunks.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec2, UVec2, uvec2};

use super::data::Decoder;
use crate::error::{Cause, Result};
use crate::map::{MapGrid, TileLayer};
use crate::read::maps::builder::MapBuilder;
use crate::read::maps::tiled::ids::{GlobalIds, ID_MASK};
use crate::read::maps::values::{text, vector};
use crate::read::text::Value;

/// How many ids are decoded at a time.
const BATCH: usize = 4096;
/// The palette has this limit too, but does not count the ids that no tileset has.
const MAX_DIFFERENT_IDS: usize = 1 << 16;

/// What a tile layer takes from its map.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub grid: MapGrid,
    pub size: UVec2,
    pub is_infinite: bool,
}

/// A chunk, or all of a layer that has none.
struct Block<'a> {
    first: IVec2,
    size: UVec2,
    data: Option<&'a Value>,
}

pub(super) fn read(builder: &mut MapBuilder<'_>, ids: &GlobalIds, entry: &Value, layout: Layout) -> Result<TileLayer> {
    let mut reader = Reader { builder, ids, entry, known: HashMap::new() };
    let blocks = reader.blocks(layout)?;
    let first = blocks.iter().map(|block| block.first).reduce(IVec2::min).unwrap_or_default();
    let ends = blocks.iter().map(|block| (block.first - first).as_uvec2() + block.size);
    let mut layer = reader.builder.tile_layer(layout.grid, first, ends.fold(UVec2::ONE, UVec2::max))?;
    layer.is_infinite = layout.is_infinite;
    let count = blocks.iter().map(|block| u64::from(block.size.element_product())).sum::<u64>();
    if count > layer.size().element_product().into() {
        return Err(reader.builder.corrupt(format!("the chunks of the layer {:?} overlap", text(entry, "name"))));
    }
    for block in &blocks {
        reader.fill(&mut layer, block)?;
    }
    Ok(layer)
}

struct Reader<'a, 'b> {
    builder: &'a mut MapBuilder<'b>,
    ids: &'a GlobalIds,
    entry: &'a Value,
    /// Each global id's index in the layer's palette.
    known: HashMap<u32, u16>,
}

impl<'a> Reader<'a, '_> {
    /// The blocks that give the layer its extent. As in Tiled, an empty chunk does not.
    fn blocks(&mut self, layout: Layout) -> Result<Vec<Block<'a>>> {
        let entry = self.entry;
        let block = |part: &'a Value, first: IVec2| Block {
            first,
            size: uvec2(
                part.optional("width").unwrap_or(layout.size.x),
                part.optional("height").unwrap_or(layout.size.y),
            ),
            data: part.get("data"),
        };
        let corner = vector(entry, ["x", "y"], 0.0);
        let has_chunks = entry.get("chunks").is_some();
        let mut listed = Vec::new();
        for chunk in entry.list("chunks") {
            listed.push(block(chunk, (corner + vector(chunk, ["x", "y"], 0.0)).as_ivec2()));
        }
        if !has_chunks {
            listed.push(block(entry, corner.as_ivec2()));
        }
        let mut blocks = Vec::new();
        for block in listed.into_iter().filter(|block| block.size.min_element() > 0) {
            let count = self.builder.check_cells(layout.grid, block.first, block.size)?;
            if (has_chunks || layout.is_infinite) && self.is_empty(&block, count) {
                // An empty chunk takes no memory, but counting it limits the time spent on a file that has many.
                self.builder.reserve(count as u64)?;
            } else {
                blocks.push(block);
            }
        }
        Ok(blocks)
    }

    /// Whether the block's data is valid and has no tiles.
    fn is_empty(&self, block: &Block<'_>, count: usize) -> bool {
        let Some(data) = block.data else { return true };
        let mut decoder = Decoder::new(self.entry, data);
        for start in (0..count).step_by(BATCH) {
            if decoder.next(BATCH.min(count - start)).iter().any(|id| id & ID_MASK != 0) {
                return false;
            }
        }
        decoder.finish(count).is_none()
    }

    fn fill(&mut self, layer: &mut TileLayer, block: &Block<'_>) -> Result<()> {
        let Some(data) = block.data else { return Ok(()) };
        let mut decoder = Decoder::new(self.entry, data);
        let shared = layer.cells.clone();
        let mut cells = shared.lock();
        let indices = Arc::make_mut(&mut cells.indices);
        // Neighbours are often alike, which saves a lookup.
        let mut last_id = 0;
        let mut last_index = 0;
        for y in 0..block.size.y as i32 {
            let start = layer.position(block.first + IVec2::Y * y).expect("the layer was made to hold every block");
            for batch in indices[start..][..block.size.x as usize].chunks_mut(BATCH) {
                let ids = decoder.next(batch.len());
                for (index, &id) in batch.iter_mut().zip(ids) {
                    if id != last_id {
                        last_id = id;
                        last_index = self.index_of(layer, id)?;
                    }
                    *index = last_index;
                }
            }
        }
        if let Some(cause) = decoder.finish(block.size.element_product() as usize) {
            let error = self.builder.error(cause.prefixed(format!("the layer {:?}: ", text(self.entry, "name"))));
            self.builder.job.warnings.lose(error, "the rest of it is read");
        }
        Ok(())
    }

    fn index_of(&mut self, layer: &mut TileLayer, id: u32) -> Result<u16> {
        if let Some(index) = self.known.get(&id) {
            return Ok(*index);
        }
        let tile = self.ids.resolve(self.builder, id).map(|resolved| resolved.placed);
        let index = layer.intern(tile.as_slice(), 0).map_err(|cause| self.builder.error(Cause::past_limit(cause)))?;
        if self.known.len() == MAX_DIFFERENT_IDS {
            let message = format!("a layer may have {MAX_DIFFERENT_IDS} different cells at most");
            return Err(self.builder.error(Cause::past_limit(message)));
        }
        self.known.insert(id, index);
        Ok(index)
    }
}
