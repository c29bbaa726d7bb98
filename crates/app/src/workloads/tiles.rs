//! `tiles`: a huge tile layer, in which one cell changes in each frame.

use std::time::Duration;

use kineograph::glam::{IVec2, UVec2, Vec2, ivec2, vec2};
use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, TileLayer};
use kineograph::{Camera, FrameId, Painter, Result};

use super::workload::{CELL_COUNT, CELL_SIZE, Workload, time_of};

const KINDS: usize = 16;
const ANIMATED_KINDS: usize = 4;

pub struct Tiles {
    map: Map,
    side: u32,
    zoom: f32,
}

impl Tiles {
    pub fn new(side: u32, zoom: f32, cells: &[FrameId]) -> Result<Self> {
        let mut map = Map::default();
        for cell in cells {
            map.add_tile(*cell);
        }
        for (kind, tile) in map.tiles_mut()[..ANIMATED_KINDS].iter_mut().enumerate() {
            tile.animation =
                (0..CELL_COUNT).map(|step| ((kind + step) % CELL_COUNT, Duration::from_millis(100))).collect();
        }
        let grid = MapGrid::new(Orientation::Orthogonal, Vec2::splat(CELL_SIZE as f32));
        let mut layer = TileLayer::new(grid, IVec2::ZERO, UVec2::splat(side))?;
        for y in 0..side as i32 {
            for x in 0..side as i32 {
                layer.set(ivec2(x, y), &[((x * 7 + y * 13 + x * y % 5) as usize % KINDS).into()])?;
            }
        }
        map.layers.push(Layer::new("tiles", Content::Tiles(layer)));
        Ok(Self { map, side, zoom })
    }
}

impl Workload for Tiles {
    fn camera(&self, frame: usize) -> Camera {
        let middle = (self.side * CELL_SIZE / 2) as f32;
        Camera::default().looking_at(middle + vec2(4.0, 2.0) * frame as f32).with_zoom(self.zoom)
    }

    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        let cell = (UVec2::splat(self.side / 2) + UVec2::X * (frame % KINDS) as u32) % self.side;
        let layer = self.map.layers[0].tiles_mut().expect("it is a tile layer");
        layer
            .set(cell.as_ivec2(), &[(ANIMATED_KINDS + frame % (KINDS - ANIMATED_KINDS)).into()])
            .expect("the cell is in the layer");
        painter.draw(self.map.at_time(time_of(frame)));
    }
}
