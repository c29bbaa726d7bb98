//! A tile layer from afar: a picture in which each texel is the mean colour of a square of cells.
//!
//! It is made on the CPU, for the cells near the view, whenever the zoom halves or doubles or the view leaves it.

use glam::{Affine2, UVec2, UVec4, Vec2};
use image::RgbaImage;

use super::tile_draw::FarView;
use crate::map::cells::Cells;

/// At a higher level, the sum of a texel's cells could overflow.
const MAX_LEVEL: u32 = 12;

/// A block of texels, each of which stands for `1 << level` cells along each side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Overview {
    level: u32,
    first: UVec2,
    pub size: UVec2,
}

impl Overview {
    /// The texels that cover the visible cells, plus `margin` times the visible size on each side. A texel is at least
    /// a screen pixel wide, to avoid aliasing.
    pub fn around(view: &FarView, margin: f32, cells: UVec2, max_side: u32) -> Self {
        let at = |level: u32, margin: f32| {
            let side = (1 << level) as f32;
            let all = ((cells - 1) >> level) + 1;
            let more = view.visible_cells.size() * margin + side;
            let first = ((view.visible_cells.min - more) / side).as_uvec2().min(all - 1);
            let end = ((view.visible_cells.max + more) / side).ceil().as_uvec2().clamp(first + 1, all);
            Self { level, first, size: end - first }
        };
        let finest = (-view.pixels_per_cell.log2()).ceil() as u32;
        // Half the side leaves room for a margin.
        let level = (finest..MAX_LEVEL).find(|level| at(*level, 0.0).size.max_element() <= max_side / 2);
        at(level.unwrap_or(MAX_LEVEL), margin)
    }

    pub fn contains(self, other: Self) -> bool {
        self.level == other.level
            && self.first.cmple(other.first).all()
            && (self.first + self.size).cmpge(other.first + other.size).all()
    }

    pub fn world_from_texels(self, view: &FarView) -> Affine2 {
        let side = (1 << self.level) as f32;
        view.world_from_cells
            * Affine2::from_scale_angle_translation(Vec2::splat(side), 0.0, self.first.as_vec2() * side)
    }

    /// The texel that contains `cell`, as a block of one texel, and its position in this block.
    pub fn texel_of(self, cell: UVec2) -> Option<(Self, UVec2)> {
        let texel = Self { first: cell >> self.level, size: UVec2::ONE, ..self };
        self.contains(texel).then(|| (texel, texel.first - self.first))
    }

    /// The block's pixels, with premultiplied alpha.
    pub fn picture(self, cells: &Cells) -> RgbaImage {
        let start = self.first << self.level;
        let end = ((self.first + self.size) << self.level).min(cells.size);
        let side = 1_u32 << self.level;
        let shift = 2 * self.level;
        let mut picture = RgbaImage::new(self.size.x, self.size.y);
        let mut sums = vec![UVec4::ZERO; self.size.x as usize];
        for (texels, top) in picture.rows_mut().zip((start.y..).step_by(side as usize)) {
            sums.fill(UVec4::splat((1 << shift) / 2));
            for y in top..end.y.min(top + side) {
                let row = &cells.indices[(y * cells.size.x) as usize..][start.x as usize..end.x as usize];
                for (sum, indices) in sums.iter_mut().zip(row.chunks(side as usize)) {
                    *sum +=
                        indices.iter().filter_map(|index| cells.looks.averages.get(usize::from(*index))).sum::<UVec4>();
                }
            }
            for (texel, sum) in texels.zip(&sums) {
                texel.0 = (sum >> shift).to_array().map(|channel| channel as u8);
            }
        }
        picture
    }
}
