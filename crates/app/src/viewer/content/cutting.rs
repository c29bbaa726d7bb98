//! The ways to cut one picture into frames.

use kineograph::glam::UVec2;
use kineograph::{Grid, Rect, Result, Sheet};

#[derive(Clone, Copy, PartialEq)]
pub enum Cutting {
    Cells(Cells),
    /// By a grid whose cell size is not stated.
    Grid(Grid),
    /// By the grid that is found in the picture, of which at most this many cells are taken.
    Detect(Option<usize>),
    Islands,
}

/// A grid as the flags state it.
#[derive(Clone, Copy, PartialEq)]
pub struct Cells {
    pub size: UVec2,
    pub margin: UVec2,
    pub spacing: UVec2,
    pub count: Option<usize>,
}

impl Cutting {
    /// Returns `None` for islands, or if no grid is detected.
    pub fn grid(self, picture: &Sheet) -> Option<Grid> {
        match self {
            Self::Cells(cells) => Some(cells.space_out(Grid::new(cells.size.x, cells.size.y))),
            Self::Grid(grid) => Some(grid),
            Self::Detect(count) => Grid::detect(&picture.frames()[0].image, &picture.frames()[0].name)
                .map(|grid| count.map_or(grid, |count| grid.count(count))),
            Self::Islands => None,
        }
    }

    /// The peak memory of cutting, in picture sizes: the picture, its frames and, for islands, a label for each pixel.
    pub fn copies(self) -> u64 {
        if self == Self::Islands { 3 } else { 2 }
    }

    /// A picture in which no grid is found stays whole.
    pub fn apply(self, picture: Sheet) -> Result<Sheet> {
        match (self, self.grid(&picture)) {
            (Self::Islands, _) => picture.cut_islands(),
            (_, Some(grid)) => picture.cut(grid),
            (_, None) => Ok(picture),
        }
    }
}

impl Cells {
    /// Recovers a grid from its cells' rectangles. Its count stops at the last rectangle.
    pub fn through(rects: &[Rect], picture: UVec2) -> Option<Self> {
        let size = rects.first()?.size().as_uvec2();
        let corners = || rects.iter().map(|rect| rect.min.as_uvec2());
        let margin = corners().reduce(UVec2::min)?;
        let pitch = |axis: usize| corners().map(|corner| corner[axis] - margin[axis]).filter(|at| *at > 0).min();
        let spacing = UVec2::from([0, 1].map(|axis| pitch(axis).map_or(0, |pitch| pitch - size[axis])));
        let cells = Self { size, margin, spacing, count: None };
        let fitting = cells.fitting(picture);
        let last = (corners().next_back()? - margin) / (size + spacing);
        let count = Some(last.y * fitting.x + last.x + 1).filter(|count| *count < fitting.element_product());
        Some(Self { count: count.map(|count| count as usize), ..cells })
    }

    /// Applies this margin, spacing and count to `grid`.
    pub fn space_out(self, grid: Grid) -> Grid {
        let shared = self.margin.min_element();
        let grid = grid.margin(shared).offset(self.margin.x - shared, self.margin.y - shared);
        let grid = grid.spacing(self.spacing.x, self.spacing.y);
        self.count.map_or(grid, |count| grid.count(count))
    }

    /// How many columns and rows fit in a picture.
    pub fn fitting(self, picture: UVec2) -> UVec2 {
        (picture.saturating_sub(self.margin) + self.spacing) / (self.size + self.spacing)
    }

    /// A warning if the cell size was probably meant as columns and rows. `count` is how many cells it made.
    pub fn mistaken_for_count(self, count: usize) -> Option<String> {
        let UVec2 { x, y } = self.size;
        let is_usual_tile = x == y && x >= 8 && x.is_power_of_two();
        // If the size were columns and rows, each cell would have `count` pixels.
        let is_far_too_many = count as u64 >= (8 * self.size.as_u64vec2().element_product()).max(64);
        (is_far_too_many && !is_usual_tile && self.size != UVec2::ONE).then(|| {
            format!("--grid {x}x{y} is a size in pixels, and gives {count} cells; for columns and rows, use --grid-count {x}x{y}")
        })
    }

    pub fn flags(self) -> String {
        let pair = |flag, UVec2 { x, y }| match (x, y) {
            (0, 0) => String::new(),
            _ if x == y => format!(" {flag} {x}"),
            _ => format!(" {flag} {x},{y}"),
        };
        let margin = pair("--margin", self.margin);
        let spacing = pair("--spacing", self.spacing);
        let count = self.count.map_or_else(String::new, |count| format!(" --count {count}"));
        format!("--grid {}x{}{margin}{spacing}{count}", self.size.x, self.size.y)
    }
}
