//! Reads TGA 1.0 and 2.0. The `image` crate's decoder drops 1-bit alpha, and reads no extension area.
//!
//! Alpha may be 8 bits or 1, in the pixels or the palette, straight or premultiplied. The extension area decides, if
//! there is one. A file that states no alpha bits and stores only zeros there is opaque. The colour table is applied,
//! and a key colour or non-square pixels give a warning.

use std::io::{self, Read, Seek, SeekFrom};

use glam::UVec2;
use image::{RgbaImage, imageops};

use super::decoder::unpremultiply;
use crate::error::{Cause, Result};
use crate::files::{InputFile, Reader, TRUNCATED};
use crate::sheet::check_size;

const HEADER_BYTES: usize = 18;
const FOOTER_BYTES: u64 = 26;
const SIGNATURE: &[u8] = b"TRUEVISION-XFILE.\0";
const EXTENSION_BYTES: usize = 495;

/// TGA has no magic number, so this checks whether the header is plausible.
pub fn is_tga(head: &[u8]) -> bool {
    let Some(&[_, map, kind, .., w0, w1, h0, h1, depth, _]) = head.first_chunk::<HEADER_BYTES>() else { return false };
    matches!((map, kind), (1, 1 | 9) | (0 | 1, 2 | 3 | 10 | 11))
        && matches!(depth, 8 | 15 | 16 | 24 | 32)
        && [w0, w1] != [0; 2]
        && [h0, h1] != [0; 2]
}

/// How a colour is stored, in a pixel or in the palette.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Grey,
    GreyAlpha,
    Rgb555,
    Argb1555,
    Bgr,
    Bgra,
}

/// What a file says of the bits that a colour has besides red, green and blue.
#[derive(Clone, Copy, PartialEq)]
enum Alpha {
    None,
    /// Programs fill such bits with alpha or with zeros, so they are alpha unless all are zero.
    Perhaps,
    Straight,
    Premultiplied,
}

/// The fields of TGA 2.0's extension area that bear on the picture.
struct Extension {
    key_color: u32,
    is_square: bool,
    correction_offset: u32,
    attributes: u8,
}

/// A file whose header has been read.
pub(super) struct Tga {
    pub size: UVec2,
    header: [u8; HEADER_BYTES],
    layout: Layout,
    extension: Option<Extension>,
}

impl Tga {
    pub fn open(file: &InputFile) -> Result<Self> {
        let header: [u8; HEADER_BYTES] =
            file.head(HEADER_BYTES as u64)?.try_into().map_err(|_| file.error(Cause::corrupt(TRUNCATED)))?;
        let size = UVec2::new(word(&header, 12).into(), word(&header, 14).into());
        check_size(size).map_err(|cause| file.error(cause))?;
        let is_indexed = header[2] & 3 == 1;
        let is_grey = header[2] & 3 == 3;
        let layout = match if is_indexed { header[7] } else { header[16] } {
            _ if is_indexed && !matches!(header[16], 8 | 16) => None,
            8 if is_grey => Some(Layout::Grey),
            16 if is_grey => Some(Layout::GreyAlpha),
            _ if is_grey => None,
            15 => Some(Layout::Rgb555),
            16 => Some(Layout::Argb1555),
            24 => Some(Layout::Bgr),
            32 => Some(Layout::Bgra),
            _ => None,
        };
        let unknown = || Cause::unsupported(format!("a TGA of type {} cannot have colours of that depth", header[2]));
        let layout = layout.ok_or_else(|| file.error(unknown()))?;
        Ok(Self { size, header, layout, extension: Extension::read(file)? })
    }

    fn stated_alpha_bits(&self) -> u8 {
        self.header[17] & 0xf
    }

    fn alpha(&self) -> Alpha {
        let has_stated_bits = self.stated_alpha_bits() > 0;
        match (self.layout, self.extension.as_ref().map(|extension| extension.attributes)) {
            (Layout::Grey | Layout::Rgb555 | Layout::Bgr, _) | (_, Some(1 | 2)) => Alpha::None,
            (_, Some(3)) => Alpha::Straight,
            (_, Some(4)) => Alpha::Premultiplied,
            (_, Some(0)) if !has_stated_bits => Alpha::None,
            (Layout::Argb1555, _) if !has_stated_bits => Alpha::None,
            (Layout::Argb1555, _) | (_, Some(0)) => Alpha::Perhaps,
            _ if has_stated_bits => Alpha::Straight,
            _ => Alpha::Perhaps,
        }
    }

