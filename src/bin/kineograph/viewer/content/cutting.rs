//! The ways to cut one picture into frames.

use kineograph::{Grid, Result, Sheet};

#[derive(Clone, Copy)]
pub enum Cutting {
    Grid(Grid),
    /// By the grid that is found in the picture, of which at most this many cells are taken.
    Detect(Option<usize>),
    Islands,
}

impl Cutting {
    /// A picture in which no grid is found stays whole.
    pub fn apply(self, sheet: Sheet) -> Result<Sheet> {
        match self {
            Self::Grid(grid) => sheet.cut(grid),
            Self::Detect(count) => match Grid::detect(&sheet.frames()[0].image, &sheet.frames()[0].name) {
                Some(grid) => sheet.cut(count.map_or(grid, |count| grid.count(count))),
                None => Ok(sheet),
            },
            Self::Islands => sheet.cut_islands(),
        }
    }
}
