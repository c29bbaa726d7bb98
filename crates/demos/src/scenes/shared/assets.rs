//! The images and sounds that are embedded in the program. The crate in `tools/art/` generates them.

use std::io::Cursor;
use std::time::Duration;

use kineograph::image::DynamicImage;
use kineograph::image::codecs::png::PngDecoder;
use kineograph::{Atlas, Clip, Color, Error, Frame, FrameId, Grid, Result, Sheet, Sound, Timing};

/// A file of `assets/`: its name and its bytes.
pub type Asset = (&'static str, &'static [u8]);

/// Embeds the file whose path within `assets/` is the arguments joined together.
macro_rules! asset {
    ($($part:expr),+) => {
        (concat!($($part),+), include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $($part),+)).as_slice())
    };
}
pub(crate) use asset;

/// The sprite sheet that the benchmarks draw.
pub const BENCH_WALKER: Asset = asset!("bench/walker.png");

/// The time that the fox's 22 frames take.
pub const FOX_PERIOD: Duration = Duration::from_secs(2);

/// Tints for the pale butterfly.
pub const WING_COLORS: [Color; 5] =
    [Color::hex(0xffb347), Color::hex(0xff8fb8), Color::hex(0xc3a1ff), Color::hex(0xfff07a), Color::WHITE];

/// Decodes PNGs into a sheet. `kineograph::decode` reads any format, but its decoders would enlarge a web build.
pub fn sheet(pngs: &[Asset]) -> Result<Sheet> {
    let mut frames = Vec::new();
    for &(name, bytes) in pngs {
        let decoded = PngDecoder::new(Cursor::new(bytes)).and_then(DynamicImage::from_decoder);
        let image = decoded.map_err(|cause| Error::file(name, cause))?;
        frames.push(Frame::new(name, image.into_rgba8()));
    }
    Sheet::new(frames)
}

pub fn fox() -> Result<Sheet> {
    macro_rules! frames {
        ($($number:literal)+) => { [$(asset!("fox/", $number, ".png")),+] };
    }
    sheet(&frames!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22))
}

/// Adds a single image to the atlas.
pub fn image(atlas: &mut Atlas, asset: Asset) -> Result<FrameId> {
    Ok(atlas.add(sheet(&[asset])?)?.frames()[0])
}

/// Cuts a sprite sheet by `grid`, and adds its frames to the atlas.
pub fn cells(atlas: &mut Atlas, asset: Asset, grid: Grid) -> Result<Vec<FrameId>> {
    Ok(atlas.add(sheet(&[asset])?.cut(grid)?)?.frames().to_vec())
}

pub fn sound((name, bytes): Asset) -> Result<Sound> {
    Sound::decode(name, bytes)
}

/// The flying animations of three small creatures, each from its own sheet.
pub struct Critters {
    pub butterfly: Clip,
    pub bird: Clip,
    pub bee: Clip,
}

impl Critters {
    pub fn new(atlas: &mut Atlas) -> Result<Self> {
        let mut clip = |asset: Asset, milliseconds| {
            Clip::new(cells(atlas, asset, Grid::new(64, 64))?, Timing::Period(Duration::from_millis(milliseconds)))
        };
        Ok(Self {
            butterfly: clip(asset!("critters/butterfly.png"), 500)?,
            bird: clip(asset!("critters/bird.png"), 800)?,
            bee: clip(asset!("critters/bee.png"), 250)?,
        })
    }
}
