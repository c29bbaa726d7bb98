//! Reads the project's own art from `assets/`. No file is in both the fitting set and the held-out set.

use std::path::Path;

use image::{RgbaImage, imageops};

use crate::{Result, repository};

/// The files of one set.
pub struct Sources {
    /// Sheets, each with the width and the height of its cells.
    sheets: &'static [(&'static str, u32, u32)],
    /// Pictures of one thing or one scene.
    pictures: &'static [&'static str],
}

pub const FITTING: Sources = Sources {
    sheets: &[
        ("critters/bee.png", 64, 64),
        ("critters/butterfly.png", 64, 64),
        ("dungeon/props.png", 64, 128),
        ("rainbow/coin.png", 32, 32),
        ("rainbow/storm.png", 112, 96),
        ("shooter/enemies.png", 64, 64),
        ("shooter/explosion.png", 96, 96),
        ("shooter/shots.png", 24, 24),
        ("walker/hero.png", 96, 96),
    ],
    pictures: &[
        "meadow/cloud.png",
        "meadow/hills.png",
        "puppet/ball.png",
        "puppet/stage.png",
        "shooter/sea.png",
        "walker/panel.png",
        "walker/tree.png",
    ],
};

pub const HELD_OUT: Sources = Sources {
    sheets: &[
        ("critters/bird.png", 64, 64),
        ("puppet/parts.png", 128, 128),
        ("rainbow/flier.png", 96, 96),
        ("rainbow/star.png", 24, 24),
        ("shooter/plane.png", 64, 64),
        ("shooter/puff.png", 32, 32),
        ("walker/dummy.png", 96, 96),
    ],
    pictures: &[
        "fox/1.png",
        "meadow/sun.png",
        "puppet/flag.png",
        "rainbow/moon.png",
        "shooter/island.png",
        "walker/bush.png",
        "walker/grass.png",
    ],
};

/// The decoded files of one set.
pub struct Art {
    /// The frames of each sheet, without the empty ones.
    pub animations: Vec<Vec<RgbaImage>>,
    pub pictures: Vec<RgbaImage>,
}

impl Art {
    pub fn load(sources: &Sources) -> Result<Self> {
        let assets = repository().join("assets");
        let mut animations = Vec::new();
        for &(name, width, height) in sources.sheets {
            animations.push(frames(&open(&assets.join(name))?, width, height));
        }
        let pictures = sources.pictures.iter().map(|name| open(&assets.join(name))).collect::<Result<_>>()?;
        Ok(Self { animations, pictures })
    }
}

pub fn open(path: &Path) -> Result<RgbaImage> {
    let image = image::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(image.into_rgba8())
}

fn frames(sheet: &RgbaImage, width: u32, height: u32) -> Vec<RgbaImage> {
    let mut frames = Vec::new();
    for row in 0..sheet.height() / height {
        for column in 0..sheet.width() / width {
            frames.push(imageops::crop_imm(sheet, column * width, row * height, width, height).to_image());
        }
    }
    frames.retain(|frame| frame.pixels().any(|pixel| pixel[3] > 0));
    frames
}
