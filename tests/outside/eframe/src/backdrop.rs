//! A chequered tile map, centred on the world's origin.

use kineograph::glam::{IVec2, UVec2, Vec2, ivec2};
use kineograph::image::{Rgba, RgbaImage};
use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, TileLayer};
use kineograph::{Atlas, Frame, Result, Sheet};

const TILE_SIDE: u32 = 32;
const CELLS: UVec2 = UVec2::new(20, 12);
const SHADES: [(&str, [u8; 4]); 2] = [("dark", [40, 80, 60, 255]), ("light", [60, 110, 80, 255])];

pub fn build(atlas: &mut Atlas) -> Result<Map> {
    let frames = SHADES.map(|(name, rgba)| Frame::new(name, RgbaImage::from_pixel(TILE_SIDE, TILE_SIDE, Rgba(rgba))));
    let sheet = atlas.add(Sheet::new(frames)?)?;
    let mut map = Map::default();
    let tiles = [map.add_tile(sheet.frame("dark")?), map.add_tile(sheet.frame("light")?)];

    let half: IVec2 = CELLS.as_ivec2() / 2;
    let grid = MapGrid::new(Orientation::Orthogonal, Vec2::splat(TILE_SIDE as f32));
    let mut ground = TileLayer::new(grid, -half, CELLS)?;
    for y in -half.y..half.y {
        for x in -half.x..half.x {
            ground.set(ivec2(x, y), &[tiles[(x + y).rem_euclid(2) as usize].into()])?;
        }
    }
    map.layers.push(Layer::new("ground", Content::Tiles(ground)));
    Ok(map)
}
