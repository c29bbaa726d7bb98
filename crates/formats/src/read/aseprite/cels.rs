//! Inflates cels, and reads their rows as RGBA.

use std::collections::HashMap;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{I64Vec2, UVec2};

use super::document::{Cel, Document, PixelData, TileFormat, Tileset};
use crate::error::{Cause, Error, Remedy, Result};
use crate::files::InputFile;
use crate::read::cache::Cache;
use crate::read::job::{Job, check_memory};
use crate::sheet::Overhead;

/// The pixels of a file's cels and tilesets.
pub(super) struct Cels {
    pub path: PathBuf,
    pub file: Vec<u8>,
    /// The tile size and the pixels of each tileset that is shown, by its id.
    tilesets: HashMap<u32, (UVec2, Vec<u8>)>,
    /// How many frames show each cel.
    uses: HashMap<PixelData, usize>,
    /// Cels that several frames link to, so that each is inflated once.
    linked: Cache<PixelData, Vec<u8>>,
    pub overhead: Overhead,
}

impl PixelData {
    /// Returns exactly `length` bytes. Memory grows with the real data, so a false length allocates nothing.
    fn inflate(self, file: &[u8], length: u64) -> Result<Vec<u8>, Cause> {
        let mut bytes = Vec::new();
        let read = match self {
            Self::Raw(span) => span.get(file).take(length).read_to_end(&mut bytes),
            // Ask for one more byte, so that the decoder reaches the checksum.
            Self::Zlib(span) => {
                flate2::bufread::ZlibDecoder::new(span.get(file)).take(length + 1).read_to_end(&mut bytes)
            }
        };
        read.map_err(|cause| Cause::corrupt(format!("its pixels are corrupt: {cause}")).with_source(cause))?;
        if bytes.len() as u64 != length {
            return Err(Cause::corrupt("its pixels do not fit their size"));
        }
        Ok(bytes)
    }
}

impl Document {
    fn cel_bytes(&self, cel: &Cel) -> u64 {
        cel.size.as_u64vec2().element_product() * cel.tiles.map_or(self.bytes_per_pixel, |bits| bits.bytes) as u64
    }

    fn tileset_bytes(&self, Tileset { tile, count, .. }: &Tileset) -> u64 {
        (tile.as_u64vec2().element_product() * self.bytes_per_pixel as u64).saturating_mul((*count).into())
    }
}

impl Cels {
    pub fn new(
        job: &mut Job,
        input: &InputFile,
        file: Vec<u8>,
        document: &Document,
        shown: &[bool],
    ) -> Result<Self, Cause> {
        let frames = || document.frames.iter().map(|frame| frame.cels.iter().filter(|cel| shown[cel.layer]));
        let mut uses = HashMap::new();
        for cel in frames().flatten() {
            *uses.entry(cel.data).or_default() += 1;
        }
        let bytes = |cel| document.cel_bytes(cel);
        // The cache must fit all the linked cels of one frame, or each would be evicted before the next frame uses it.
        let linked = frames().map(|cels| cels.filter(|cel| uses[&cel.data] > 1).map(bytes).sum()).max().unwrap_or(0);
        let largest = frames().flatten().map(bytes).max().unwrap_or(0);
        check_memory(&job.import, largest.max(linked))?;

        let usable = document.tilesets.iter().rev().filter(|set| set.tile.min_element() > 0);
        let by_id: HashMap<u32, &Tileset> = usable.map(|set| (set.id, set)).collect();
        let mut tilesets = HashMap::new();
        for (layer, _) in document.layers.iter().zip(shown).filter(|(_, shown)| **shown) {
            let Some(id) = layer.tileset.filter(|id| !tilesets.contains_key(id)) else { continue };
            let Some(set @ Tileset { data: Some(data), .. }) = by_id.get(&id) else {
                let message = format!("the tiles of the layer {:?} are not in the file", layer.name);
                return Err(Cause::unsupported(message).with_remedy(Remedy::HiddenLayers));
            };
            job.reserve(document.tileset_bytes(set))?;
            let pixels =
                data.inflate(&file, document.tileset_bytes(set)).map_err(|cause| cause.prefixed("a tileset: "))?;
            tilesets.insert(id, (set.tile, pixels));
        }
        let budget = (job.cache_budget() / 2).max(linked);
        let kept = file.len() + tilesets.values().map(|(_, pixels)| pixels.len()).sum::<usize>();
        let cache = kept as u64 + budget.min(linked.saturating_mul(document.frames.len() as u64));
        // A buffer that grows while it is filled may end up twice as large.
        let overhead = Overhead { cache, each_thread: 2 * largest };
        Ok(Self { path: input.path.clone(), file, tilesets, uses, linked: Cache::new(budget), overhead })
    }

