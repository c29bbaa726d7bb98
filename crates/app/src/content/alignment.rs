//! Where a clip's frames go, relative to each other.

use std::collections::HashMap;

use kineograph::glam::{UVec2, Vec2};
use kineograph::sheet::LazySheet;

#[derive(Default)]
pub struct Alignment {
    /// The size that holds every frame.
    pub size: Vec2,
    /// By frame index, the top-left corner that lines up the frame's pivot. Frames with no entry are centred.
    corners: HashMap<usize, Vec2>,
}

impl Alignment {
    pub fn new(sheet: &LazySheet, frames: &[usize]) -> Self {
        let sizes = frames.iter().map(|&frame| UVec2::from(sheet.frames()[frame].image.dimensions()));
        let (size, corners) =
            sheet.align_pivots(frames).unwrap_or_else(|| (sizes.fold(UVec2::ONE, UVec2::max), Vec::new()));
        Self {
            size: size.as_vec2(),
            corners: frames.iter().copied().zip(corners.into_iter().map(UVec2::as_vec2)).collect(),
        }
    }

    /// Returns the size of the box to centre on screen, and the frame's top-left corner within that box.
    pub fn place(&self, frame: usize, size: Vec2) -> (Vec2, Vec2) {
        self.corners.get(&frame).map_or((size, Vec2::ZERO), |corner| (self.size, *corner))
    }
}
