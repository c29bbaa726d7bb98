//! Parses the chunks of an Aseprite file. No count or size in the file is trusted for an allocation.

use std::collections::HashMap;
use std::time::Duration;

use glam::IVec2;

use super::blend::BlendMode;
use super::bytes::Bytes;
use super::document::{Cel, Document, FrameData, Layer, PixelData, Span, TileFormat, Tileset};
use crate::anim::Direction;
use crate::error::Cause;
use crate::read::builder::{self, Slice, SliceKey, Tag};
use crate::read::images::{PROFILE_IGNORED, is_srgb};
use crate::read::text::MAX_NESTING;
use crate::sheet::DEFAULT_DURATION;

const FRAME_MAGIC: u16 = 0xf1fa;

struct Parser<'a> {
    file: &'a [u8],
    document: Document,
    has_layer_opacity: bool,
    has_new_palette: bool,
    /// The groups that the next layer may be in, outermost first.
    groups: Vec<usize>,
    /// How many layers each group, and the root, has so far.
    members: HashMap<Option<usize>, usize>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Document, Cause> {
    let mut file = Bytes(bytes);
    let mut header = Bytes(&file.take(128)?[6..]);
    let frames = header.word()?;
    let size = header.size()?;
    let depth = header.word()?;
    let flags = header.dword()?;
    let speed = header.word()?;
    if !matches!(depth, 8 | 16 | 32) {
        return Err(Cause::unsupported(format!("a colour depth of {depth} bits is not supported")));
    }
    let [.., transparent_index, _, _, _, _, _, pixel_width, pixel_height] = header.array::<16>()?;
    let mut document = Document {
        size,
        bytes_per_pixel: usize::from(depth / 8),
        transparent_index,
        isolates_groups: flags & 2 != 0,
        layers: Vec::new(),
        frames: Vec::new(),
        // An index past the end of the palette is transparent.
        palettes: vec![[[0; 4]; 256]],
        tilesets: Vec::new(),
        tags: Vec::new(),
        slices: Vec::new(),
        warnings: Vec::new(),
        lost_chunks: Vec::new(),
        fault: None,
    };
    if pixel_width != pixel_height && pixel_width.min(pixel_height) > 0 {
        document.warnings.push(format!("its pixels are {pixel_width}:{pixel_height}, but are shown square"));
    }
    let mut parser = Parser {
        file: bytes,
        document,
        has_layer_opacity: flags & 1 != 0,
        has_new_palette: false,
        groups: Vec::new(),
        members: HashMap::new(),
    };
    let fault = (0..frames).try_for_each(|_| parser.frame(file.block()?, speed)).err();
    Ok(Document { fault, ..parser.document })
}

impl<'a> Parser<'a> {
    fn frame(&mut self, mut frame: Bytes<'a>, speed: u16) -> Result<(), Cause> {
        if frame.word()? != FRAME_MAGIC {
            return Err(Cause::corrupt(format!(
                "it is corrupt: frame {} is not where it should be",
                self.document.frames.len()
            )));
        }
        let old_count = frame.word()?;
        let duration = frame.word()?;
        let _ = frame.word()?;
        let count = frame.dword()?;
        let mut cels: Vec<Cel> = Vec::new();
        let mut palette = self.document.palettes[self.document.palettes.len() - 1];
        let mut after_cel = false;
        let count = if count == 0 { old_count.into() } else { count };
        for _ in 0..count {
            let mut chunk = frame.block()?;
            let kind = chunk.word()?;
            let cel_count = cels.len();
            match kind {
                0x0004 if !self.has_new_palette => old_palette(chunk, &mut palette, |value| value)?,
                0x0011 if !self.has_new_palette => old_palette(chunk, &mut palette, |value| value << 2 | value >> 4)?,
                0x2004 => self.layer(chunk)?,
                0x2005 => {
                    let cel = self.cel(chunk);
                    cels.extend(self.forgive("a cel", cel).flatten());
                }
                0x2007 => self.profile(chunk)?,
                0x2018 => {
                    let tags = self.tags(chunk);
                    self.forgive("a tag", tags);
                }
                0x2019 => {
                    self.has_new_palette = true;
                    new_palette(chunk, &mut palette)?;
                }
                0x2020 => {
                    let has_text = chunk.dword()? & 1 != 0;
                    if has_text
                        && after_cel
                        && let Some(cel) = cels.last_mut()
                    {
                        cel.user_text = Span::of(chunk.raw_string()?, self.file);
                    }
                }
                0x2022 => {
                    let slice = self.forgive("a slice", slice(chunk));
                    self.document.slices.extend(slice);
                }
                0x2023 => self.document.tilesets.push(tileset(chunk, self.file)?),
                // Superseded palettes, a cel's precise bounds, external file names, masks, paths and an early form of
                // slices.
                0x0004 | 0x0011 | 0x2006 | 0x2008 | 0x2016 | 0x2017 | 0x2021 => {}
                _ => self.warn(format!("a chunk of the unknown type {kind:#06x} is ignored")),
            }
            // User data belongs to the chunk before it.
            after_cel = cels.len() > cel_count || (after_cel && kind == 0x2006);
        }
        cels.sort_by_key(|cel| cel.layer);
        let Document { frames, palettes, .. } = &mut self.document;
        if palettes.last() != Some(&palette) {
            palettes.push(palette);
        }
        let duration = [duration, speed].into_iter().find(|&ms| ms > 0);
        let duration = duration.map_or(DEFAULT_DURATION, |ms| Duration::from_millis(ms.into()));
        frames.push(FrameData { duration, palette: palettes.len() - 1, cels });
        Ok(())
    }

