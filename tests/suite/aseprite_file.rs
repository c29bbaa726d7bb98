//! Writing small Aseprite files, by the format's specification.

use std::io::Write;

pub type Chunk = Vec<u8>;

pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;
pub const REFERENCE: u16 = 64;
pub const LAYER_OPACITY: u32 = 1;
pub const GROUP_OPACITY: u32 = 2;

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn chunk(kind: u16, parts: &[&[u8]]) -> Chunk {
    let data = parts.concat();
    [dwords(&[data.len() as u32 + 6]), words(&[kind]), data].concat()
}

/// Frame `n` lasts `100 + n` ms, and index 1 is the transparent one.
pub fn file([width, height]: [u16; 2], depth: u16, flags: u32, frames: &[&[Chunk]]) -> Vec<u8> {
    let mut bytes =
        [dwords(&[0]), words(&[0xa5e0, frames.len() as u16, width, height, depth]), dwords(&[flags])].concat();
    bytes.resize(128, 0);
    bytes[28] = 1;
    for (chunks, duration) in frames.iter().zip(100..) {
        bytes.extend(chunk(0xf1fa, &[&words(&[chunks.len() as u16, duration, 0, 0, 0]), &chunks.concat()]));
    }
    bytes
}

#[derive(Clone, Copy, Default)]
pub struct Layer {
    pub flags: u16,
    /// 0 for pixels, 1 for a group, 2 for the tiles of tileset 0.
    pub kind: u16,
    pub level: u16,
    pub mode: u16,
    pub opacity: u8,
}

pub const PLAIN: Layer = Layer { flags: VISIBLE, kind: 0, level: 0, mode: 0, opacity: 255 };

impl Layer {
    pub fn named(self, name: &str) -> Chunk {
        let Self { flags, kind, level, mode, opacity } = self;
        chunk(0x2004, &[&words(&[flags, kind, level, 0, 0, mode]), &[opacity, 0, 0, 0], &string(name), &dwords(&[0])])
    }
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub x: i16,
    pub opacity: u8,
    pub z: i16,
}

pub fn on(layer: u16, x: i16) -> Cel {
    Cel { layer, x, opacity: 255, z: 0 }
}

impl Cel {
    fn chunk(self, kind: u16, data: &[&[u8]]) -> Chunk {
        let place = words(&[self.layer, self.x as u16, 0]);
        chunk(0x2005, &[&place, &[self.opacity], &words(&[kind, self.z as u16]), &[0; 5], &data.concat()])
    }

    /// One row of compressed pixels, each of `N` bytes.
    pub fn row<const N: usize>(self, pixels: &[[u8; N]]) -> Chunk {
        self.chunk(2, &[&words(&[pixels.len() as u16, 1]), &zlib(pixels.as_flattened())])
    }

    pub fn raw(self, size: [u16; 2], bytes: &[u8]) -> Chunk {
        self.chunk(0, &[&words(&size), bytes])
    }

    pub fn link(self, frame: u16) -> Chunk {
        self.chunk(1, &[&words(&[frame])])
    }

    /// One row of tiles, whose top three bits flip x, y and the diagonal.
    pub fn tiles(self, tiles: &[u32]) -> Chunk {
        let masks = dwords(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        self.chunk(3, &[&words(&[tiles.len() as u16, 1, 32]), &masks, &[0; 10], &zlib(&dwords(tiles))])
    }
}

/// Tiles of 2x2.
pub fn tileset(tiles: &[[[u8; 4]; 4]]) -> Chunk {
    let packed = zlib(tiles.as_flattened().as_flattened());
    let header = [dwords(&[0, 6, tiles.len() as u32]), words(&[2, 2, 1]), vec![0; 14], string("tiles")].concat();
    chunk(0x2023, &[&header, &dwords(&[packed.len() as u32]), &packed])
}

pub fn palette(first: u32, colors: &[[u8; 4]]) -> Chunk {
    let entries: Vec<u8> = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()).collect();
    let end = first + colors.len() as u32;
    chunk(0x2019, &[&dwords(&[end, first, end - 1, 0, 0]), &entries])
}

pub fn tag(name: &str, from: u16, to: u16, direction: u8, repeat: u16) -> Chunk {
    chunk(0x2018, &[&words(&[1, 0, 0, 0, 0, from, to]), &[direction], &words(&[repeat]), &[0; 10], &string(name)])
}

pub fn user_text(text: &str) -> Chunk {
    chunk(0x2020, &[&dwords(&[1]), &string(text)])
}

/// Flag 1 adds a centre to each key, and flag 2 a pivot.
pub fn slice(name: &str, flags: u32, keys: &[&[u32]]) -> Chunk {
    chunk(0x2022, &[&dwords(&[keys.len() as u32, flags, 0]), &string(name), &dwords(&keys.concat())])
}
