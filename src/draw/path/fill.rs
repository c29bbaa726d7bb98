//! Fills a path. Its area is halved into cells until each has few edges, and the fragment shader sums the area of a
//! pixel that lies to the right of each. That is its exact coverage, for any outline, with no triangles to find.

use std::ops::Range;

use glam::Vec2;

use super::flatten::Flattened;
use super::tessellation::{Entry, Piece, Request, Tessellation, TooComplex};
use crate::geom::{Color, Rect};

/// A cell is halved while its pixels times its edges are more than this, which is about the cost of another quad.
const CELL_WORK: f32 = 8192.0;
/// A cell whose sides have fewer pixels than this is not halved.
const MIN_CELL_SIDE: f32 = 2.0;
/// The most edges in the smallest cell, and in all cells together. An edge counts in each cell that it crosses.
const MAX_CELL_EDGES: usize = 1 << 14;
const MAX_EDGES: usize = 1 << 22;
/// A cell keeps the edges within this many pixels of it, since a pixel at its border reaches out by half.
const MARGIN: f32 = 0.55;
/// Every pixel of a fill with colours looks at up to about this many points.
const MAX_COLOR_POINTS: usize = 256;

/// Adds the outline that a fill's colours blend from. An entry is a point, its colour, and whether an edge ends at it.
pub(super) fn add_colors(path: &Flattened, colors: &[Color], table: &mut Vec<Entry>) {
    if colors.is_empty() {
        return;
    }
    // Of many contours, only some are taken, and each keeps three points at least.
    let contours = path.contours.iter().step_by(path.contours.len().div_ceil(MAX_COLOR_POINTS / 4));
    let stride = contours.clone().map(|contour| contour.points.len()).sum::<usize>().div_ceil(MAX_COLOR_POINTS);
    for contour in contours {
        let points = &path.points[contour.points.clone()];
        let stride = stride.min(points.len() / 3).max(1);
        for (index, point) in points.iter().step_by(stride).chain(&points[..1]).enumerate() {
            let [x, y] = bytemuck::cast(point.position);
            table.push([x, y, bytemuck::cast(path.color_at(colors, point)), (index > 0).into()]);
        }
    }
}

/// The outline as it is clipped to each cell on the way down. Later contours are those of smaller cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Filler {
    points: Vec<Vec2>,
    contours: Vec<Range<usize>>,
    pixel: f32,
    margin: f32,
}

/// One side of a line that is parallel to an axis.
#[derive(Clone, Copy)]
struct HalfPlane {
    axis: usize,
    limit: f32,
    keeps_lower: bool,
}

impl Filler {
    /// Adds the cells, and returns the outline's bounds.
    pub fn add_cells(
        &mut self,
        path: &Flattened,
        request: Request,
        out: &mut Tessellation,
    ) -> Result<Rect, TooComplex> {
        self.pixel = request.pixel.least;
        self.margin = MARGIN * request.pixel.most;
        self.points.clear();
        self.points.extend(path.points.iter().map(|point| point.position));
        self.contours.clear();
        self.contours.extend(path.contours.iter().map(|contour| contour.points.clone()));
        let bounds =
            self.points.iter().map(|&point| Rect { min: point, max: point }).reduce(Rect::union).unwrap_or_default();

        let whole = bounds.grown(self.margin);
        let Some(cell) = whole.intersection(request.view.unwrap_or(whole)) else { return Ok(bounds) };
        let mut first = 0;
        if cell != whole {
            let Rect { min, max } = cell.grown(self.margin);
            for axis in 0..2 {
                first = self.clip(first, HalfPlane { axis, limit: min[axis], keeps_lower: false });
                first = self.clip(first, HalfPlane { axis, limit: max[axis], keeps_lower: true });
            }
        }
        self.add_cell(cell, first, out)?;
        Ok(bounds)
    }

