//! Where cells are in the world.
//!
//! Every orientation is drawn as rows from the top, in which every other row may be shifted by half a cell. A *slot* is
//! a place in those rows: its x counts half cells, and its y counts rows.

use glam::{Affine2, IVec2, Mat2, UVec2, Vec2, ivec2, vec2};

use crate::geom::Rect;

/// No cell is further than this from cell (0, 0), so that slots cannot overflow.
pub(super) const MAX_COORDINATE: i32 = 1 << 24;

/// The shape and the arrangement of cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Orientation {
    /// Rectangles.
    Orthogonal,
    /// Diamonds, with x running down to the right and y down to the left.
    Isometric,
    /// Diamonds in zigzag rows or columns.
    Staggered(Stagger),
    /// Hexagons, with the length of the two sides that run along an axis.
    Hexagonal(Stagger, f32),
    /// Parallelograms: each row is `x` pixels right of the one above, and each column `y` pixels below the one before.
    /// Tiles are not slanted. A cell's [rectangle](MapGrid::cell_rect) is upright, and shares its bottom-left corner.
    Oblique(Vec2),
}

/// Which rows are shifted right by half a cell, or which columns down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stagger {
    /// Rows 1, 3 and so on.
    OddRows,
    /// Rows 0, 2 and so on.
    EvenRows,
    /// Columns 1, 3 and so on.
    OddColumns,
    /// Columns 0, 2 and so on.
    EvenColumns,
}

/// Converts between cells and the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapGrid {
    /// How cells are arranged.
    pub orientation: Orientation,
    /// The size of the rectangle around one cell.
    pub cell_size: Vec2,
    /// The top-left corner of the rectangle around cell (0, 0), if that is not shifted.
    pub origin: Vec2,
}

/// A grid in the form that `shaders/sprite/tiles.wgsl` uses.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Lattice {
    /// The distance from one slot to the next.
    pub step: Vec2,
    /// A row starts at the slot `(row + phase) & mask`.
    pub phase: i32,
    pub mask: i32,
    /// A cell's x is half the dot product of its slot and `to_x`, and likewise for y.
    pub to_x: IVec2,
    pub to_y: IVec2,
}

impl Lattice {
    pub fn cell(&self, column: i32, row: i32) -> IVec2 {
        let slot = ivec2(2 * column + ((row + self.phase) & self.mask), row);
        ivec2(slot.dot(self.to_x), slot.dot(self.to_y)) >> 1
    }
}

impl MapGrid {
    /// A grid at the origin.
    pub fn new(orientation: Orientation, cell_size: Vec2) -> Self {
        Self { orientation, cell_size, origin: Vec2::ZERO }
    }

    /// The rectangle around a cell.
    #[doc(alias = "cell_to_world")]
    pub fn cell_rect(&self, cell: IVec2) -> Rect {
        Rect::at(self.origin + self.slot_axes() * self.slot(cell).as_vec2(), self.cell_size)
    }

    /// The cell that a point of the world is in.
    #[doc(alias = "world_to_cell")]
    pub fn cell_at(&self, world: Vec2) -> IVec2 {
        let lattice = self.lattice();
        let within = self.unskewed(world - self.origin + Vec2::X * self.skew().x);
        let near = (within / (lattice.step * vec2(2.0, 1.0))).floor().as_ivec2();
        let near = near.clamp(IVec2::splat(-MAX_COORDINATE), IVec2::splat(MAX_COORDINATE));
        if matches!(self.orientation, Orientation::Orthogonal | Orientation::Oblique(_)) {
            return near;
        }
        let half = self.cell_size / 2.0;
        let flat = self.sides() / 2.0;
        // This distance is 1 on a cell's edge, and less inside the cell.
        let distance = |cell: &IVec2| {
            let away = (world - self.cell_rect(*cell).center()).abs();
            (away / half).max_element().max(((away - flat) / (half - flat)).element_sum())
        };
        let candidates = [(0, 0), (-1, 0), (0, -1), (-1, -1)].map(|(x, y)| lattice.cell(near.x + x, near.y + y));
        candidates.into_iter().min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap_or(near)
    }

