//! One image of a sheet, with its pivot and its named rectangles.

use glam::{UVec2, Vec2};
use image::RgbaImage;

use super::lazy::{FrameImage, LazyImage};
use crate::geom::Rect;

/// One image of a [`Sheet`](super::Sheet).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame<I = RgbaImage> {
    /// Its name in messages, which is usually the name of its file.
    pub name: String,
    /// Its pixels, with straight alpha.
    pub image: I,
    /// The point that a sprite places at its position and rotates about, such as a character's feet.
    #[doc(alias = "anchor", alias = "origin")]
    pub pivot: Option<Vec2>,
    /// Named rectangles, such as hitboxes, in the frame's pixels. The centre of a nine-slice is `center`, or
    /// `NAME.center` for Aseprite's slice `NAME`.
    #[doc(alias = "slices", alias = "hitboxes")]
    pub rects: Vec<(String, Rect)>,
}

impl Frame {
    /// A frame with no pivot and no named rectangles.
    pub fn new(name: impl Into<String>, image: RgbaImage) -> Self {
        Self::of(name, image)
    }
}

#[doc(hidden)]
pub type LazyFrame = Frame<LazyImage>;

impl<I> Frame<I> {
    #[doc(hidden)]
    pub fn of(name: impl Into<String>, image: I) -> Self {
        Self { name: name.into(), image, pivot: None, rects: Vec::new() }
    }

    /// The same name, pivot and rectangles, with another image.
    #[doc(hidden)]
    pub fn with_image<J>(&self, image: J) -> Frame<J> {
        Frame { name: self.name.clone(), image, pivot: self.pivot, rects: self.rects.clone() }
    }

    #[doc(hidden)]
    pub fn size(&self) -> UVec2
    where
        I: FrameImage,
    {
        self.image.size()
    }
}
