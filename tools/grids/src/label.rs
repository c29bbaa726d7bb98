//! What the right answer for a picture is.

use glam::UVec2;
use image::RgbaImage;
use kineograph_core::sheet::grid_fitting::Layout;

/// A picture with its right answer.
pub struct Picture {
    pub image: RgbaImage,
    pub label: Label,
}

pub enum Label {
    /// It must not be cut.
    Whole,
    /// Only the size of its cells is known.
    Cell(UVec2),
    /// It has exactly these cells.
    Exact(Layout),
    /// It has these cells, but its gutters look like the background in them. So a cell may include its gutter.
    Loose(Layout),
}

impl Label {
    pub fn accepts(&self, found: Layout) -> bool {
        let is_cut = found.count != UVec2::ONE;
        match self {
            Self::Whole => !is_cut,
            Self::Cell(cell) => is_cut && found.cell == *cell,
            Self::Exact(layout) => is_cut && found.cell == layout.cell && contains(found, *layout),
            Self::Loose(layout) => is_cut && contains(found, *layout),
        }
    }
}

/// Whether each cell of `inner` lies within the matching cell of `outer`.
fn contains(outer: Layout, inner: Layout) -> bool {
    let has_same_pitch = (outer.cell + outer.spacing).cmpeq(inner.cell + inner.spacing);
    let is_single = inner.count.cmpeq(UVec2::ONE);
    (has_same_pitch | is_single).all()
        && outer.count.cmpge(inner.count).all()
        && outer.offset.cmple(inner.offset).all()
        && (outer.offset + outer.cell).cmpge(inner.offset + inner.cell).all()
}
