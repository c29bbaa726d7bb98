//! The raccoon's sheet: idle, walk and attack, each facing down, up and right.

mod body;
pub mod hats;
mod head;
pub mod pose;
mod sword;

use super::{CELL, PIVOT};
use crate::draw::{Canvas, Colour, rgb};
use crate::motion::place;
use crate::paint::{Pen, ground_shadow};
use glam::vec2;
use pose::Pose;

pub const COLUMNS: usize = 8;
pub const ROWS: usize = Action::ALL.len() * Facing::ALL.len();
/// How far the ground moves in one loop of the walk.
pub const STRIDE: f32 = 48.0;
/// The cell of an attack, counted from 0, on which the blow lands.
pub const HIT: usize = 3;

const FUR: Colour = rgb(0xa9a5b4);
const DARK_FUR: Colour = rgb(0x504860);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Down,
    Up,
    Right,
}

impl Facing {
    /// In the order of an action's rows.
    pub const ALL: [Self; 3] = [Self::Down, Self::Up, Self::Right];

    /// The bounds of the sword and its swoosh on the [`HIT`] cell, as `[x, y, width, height]` in that cell.
    pub fn hit_box(self) -> [usize; 4] {
        match self {
            Self::Down => [14, 59, 62, 33],
            Self::Up => [16, 6, 67, 38],
            Self::Right => [59, 20, 33, 53],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Idle,
    Walk,
    Attack,
}

impl Action {
    /// In the order of the sheet.
    pub const ALL: [Self; 3] = [Self::Idle, Self::Walk, Self::Attack];

    pub fn cells(self) -> usize {
        match self {
            Self::Idle => 4,
            Self::Walk => 8,
            Self::Attack => 6,
        }
    }
}

pub fn sheet() -> Canvas {
    each_pose(draw)
}

/// A sheet of something that the raccoon wears.
pub fn worn(paint: fn(&mut Pen, &Pose)) -> Canvas {
    each_pose(|pose| {
        let mut canvas = Canvas::new(CELL, CELL);
        paint(&mut Pen { canvas: &mut canvas, frame: place(PIVOT, 0.0) }, pose);
        canvas
    })
}

fn each_pose(draw: impl Fn(&Pose) -> Canvas) -> Canvas {
    let row = |action: Action, facing: Facing| {
        let cells: [_; COLUMNS] = std::array::from_fn(|i| {
            if i < action.cells() { draw(&Pose::new(action, facing, i)) } else { Canvas::new(CELL, CELL) }
        });
        Canvas::strip(&cells)
    };
    Canvas::stack(Action::ALL.map(|action| Facing::ALL.map(|facing| row(action, facing))).as_flattened())
}

fn draw(pose: &Pose) -> Canvas {
    let mut canvas = Canvas::new(CELL, CELL);
    ground_shadow(&mut canvas, PIVOT, vec2(16.0, 5.5));
    let pen = &mut Pen { canvas: &mut canvas, frame: place(PIVOT, 0.0) };
    let back_to_front: &[fn(&mut Pen, &Pose)] = {
        use body::{free_arm, legs, scarf, scarf_ends, tail, tunic};
        use {head::head, sword::swoosh, sword::sword_arm};
        match pose.facing {
            Facing::Down => &[tail, scarf_ends, legs, free_arm, tunic, scarf, head, swoosh, sword_arm],
            Facing::Up => &[swoosh, sword_arm, free_arm, legs, tunic, scarf, head, tail, scarf_ends],
            Facing::Right => &[free_arm, tail, legs, scarf_ends, tunic, scarf, swoosh, head, sword_arm],
        }
    };
    for part in back_to_front {
        part(pen, pose);
    }
    canvas
}