    /// The cells whose [rectangles](Self::cell_rect) overlap an area of the world, from the top row down.
    pub fn cells_in(&self, area: Rect) -> impl Iterator<Item = IVec2> + use<> {
        let grid = *self;
        let lattice = self.lattice();
        let limit = IVec2::splat(MAX_COORDINATE);
        // A cell that reaches into the area may have its corner up to one cell above or left of the area.
        let slots = self.slots_in(Rect { min: area.min - self.cell_size, max: area.max });
        let first = (slots.min / vec2(2.0, 1.0)).floor().as_ivec2().clamp(-limit, limit);
        let last = (slots.max / vec2(2.0, 1.0)).floor().as_ivec2().clamp(-limit, limit);
        let rows = (first.y..=last.y).take_while(move |_| !area.is_empty());
        rows.flat_map(move |row| (first.x..=last.x).map(move |column| lattice.cell(column, row)))
            .filter(move |cell| grid.cell_rect(*cell).intersection(area).is_some())
    }

    fn skew(&self) -> Vec2 {
        if let Orientation::Oblique(skew) = self.orientation { skew } else { Vec2::ZERO }
    }

    /// The shear that turns an upright grid into this one.
    #[doc(hidden)]
    pub fn shear(&self) -> Mat2 {
        let Orientation::Oblique(skew) = self.orientation else { return Mat2::IDENTITY };
        Mat2::from_cols(vec2(1.0, skew.y / self.cell_size.x), vec2(skew.x / self.cell_size.y, 1.0))
    }

    fn unskewed(&self, offset: Vec2) -> Vec2 {
        if self.skew() == Vec2::ZERO { offset } else { self.shear().inverse() * offset }
    }

    /// The offsets from a slot to the next one on its right, and to the next one below.
    #[doc(hidden)]
    pub fn slot_axes(&self) -> Mat2 {
        let step = self.lattice().step;
        let skew = self.skew();
        Mat2::from_cols(vec2(step.x, skew.y / 2.0), vec2(skew.x, step.y))
    }

    /// The range of slots that holds an area of the world. It is not rounded.
    #[doc(hidden)]
    pub fn slots_in(&self, area: Rect) -> Rect {
        let mut area = Rect { min: area.min - self.origin, max: area.max - self.origin };
        if self.skew() != Vec2::ZERO {
            area = area.transformed(Affine2::from_mat2(self.shear().inverse()));
        }
        let step = self.lattice().step;
        Rect { min: area.min / step, max: area.max / step }
    }

    /// The rectangle around a block of cells.
    #[doc(hidden)]
    pub fn bounds_of(&self, first: IVec2, size: UVec2) -> Rect {
        let [least, greatest] = self.slots_of(first, size).map(|slot| slot.as_vec2());
        let world_from_slots = Affine2::from_mat2_translation(self.slot_axes(), self.origin);
        let corners = Rect { min: least, max: greatest }.transformed(world_from_slots);
        let upright = Rect { min: corners.min, max: corners.max + self.cell_size };
        if self.skew() == Vec2::ZERO {
            return upright;
        }
        let slanted = Rect { min: least, max: greatest + vec2(2.0, 1.0) }.transformed(world_from_slots);
        upright.union(Rect::at(slanted.min - Vec2::X * self.skew().x, slanted.size()))
    }

    /// The same grid with the world magnified about its origin.
    #[doc(hidden)]
    pub fn scaled(self, scale: f32) -> Self {
        let orientation = match self.orientation {
            Orientation::Hexagonal(stagger, side) => Orientation::Hexagonal(stagger, side * scale),
            Orientation::Oblique(skew) => Orientation::Oblique(skew * scale),
            other => other,
        };
        Self { orientation, cell_size: self.cell_size * scale, origin: self.origin * scale }
    }

