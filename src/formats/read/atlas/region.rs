//! One frame's rectangle on a page, and how to undo the packer's trimming and rotation.

use std::time::Duration;

use glam::{BVec2, IVec2, UVec2, Vec2};
use image::{RgbaImage, imageops};

use crate::error::Cause;
use crate::geom::Rect;
use crate::sheet::{DEFAULT_DURATION, Frame};

pub(super) struct Region {
    pub name: String,
    /// Its top-left corner on the page.
    pub corner: IVec2,
    /// The trimmed size, before the packer rotated it.
    pub size: IVec2,
    /// How many quarter turns clockwise make the stored pixels upright.
    pub quarter_turns: u8,
    /// Where the trimmed pixels go in the untrimmed frame, whose size is `full_size`.
    pub offset: IVec2,
    pub full_size: IVec2,
    pub flip: BVec2,
    /// Its polygon in the untrimmed frame, if it has one. Pixels outside the polygon belong to other regions.
    pub triangles: Vec<[Vec2; 3]>,
    pub pivot: Option<Vec2>,
    pub rects: Vec<(String, Rect)>,
    pub duration: Duration,
    /// The clip that it belongs to, and its index in that clip.
    pub series: Option<(String, i32)>,
}

impl Region {
    /// An upright, untrimmed region.
    pub fn new(name: String, corner: IVec2, size: IVec2) -> Self {
        Self {
            name,
            corner,
            size,
            quarter_turns: 0,
            offset: IVec2::ZERO,
            full_size: size,
            flip: BVec2::FALSE,
            triangles: Vec::new(),
            pivot: None,
            rects: Vec::new(),
            duration: DEFAULT_DURATION,
            series: None,
        }
    }

    /// A region as Starling and DragonBones describe it. `stored` is its size on the page, where a rotated region
    /// lies a quarter turn clockwise. `frame` is the untrimmed frame's corner, relative to the trimmed pixels, and
    /// its size.
    pub fn starling(name: String, corner: IVec2, (stored, rotated): (IVec2, bool), frame: (IVec2, IVec2)) -> Self {
        let mut region = Self::new(name, corner, if rotated { IVec2::new(stored.y, stored.x) } else { stored });
        region.quarter_turns = if rotated { 3 } else { 0 };
        if frame.1.min_element() > 0 {
            (region.offset, region.full_size) = (-frame.0, frame.1);
        }
        region
    }

    /// The size of its frame. An image that was trimmed to nothing becomes one transparent pixel.
    pub fn check(&self) -> Result<UVec2, Cause> {
        match [self.size, self.full_size].into_iter().find(|size| size.min_element() < 0) {
            Some(IVec2 { x, y }) => Err(Cause::corrupt(format!("its size is {x}x{y}, which is negative"))),
            None => Ok(self.full_size.max(IVec2::ONE).as_uvec2()),
        }
    }

    /// Its frame, and whether any visible pixels were cropped. `None` if the region reaches outside the page.
    pub fn cut(&self, page: &RgbaImage, premultiplied: bool) -> Option<(Frame, bool)> {
        let stored =
            if self.quarter_turns.is_multiple_of(2) { self.size } else { IVec2::new(self.size.y, self.size.x) };
        let on_page =
            self.corner.min_element() >= 0 && (self.corner + stored).as_uvec2().cmple(page.dimensions().into()).all();
        if !on_page && stored.min_element() > 0 {
            return None;
        }
        let size = self.check().ok()?;
        let mut image = RgbaImage::new(size.x, size.y);
        let mask = (!self.triangles.is_empty()).then(|| self.mask(size));
        let (last, mut cropped) = (self.size - 1, false);
        let rows = if self.size.x == 0 { 0 } else { self.size.y };
        for (x, y) in (0..rows).flat_map(|y| (0..self.size.x).map(move |x| (x, y))) {
            let from = match self.quarter_turns {
                0 => IVec2::new(x, y),
                1 => IVec2::new(y, last.x - x),
                2 => IVec2::new(last.x - x, last.y - y),
                _ => IVec2::new(last.y - y, x),
            };
            let pixel = page[(self.corner + from).as_uvec2().into()].0;
            // Negative coordinates wrap around to large ones, which are out of bounds too.
            let to = (self.offset + IVec2::new(x, y)).as_uvec2();
            match image.get_pixel_mut_checked(to.x, to.y) {
                Some(_) if mask.as_ref().is_some_and(|mask| !mask[(to.y * size.x + to.x) as usize]) => {}
                Some(target) => target.0 = if premultiplied { unpremultiply(pixel) } else { pixel },
                None => cropped |= pixel[3] != 0,
            }
        }
        if self.flip.x {
            imageops::flip_horizontal_in_place(&mut image);
        }
        if self.flip.y {
            imageops::flip_vertical_in_place(&mut image);
        }
        Some((Frame { name: self.name.clone(), image, pivot: self.pivot, rects: self.rects.clone() }, cropped))
    }

    /// For each pixel, whether its centre is inside a triangle or on its edge.
    fn mask(&self, size: UVec2) -> Vec<bool> {
        let mut mask = vec![false; size.element_product() as usize];
        // Test only the trimmed rectangle, since the frame may be far larger.
        let [first, end] = [self.offset, self.offset + self.size].map(|at| at.max(IVec2::ZERO).as_uvec2().min(size));
        for &[a, b, c] in self.triangles.iter().filter(|[a, b, c]| (b - a).perp_dot(c - a) != 0.0) {
            let (min, max) = (a.min(b).min(c).as_uvec2().max(first), a.max(b).max(c).ceil().as_uvec2().min(end));
            for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
                let center = UVec2::new(x, y).as_vec2() + 0.5;
                let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(center - from));
                let inside = sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0);
                mask[(y * size.x + x) as usize] |= inside;
            }
        }
        mask
    }
}

fn unpremultiply([r, g, b, alpha]: [u8; 4]) -> [u8; 4] {
    let divide = |value: u8| (u32::from(value) * 255 + u32::from(alpha) / 2).checked_div(alpha.into());
    let [r, g, b] = [r, g, b].map(|value| divide(value).map_or(0, |value| value.min(255) as u8));
    [r, g, b, alpha]
}

/// The part of a frame inside these borders: left, top, right and bottom.
pub(super) fn within_borders(size: IVec2, [left, top, right, bottom]: [i32; 4]) -> Rect {
    Rect { min: IVec2::new(left, top).as_vec2(), max: (size - IVec2::new(right, bottom)).as_vec2() }
}
