//! The frames of the flipbook pipeline.

use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};

use crate::error::{Cause, Error, Result};
use crate::geom::premultiply;
use crate::sheet::{Frame, Sheet, check_bytes};

/// Whole frames, each on its own layer of a texture array, for
/// [`Canvas::flipbook`](crate::Canvas::flipbook). It is cheap to clone.
///
/// This is the simple way to show a sequence, and the one to read first. Frames of different sizes
/// are centred on array layers (pages) that fit the largest. For many small images, use an [`Atlas`](crate::Atlas).
#[derive(Clone, Debug)]
pub struct Flipbook {
    /// Premultiplied.
    frames: Arc<[Frame]>,
    page: UVec2,
}

impl Flipbook {
    /// A flipbook of all the sheet's frames.
    ///
    /// # Errors
    /// If its pages would take over 4 GiB.
    pub fn new(sheet: Sheet) -> Result<Self> {
        let mut frames = sheet.frames;
        for frame in &mut frames {
            premultiply(&mut frame.image);
        }
        let page = frames.iter().map(Frame::size).fold(UVec2::ONE, UVec2::max);
        let book = Self { frames: frames.into(), page };
        check_bytes(book.page_bytes() * book.frames.len() as u64).map_err(|cause| {
            Error::in_file(
                &book.largest().name,
                Cause::past_limit(format!("on pages of {}x{}, {cause}", page.x, page.y)),
            )
        })?;
        Ok(book)
    }

    /// The width and height of a page, in pixels.
    pub fn size(&self) -> Vec2 {
        self.page.as_vec2()
    }

    pub(crate) fn page(&self) -> UVec2 {
        self.page
    }

    pub(crate) fn page_bytes(&self) -> u64 {
        self.page.as_u64vec2().element_product() * 4
    }

    pub(crate) fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The frame with the longest side. Errors about the page size name this frame.
    pub(crate) fn largest(&self) -> &Frame {
        let longest = self.frames.iter().find(|frame| frame.size().max_element() == self.page.max_element());
        longest.unwrap_or(&self.frames[0])
    }

    /// Identifies this flipbook without keeping it alive.
    pub(crate) fn identity(&self) -> Weak<[Frame]> {
        Arc::downgrade(&self.frames)
    }
}
