//! Draws the pictures and synthesises the sounds in kineograph's assets directory.
//!
//! Lengths are in pixels with y pointing down. A `phase` is a position in a looping animation,
//! where 1 is a whole loop.

#![forbid(unsafe_code)]

pub mod critters;
pub mod draw;
pub mod dungeon;
pub mod fox;
pub mod meadow;
pub mod motion;
mod paint;
pub mod picture;
pub mod puppet;
pub mod rainbow;
pub mod shooter;
pub mod sound;
pub mod walker;

use draw::Canvas;
use picture::Picture;
use std::path::{Path, PathBuf};
use walker::hero;

/// One picture in the assets directory.
pub struct Asset {
    /// Relative to [`assets_dir`].
    pub path: String,
    pub layout: Layout,
    paint: Box<dyn Fn() -> Canvas>,
}

/// How a picture meets its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// This many equal cells side by side, each with a transparent margin.
    Cells(usize),
    /// Repeats horizontally and is opaque along the bottom.
    Tile,
    /// Equal cells in rows, each with a transparent margin.
    Grid { columns: usize, rows: usize },
    /// Repeats in both directions and is opaque.
    Carpet,
    /// Can be stretched between square corners of this size.
    NineSlice(usize),
    /// Opaque, and the same in every column.
    Band,
    /// Opaque, and shown whole.
    Backdrop,
    /// Equal cells in rows, which may be painted up to their edges.
    Tileset,
}

impl Asset {
    fn new(path: &str, layout: Layout, paint: impl Fn() -> Canvas + 'static) -> Self {
        Self { path: format!("{path}.png"), layout, paint: Box::new(paint) }
    }

    fn strip(path: &str, cells: usize, paint: fn(f32) -> Canvas) -> Self {
        Self::new(path, Layout::Cells(cells), move || {
            let cells: Vec<_> = (0..cells).map(|i| paint(i as f32 / cells as f32)).collect();
            Canvas::strip(&cells)
        })
    }

    pub fn draw(&self) -> Picture {
        (self.paint)().to_picture()
    }
}

pub fn assets_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets")
}

/// Every picture that this crate draws.
pub fn catalogue() -> Vec<Asset> {
    let fox = (0..fox::FRAMES)
        .map(|i| Asset::new(&format!("fox/{}", i + 1), Layout::Cells(1), move || fox::draw(fox::phase_of(i))));
    let poses = Layout::Grid { columns: hero::COLUMNS, rows: hero::ROWS };
    fox.chain([
        Asset::strip("critters/butterfly", 8, critters::butterfly),
        Asset::strip("critters/bird", 10, critters::bird),
        Asset::strip("critters/bee", 6, critters::bee),
        Asset::new("meadow/hills", Layout::Tile, meadow::hills),
        Asset::new("meadow/trees", Layout::Tile, meadow::trees),
        Asset::new("meadow/ground", Layout::Tile, meadow::ground),
        Asset::new("meadow/cloud", Layout::Cells(1), meadow::cloud),
        Asset::new("meadow/sun", Layout::Cells(1), meadow::sun),
        Asset::new("walker/hero", poses, hero::sheet),
        Asset::new("walker/straw-hat", poses, || hero::worn(hero::hats::straw_hat)),
        Asset::new("walker/helmet", poses, || hero::worn(hero::hats::helmet)),
        Asset::new("walker/dummy", Layout::Cells(walker::WOBBLE.len()), walker::dummy),
        Asset::new("walker/grass", Layout::Carpet, walker::grass),
        Asset::new("walker/tree", Layout::Cells(1), walker::tree),
        Asset::new("walker/bush", Layout::Cells(1), walker::bush),
        Asset::new("walker/panel", Layout::NineSlice(walker::PANEL_CORNER), walker::panel),
        Asset::new("shooter/plane", Layout::Grid { columns: shooter::FRAMES, rows: 3 }, shooter::plane),
        Asset::new("shooter/enemies", Layout::Grid { columns: shooter::FRAMES, rows: 3 }, shooter::enemies),
        Asset::new("shooter/shots", Layout::Cells(4), shooter::shots),
        Asset::strip("shooter/explosion", 8, shooter::explosion),
        Asset::strip("shooter/puff", 4, shooter::puff),
        Asset::new("shooter/sea", Layout::Carpet, shooter::sea),
        Asset::new("shooter/island", Layout::Cells(1), shooter::island),
        Asset::strip("rainbow/flier", 12, rainbow::flier),
        Asset::strip("rainbow/star", 6, rainbow::star),
        Asset::strip("rainbow/coin", 8, rainbow::coin),
        Asset::strip("rainbow/storm", 4, rainbow::storm),
        Asset::new("rainbow/moon", Layout::Cells(1), rainbow::moon),
        Asset::new("rainbow/stripes", Layout::Band, rainbow::stripes),
        Asset::new("puppet/parts", Layout::Grid { columns: 4, rows: 4 }, puppet::parts),
        Asset::new("puppet/flag", Layout::Cells(1), puppet::flag),
        Asset::new("puppet/pole", Layout::Cells(1), puppet::pole),
        Asset::new("puppet/ball", Layout::Cells(1), puppet::ball),
        Asset::new("puppet/stage", Layout::Backdrop, puppet::stage),
        Asset::new("dungeon/tiles", Layout::Tileset, || dungeon::tiles().colours),
        Asset::new("dungeon/tiles_normals", Layout::Tileset, || dungeon::tiles().normals),
        Asset::new("dungeon/props", Layout::Grid { columns: dungeon::COLUMNS, rows: 2 }, || dungeon::props().colours),
        Asset::new("dungeon/props_normals", Layout::Tileset, || dungeon::props().normals),
    ])
    .collect()
}
