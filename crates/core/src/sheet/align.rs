//! Places frames on one canvas so that their pivots coincide.

use glam::{UVec2, Vec2};

use super::limits::MAX_SIDE;
use super::{FrameImage, Sheet};

impl<I: FrameImage> Sheet<I> {
    /// How to place these frames on one canvas so that their pivots coincide: the canvas's size, and each frame's corner
    /// on it. It is `None` if they should be centred instead, since one has no pivot or they are an Aseprite sprite's canvases.
    ///
    /// # Panics
    /// If the sheet lacks one of the frames.
    pub fn align_pivots(&self, indices: &[usize]) -> Option<(UVec2, Vec<UVec2>)> {
        let frames = indices.iter().map(|&index| (self.frames[index].size(), self.frames[index].pivot));
        by_pivots(frames).filter(|_| !self.are_whole_canvases(indices))
    }

    /// Whether these frames are canvases of one size, on which the artist has placed the drawings already.
    #[doc(hidden)]
    pub fn are_whole_canvases(&self, indices: &[usize]) -> bool {
        let size = |index: usize| self.frames[index].size();
        self.source.has_canvases && indices.iter().all(|&index| size(index) == size(indices[0]))
    }
}

/// Takes each frame's size and pivot, and returns the canvas's size and each frame's corner on it. `None` if a frame
/// has no pivot, or a pivot is so far out that the canvas would be too large.
#[doc(hidden)]
pub fn by_pivots(frames: impl Iterator<Item = (UVec2, Option<Vec2>)>) -> Option<(UVec2, Vec<UVec2>)> {
    let with_pivot = |(size, pivot): (UVec2, Option<Vec2>)| {
        let pivot = pivot.filter(|pivot| pivot.is_finite())?;
        Some((size, pivot))
    };
    let frames: Vec<(UVec2, Vec2)> = frames.map(with_pivot).collect::<Option<_>>()?;
    let pivot = frames.iter().map(|(_, pivot)| *pivot).reduce(Vec2::max)?;
    // Corners are whole pixels, so that no frame is resampled.
    let corners: Vec<UVec2> = frames.iter().map(|(_, own)| (pivot - *own).round().as_uvec2()).collect();
    let canvas =
        frames.iter().zip(&corners).map(|((size, _), corner)| corner.saturating_add(*size)).reduce(UVec2::max)?;
    (canvas.max_element() <= MAX_SIDE).then_some((canvas, corners))
}
