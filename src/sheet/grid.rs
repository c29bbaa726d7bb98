//! Cuts an image into rows and columns of cells.

use glam::UVec2;
use image::RgbaImage;

use super::limits::{MAX_FRAMES, check_count, check_size};
use crate::error::Cause;

/// Where the cells of a sprite sheet are, for [`Sheet::cut`](crate::Sheet::cut).
///
/// anim8's `newGrid(w, h, .., left, top, border)` is
/// `Grid::new(w, h).offset(left + border, top + border).spacing(border)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[doc(alias = "SpriteGrid", alias = "TextureAtlasLayout")]
pub struct Grid {
    cell: UVec2,
    offset: UVec2,
    margin: u32,
    spacing: u32,
    count: Option<usize>,
}

impl Grid {
    /// Cells of this size, side by side from the top-left corner.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { cell: UVec2::new(width, height), offset: UVec2::ZERO, margin: 0, spacing: 0, count: None }
    }

    /// Skips this many pixels at the left and the top.
    pub const fn offset(mut self, x: u32, y: u32) -> Self {
        self.offset = UVec2::new(x, y);
        self
    }

    /// Skips this many pixels before the first column and row, after the offset. A margin on the far
    /// sides is not required: every cell that fits in the image counts.
    pub const fn margin(mut self, margin: u32) -> Self {
        self.margin = margin;
        self
    }

    /// Leaves this many pixels between cells.
    pub const fn spacing(mut self, spacing: u32) -> Self {
        self.spacing = spacing;
        self
    }

    /// Takes only the first `count` cells.
    pub const fn count(mut self, count: usize) -> Self {
        self.count = Some(count);
        self
    }

    /// Returns the number of columns, and the image of each cell.
    pub(super) fn cut(self, image: &RgbaImage) -> Result<(usize, Vec<RgbaImage>), Cause> {
        check_size(self.cell).map_err(|cause| cause.for_argument().prefixed("a grid's cell: "))?;
        let (width, height) = image.dimensions();
        let first = self.offset.saturating_add(UVec2::splat(self.margin));
        let pitch = self.cell.as_u64vec2() + u64::from(self.spacing);
        let space = UVec2::new(width, height).saturating_sub(first).as_u64vec2();
        let fitting = (space + u64::from(self.spacing)) / pitch;
        let available = fitting.element_product() as usize;
        let description = format!("cells of {}x{} from ({}, {})", self.cell.x, self.cell.y, first.x, first.y);
        let count = self.count.unwrap_or(available);
        if available == 0 {
            return Err(Cause::invalid_input(format!("no {description} fit in the {width}x{height} image")));
        }
        if count == 0 || count > available {
            return Err(Cause::invalid_input(format!(
                "the count is {count}, but 1 to {available} {description} fit in the {width}x{height} image"
            )));
        }
        if count > MAX_FRAMES {
            return Err(Cause::past_limit(format!("{count} {description} are over the limit of {MAX_FRAMES}")));
        }
        let cells = (0..count as u64).map(|index| {
            let corner = first + (glam::u64vec2(index % fitting.x, index / fitting.x) * pitch).as_uvec2();
            image::imageops::crop_imm(image, corner.x, corner.y, self.cell.x, self.cell.y).to_image()
        });
        Ok((fitting.x as usize, cells.collect()))
    }
}

/// The indices that `spec` names, among `count` cells in rows of `columns`.
pub(super) fn cells(spec: &str, columns: usize, count: usize) -> Result<Vec<usize>, Cause> {
    let parts: Vec<&str> = spec.split(',').collect();
    let (pairs, []) = parts.as_chunks() else {
        return Err(Cause::invalid_input("expected columns and then rows, such as 1-8,1"));
    };
    let mut indices = Vec::new();
    for [column_range, row_range] in pairs {
        let column_range = range(column_range, "column", columns)?;
        for row in range(row_range, "row", count.div_ceil(columns))? {
            for column in &column_range {
                let index = (row - 1) * columns + column - 1;
                if index >= count {
                    return Err(Cause::invalid_input(format!(
                        "column {column} of row {row} is past the last of the {count} cells"
                    )));
                }
                indices.push(index);
            }
            check_count(indices.len())?;
        }
    }
    Ok(indices)
}

fn range(text: &str, what: &str, last: usize) -> Result<Vec<usize>, Cause> {
    let number = |part: &str| {
        let parsed = part.trim().parse().ok().filter(|number| (1..=last).contains(number));
        parsed.ok_or_else(|| Cause::invalid_input(format!("{:?} is not a {what} from 1 to {last}", part.trim())))
    };
    let (from, to) = text.split_once('-').unwrap_or((text, text));
    let (from, to) = (number(from)?, number(to)?);
    Ok(if from <= to { (from..=to).collect() } else { (to..=from).rev().collect() })
}