    pub fn has_links(&self) -> bool {
        self.uses.values().any(|uses| *uses > 1)
    }

    fn tileset(&self, document: &Document, cel: &Cel) -> Option<&(UVec2, Vec<u8>)> {
        cel.tiles.and(self.tilesets.get(&document.layers[cel.layer].tileset?))
    }

    /// The corners of the part of the canvas that a cel covers, unless that is empty.
    pub fn bounds(&self, document: &Document, cel: &Cel) -> Option<(UVec2, UVec2)> {
        let tile = self.tileset(document, cel).map_or(I64Vec2::ONE, |(tile, _)| tile.as_i64vec2());
        let corner = cel.corner.as_i64vec2();
        let min = corner.max(I64Vec2::ZERO);
        let max = (corner + cel.size.as_i64vec2() * tile).min(document.size.as_i64vec2());
        min.cmplt(max).all().then(|| (min.as_uvec2(), max.as_uvec2()))
    }

    /// Calls `visit` with the canvas position and the pixels of each row of a cel, as far as it is on the canvas.
    pub fn visit_rows(
        &self,
        document: &Document,
        frame: usize,
        cel: &Cel,
        mut visit: impl FnMut(UVec2, &[[u8; 4]]),
    ) -> Result<()> {
        let Some((min, max)) = self.bounds(document, cel) else { return Ok(()) };
        let layer = &document.layers[cel.layer];
        let depth = document.bytes_per_pixel;
        let length = document.cel_bytes(cel);
        let error = |cause: Cause| Error::in_file(&self.path, cause.prefixed(format!("the layer {:?}: ", layer.name)));
        let inflate = || cel.data.inflate(&self.file, length).map_err(error);
        let data =
            if self.uses[&cel.data] > 1 { self.linked.get(cel.data, length, inflate)? } else { Arc::new(inflate()?) };
        let tilemap = match (cel.tiles, self.tileset(document, cel)) {
            (None, _) => None,
            (Some(bits), Some((tile, pixels))) => {
                Some(Tilemap { bits, tile: *tile, pixels, entries: &data, width: cel.size.x, depth })
            }
            (Some(_), None) => return Err(error(Cause::corrupt("it has tiles, but no tileset"))),
        };
        let palette = &document.palettes[document.frames[frame].palette];
        let color = |stored: &[u8]| match *stored {
            [r, g, b, a] => [r, g, b, a],
            [grey, a] => [grey, grey, grey, a],
            [index] if index != document.transparent_index || layer.is_background => palette[usize::from(index)],
            _ => [0; 4],
        };
        let width = max.x - min.x;
        let mut row = Vec::new();
        for start in (min.y..max.y).map(|y| min.with_y(y)) {
            let at = (start.as_ivec2() - cel.corner).as_uvec2();
            row.clear();
            if let Some(map) = &tilemap {
                row.extend((0..width).map(|x| color(map.pixel(at + UVec2::X * x).unwrap_or_default())));
            } else {
                let first = at.y as usize * cel.size.x as usize + at.x as usize;
                let stored = &data[first * depth..][..width as usize * depth];
                match depth {
                    4 => row.extend_from_slice(stored.as_chunks().0),
                    _ => row.extend(stored.chunks_exact(depth).map(color)),
                }
            }
            visit(start, &row);
        }
        Ok(())
    }
}

/// The entry at `at` in a row-major table whose entries are `bytes` long.
fn entry(table: &[u8], width: u32, at: UVec2, bytes: usize) -> Option<&[u8]> {
    table.get((at.y as usize * width as usize + at.x as usize) * bytes..)?.get(..bytes)
}

struct Tilemap<'a> {
    bits: TileFormat,
    tile: UVec2,
    pixels: &'a [u8],
    entries: &'a [u8],
    width: u32,
    depth: usize,
}

impl Tilemap<'_> {
    fn pixel(&self, at: UVec2) -> Option<&[u8]> {
        let Self { bits, tile, depth, .. } = *self;
        let stored = entry(self.entries, self.width, at / tile, bits.bytes)?;
        let word = stored.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        let id = (word & bits.id).checked_shr(bits.id.trailing_zeros())?;
        let flipped = glam::BVec2::new(word & bits.flip_x != 0, word & bits.flip_y != 0);
        let inside = UVec2::select(flipped, tile - 1 - at % tile, at % tile);
        let inside = if word & bits.flip_diagonal == 0 { inside } else { UVec2::new(inside.y, inside.x) };
        let row = id.checked_mul(tile.y)?.checked_add(inside.y).filter(|_| inside.cmplt(tile).all())?;
        entry(self.pixels, tile.x, UVec2::new(inside.x, row), depth)
    }
}
