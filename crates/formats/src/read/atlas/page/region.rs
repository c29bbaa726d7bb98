//! One frame's rectangle on a page, with the packer's trimming and rotation.

use std::time::Duration;

use glam::{BVec2, IVec2, UVec2, Vec2, Vec4};

use crate::error::Cause;
use crate::geom::Rect;
use crate::sheet::DEFAULT_DURATION;

#[derive(Clone)]
pub struct Region {
    pub name: String,
    /// Its position among its page's entries, counting those that were left out.
    pub position: usize,
    /// Its top-left corner on the page.
    pub corner: IVec2,
    /// The trimmed size, before the packer rotated it.
    pub size: IVec2,
    /// How many quarter turns clockwise make the stored pixels upright.
    pub quarter_turns: u8,
    /// Where the trimmed pixels go in the untrimmed frame, whose size is `full_size`.
    pub offset: IVec2,
    pub full_size: IVec2,
    /// Mirrors the whole frame, after the trimmed pixels are placed in it.
    pub flip: BVec2,
    /// Multiplies its red, green, blue and alpha.
    pub tint: Vec4,
    /// The corner of the frame that the file states, within a frame that has grown to hold an overhang.
    pub origin: IVec2,
    /// Its polygon in the untrimmed frame, if it has one. Pixels outside the polygon belong to other regions.
    pub triangles: Vec<[Vec2; 3]>,
    pub pivot: Option<Vec2>,
    pub rects: Vec<(String, Rect)>,
    pub duration: Duration,
    /// The clip that it belongs to, and its index in that clip.
    pub series: Option<(String, i32)>,
}

impl Region {
    /// An upright, untrimmed region with no name.
    pub fn new(corner: IVec2, size: IVec2) -> Self {
        Self {
            name: String::new(),
            position: 0,
            corner,
            size,
            quarter_turns: 0,
            offset: IVec2::ZERO,
            full_size: size,
            flip: BVec2::FALSE,
            tint: Vec4::ONE,
            origin: IVec2::ZERO,
            triangles: Vec::new(),
            pivot: None,
            rects: Vec::new(),
            duration: DEFAULT_DURATION,
            series: None,
        }
    }

    /// The size of its frame. An image that was trimmed to nothing becomes one transparent pixel.
    pub fn check(&self) -> Result<UVec2, Cause> {
        match [self.size, self.full_size].into_iter().find(|size| size.min_element() < 0) {
            Some(IVec2 { x, y }) => Err(Cause::corrupt(format!("its size is {x}x{y}, which is negative"))),
            None => Ok(self.full_size.max(IVec2::ONE).as_uvec2()),
        }
    }

    /// Its size on the page.
    pub fn stored_size(&self) -> IVec2 {
        if self.quarter_turns.is_multiple_of(2) { self.size } else { IVec2::new(self.size.y, self.size.x) }
    }

    /// Where the trimmed pixels are in the frame once it is flipped.
    pub fn flipped_offset(&self) -> IVec2 {
        IVec2::select(self.flip, self.full_size - self.offset - self.size, self.offset)
    }
}

/// The part of a frame inside these borders: left, top, right and bottom.
pub fn within_borders(size: IVec2, [left, top, right, bottom]: [i32; 4]) -> Rect {
    Rect { min: IVec2::new(left, top).as_vec2(), max: (size - IVec2::new(right, bottom)).as_vec2() }
}
