//! The lawn, and what stands on it.

use std::ops::Range;
use std::time::Duration;

use kineograph::glam::{IVec2, UVec2, Vec2, ivec2, vec2};
use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, TileLayer};
use kineograph::{
    Atlas, Audio, Clip, Color, FrameId, Grid, Painter, Player, Rect, Repeat, Result, Sound, Sprite, Timing,
};

use crate::scenes::shared::Rng;
use crate::scenes::shared::assets::{self, Asset, asset};

/// Where the hero may go.
const BOUNDS: Rect = Rect::new(-800.0, -600.0, 1600.0, 1200.0);
/// The middle is kept free of plants, for the dummies and the hero's patrol.
const CLEARING: Rect = Rect::new(-220.0, -110.0, 440.0, 340.0);
pub const DUMMIES: [Vec2; 3] = [vec2(150.0, 0.0), vec2(0.0, 150.0), vec2(-150.0, -40.0)];
const DUMMY_HITBOX: Rect = Rect::new(36.0, 18.0, 24.0, 54.0);
const HERO_RADIUS: f32 = 10.0;
/// Shorter than any obstacle is wide, so that the hero cannot tunnel through one.
const MAX_STEP: f32 = 4.0;

/// A tree is this many tiles of this size, and its trunk stands at this point of its picture.
const TREE_TILES: IVec2 = ivec2(5, 6);
const TILE: f32 = 32.0;
const TRUNK: Vec2 = vec2(80.0, 176.0);

pub struct Garden {
    grass: FrameId,
    /// A tile map. The tiles of each tree sort as one, by its foot.
    trees: Map,
    bushes: Vec<Sprite>,
    /// Circles: the centre and radius of each.
    obstacles: Vec<(Vec2, f32)>,
    dummies: Vec<Dummy>,
    hit_sound: Sound,
    pub hits: u32,
}

struct Dummy {
    position: Vec2,
    wobble: Player,
    hit_from_right: bool,
}

impl Dummy {
    fn sprite(&self) -> Sprite {
        let flash = (0.8 - 2.0 * self.wobble.progress()) as f32;
        Sprite::new(self.wobble.frame())
            .at(self.position)
            .flip_x(self.hit_from_right)
            .flash(Color::WHITE.with_alpha(flash))
    }
}

/// Adds the frames of a strip to the atlas, all with this pivot.
fn frames_with_pivot(atlas: &mut Atlas, asset: Asset, cell: Grid, pivot: Vec2) -> Result<Vec<FrameId>> {
    let mut sheet = assets::sheet(&[asset])?.cut(cell)?;
    sheet.set_pivot(.., pivot)?;
    Ok(atlas.add(sheet)?.frames().to_vec())
}

/// Puts a tree's tiles in a layer, on top of any that are there.
fn stamp(layer: &mut TileLayer, corner: IVec2, tiles: Range<usize>) -> Result<()> {
    for (tile, index) in tiles.zip(0..) {
        let cell = corner + ivec2(index % TREE_TILES.x, index / TREE_TILES.x);
        layer.set(cell, &[layer.get(cell), &[tile.into()]].concat())?;
    }
    Ok(())
}

