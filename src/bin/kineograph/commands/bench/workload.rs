//! What the workloads have in common.

use kineograph::{Camera, Painter, Screen};

pub const SCREEN: Screen = Screen::new(1280, 720);
/// The side of a cell of the sprite sheet, in pixels.
pub const CELL_SIZE: u32 = 32;
pub const CELL_COUNT: usize = 22;

/// Something to draw, frame by frame. Frames are numbered from 0.
pub trait Workload {
    fn camera(&self, _frame: usize) -> Camera {
        Camera::default()
    }

    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize);
}
