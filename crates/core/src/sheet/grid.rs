//! Cuts an image into rows and columns of cells.

use std::ops::Range;

use glam::{U64Vec2, UVec2};
use image::RgbaImage;

use super::detect::{self, Background, Layout};
use super::limits::{FRAME_OVERHEAD_BYTES, MAX_FRAMES, check_available, check_size};
use super::rows::Rows;
use crate::error::Cause;
use crate::geom::Rect;

/// Where the cells of a sprite sheet are, for [`Sheet::cut`](crate::Sheet::cut).
///
/// anim8's `newGrid(w, h, .., left, top, border)` is
/// `Grid::new(w, h).offset(left + border, top + border).spacing(border, border)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[doc(alias = "SpriteGrid", alias = "TextureAtlasLayout")]
pub struct Grid {
    cell: Cell,
    offset: UVec2,
    margin: u32,
    spacing: UVec2,
    count: Option<usize>,
    rows_are_clips: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cell {
    Size(UVec2),
    /// The size that gives these columns and rows.
    Fitted(UVec2),
    /// A size that was found in an image, with its columns and rows.
    Detected(UVec2, UVec2),
}

/// Where a grid's cells are in an image.
struct Cells {
    size: UVec2,
    /// The top-left corner of each cell.
    rows: Vec<Vec<UVec2>>,
    /// The bottom-right corner of the last cell that fits.
    end: UVec2,
}

/// An image's cells.
pub(super) struct Cut {
    /// Each with its top-left corner in the image.
    pub cells: Vec<(UVec2, RgbaImage)>,
    pub rows: Rows,
    /// Whether each row is an animation.
    pub has_clips: bool,
    pub warning: Option<String>,
}

impl Grid {
    /// Cells of this size, side by side from the top-left corner.
    pub const fn new(width: u32, height: u32) -> Self {
        Self::of(Cell::Size(UVec2::new(width, height)))
    }

    const fn of(cell: Cell) -> Self {
        Self { cell, offset: UVec2::ZERO, margin: 0, spacing: UVec2::ZERO, count: None, rows_are_clips: false }
    }

    /// This many columns and rows, whose cells are as large as fits. A margin is then on all four sides.
    #[doc(alias = "hframes", alias = "vframes")]
    pub const fn divide(columns: u32, rows: u32) -> Self {
        Self::of(Cell::Fitted(UVec2::new(columns, rows)))
    }