    /// Leaves out a bad chunk that no other chunk depends on.
    fn forgive<T>(&mut self, what: &str, chunk: Result<T, Cause>) -> Option<T> {
        match chunk {
            Ok(value) => Some(value),
            Err(cause) => {
                let place = format!("{what} in frame {}: ", self.document.frames.len());
                self.document.lost_chunks.push(cause.prefixed(place));
                None
            }
        }
    }

    fn warn(&mut self, warning: String) {
        if self.document.warnings.last() != Some(&warning) {
            self.document.warnings.push(warning);
        }
    }

    fn layer(&mut self, mut chunk: Bytes<'a>) -> Result<(), Cause> {
        let flags = chunk.word()?;
        let kind = chunk.word()?;
        let level = chunk.word()?;
        let _ = chunk.size()?;
        let mode = chunk.word()?;
        let [opacity, ..] = chunk.array::<4>()?;
        let name = chunk.string()?;
        if kind > 2 {
            self.warn(format!("the layer {name:?} is of type {kind}, which is not supported, and is hidden"));
        }
        let mode = BlendMode::from_number(mode).unwrap_or_else(|| {
            self.warn(format!(
                "the layer {name:?} has blend mode {mode}, which is not supported, and is drawn as normal"
            ));
            BlendMode::Normal
        });
        self.groups.truncate(level.into());
        let parent = self.groups.last().copied();
        let is_group = kind == 1;
        let is_background = flags & 8 != 0;
        if is_group {
            self.groups.push(self.document.layers.len());
        }
        if self.groups.len() > MAX_NESTING {
            return Err(Cause::past_limit(format!("its groups nest deeper than the limit of {MAX_NESTING}")));
        }
        let position = self.members.entry(parent).and_modify(|last| *last += 1).or_default();
        self.document.layers.push(Layer {
            name,
            parent,
            position: *position,
            is_group,
            visible: flags & 1 != 0 && kind <= 2,
            is_background,
            is_reference: flags & 64 != 0,
            mode: if is_background { BlendMode::Normal } else { mode },
            opacity: if self.has_layer_opacity && !is_background { opacity } else { 255 },
            tileset: (kind == 2).then(|| chunk.dword()).transpose()?,
        });
        Ok(())
    }

    /// `None` for a link to a frame that has no cel on this layer. Aseprite skips those too.
    fn cel(&self, mut chunk: Bytes<'a>) -> Result<Option<Cel>, Cause> {
        let layer = usize::from(chunk.word()?);
        let corner = IVec2::new(chunk.short()?.into(), chunk.short()?.into());
        let opacity = chunk.byte()?;
        let kind = chunk.word()?;
        let z_index = chunk.short()?;
        let _ = chunk.take(5)?;
        if self.document.layers.get(layer).is_none_or(|layer| layer.is_group) {
            return Err(Cause::corrupt(format!("it is on layer {layer}, which cannot hold one")));
        }
        if kind == 1 {
            let earlier = self.document.frames.get(usize::from(chunk.word()?));
            let cels = &earlier.ok_or_else(|| Cause::corrupt("it is linked to a later frame"))?.cels;
            let found = cels.binary_search_by_key(&layer, |cel| cel.layer).ok();
            return Ok(found.map(|at| Cel { corner, opacity, z_index, ..cels[at] }));
        }
        let size = chunk.size()?;
        let (tiles, data) = match kind {
            0 => (None, PixelData::Raw(Span::of(chunk.0, self.file))),
            2 => (None, PixelData::Zlib(Span::of(chunk.0, self.file))),
            3 => (Some(tile_format(&mut chunk)?), PixelData::Zlib(Span::of(chunk.0, self.file))),
            _ => return Err(Cause::unsupported(format!("it is of type {kind}, which is not supported"))),
        };
        Ok(Some(Cel { layer, corner, opacity, z_index, size, tiles, data, user_text: Span::default() }))
    }

