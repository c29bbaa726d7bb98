//! The pictures and sounds that are compiled in. The crate in `art/` makes them.

use std::time::Duration;

use kineograph::{Atlas, Clip, Color, FrameId, Grid, Result, Sheet, Sound, Timing};

/// A file of `assets/`: its name and its bytes.
pub type Asset = (&'static str, &'static [u8]);

macro_rules! asset {
    ($($part:expr),+) => {
        (concat!($($part),+), include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $($part),+)).as_slice())
    };
}
pub(crate) use asset;

/// The time that the fox's 22 frames take.
pub const STRIDE: Duration = Duration::from_secs(2);

/// Tints for the pale butterfly.
pub const WING_COLORS: [Color; 5] =
    [Color::hex(0xffb347), Color::hex(0xff8fb8), Color::hex(0xc3a1ff), Color::hex(0xfff07a), Color::WHITE];

pub fn fox() -> Result<Sheet> {
    macro_rules! frames {
        ($($number:literal)+) => { [$(asset!("fox/", $number, ".png")),+] };
    }
    kineograph::decode(&frames!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22))
}

/// A picture that does not move.
pub fn still(atlas: &mut Atlas, asset: Asset) -> Result<FrameId> {
    Ok(atlas.add(kineograph::decode(&[asset])?)?.frames()[0])
}

/// The frames of a sheet.
pub fn cells(atlas: &mut Atlas, asset: Asset, grid: Grid) -> Result<Vec<FrameId>> {
    Ok(atlas.add(kineograph::decode(&[asset])?.cut(grid)?)?.frames().to_vec())
}

pub fn sound((name, bytes): Asset) -> Result<Sound> {
    Sound::decode(name, bytes)
}

/// The wing beats of three small fliers, each from a sheet of its own.
pub struct Critters {
    pub butterfly: Clip,
    pub bird: Clip,
    pub bee: Clip,
}

impl Critters {
    pub fn new(atlas: &mut Atlas) -> Result<Self> {
        let mut beat = |asset: Asset, milliseconds| {
            Clip::new(cells(atlas, asset, Grid::new(64, 64))?, Timing::Period(Duration::from_millis(milliseconds)))
        };
        Ok(Self {
            butterfly: beat(asset!("critters/butterfly.png"), 500)?,
            bird: beat(asset!("critters/bird.png"), 800)?,
            bee: beat(asset!("critters/bee.png"), 250)?,
        })
    }
}

/// How far `time` is through a cycle, from 0 to 1. It stays exact however large the time is.
pub fn phase(time: Duration, cycle: Duration) -> f32 {
    ((time.as_nanos() % cycle.as_nanos()) as f64 / cycle.as_nanos() as f64) as f32
}