    /// What the file says that is not applied, or that contradicts itself.
    pub fn caveat(&self) -> Option<&'static str> {
        let extension = self.extension.as_ref()?;
        if extension.attributes == 0 && self.alpha() == Alpha::Perhaps {
            return Some(
                "its header says that it has alpha, and its extension area that it has none; the alpha is used",
            );
        }
        if extension.key_color != 0 && self.alpha() == Alpha::None {
            return Some(
                "it has a key colour, which may stand for transparency; it is left opaque unless it is given as the colour key",
            );
        }
        (!extension.is_square).then_some("its pixels are not square, but are shown as if they were")
    }

    pub fn decode(&self, file: &InputFile) -> Result<RgbaImage> {
        let mut source = file.reader()?;
        self.read_pixels(&mut source).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => file.error(Cause::corrupt(TRUNCATED).with_source(cause)),
            io::ErrorKind::InvalidData => file.error(Cause::corrupt(format!("the image is corrupt: {cause}"))),
            _ => file.error(cause),
        })
    }

    fn read_pixels(&self, source: &mut impl Reader) -> io::Result<RgbaImage> {
        let is_indexed = self.header[2] & 3 == 1;
        source.seek(SeekFrom::Start(HEADER_BYTES as u64 + u64::from(self.header[0])))?;
        // Any image may have a palette, though only an indexed one uses it.
        let entry_bytes = usize::from(self.header[7]).div_ceil(8);
        let mut stored_palette =
            vec![0; usize::from(self.header[1]) * usize::from(word(&self.header, 5)) * entry_bytes];
        source.read_exact(&mut stored_palette)?;
        let mut palette = Vec::new();
        if is_indexed {
            palette.extend(stored_palette.chunks(entry_bytes).map(|entry| self.layout.color(entry)));
            // The whole palette decides, so that a frame which uses only its clear entry stays clear.
            self.apply_alpha(&mut palette);
        }

        let mut image = RgbaImage::new(self.size.x, self.size.y);
        let width = self.size.x as usize;
        let pixel_bytes = usize::from(self.header[16]).div_ceil(8);
        let mut packets = Packets { is_encoded: self.header[2] & 8 != 0, pixel_bytes, left: 0, repeated: None };
        let mut stored_row = vec![0; width * pixel_bytes];
        for y in self.row_order() {
            packets.read(source, &mut stored_row)?;
            let row = &mut image.as_chunks_mut().0[y * width..][..width];
            for (pixel, stored) in row.iter_mut().zip(stored_row.chunks_exact(pixel_bytes)) {
                *pixel = if is_indexed { self.look_up(&palette, stored)? } else { self.layout.color(stored) };
            }
        }
        if !is_indexed {
            self.apply_alpha(image.as_chunks_mut().0);
        }
        if self.header[17] & 0x10 != 0 {
            imageops::flip_horizontal_in_place(&mut image);
        }
        self.correct_colors(source, &mut image)?;
        Ok(image)
    }

    /// Each stored row's place from the top. Rows are stored from the bottom by default, and may be interleaved.
    fn row_order(&self) -> impl Iterator<Item = usize> {
        let height = self.size.y as usize;
        let is_top_first = self.header[17] & 0x20 != 0;
        let ways = [1, 2, 4, 1][usize::from(self.header[17] >> 6)];
        let rows = (0..ways).flat_map(move |first| (first..height).step_by(ways));
        rows.map(move |row| if is_top_first { row } else { height - 1 - row })
    }

    fn look_up(&self, palette: &[[u8; 4]], stored: &[u8]) -> io::Result<[u8; 4]> {
        let index = u16::from_le_bytes([stored[0], stored.get(1).copied().unwrap_or(0)]);
        let color = index.checked_sub(word(&self.header, 3)).and_then(|at| palette.get(usize::from(at)));
        color.copied().ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "a pixel is not in its palette"))
    }

    fn apply_alpha(&self, colors: &mut [[u8; 4]]) {
        let alpha = self.alpha();
        let is_opaque = alpha == Alpha::None || (alpha == Alpha::Perhaps && colors.iter().all(|color| color[3] == 0));
        for color in colors {
            if is_opaque {
                color[3] = 255;
            } else if alpha == Alpha::Premultiplied {
                *color = unpremultiply(*color);
            }
        }
    }

    /// The table has 256 entries of alpha, red, green and blue, in 16 bits each.
    fn correct_colors(&self, source: &mut impl Reader, image: &mut RgbaImage) -> io::Result<()> {
        let Some(extension) = &self.extension else { return Ok(()) };
        if extension.correction_offset == 0 {
            return Ok(());
        }
        let mut table = [0; 256 * 8];
        source.seek(SeekFrom::Start(extension.correction_offset.into()))?;
        source.read_exact(&mut table)?;
        let channels = if self.alpha() == Alpha::None { 3 } else { 4 };
        for pixel in image.pixels_mut() {
            for (value, column) in pixel.0[..channels].iter_mut().zip([1, 2, 3, 0]) {
                *value = (word(&table, usize::from(*value) * 8 + column * 2) >> 8) as u8;
            }
        }
        Ok(())
    }
}