    /// Finds the cell size, the margin and the spacing from an image's pixels, and from hints in its file name, as in
    /// `hero_32x48.png` and `run_strip8.png`. It is `None` for an image of a single sprite.
    ///
    /// ```
    /// # use kineograph_core as kineograph;
    /// use kineograph::image::{Rgba, RgbaImage};
    /// use kineograph::{Frame, Grid, Sheet};
    ///
    /// // Eight squares in a row, each in the middle of a 64x64 cell.
    /// let is_inside = |coordinate: u32| (16..48).contains(&(coordinate % 64));
    /// let image = RgbaImage::from_fn(512, 64, |x, y| Rgba([if is_inside(x) && is_inside(y) { 255 } else { 0 }; 4]));
    ///
    /// let grid = Grid::detect(&image, "run_strip8.png").unwrap();
    /// let strip = Sheet::new([Frame::new("run", image)])?;
    /// assert_eq!(strip.cut(grid)?.frames()[0].image.dimensions(), (64, 64));
    /// # Ok::<(), kineograph::Error>(())
    /// ```
    #[doc(alias = "auto", alias = "guess")]
    pub fn detect(image: &RgbaImage, name: &str) -> Option<Self> {
        let Layout { cell, offset, spacing, count } = detect::grid(image, name)?;
        Some(Self { offset, spacing, ..Self::of(Cell::Detected(cell, count)).rows_as_clips() })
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

    /// Leaves `x` pixels between columns, and `y` between rows.
    pub const fn spacing(mut self, x: u32, y: u32) -> Self {
        self.spacing = UVec2::new(x, y);
        self
    }

    /// Takes only the first `count` cells.
    pub const fn count(mut self, count: usize) -> Self {
        self.count = Some(count);
        self
    }

    /// Makes each row a clip, `row 1` and so on, and leaves out the empty cells at its end. A grid that was found does so already.
    pub const fn rows_as_clips(mut self) -> Self {
        self.rows_are_clips = true;
        self
    }

    /// The size of a cell, and how many columns and rows there are.
    fn layout(self, image: UVec2, first: UVec2) -> Result<(UVec2, U64Vec2), Cause> {
        let space = image.saturating_sub(first).as_u64vec2() + self.spacing.as_u64vec2();
        let (cell, wanted) = match self.cell {
            Cell::Size(size) => (size, UVec2::MAX),
            Cell::Detected(size, count) => (size, count),
            Cell::Fitted(count) => {
                let pitch =
                    space.saturating_sub(U64Vec2::splat(self.margin.into())) / count.max(UVec2::ONE).as_u64vec2();
                let cell = pitch.saturating_sub(self.spacing.as_u64vec2()).as_uvec2();
                if cell.min_element() == 0 || count.min_element() == 0 {
                    let UVec2 { x, y } = count;
                    let UVec2 { x: width, y: height } = image;
                    return Err(Cause::invalid_input(format!(
                        "{x} columns and {y} rows do not fit in the {width}x{height} image"
                    )));
                }
                (cell, count)
            }
        };
        check_size(cell).map_err(|cause| cause.for_argument().prefixed("a grid's cell: "))?;
        Ok((cell, (space / (cell.as_u64vec2() + self.spacing.as_u64vec2())).min(wanted.as_u64vec2())))
    }

    /// Where in the image each frame of [`Sheet::cut`](crate::Sheet::cut) comes from. There are none if the grid does
    /// not fit.
    pub fn rects(self, image: &RgbaImage) -> Vec<Rect> {
        let Ok(Cells { size, rows, .. }) = self.cells(image) else { return Vec::new() };
        rows.into_iter().flatten().map(|corner| Rect::at(corner.as_vec2(), size.as_vec2())).collect()
    }

    pub(super) fn cut(self, image: &RgbaImage) -> Result<Cut, Cause> {
        let Cells { size, rows, end } = self.cells(image)?;
        let is_detected = matches!(self.cell, Cell::Detected(..));
        let count = rows.iter().map(Vec::len).sum::<usize>() as u64;
        check_available(count * (4 * size.as_u64vec2().element_product() + FRAME_OVERHEAD_BYTES))?;
        let crop = |corner: &UVec2| image::imageops::crop_imm(image, corner.x, corner.y, size.x, size.y).to_image();
        Ok(Cut {
            cells: rows.iter().flatten().map(|corner| (*corner, crop(corner))).collect(),
            rows: Rows::of(rows.iter().map(Vec::len)),
            has_clips: self.rows_are_clips,
            warning: if is_detected || self.count.is_some() { None } else { self.left_over(image, end) },
        })
    }

    fn cells(self, image: &RgbaImage) -> Result<Cells, Cause> {
        let (width, height) = image.dimensions();
        let first = self.offset.saturating_add(UVec2::splat(self.margin));
        let (cell, fitting) = self.layout(UVec2::new(width, height), first)?;
        let available = fitting.element_product() as usize;
        let description = format!("cells of {}x{} from ({}, {})", cell.x, cell.y, first.x, first.y);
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
        let pitch = cell.as_u64vec2() + self.spacing.as_u64vec2();
        let corner = |index| first + (U64Vec2::new(index % fitting.x, index / fitting.x) * pitch).as_uvec2();
        let corners: Vec<UVec2> = (0..count as u64).map(corner).collect();
        let mut rows: Vec<&[UVec2]> = corners.chunks(fitting.x as usize).collect();
        if self.rows_are_clips {
            let background = Background::of(image);
            let last_used = |row: &[UVec2]| row.iter().rposition(|&corner| !background.is_empty(image, corner, cell));
            for row in &mut rows {
                *row = &row[..last_used(row).map_or(0, |last| last + 1)];
            }
        }
        Ok(Cells {
            size: cell,
            rows: rows.into_iter().map(Vec::from).collect(),
            end: corner(available as u64 - 1) + cell,
        })
    }

    /// A warning of the visible pixels past `end`, where the last cell ends. They usually mean a wrong cell size.
    fn left_over(self, image: &RgbaImage, end: UVec2) -> Option<String> {
        let (width, height) = image.dimensions();
        let spare = UVec2::new(width, height) - end;
        let border = self.spacing.max(UVec2::splat(self.margin));
        let is_visible = |xs: Range<u32>, mut ys: Range<u32>| ys.any(|y| xs.clone().any(|x| image[(x, y)][3] != 0));
        let mut sides = Vec::new();
        if spare.x > border.x && is_visible(end.x..width, 0..height) {
            sides.push(format!("{} at the right", spare.x));
        }
        if spare.y > border.y && is_visible(0..width, end.y..height) {
            sides.push(format!("{} at the bottom", spare.y));
        }
        if sides.is_empty() {
            return None;
        }
        let sides = sides.join(" and ");
        Some(format!("the grid does not fill the {width}x{height} image, and pixels are left over: {sides}"))
    }
}

impl Cut {
    pub fn islands(image: &RgbaImage) -> Result<Self, Cause> {
        let rows = detect::islands(image)?;
        if rows.is_empty() {
            return Err(Cause::invalid_input("it has only background, so there are no islands to cut"));
        }
        Ok(Self {
            rows: Rows::of(rows.iter().map(Vec::len)),
            cells: rows.into_iter().flatten().collect(),
            has_clips: true,
            warning: None,
        })
    }
}
