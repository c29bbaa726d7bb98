//! Composites a frame's cels into an image.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;

use glam::{I64Vec2, UVec2};
use image::RgbaImage;

use super::blend::{BlendMode, blend, multiply};
use super::document::{Cel, Document, PixelData, TileFormat, Tileset};
use super::layers::self_and_ancestors;
use crate::error::{Cause, Remedy};
use crate::formats::read::job::{Job, decoded_bytes};

pub(super) struct Renderer<'a> {
    document: &'a Document<'a>,
    shown: Vec<bool>,
    /// The tile size and the pixels of each tileset that is shown, by its id.
    tilesets: HashMap<u32, (UVec2, Cow<'a, [u8]>)>,
}

impl<'a> PixelData<'a> {
    /// Returns exactly `length` bytes. Memory grows with the real data, so a false length allocates nothing.
    fn decompress(self, length: u64) -> Result<Cow<'a, [u8]>, Cause> {
        let bytes: Cow<'_, [u8]> = match self {
            Self::Raw(bytes) => bytes.get(..length as usize).unwrap_or(bytes).into(),
            Self::Zlib(compressed) => {
                let mut bytes = Vec::new();
                // Ask for one more byte, so that the decoder reaches the checksum.
                let read = flate2::bufread::ZlibDecoder::new(compressed).take(length + 1).read_to_end(&mut bytes);
                read.map_err(|cause| Cause::corrupt(format!("its pixels are corrupt: {cause}")).with_source(cause))?;
                bytes.into()
            }
        };
        (bytes.len() as u64 == length)
            .then_some(bytes)
            .ok_or_else(|| Cause::corrupt("its pixels do not fit their size"))
    }
}

impl Document<'_> {
    fn cel_bytes(&self, cel: &Cel<'_>) -> u64 {
        cel.size.as_u64vec2().element_product() * cel.tiles.map_or(self.bytes_per_pixel, |bits| bits.bytes) as u64
    }

    fn tileset_bytes(&self, Tileset { tile, count, .. }: &Tileset<'_>) -> u64 {
        (tile.as_u64vec2().element_product() * self.bytes_per_pixel as u64).saturating_mul((*count).into())
    }
}

impl<'a> Renderer<'a> {
    pub fn new(job: &mut Job, document: &'a Document<'a>, shown: Vec<bool>) -> Result<Self, Cause> {
        let layers = &document.layers;
        let cels = document.frames.iter().flat_map(|frame| &frame.cels).filter(|cel| shown[cel.layer]);
        let overhang = cels.map(|cel| document.cel_bytes(cel).saturating_sub(decoded_bytes(document.size)));
        job.reserve(overhang.max().unwrap_or(0))?;
        if document.isolates_groups {
            let depth =
                (0..layers.len()).map(|layer| self_and_ancestors(layers, layer).skip(1).count()).max().unwrap_or(0);
            job.reserve(depth as u64 * decoded_bytes(document.size))?;
        }
        let usable = document.tilesets.iter().rev().filter(|set| set.tile.min_element() > 0);
        let by_id: HashMap<u32, &Tileset<'_>> = usable.map(|set| (set.id, set)).collect();
        let mut tilesets = HashMap::new();
        for (layer, _) in layers.iter().zip(&shown).filter(|(_, shown)| **shown) {
            let Some(id) = layer.tileset.filter(|id| !tilesets.contains_key(id)) else { continue };
            let Some(set @ Tileset { data: Some(data), .. }) = by_id.get(&id) else {
                let message = format!("the tiles of the layer {:?} are not in the file", layer.name);
                return Err(Cause::unsupported(message).with_remedy(Remedy::HiddenLayers));
            };
            job.reserve(document.tileset_bytes(set))?;
            let pixels = data.decompress(document.tileset_bytes(set)).map_err(|cause| cause.prefixed("a tileset: "))?;
            tilesets.insert(id, (set.tile, pixels));
        }
        Ok(Self { document, shown, tilesets })
    }

    pub fn render(&self, frame: usize) -> Result<RgbaImage, Cause> {
        let cels = self.document.frames[frame].cels.iter();
        let mut cels: Vec<&Cel<'_>> = cels.filter(|cel| self.shown[cel.layer]).collect();
        // The background stays at the back, whatever the z-indices are.
        let is_movable = |cel: &Cel<'_>| !self.document.layers[cel.layer].is_background;
        cels.sort_by_key(|cel| (is_movable(cel), cel.layer as i64 + i64::from(cel.z_index), cel.z_index));
        self.composite_group(frame, None, &cels)
    }

