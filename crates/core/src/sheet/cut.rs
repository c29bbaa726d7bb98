//! Cuts a sheet's single image into frames.

use glam::UVec2;
use image::RgbaImage;

use super::grid::Cut;
use super::{DEFAULT_DURATION, Format, Frame, Grid, Sheet, Source};
use crate::anim::{Clip, Timing};
use crate::error::{Cause, Error, Result, Warning};

impl Sheet {
    /// Cuts the sheet's single image into frames, row by row. Empty cells are kept, and pixels left over at the edges
    /// are dropped with a warning. The new sheet has no pivots, rectangles or clips but `all`, so set those afterwards.
    ///
    /// A grid from [`Grid::detect`] differs: the empty cells at the end of each row are left out, and if there are
    /// several rows, they become the clips `row 1`, `row 2` and so on.
    ///
    /// # Errors
    /// If the sheet has several frames already, or the grid does not fit the image.
    #[doc(alias = "slice", alias = "split")]
    pub fn cut(&self, grid: Grid) -> Result<Self> {
        self.cut_by(|image| grid.cut(image))
    }

    /// Cuts the sheet's single image into a frame for each island of pixels, for a sheet that has no grid. Small bits
    /// join the island that they are near. Frames are in reading order, and rows become clips as in [`cut`](Self::cut).
    ///
    /// # Errors
    /// If the sheet has several frames already, or the image has only background.
    #[doc(alias = "connected components", alias = "auto slice")]
    pub fn cut_islands(&self) -> Result<Self> {
        self.cut_by(Cut::islands)
    }

    fn cut_by(&self, cut: impl FnOnce(&RgbaImage) -> Result<Cut, Cause>) -> Result<Self> {
        let [source] = self.frames.as_slice() else {
            let count = self.frames.len();
            return Err(Error::invalid(format!("a grid cuts a single image, but this sheet has {count} frames")));
        };
        let Cut { cells, rows, has_clips, warning } =
            cut(&source.image).map_err(|cause| Error::in_file(&source.name, cause))?;
        let (corners, cells): (Vec<UVec2>, Vec<RgbaImage>) = cells.into_iter().unzip();
        let frames =
            cells.into_iter().enumerate().map(|(index, cell)| Frame::new(format!("{} {index}", source.name), cell));
        let mut sheet = Self::new(frames)?;
        sheet.rows = rows;
        sheet.mipmaps = self.mipmaps;
        let corners = corners.into_iter().map(Some).collect();
        sheet.source = Source { format: Format::Grid, corners, has_canvases: false, ..self.source.clone() };
        if let [whole] = &self.extras.normals[..] {
            sheet.cut_normals(&whole.decode()?);
        }
        if let Some(warning) = warning {
            sheet.source.warnings.push(Warning::new(&source.name, warning));
        }
        if has_clips {
            for (number, frames) in sheet.rows.animations() {
                sheet.clips.0.push((format!("row {number}"), Clip::new(frames, Timing::Each(DEFAULT_DURATION))?));
            }
        }
        Ok(sheet)
    }
}
