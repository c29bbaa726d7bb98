//! An animation as a list of patches, each of which is painted onto a canvas in turn, as a browser does.

use std::io::{self, Read};
use std::ops::Range;
use std::time::Duration;

use glam::UVec2;
use image::{ImageFormat, RgbaImage};

use crate::anim::Repeat;
use crate::error::Cause;
use crate::files::TRUNCATED;
use crate::read::images::decoder::image_error;
use crate::sheet::check_count;

/// Decodes a patch from its bytes. The flag says whether all of its pixels were there.
pub(super) type Codec = Box<dyn Fn(&Patch, &[u8]) -> Result<(RgbaImage, bool), Cause> + Send + Sync>;

/// A parsed file, whose pixels have not been read yet.
pub(super) struct Animation {
    pub size: UVec2,
    pub repeat: Repeat,
    pub has_non_srgb_profile: bool,
    pub patches: Vec<Patch>,
    pub codec: Codec,
    /// What stopped the parser before the file's end. The patches before it are whole.
    pub fault: Option<Cause>,
}

/// One stored frame, which covers a rectangle of the canvas.
pub(super) struct Patch {
    pub corner: UVec2,
    pub size: UVec2,
    pub delay: Duration,
    /// Whether it is blended over the canvas instead of replacing its pixels.
    pub blends: bool,
    pub disposal: Disposal,
    /// Where it is in the file.
    pub bytes: Range<u64>,
    /// The transparent index of a GIF's palette.
    pub transparent: Option<u8>,
}

/// What happens to a patch's rectangle after its frame has been shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Disposal {
    Keep,
    Clear,
    Restore,
}

impl Animation {
    pub fn new(size: UVec2, codec: Codec) -> Self {
        Self { size, repeat: Repeat::ONCE, has_non_srgb_profile: false, patches: Vec::new(), codec, fault: None }
    }

    pub fn push(&mut self, patch: Patch) -> Result<(), Cause> {
        check_count(self.patches.len() + 1)?;
        self.patches.push(patch);
        Ok(())
    }

    /// Like [`push`](Self::push), for formats in which a patch must lie within the canvas.
    pub fn push_inside(&mut self, patch: Patch) -> Result<(), Cause> {
        if patch.size.min_element() == 0 || patch.corner.saturating_add(patch.size).cmpgt(self.size).any() {
            let index = self.patches.len();
            return Err(Cause::corrupt(format!("it is corrupt: frame {index} lies outside the image")));
        }
        self.push(patch)
    }
}

impl Patch {
    pub fn covers(&self, canvas: UVec2) -> bool {
        self.corner == UVec2::ZERO && self.size.cmpge(canvas).all()
    }

    pub fn paint(&self, canvas: &mut RgbaImage, image: &RgbaImage) {
        let rows = image.as_raw().as_chunks::<4>().0.chunks(image.width().max(1) as usize);
        for (dst, src) in self.rows_in(canvas).zip(rows) {
            if self.blends {
                for (dst, src) in dst.iter_mut().zip(src) {
                    *dst = over(*dst, *src);
                }
            } else {
                dst.copy_from_slice(&src[..dst.len()]);
            }
        }
    }

    pub fn clear(&self, canvas: &mut RgbaImage) {
        for row in self.rows_in(canvas) {
            row.fill([0; 4]);
        }
    }

    fn rows_in<'a>(&self, canvas: &'a mut RgbaImage) -> impl Iterator<Item = &'a mut [[u8; 4]]> + use<'a> {
        let width = canvas.width();
        let columns = self.corner.x.min(width) as usize..(self.corner.x + self.size.x).min(width) as usize;
        let rows = canvas.as_chunks_mut().0.chunks_mut(width as usize);
        rows.skip(self.corner.y as usize).take(self.size.y as usize).map(move |row| &mut row[columns.clone()])
    }
}

/// Source-over blending with straight alpha. It rounds only once, so opaque stays opaque.
fn over(dst: [u8; 4], src: [u8; 4]) -> [u8; 4] {
    match src[3] {
        0 => dst,
        255 => src,
        alpha => {
            let top = u32::from(alpha) * 255;
            let bottom = u32::from(dst[3]) * u32::from(255 - alpha);
            let total = top + bottom;
            let mix = |at: usize| ((u32::from(src[at]) * top + u32::from(dst[at]) * bottom + total / 2) / total) as u8;
            [mix(0), mix(1), mix(2), ((total + 127) / 255) as u8]
        }
    }
}

/// The next `N` bytes of a file.
pub(super) fn take<const N: usize>(source: &mut impl Read) -> Result<[u8; N], Cause> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes).map_err(read_error)?;
    Ok(bytes)
}

/// The next `length` bytes. Memory grows with the real data, so a false length allocates nothing.
pub(super) fn take_vec(source: &mut impl Read, length: u64) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::with_capacity(length.min(1 << 20) as usize);
    source.take(length).read_to_end(&mut bytes)?;
    if (bytes.len() as u64) < length { Err(Cause::corrupt(TRUNCATED)) } else { Ok(bytes) }
}

pub(super) fn read_error(error: io::Error) -> Cause {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Cause::corrupt(TRUNCATED).with_source(error),
        _ => error.into(),
    }
}

/// Decodes a patch that has been wrapped as a still image. It is an error if the decoded image has another size.
pub(super) fn decode_wrapped(bytes: Vec<u8>, format: ImageFormat, size: UVec2) -> Result<(RgbaImage, bool), Cause> {
    let mut reader = image::ImageReader::with_format(io::Cursor::new(bytes), format);
    let mut limits = image::Limits::no_limits();
    limits.max_image_width = Some(size.x);
    limits.max_image_height = Some(size.y);
    reader.limits(limits);
    match reader.decode().map(image::DynamicImage::into_rgba8) {
        Ok(image) if UVec2::from(image.dimensions()) == size => Ok((image, true)),
        Ok(_) | Err(image::ImageError::Limits(_)) => Err(Cause::corrupt("it is not of the size that it states")),
        Err(other) => Err(image_error(other)),
    }
}
