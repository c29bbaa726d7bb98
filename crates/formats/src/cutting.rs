//! The ways to cut one picture into frames.

use glam::UVec2;

use crate::error::{Error, Remedy, Result, require};
use crate::memory::Need;
use crate::read::{Import, decoded_bytes};
use crate::sheet::{FrameImage, Grid, LazySheet, Sheet};

/// How a picture is cut, as a project file or the program's flags say it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutting {
    /// Into cells whose `size` is in pixels.
    Cells(Cells),
    /// Into cells whose `size` is the number of columns and rows.
    Divide(Cells),
    /// By the grid that is [found](Grid::detect) in the picture, of which at most this many cells are taken.
    Detect(Option<usize>),
    /// Into its [islands](Sheet::cut_islands) of pixels.
    Islands,
}

/// The numbers of a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// Its meaning depends on the [`Cutting`].
    pub size: UVec2,
    /// The pixels before the first column and row.
    pub margin: UVec2,
    /// The pixels between cells.
    pub spacing: UVec2,
    /// How many cells are taken; all by default.
    pub count: Option<usize>,
    /// As [`Grid::rows_as_clips`].
    pub rows_are_clips: bool,
}

impl Cutting {
    #[cfg(feature = "project")]
    pub(crate) fn makes_row_clips(self) -> bool {
        match self {
            Self::Cells(cells) | Self::Divide(cells) => cells.rows_are_clips,
            Self::Detect(_) | Self::Islands => true,
        }
    }

    /// Its grid for this picture. It is `None` for islands, or if no grid is found.
    pub fn grid(self, picture: &Sheet) -> Option<Grid> {
        let picture = &picture.frames()[0];
        match self {
            Self::Cells(cells) => Some(cells.space_out(Grid::new(cells.size.x, cells.size.y))),
            Self::Divide(cells) => Some(cells.space_out(Grid::divide(cells.size.x, cells.size.y))),
            Self::Detect(count) => {
                Grid::detect(&picture.image, &picture.name).map(|grid| count.map_or(grid, |count| grid.count(count)))
            }
            Self::Islands => None,
        }
    }

    /// Decodes a picture, and cuts it. One in which no grid is found stays whole.
    ///
    /// # Errors
    /// If it has several frames already, the grid does not fit, or it needs more memory than `import` allows.
    pub fn apply(self, import: &Import, picture: LazySheet) -> Result<LazySheet> {
        let count = picture.frames.len();
        require!(count == 1, "a grid cuts a single image, but this sheet has {count} frames");
        // The picture, its frames and, for islands, a label for each pixel.
        let copies = if self == Self::Islands { 3 } else { 2 } + 2 * picture.extras.normals.len() as u64;
        let image = &picture.frames[0].image;
        let need = Need::kept(copies * decoded_bytes(image.size()));
        need.check(import.max_bytes, Remedy::MaxBytes).map_err(|cause| Error::in_file(image.path(), cause))?;
        let picture = import.load(picture)?;
        let cut = match (self, self.grid(&picture)) {
            (Self::Islands, _) => picture.cut_islands()?,
            (_, Some(grid)) => picture.cut(grid)?,
            (_, None) => picture,
        };
        Ok(cut.into())
    }
}

impl Cells {
    fn space_out(self, grid: Grid) -> Grid {
        let shared = self.margin.min_element();
        let grid = grid.margin(shared).offset(self.margin.x - shared, self.margin.y - shared);
        let grid = grid.spacing(self.spacing.x, self.spacing.y);
        let grid = if self.rows_are_clips { grid.rows_as_clips() } else { grid };
        self.count.map_or(grid, |count| grid.count(count))
    }
}