    /// Whether columns, rather than rows, are staggered, and the phase: 1 if the even ones are shifted, or else 0.
    fn stagger(&self) -> Option<(bool, i32)> {
        let (Orientation::Staggered(stagger) | Orientation::Hexagonal(stagger, _)) = self.orientation else {
            return None;
        };
        let is_columns = matches!(stagger, Stagger::OddColumns | Stagger::EvenColumns);
        Some((is_columns, matches!(stagger, Stagger::EvenRows | Stagger::EvenColumns).into()))
    }

    /// The lengths of a hexagon's horizontal and vertical sides.
    fn sides(&self) -> Vec2 {
        match (self.orientation, self.stagger()) {
            (Orientation::Hexagonal(_, side), Some((true, _))) => vec2(side, 0.0),
            (Orientation::Hexagonal(_, side), _) => vec2(0.0, side),
            _ => Vec2::ZERO,
        }
    }

    #[doc(hidden)]
    pub fn lattice(&self) -> Lattice {
        let step = (self.cell_size + self.sides()) / 2.0;
        let rows = Lattice { step, phase: 0, mask: 1, to_x: IVec2::X, to_y: 2 * IVec2::Y };
        match (self.stagger(), self.orientation) {
            (Some((false, phase)), _) => Lattice { phase, ..rows },
            (Some((true, phase)), _) => Lattice { phase, to_x: 2 * IVec2::X, to_y: IVec2::Y, ..rows },
            (None, Orientation::Isometric) => Lattice { to_x: IVec2::ONE, to_y: ivec2(-1, 1), ..rows },
            (None, _) => Lattice { step: step * vec2(1.0, 2.0), mask: 0, ..rows },
        }
    }

    fn slot(&self, cell: IVec2) -> IVec2 {
        let IVec2 { x, y } = cell.clamp(IVec2::splat(-4 * MAX_COORDINATE), IVec2::splat(4 * MAX_COORDINATE));
        match (self.stagger(), self.orientation) {
            (Some((false, phase)), _) => ivec2(2 * x + ((y + phase) & 1), y),
            (Some((true, phase)), _) => ivec2(x, 2 * y + ((x + phase) & 1)),
            (None, Orientation::Isometric) => ivec2(x - y, x + y),
            (None, _) => ivec2(2 * x, y),
        }
    }

    /// The least and the greatest slot of a block of cells.
    #[doc(hidden)]
    pub fn slots_of(&self, first: IVec2, size: UVec2) -> [IVec2; 2] {
        let last = first + size.as_ivec2() - 1;
        // A staggered block's extremes may be one cell in from a corner.
        let [xs, ys] = [0, 1].map(|axis| {
            [first[axis], (first[axis] + 1).min(last[axis]), (last[axis] - 1).max(first[axis]), last[axis]]
        });
        let slots = xs.into_iter().flat_map(|x| ys.map(|y| self.slot(ivec2(x, y))));
        let mut least = IVec2::MAX;
        let mut greatest = IVec2::MIN;
        for slot in slots {
            least = least.min(slot);
            greatest = greatest.max(slot);
        }
        [least, greatest]
    }

    /// The transform from cell coordinates to the world, with any zigzag averaged out.
    #[doc(hidden)]
    pub fn world_from_cells(&self) -> Affine2 {
        let middle = |x, y| MapGrid { origin: Vec2::ZERO, ..*self }.cell_rect(ivec2(x, y)).center();
        let [x_axis, y_axis] = [middle(2, 0), middle(0, 2)].map(|far| (far - middle(0, 0)) / 2.0);
        let shared_corner = (middle(0, 0) + middle(1, 0) + middle(0, 1) + middle(1, 1)) / 4.0;
        Affine2::from_cols(x_axis, y_axis, self.origin + shared_corner - x_axis - y_axis)
    }
}
