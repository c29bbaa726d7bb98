//! The lawn, and what stands on it.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Atlas, Audio, Clip, Color, FrameId, Grid, Painter, Player, Rect, Repeat, Result, Sound, Sprite, Timing,
};

use crate::demos::art::{self, Asset, asset};
use crate::random::Random;

/// Where the hero may go.
const BOUNDS: Rect = Rect::new(-800.0, -600.0, 1600.0, 1200.0);
/// The middle is kept free of plants, for the dummies and the hero's rounds.
const CLEARING: Rect = Rect::new(-220.0, -110.0, 440.0, 340.0);
pub const DUMMIES: [Vec2; 3] = [vec2(150.0, 0.0), vec2(0.0, 150.0), vec2(-150.0, -40.0)];
const DUMMY_BODY: Rect = Rect::new(36.0, 18.0, 24.0, 54.0);
const HERO_RADIUS: f32 = 10.0;
/// Shorter than any obstacle is wide, so that a long step cannot pass through one.
const LONGEST_STEP: f32 = 4.0;

pub struct Garden {
    grass: FrameId,
    plants: Vec<Sprite>,
    /// Each one's middle and radius.
    obstacles: Vec<(Vec2, f32)>,
    dummies: Vec<Dummy>,
    thwack: Sound,
    pub hits: u32,
}

struct Dummy {
    position: Vec2,
    wobble: Player,
    struck_from_right: bool,
}

impl Dummy {
    fn sprite(&self) -> Sprite {
        let flash = (0.8 - 2.0 * self.wobble.progress()) as f32;
        Sprite::new(self.wobble.frame())
            .at(self.position)
            .flip_x(self.struck_from_right)
            .flash(Color::WHITE.with_alpha(flash))
    }
}

/// The frames of a strip, which stand on `base`.
fn standing(atlas: &mut Atlas, asset: Asset, cell: Grid, base: Vec2) -> Result<Vec<FrameId>> {
    let mut sheet = kineograph::decode(&[asset])?.cut(cell)?;
    sheet.set_pivot(.., base)?;
    Ok(atlas.add(sheet)?.frames().to_vec())
}

impl Garden {
    pub fn new(atlas: &mut Atlas, seed: u64) -> Result<Self> {
        let dummy = standing(atlas, asset!("walker/dummy.png"), Grid::new(96, 96), vec2(48.0, 72.0))?;
        let wobble = Clip::new([1, 2, 3, 4, 5, 0].map(|cell| dummy[cell]), Timing::Each(Duration::from_millis(70)))?;
        let mut at_rest = Player::new(wobble.with_repeat(Repeat::ONCE));
        at_rest.seek(Duration::MAX);
        let mut garden = Self {
            grass: art::still(atlas, asset!("walker/grass.png"))?,
            plants: Vec::new(),
            obstacles: DUMMIES.map(|position| (position, 8.0)).into(),
            dummies: DUMMIES
                .map(|position| Dummy { position, wobble: at_rest.clone(), struck_from_right: false })
                .into(),
            thwack: art::sound(asset!("sounds/hit.wav"))?,
            hits: 0,
        };

        let tree = standing(atlas, asset!("walker/tree.png"), Grid::new(160, 192), vec2(80.0, 176.0))?[0];
        let bush = standing(atlas, asset!("walker/bush.png"), Grid::new(64, 64), vec2(32.0, 52.0))?[0];
        let mut random = Random::seeded(seed);
        let planted = BOUNDS.grown(60.0);
        for _ in 0..400 {
            let position =
                (planted.min + planted.size() * vec2(random.between(0.0, 1.0), random.between(0.0, 1.0))).round();
            let (frame, radius) = random.pick(&[(tree, 16.0), (bush, 20.0), (bush, 20.0)]);
            if !CLEARING.contains(position)
                && garden.obstacles.iter().all(|(other, _)| other.distance(position) > 110.0)
            {
                garden.plants.push(Sprite::new(frame).at(position));
                garden.obstacles.push((position, radius));
            }
        }
        Ok(garden)
    }

    /// Where the hero ends up after trying to go `by` from `position`, sliding round what is in the way.
    pub fn walk(&self, mut position: Vec2, by: Vec2) -> Vec2 {
        let by = by.clamp_length_max(BOUNDS.size().length());
        let steps = (by.length() / LONGEST_STEP).ceil();
        for _ in 0..steps as u32 {
            position = (position + by / steps).clamp(BOUNDS.min, BOUNDS.max);
            for &(middle, radius) in &self.obstacles {
                if position.distance(middle) < radius + HERO_RADIUS {
                    position = middle + (position - middle).normalize_or(Vec2::Y) * (radius + HERO_RADIUS);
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

    /// Hits every dummy in the `sweep` of a hero who stands at `from`.
    pub fn strike(&mut self, sweep: Rect, from: Vec2, audio: &mut Audio) {
        for dummy in &mut self.dummies {
            if dummy.sprite().world_rect(DUMMY_BODY).intersection(sweep).is_some() {
                dummy.wobble.restart();
                dummy.struck_from_right = from.x > dummy.position.x;
                self.hits += 1;
                audio.play(&self.thwack);
            }
        }
    }

    pub fn draw_lawn(&self, painter: &mut Painter<'_>) {
        // Whole tiles, from a corner of their grid, over all that is seen.
        let (visible, tile) = (painter.visible(), self.grass.size());
        let corner = (visible.min / tile).floor() * tile;
        painter.draw(Sprite::new(self.grass).at(corner).tiled(((visible.max - corner) / tile).ceil() * tile));
    }

    pub fn draw_things(&self, painter: &mut Painter<'_>) {
        self.plants.iter().for_each(|plant| painter.draw(*plant));
        self.dummies.iter().for_each(|dummy| painter.draw(dummy.sprite()));
    }
}