    fn profile(&mut self, mut chunk: Bytes<'a>) -> Result<(), Cause> {
        let kind = chunk.word()?;
        let flags = chunk.word()?;
        if flags & 1 != 0 || (kind == 2 && !is_srgb(chunk.0)) {
            self.warn(PROFILE_IGNORED.to_owned());
        }
        Ok(())
    }

    fn tags(&mut self, mut chunk: Bytes<'a>) -> Result<(), Cause> {
        let count = chunk.word()?;
        let _ = chunk.take(8)?;
        for _ in 0..count {
            let from = chunk.word()?.into();
            let to = chunk.word()?.into();
            let direction = chunk.byte()?;
            let repeat = builder::repeat(chunk.word()?.into());
            let _ = chunk.take(10)?;
            let name = chunk.string()?;
            let direction = match direction {
                0 => Direction::Forward,
                1 => Direction::Reverse,
                2 => Direction::PingPong,
                3 => Direction::PingPongReverse,
                _ => {
                    self.warn(format!(
                        "the tag {name:?} has direction {direction}, which is not supported, and plays forward"
                    ));
                    Direction::Forward
                }
            };
            self.document.tags.push(Tag { name, from, to, direction, repeat });
        }
        Ok(())
    }
}

fn tile_format(chunk: &mut Bytes<'_>) -> Result<TileFormat, Cause> {
    let bits = chunk.word()?;
    if !matches!(bits, 8 | 16 | 32) {
        return Err(Cause::unsupported(format!("tiles of {bits} bits are not supported")));
    }
    let id = chunk.dword()?;
    let flip_x = chunk.dword()?;
    let flip_y = chunk.dword()?;
    let flip_diagonal = chunk.dword()?;
    chunk.take(10)?;
    Ok(TileFormat { bytes: usize::from(bits / 8), id, flip_x, flip_y, flip_diagonal })
}

fn old_palette(mut chunk: Bytes<'_>, palette: &mut [[u8; 4]; 256], widen: fn(u8) -> u8) -> Result<(), Cause> {
    let mut entries = palette.iter_mut();
    for _ in 0..chunk.word()? {
        let [skip, count] = chunk.array()?;
        for _ in 0..skip {
            entries.next();
        }
        let count = if count == 0 { 256 } else { usize::from(count) };
        for _ in 0..count {
            let [r, g, b] = chunk.array()?.map(widen);
            if let Some(entry) = entries.next() {
                *entry = [r, g, b, 255];
            }
        }
    }
    Ok(())
}

fn new_palette(mut chunk: Bytes<'_>, palette: &mut [[u8; 4]; 256]) -> Result<(), Cause> {
    let size = chunk.dword()?;
    let first = chunk.dword()?;
    let last = chunk.dword()?;
    let _ = chunk.take(8)?;
    palette[size.min(256) as usize..].fill([0; 4]);
    // An indexed pixel is one byte, so entries past 255 cannot be used.
    for index in first..=last.min(255) {
        let has_name = chunk.word()? & 1 != 0;
        palette[index as usize] = chunk.array()?;
        if has_name {
            chunk.raw_string()?;
        }
    }
    Ok(())
}

fn slice(mut chunk: Bytes<'_>) -> Result<Slice, Cause> {
    let count = chunk.dword()?;
    let flags = chunk.dword()?;
    let _ = chunk.dword()?;
    let name = chunk.string()?;
    let keys = (0..count).map(|_| {
        Ok(SliceKey {
            frame: chunk.dword()? as usize,
            bounds: chunk.rect()?,
            center: (flags & 1 != 0).then(|| chunk.rect()).transpose()?,
            pivot: (flags & 2 != 0).then(|| chunk.point()).transpose()?,
        })
    });
    Ok(Slice { name, keys: keys.collect::<Result<_, Cause>>()? })
}

fn tileset(mut chunk: Bytes<'_>, file: &[u8]) -> Result<Tileset, Cause> {
    let id = chunk.dword()?;
    let flags = chunk.dword()?;
    let count = chunk.dword()?;
    let tile = chunk.size()?;
    chunk.take(16)?;
    chunk.raw_string()?;
    if flags & 1 != 0 {
        chunk.take(8)?;
    }
    let mut data = None;
    if flags & 2 != 0 {
        let length = chunk.dword()?;
        data = Some(PixelData::Zlib(Span::of(chunk.take(length as usize)?, file)));
    }
    Ok(Tileset { id, tile, count, data })
}