impl Garden {
    pub fn new(atlas: &mut Atlas, seed: u64) -> Result<Self> {
        let dummy = frames_with_pivot(atlas, asset!("walker/dummy.png"), Grid::new(96, 96), vec2(48.0, 72.0))?;
        let wobble = Clip::new([1, 2, 3, 4, 5, 0].map(|cell| dummy[cell]), Timing::Each(Duration::from_millis(70)))?;
        let mut at_rest = Player::new(wobble.with_repeat(Repeat::ONCE));
        at_rest.seek(Duration::MAX);
        let mut garden = Self {
            grass: assets::image(atlas, asset!("walker/grass.png"))?,
            trees: Map::default(),
            bushes: Vec::new(),
            obstacles: DUMMIES.map(|position| (position, 8.0)).into(),
            dummies: DUMMIES.map(|position| Dummy { position, wobble: at_rest.clone(), hit_from_right: false }).into(),
            hit_sound: assets::sound(asset!("sounds/hit.wav"))?,
            hits: 0,
        };

        let tiles = assets::cells(atlas, asset!("walker/tree.png"), Grid::new(TILE as u32, TILE as u32))?;
        let tree = garden.trees.add_tileset(tiles, TREE_TILES.x as usize);
        let grid = MapGrid::new(Orientation::Orthogonal, Vec2::splat(TILE));
        let mut cells = TileLayer::new(grid, IVec2::splat(-32), UVec2::splat(64))?;
        let bush = frames_with_pivot(atlas, asset!("walker/bush.png"), Grid::new(64, 64), vec2(32.0, 52.0))?[0];
        let mut rng = Rng::seeded(seed);
        let planted = BOUNDS.grown(60.0);
        for _ in 0..400 {
            let wanted = (planted.min + planted.size() * vec2(rng.range(0.0, 1.0), rng.range(0.0, 1.0))).round();
            let is_tree = rng.pick(&[true, false, false]);
            let corner = grid.cell_at(wanted - TRUNK);
            let position = if is_tree { grid.cell_rect(corner).min + TRUNK } else { wanted };
            if CLEARING.contains(position)
                || garden.obstacles.iter().any(|(other, _)| other.distance(position) <= 110.0)
            {
                continue;
            }
            if is_tree {
                stamp(&mut cells, corner, tree.clone())?;
            } else {
                garden.bushes.push(Sprite::new(bush).at(position));
            }
            garden.obstacles.push((position, if is_tree { 16.0 } else { 20.0 }));
        }
        garden.trees.layers.push(Layer::new("trees", Content::Tiles(cells)));
        Ok(garden)
    }

    /// Where the hero ends up after trying to move from `position`, sliding around obstacles.
    pub fn walk(&self, mut position: Vec2, movement: Vec2) -> Vec2 {
        let movement = movement.clamp_length_max(BOUNDS.size().length());
        let steps = (movement.length() / MAX_STEP).ceil();
        for _ in 0..steps as u32 {
            position = (position + movement / steps).clamp(BOUNDS.min, BOUNDS.max);
            for &(center, radius) in &self.obstacles {
                if position.distance(center) < radius + HERO_RADIUS {
                    position = center + (position - center).normalize_or(Vec2::Y) * (radius + HERO_RADIUS);
                }
            }
        }
        position
    }

    pub fn animate(&mut self, elapsed: Duration) {
        for dummy in &mut self.dummies {
            dummy.wobble.advance(elapsed);
        }
    }

    /// Hits every dummy that overlaps `hitbox`. The hero stands at `from`.
    pub fn strike(&mut self, hitbox: Rect, from: Vec2, audio: &mut Audio) {
        for dummy in &mut self.dummies {
            if dummy.sprite().world_rect(DUMMY_HITBOX).intersection(hitbox).is_some() {
                dummy.wobble.restart();
                dummy.hit_from_right = from.x > dummy.position.x;
                self.hits += 1;
                audio.play(&self.hit_sound);
            }
        }
    }

    pub fn draw_lawn(&self, painter: &mut Painter<'_>) {
        // Cover the visible area with whole tiles, aligned to the tile grid.
        let visible = painter.visible();
        let tile = self.grass.size();
        let corner = (visible.min / tile).floor() * tile;
        painter.draw(Sprite::new(self.grass).at(corner).tiled(((visible.max - corner) / tile).ceil() * tile));
    }

    pub fn draw_objects(&self, painter: &mut Painter<'_>) {
        painter.draw(self.trees.at_time(Duration::ZERO));
        painter.extend(self.bushes.iter().copied());
        for dummy in &self.dummies {
            painter.draw(dummy.sprite());
        }
    }
}
