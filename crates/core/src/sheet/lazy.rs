//! Images that are decoded when they are needed.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
use image::{GenericImage, RgbaImage};

use crate::error::Result;

/// A file that can decode its frames in any order, on any thread.
#[doc(hidden)]
pub trait FrameSource: Send + Sync {
    fn decode(&self, index: usize) -> Result<Trimmed<'_>>;

    fn overhead(&self) -> Overhead;

    /// The file that messages name.
    fn path(&self) -> &Path;

    /// The normal maps of its frames, at the same indices.
    fn normal_maps(&self) -> Option<Arc<dyn FrameSource>> {
        None
    }
}

/// The most memory that decoding takes, besides the frame itself.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct Overhead {
    /// Bytes that all the frames of one file share.
    pub cache: u64,
    /// Bytes for each decoding thread.
    pub each_thread: u64,
}

impl Overhead {
    /// An overhead that is large enough for both `self` and `other`.
    pub fn max(self, other: Self) -> Self {
        Self { cache: self.cache.max(other.cache), each_thread: self.each_thread.max(other.each_thread) }
    }
}

/// The part of a frame that its file stores. The rest of the frame is transparent.
#[doc(hidden)]
pub struct Trimmed<'a> {
    pub offset: UVec2,
    /// It lies within the frame, and may be empty.
    pub pixels: Cow<'a, RgbaImage>,
    /// What was wrong, if only some of the frame could be read.
    pub damage: Option<String>,
}

impl<'a> Trimmed<'a> {
    pub fn new(offset: UVec2, image: RgbaImage) -> Self {
        Self { offset, pixels: Cow::Owned(image), damage: None }
    }

    pub fn whole(image: RgbaImage) -> Self {
        Self::new(UVec2::ZERO, image)
    }

    /// The whole frame, whose size is `size`.
    pub fn padded(self, size: UVec2) -> Cow<'a, RgbaImage> {
        if UVec2::from(self.pixels.dimensions()) == size {
            return self.pixels;
        }
        let mut image = RgbaImage::new(size.x, size.y);
        if !self.pixels.is_empty() {
            image
                .copy_from(&*self.pixels, self.offset.x, self.offset.y)
                .expect("trimmed pixels lie within their frame");
        }
        Cow::Owned(image)
    }
}

/// What a [`Frame`](super::Frame) can hold as its image.
#[doc(hidden)]
pub trait FrameImage: Sync {
    fn size(&self) -> UVec2;

    fn trimmed(&self) -> Result<Trimmed<'_>>;

    fn overhead(&self) -> Overhead;

    /// The frame's position in its file. Frames decode fastest in that order.
    fn decoding_order(&self) -> usize;

    /// The file that messages name.
    fn path(&self) -> &Path;
}

impl FrameImage for RgbaImage {
    fn size(&self) -> UVec2 {
        self.dimensions().into()
    }

    fn trimmed(&self) -> Result<Trimmed<'_>> {
        Ok(Trimmed { offset: UVec2::ZERO, pixels: Cow::Borrowed(self), damage: None })
    }

    fn overhead(&self) -> Overhead {
        Overhead::default()
    }

    fn decoding_order(&self) -> usize {
        0
    }

    fn path(&self) -> &Path {
        Path::new("an image in memory")
    }
}

/// The image of a frame in a [`LazySheet`](super::LazySheet): its size, and where to read its pixels.
///
/// It is cheap to clone. Two are equal if they refer to the same frame of the same reading of a file.
#[derive(Clone)]
pub struct LazyImage {
    size: UVec2,
    source: Arc<dyn FrameSource>,
    index: usize,
    #[doc(hidden)]
    pub color_key: Option<[u8; 3]>,
}

impl LazyImage {
    #[doc(hidden)]
    pub fn new(size: UVec2, source: Arc<dyn FrameSource>, index: usize) -> Self {
        Self { size, source, index, color_key: None }
    }

    /// A transparent image that takes no memory. Messages name `path`.
    #[doc(hidden)]
    pub fn blank(size: UVec2, path: &Path) -> Self {
        Self::new(size, Arc::new(Blank(path.to_owned())), 0)
    }

    /// The normal map that its file gives it.
    #[doc(hidden)]
    pub fn normal_map(&self) -> Option<Self> {
        Some(Self::new(self.size, self.source.normal_maps()?, self.index))
    }

    /// Its width and height.
    pub fn dimensions(&self) -> (u32, u32) {
        self.size.into()
    }

    /// Reads and decodes its pixels, which have straight alpha.
    ///
    /// # Errors
    /// If the frame is corrupt, or its file has gone or changed size since it was opened.
    pub fn decode(&self) -> Result<RgbaImage> {
        Ok(self.trimmed()?.padded(self.size).into_owned())
    }

    /// A key that equal images share. It is unique for as long as one of those images exists.
    #[doc(hidden)]
    pub fn identity(&self) -> (usize, usize, Option<[u8; 3]>) {
        (Arc::as_ptr(&self.source).addr(), self.index, self.color_key)
    }
}

impl FrameImage for LazyImage {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn trimmed(&self) -> Result<Trimmed<'_>> {
        let mut trimmed = self.source.decode(self.index)?;
        if let Some(key) = self.color_key {
            let pixels = trimmed.pixels.to_mut().pixels_mut();
            for pixel in pixels.filter(|pixel| pixel.0[..3] == key) {
                pixel.0 = [0; 4];
            }
        }
        Ok(trimmed)
    }

    fn overhead(&self) -> Overhead {
        self.source.overhead()
    }

    fn decoding_order(&self) -> usize {
        self.index
    }

    fn path(&self) -> &Path {
        self.source.path()
    }
}

impl PartialEq for LazyImage {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl fmt::Debug for LazyImage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LazyImage").field("size", &self.size).field("path", &self.path()).finish()
    }
}

/// An image that is in memory already.
impl From<RgbaImage> for LazyImage {
    fn from(image: RgbaImage) -> Self {
        Self::new(image.size(), Arc::new(image), 0)
    }
}

impl FrameSource for RgbaImage {
    fn decode(&self, _: usize) -> Result<Trimmed<'_>> {
        self.trimmed()
    }

    fn overhead(&self) -> Overhead {
        Overhead::default()
    }

    fn path(&self) -> &Path {
        FrameImage::path(self)
    }
}

struct Blank(PathBuf);

impl FrameSource for Blank {
    fn decode(&self, _: usize) -> Result<Trimmed<'_>> {
        Ok(Trimmed::whole(RgbaImage::new(0, 0)))
    }

    fn overhead(&self) -> Overhead {
        Overhead::default()
    }

    fn path(&self) -> &Path {
        &self.0
    }
}