    /// Composites cels that are all within `group`.
    fn composite_group(&self, frame: usize, group: Option<usize>, cels: &[&Cel<'_>]) -> Result<RgbaImage, Cause> {
        let Document { size, layers, isolates_groups, .. } = self.document;
        // The child of `group` that a cel belongs to: the cel's own layer, or a nested group.
        let member = |cel: &Cel<'_>| match isolates_groups {
            true => self_and_ancestors(layers, cel.layer).find(|&at| layers[at].parent == group).unwrap_or(cel.layer),
            false => cel.layer,
        };
        let mut members: Vec<(usize, Vec<&Cel<'_>>)> = Vec::new();
        let mut member_index = HashMap::new();
        for cel in cels {
            let position = *member_index.entry(member(cel)).or_insert(members.len());
            if position == members.len() {
                members.push((member(cel), Vec::new()));
            }
            members[position].1.push(cel);
        }
        let mut canvas = RgbaImage::new(size.x, size.y);
        for (index, cels) in members {
            let layer = &layers[index];
            if layer.is_group {
                let inner = self.composite_group(frame, Some(index), &cels)?;
                for (dst, src) in canvas.pixels_mut().zip(inner.pixels()) {
                    dst.0 = blend(self.effective_mode(layer.mode), dst.0, src.0, layer.opacity);
                }
            } else {
                cels.into_iter().try_for_each(|cel| self.draw_cel(&mut canvas, frame, cel))?;
            }
        }
        Ok(canvas)
    }

    /// Greys have no hue, and Aseprite treats the modes that need one as normal.
    fn effective_mode(&self, mode: BlendMode) -> BlendMode {
        let needs_color =
            matches!(mode, BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity);
        if needs_color && self.document.bytes_per_pixel == 2 { BlendMode::Normal } else { mode }
    }

    fn draw_cel(&self, canvas: &mut RgbaImage, frame: usize, cel: &Cel<'_>) -> Result<(), Cause> {
        let document = self.document;
        let (layer, depth) = (&document.layers[cel.layer], document.bytes_per_pixel);
        if cel.size.min_element() == 0 {
            return Ok(());
        }
        let data = cel.data.decompress(document.cel_bytes(cel))?;
        let tilemap = match (cel.tiles, layer.tileset.and_then(|id| self.tilesets.get(&id))) {
            (None, _) => None,
            (Some(bits), Some((tile, pixels))) => {
                Some(Tilemap { bits, tile: *tile, pixels, entries: &data, cel, depth })
            }
            (Some(_), None) => {
                return Err(Cause::corrupt(format!("the layer {:?} has tiles, but no tileset", layer.name)));
            }
        };
        let size = cel.size.as_i64vec2() * tilemap.as_ref().map_or(I64Vec2::ONE, |map| map.tile.as_i64vec2());
        let corner = cel.corner.as_i64vec2();
        let (min, max) = (corner.max(I64Vec2::ZERO), (corner + size).min(document.size.as_i64vec2()));
        let palette = &document.palettes[document.frames[frame].palette];
        let (mode, opacity) =
            (self.effective_mode(layer.mode), multiply(cel.opacity.into(), layer.opacity.into()) as u8);
        for y in min.y..max.y {
            for x in min.x..max.x {
                let at = (I64Vec2::new(x, y) - corner).as_uvec2();
                let stored = match &tilemap {
                    Some(map) => map.pixel(at),
                    None => entry(&data, cel.size.x, at, depth),
                };
                let src = match stored {
                    Some(&[r, g, b, a]) => [r, g, b, a],
                    Some(&[grey, a]) => [grey, grey, grey, a],
                    Some(&[index]) if index != document.transparent_index || layer.is_background => {
                        palette[usize::from(index)]
                    }
                    _ => continue,
                };
                let dst = &mut canvas[(x as u32, y as u32)];
                dst.0 = blend(mode, dst.0, src, opacity);
            }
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
    cel: &'a Cel<'a>,
    depth: usize,
}

impl Tilemap<'_> {
    fn pixel(&self, at: UVec2) -> Option<&[u8]> {
        let Self { bits, tile, depth, .. } = *self;
        let stored = entry(self.entries, self.cel.size.x, at / tile, bits.bytes)?;
        let word = stored.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        let id = (word & bits.id).checked_shr(bits.id.trailing_zeros())?;
        let flipped = glam::BVec2::new(word & bits.flip_x != 0, word & bits.flip_y != 0);
        let inside = UVec2::select(flipped, tile - 1 - at % tile, at % tile);
        let inside = if word & bits.flip_diagonal == 0 { inside } else { UVec2::new(inside.y, inside.x) };
        let row = id.checked_mul(tile.y)?.checked_add(inside.y).filter(|_| inside.cmplt(tile).all())?;
        entry(self.pixels, tile.x, UVec2::new(inside.x, row), depth)
    }
}
