//! A sheet's normal map, which goes wherever its frames go.

use glam::UVec2;
use image::{RgbaImage, imageops};

use super::{FrameImage, LazySheet, Sheet};
use crate::error::{Result, require};

impl<I: FrameImage> Sheet<I> {
    /// Gives each frame the frame of the same index as its normal map. Cutting the sheet cuts that too, and a packed export
    /// writes it in the same layout.
    ///
    /// # Errors
    /// If the two differ in the number or the sizes of their frames.
    pub fn set_normal_map(&mut self, normals: impl Into<LazySheet>) -> Result<()> {
        let normals = normals.into().frames;
        let count = self.frames.len();
        require!(normals.len() == count, "the normal map has {} frames, but its sheet has {count}", normals.len());
        for (own, normal) in self.frames.iter().zip(&normals) {
            let [size, wanted] = [normal.size(), own.size()].map(|UVec2 { x, y }| format!("{x}x{y}"));
            require!(size == wanted, "the normal map of {:?} is {size}, but must be {wanted}", own.name);
        }
        self.extras.normals = normals.into_iter().map(|frame| frame.image).collect();
        Ok(())
    }

    /// The frames of its normal map, if it has one. Load them with `Import::load`, for `Atlas::set_companions`.
    pub fn normal_map(&self) -> Option<LazySheet> {
        let frames = self.frames.iter().zip(&self.extras.normals);
        LazySheet::of(frames.map(|(frame, normal)| frame.with_image(normal.clone())).collect()).ok()
    }

    /// Cuts the normal map of the image that the frames were cut from.
    pub(super) fn cut_normals(&mut self, whole: &RgbaImage) {
        for (frame, corner) in self.frames.iter().zip(self.source.corners.iter().flatten()) {
            let size = frame.size();
            self.extras.normals.push(imageops::crop_imm(whole, corner.x, corner.y, size.x, size.y).to_image().into());
        }
    }
}
