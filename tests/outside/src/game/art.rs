//! Every picture of the game, made in code.

use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, process};

use kineograph::glam::{Vec2, vec2};
use kineograph::image::{Rgba, RgbaImage};
use kineograph::{Clip, Color, Error, Export, Frame, Grid, Repeat, Result, Sheet, Timing};

pub const TILE: u32 = 16;
pub const GRASS: [Color; 2] = [Color::hex(0x306838), Color::hex(0x38743c)];
pub const WATER: [Color; 2] = [Color::hex(0x2858a8), Color::hex(0x3868c0)];
pub const SLIME: Color = Color::hex(0x40ff80);
pub const COAT: Color = Color::hex(0xc03848);
const WOOD: Color = Color::hex(0xa87840);

/// A picture whose pixels are given by `color_at` their middles.
fn paint(width: u32, height: u32, color_at: impl Fn(Vec2) -> Option<Color>) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let Color { r, g, b, a } = color_at(vec2(x as f32, y as f32) + 0.5).unwrap_or(Color::TRANSPARENT);
        Rgba([r, g, b, a])
    })
}

fn block(width: u32, height: u32, color: Color) -> RgbaImage {
    paint(width, height, |_| Some(color))
}

/// Tiles, scenery and the parts of the keeper.
pub fn props() -> Result<Sheet> {
    let head = paint(12, 12, |point| (point.distance(Vec2::splat(6.0)) < 6.0).then_some(Color::hex(0xf0c8a0)));
    let net = paint(24, 12, |point| match point.distance(vec2(18.0, 6.0)) {
        ..4.0 => Some(Color::WHITE.with_alpha(0.4)),
        ..6.0 => Some(Color::WHITE),
        _ => ((point.y - 6.0).abs() < 1.0).then_some(WOOD),
    });
    let flag = paint(32, 18, |point| Some(if (6.0..12.0).contains(&point.y) { Color::WHITE } else { COAT }));
    let pictures = [
        ("water 0", block(TILE, TILE, WATER[0])),
        ("water 1", block(TILE, TILE, WATER[1])),
        ("spark", block(2, 2, Color::WHITE)),
        ("grass 0", block(TILE, TILE, GRASS[0])),
        ("grass 1", block(TILE, TILE, GRASS[1])),
        ("flag", flag),
        ("head", head),
        ("coat", block(12, 16, COAT)),
        ("leg", block(10, 4, Color::hex(0x282038))),
        ("arm", block(8, 3, Color::hex(0xe87878))),
        ("stick", block(16, 2, WOOD)),
        ("net", net),
    ];
    let mut sheet = Sheet::new(pictures.map(|(name, image)| Frame::new(name, image)))?;
    sheet.set_clip("water", Clip::new(0..2, Timing::Rate(2.0))?)?;
    sheet.set_clip("spark", Clip::new([2], Timing::Rate(1.0))?)?;
    Ok(sheet)
}

/// A grid of four by two cells: a slime that wobbles, and below it one that shrinks away.
pub fn slime() -> Result<Sheet> {
    const RADII: [[Vec2; 4]; 2] = [
        [vec2(6.0, 5.0), vec2(7.0, 4.0), vec2(6.0, 5.0), vec2(5.0, 6.5)],
        [vec2(8.0, 7.0), vec2(5.0, 5.0), vec2(3.0, 3.0), vec2(1.5, 1.5)],
    ];
    let cell = TILE as f32;
    let picture = paint(4 * TILE, 2 * TILE, |point| {
        let radii = RADII[(point.y / cell) as usize][(point.x / cell) as usize];
        let from_middle = point % cell - vec2(cell / 2.0, cell - radii.y);
        ((from_middle / radii).length() < 1.0).then_some(SLIME)
    });

    let mut sheet = Sheet::new([Frame::new("slime", picture)])?.cut(Grid::new(TILE, TILE))?;
    sheet.set_pivot(.., vec2(cell / 2.0, cell))?;
    sheet.set_clip("wobble", Clip::new(sheet.cells("1-4,1")?, Timing::Rate(6.0))?)?;
    sheet.set_clip("startle", Clip::new(sheet.cells("4,1")?, Timing::Rate(10.0))?)?;
    let pop = Clip::new(sheet.cells("1-4,2")?, Timing::Rate(10.0))?.with_marker(1, "burst")?;
    sheet.set_clip("pop", pop.with_repeat(Repeat::ONCE))?;
    Ok(sheet)
}

/// Takes a sheet through packed files on disk, as a game's asset build would.
pub fn save_and_reopen(sheet: &Sheet) -> Result<Sheet> {
    // Tests run side by side in one process, so each call needs a folder of its own.
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let call = CALLS.fetch_add(1, Ordering::Relaxed);
    let folder = env::temp_dir().join(format!("slime-meadow-{}-{call}", process::id()));
    fs::create_dir(&folder).map_err(|cause| Error::file(&folder, cause))?;

    let path = folder.join("sheet.json");
    let reopened = Export::default().write(sheet, &path).and_then(|_| kineograph::open(&path));
    fs::remove_dir_all(&folder).map_err(|cause| Error::file(&folder, cause))?;
    reopened
}
