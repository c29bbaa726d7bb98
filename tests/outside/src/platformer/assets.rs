//! The embedded files, and the computed sound.

use std::f32::consts::TAU;

use kineograph::glam::vec2;
use kineograph::{Atlas, Grid, Import, Result, Sheet, SheetHandle, Sound};

pub const COIN_TILE: usize = 6;
pub const TALKER_FRAME: usize = 3;

macro_rules! embedded {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../../assets/platformer/", $name)))
    };
}

fn decode(files: &[(&str, &[u8])]) -> Result<Sheet> {
    let mut import = Import::default();
    import.strict = true;
    import.decode(files)
}

/// The map's sheet, with normal maps as its companions.
pub fn tiles(atlas: &mut Atlas) -> Result<SheetHandle> {
    let tiles = atlas.add(decode(&[embedded!("level.tmx"), embedded!("tiles.tsx"), embedded!("tiles.png")])?)?;
    let normals = atlas.add(decode(&[embedded!("normals.png")])?.cut(Grid::new(16, 16))?)?;
    atlas.set_companions(&tiles, &normals)?;
    Ok(tiles)
}

/// The hero standing, two frames of running, and the talker. Each is placed by its feet.
pub fn people(atlas: &mut Atlas) -> Result<SheetHandle> {
    let mut sheet = decode(&[embedded!("people.png")])?.cut(Grid::new(16, 16))?;
    sheet.set_pivot(.., vec2(8.0, 16.0))?;
    atlas.add(sheet)
}

/// A tenth of a second at 1 kHz, fading from half of full scale.
pub fn chime() -> Result<Sound> {
    const RATE: u32 = 48_000;
    let samples = (0..RATE / 10).map(|index| {
        let seconds = index as f32 / RATE as f32;
        [(TAU * 1000.0 * seconds).sin() * 0.5 * (1.0 - seconds * 10.0); 2]
    });
    Sound::from_samples(RATE, samples)
}