impl Layout {
    fn color(self, stored: &[u8]) -> [u8; 4] {
        match self {
            Self::Grey => [stored[0], stored[0], stored[0], 255],
            Self::GreyAlpha => [stored[0], stored[0], stored[0], stored[1]],
            Self::Bgr => [stored[2], stored[1], stored[0], 255],
            Self::Bgra => [stored[2], stored[1], stored[0], stored[3]],
            Self::Rgb555 | Self::Argb1555 => {
                let bits = word(stored, 0);
                let channel = |shift: u16| (((bits >> shift & 31) * 255 + 15) / 31) as u8;
                [channel(10), channel(5), channel(0), if bits >> 15 == 1 { 255 } else { 0 }]
            }
        }
    }
}

impl Extension {
    /// A footer that points at no extension area counts as none, since most readers never look.
    fn read(file: &InputFile) -> Result<Option<Self>> {
        let footer = file.tail(FOOTER_BYTES)?;
        if footer.len() as u64 != FOOTER_BYTES || !footer.ends_with(SIGNATURE) || long(&footer, 0) == 0 {
            return Ok(None);
        }
        let mut area = [0; EXTENSION_BYTES];
        let mut source = file.reader()?;
        let read = source.seek(SeekFrom::Start(long(&footer, 0).into())).and_then(|_| source.read_exact(&mut area));
        if read.is_err() || usize::from(word(&area, 0)) < EXTENSION_BYTES {
            return Ok(None);
        }
        let pixel_width = word(&area, 474);
        let pixel_height = word(&area, 476);
        Ok(Some(Self {
            key_color: long(&area, 470),
            is_square: pixel_width == pixel_height || pixel_width == 0 || pixel_height == 0,
            correction_offset: long(&area, 482),
            attributes: area[494],
        }))
    }
}

/// Undoes the run-length encoding. A packet may run on into the next row.
struct Packets {
    is_encoded: bool,
    pixel_bytes: usize,
    /// The pixels that are left of the current packet.
    left: usize,
    repeated: Option<[u8; 4]>,
}

impl Packets {
    fn read(&mut self, source: &mut impl Read, mut row: &mut [u8]) -> io::Result<()> {
        if !self.is_encoded {
            return source.read_exact(row);
        }
        while !row.is_empty() {
            if self.left == 0 {
                let mut header = [0];
                source.read_exact(&mut header)?;
                self.left = usize::from(header[0] & 0x7f) + 1;
                self.repeated = None;
                if header[0] & 0x80 != 0 {
                    source.read_exact(&mut self.repeated.insert([0; 4])[..self.pixel_bytes])?;
                }
            }
            let count = self.left.min(row.len() / self.pixel_bytes);
            let (part, rest) = row.split_at_mut(count * self.pixel_bytes);
            match &self.repeated {
                Some(pixel) => {
                    for target in part.chunks_exact_mut(self.pixel_bytes) {
                        target.copy_from_slice(&pixel[..self.pixel_bytes]);
                    }
                }
                None => source.read_exact(part)?,
            }
            self.left -= count;
            row = rest;
        }
        Ok(())
    }
}

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

fn long(bytes: &[u8], at: usize) -> u32 {
    u32::from(word(bytes, at)) | u32::from(word(bytes, at + 2)) << 16
}