    /// Adds a cell or its halves. Its contours are those from `first` on.
    fn add_cell(&mut self, cell: Rect, first: usize, out: &mut Tessellation) -> Result<(), TooComplex> {
        let pixels = cell.size() / self.pixel;
        let axis = pixels.max_position();
        let middle = cell.center()[axis];
        let can_halve = pixels[axis] > MIN_CELL_SIDE && cell.min[axis] < middle && middle < cell.max[axis];
        let affordable = (CELL_WORK / pixels.max(Vec2::ONE).element_product()) as usize;
        if self.add_edges(cell, first, if can_halve { affordable } else { MAX_CELL_EDGES }, out) {
            return Ok(());
        }
        if !can_halve || out.table.len() > MAX_EDGES {
            return Err(TooComplex);
        }
        let point_count = self.points.len();
        for keeps_lower in [true, false] {
            let mut half = cell;
            let limit = if keeps_lower {
                half.max[axis] = middle;
                middle + self.margin
            } else {
                half.min[axis] = middle;
                middle - self.margin
            };
            let clipped = self.clip(first, HalfPlane { axis, limit, keeps_lower });
            self.add_cell(half, clipped, out)?;
            self.contours.truncate(clipped);
            self.points.truncate(point_count);
        }
        Ok(())
    }

    /// Adds a cell as it is, unless it has over `limit` edges. Its first entry has their number, and the winding number
    /// of all its pixels before any edge is counted.
    fn add_edges(&self, cell: Rect, first: usize, limit: usize, out: &mut Tessellation) -> bool {
        let Rect { min, max } = cell.grown(self.margin);
        let entry = out.table.len();
        out.table.push(Entry::default());
        let mut winding = 0_i32;
        for contour in &self.contours[first..] {
            let points = &self.points[contour.clone()];
            let mut end = points[points.len() - 1];
            for &point in points {
                let start = std::mem::replace(&mut end, point);
                let low = start.min(end);
                let high = start.max(end);
                // A level edge has no area to its right, and nor has one that lies along the cell's right side.
                if start.y == end.y || low.x >= max.x {
                    continue;
                }
                if high.x <= min.x && low.y <= min.y && high.y >= max.y {
                    winding += if start.y < end.y { 1 } else { -1 };
                } else if out.table.len() - entry > limit {
                    out.table.truncate(entry);
                    return false;
                } else {
                    out.table.push(bytemuck::cast([start, end]));
                }
            }
        }
        let count = out.table.len() - entry - 1;
        if count == 0 && winding == 0 {
            out.table.truncate(entry);
        } else {
            out.table[entry] = [count as u32, winding.cast_unsigned(), 0, 0];
            out.pieces.push(Piece { bounds: cell, entry: entry as u32 });
        }
        true
    }

    /// Adds the contours from `first` on again, clipped by the Sutherland-Hodgman method. They stay closed, so winding
    /// numbers do not change. Returns the index of the first new one.
    fn clip(&mut self, first: usize, HalfPlane { axis, limit, keeps_lower }: HalfPlane) -> usize {
        let Self { points, contours, .. } = self;
        let is_inside = |point: Vec2| (point[axis] <= limit) == keeps_lower;
        let first_new = contours.len();
        for contour in first..first_new {
            let start = points.len();
            let mut previous = points[contours[contour].end - 1];
            for index in contours[contour].clone() {
                let point = points[index];
                if is_inside(point) != is_inside(previous) {
                    // In 64 bits, since the ends may be very far away.
                    let [from, to] = [previous, point].map(|end| end.as_dvec2());
                    let mut crossing =
                        from.lerp(to, (f64::from(limit) - from[axis]) / (to[axis] - from[axis])).as_vec2();
                    crossing[axis] = limit;
                    points.push(crossing);
                }
                if is_inside(point) {
                    points.push(point);
                }
                previous = point;
            }
            if points.len() > start {
                contours.push(start..points.len());
            }
        }
        first_new
    }
}
