//! Checks the pictures in the assets directory.

use kineograph_art::walker::hero::{Action, COLUMNS, Facing};
use kineograph_art::walker::{CELL, PIVOT};
use kineograph_art::{Asset, Layout, assets_dir, catalogue, fox, picture::Picture, puppet};
use std::{fs, io::Cursor};

fn bytes(asset: &Asset) -> Vec<u8> {
    fs::read(assets_dir().join(&asset.path)).unwrap_or_else(|error| panic!("{}: {error}", asset.path))
}

fn committed(asset: &Asset) -> Picture {
    let mut reader = png::Decoder::new(Cursor::new(bytes(asset))).read_info().unwrap();
    assert_eq!(reader.output_color_type(), (png::ColorType::Rgba, png::BitDepth::Eight));
    let width = reader.info().width as usize;
    let height = reader.info().height as usize;
    let mut pixels = vec![[0; 4]; width * height];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    Picture { width, height, pixels }
}

/// The largest difference in a channel. Colour counts in proportion to alpha, because the colour
/// of a nearly clear pixel is mostly rounding error.
fn difference(a: [u8; 4], b: [u8; 4]) -> u32 {
    let gap = |channel: usize| u32::from(a[channel].abs_diff(b[channel]));
    let colour = gap(0).max(gap(1)).max(gap(2));
    gap(3).max(colour * u32::from(a[3].min(b[3])) / 255)
}

fn fox_frames() -> impl Iterator<Item = Asset> {
    catalogue().into_iter().filter(|asset| asset.path.starts_with("fox/"))
}

fn named(name: &str) -> Picture {
    committed(catalogue().iter().find(|asset| asset.path == format!("{name}.png")).unwrap())
}

#[test]
fn files_match_the_generator() {
    for asset in catalogue() {
        let old = committed(&asset);
        let new = asset.draw();
        assert_eq!((old.width, old.height), (new.width, new.height), "{}", asset.path);
        let worst = old.pixels.iter().zip(&new.pixels).map(|(&a, &b)| difference(a, b)).max().unwrap();
        // Sines and exponentials differ in their last bits between maths libraries.
        assert!(worst <= 2, "{} is off by {worst}; run `cargo run -p kineograph-art --example assets`", asset.path);
    }
}

#[test]
fn sprites_keep_clear_of_their_edges() {
    const MARGIN: usize = 2;
    for asset in catalogue() {
        let (columns, rows) = match asset.layout {
            Layout::Cells(cells) => (cells, 1),
            Layout::Grid { columns, rows } => (columns, rows),
            Layout::Tile
            | Layout::Carpet
            | Layout::NineSlice(_)
            | Layout::Band
            | Layout::Backdrop
            | Layout::Tileset => continue,
        };
        let picture = committed(&asset);
        let width = picture.width / columns;
        let height = picture.height / rows;
        let inside = |at: usize, size: usize| (MARGIN..size - MARGIN).contains(&at);
        for (i, pixel) in picture.pixels.iter().enumerate() {
            let x = i % picture.width;
            let y = i / picture.width;
            let allowed = inside(x % width, width) && inside(y % height, height);
            assert!(allowed || pixel[3] == 0, "{} has paint at ({x}, {y})", asset.path);
        }
    }
}

#[test]
fn tiles_are_seamless_and_opaque_at_the_bottom() {
    for asset in catalogue().iter().filter(|asset| asset.layout == Layout::Tile) {
        let tile = committed(asset);
        let step = |x: usize| -> u32 {
            (0..tile.height).map(|y| difference(tile.pixel(x, y), tile.pixel((x + 1) % tile.width, y))).sum()
        };
        // An outline may fall on the join, so it only has to be no sharper than the rest.
        let sharpest = (0..tile.width - 1).map(step).max().unwrap();
        assert!(step(tile.width - 1) <= sharpest, "{} has a seam", asset.path);
        let bottom = &tile.pixels[(tile.height - 25) * tile.width..];
        assert!(bottom.iter().all(|pixel| pixel[3] == 255), "{} has a hole", asset.path);
    }
}

#[test]
fn the_fox_stays_above_the_ground() {
    for asset in fox_frames() {
        let frame = committed(&asset);
        let below = &frame.pixels[(fox::GROUND as usize + 1) * frame.width..];
        // Only the shadow may lie there, and it is translucent.
        assert!(below.iter().all(|pixel| pixel[3] < 200), "{}", asset.path);
    }
}

#[test]
fn the_fox_is_small_enough_to_embed() {
    assert!(fox_frames().map(|asset| bytes(&asset).len()).sum::<usize>() <= 1_100_000);
}

#[test]
fn carpets_are_opaque_and_seamless_both_ways() {
    for asset in catalogue().iter().filter(|asset| asset.layout == Layout::Carpet) {
        let tile = committed(asset);
        assert!(tile.pixels.iter().all(|pixel| pixel[3] == 255), "{} has a hole", asset.path);
        let width = tile.width;
        let height = tile.height;
        let gap = |x, y, dx, dy| difference(tile.pixel(x, y), tile.pixel((x + dx) % width, (y + dy) % height));
        let across: Vec<u32> = (0..width).map(|x| (0..height).map(|y| gap(x, y, 1, 0)).sum()).collect();
        let down: Vec<u32> = (0..height).map(|y| (0..width).map(|x| gap(x, y, 0, 1)).sum()).collect();
        for steps in [across, down] {
            let (join, rest) = steps.split_last().unwrap();
            assert!(join <= rest.iter().max().unwrap(), "{} has a seam", asset.path);
        }
    }
}

#[test]
fn nine_slices_are_uniform_where_they_stretch() {
    for asset in catalogue() {
        let Layout::NineSlice(corner) = asset.layout else {
            continue;
        };
        let panel = committed(&asset);
        // Filtering reaches a pixel into the corners.
        let fold = |at: usize, size: usize| if (corner - 1..=size - corner).contains(&at) { corner } else { at };
        for (i, &pixel) in panel.pixels.iter().enumerate() {
            let x = i % panel.width;
            let y = i / panel.width;
            let expected = panel.pixel(fold(x, panel.width), fold(y, panel.height));
            assert_eq!(pixel, expected, "{} at ({x}, {y})", asset.path);
        }
    }
}

#[test]
fn each_row_of_the_hero_has_its_own_number_of_distinct_cells() {
    let sheet = named("walker/hero");
    assert_eq!((sheet.width, sheet.height), (768, 864));
    for row in 0..sheet.height / CELL {
        let pixel = |column: usize, x: usize, y: usize| sheet.pixel(column * CELL + x, row * CELL + y);
        let cell = |column| (0..CELL * CELL).map(move |i| pixel(column, i % CELL, i / CELL));
        let used = Action::ALL[row / Facing::ALL.len()].cells();
        for column in 0..used {
            assert!(pixel(column, PIVOT.x as usize, PIVOT.y as usize)[3] > 0, "{column}, {row} is off its pivot");
            assert!(cell(column).ne(cell((column + 1) % used)), "{column}, {row} is repeated");
        }
        assert!((used..COLUMNS).flat_map(cell).all(|pixel| pixel[3] == 0), "row {row} is too long");
    }
}

#[test]
fn the_walker_is_small_enough_to_embed() {
    let files = catalogue().into_iter().filter(|asset| asset.path.starts_with("walker/"));
    assert!(files.map(|asset| bytes(&asset).len()).sum::<usize>() < 450_000);
}

#[test]
fn bands_are_opaque_and_uniform() {
    for asset in catalogue().iter().filter(|asset| asset.layout == Layout::Band) {
        let band = committed(asset);
        for row in band.pixels.chunks(band.width) {
            assert!(row.iter().all(|pixel| *pixel == row[0] && pixel[3] == 255), "{}", asset.path);
        }
    }
}

#[test]
fn game_sheets_have_distinct_cells_of_the_expected_size() {
    let sheets = [
        ("shooter/plane", 64, 64, 4, 3),
        ("shooter/enemies", 64, 64, 4, 3),
        ("shooter/shots", 24, 24, 4, 1),
        ("shooter/explosion", 96, 96, 8, 1),
        ("shooter/puff", 32, 32, 4, 1),
        ("rainbow/flier", 96, 96, 12, 1),
        ("rainbow/star", 24, 24, 6, 1),
        ("rainbow/coin", 32, 32, 8, 1),
        ("rainbow/storm", 112, 96, 4, 1),
        ("puppet/parts", 128, 128, 4, 4),
    ];
    for (name, width, height, columns, rows) in sheets {
        let sheet = named(name);
        assert_eq!((sheet.width, sheet.height), (width * columns, height * rows), "{name}");
        let cell = |n: usize| -> Vec<_> {
            let left = n % columns * width;
            let top = n / columns * height;
            (0..width * height).map(|i| sheet.pixel(left + i % width, top + i / width)).collect()
        };
        let cells: Vec<_> = (0..columns * rows).map(cell).collect();
        for (n, cell) in cells.iter().enumerate() {
            assert!(cell.iter().any(|pixel| pixel[3] > 0), "cell {n} of {name} is empty");
            assert!(!cells[..n].contains(cell), "cell {n} of {name} is repeated");
        }
    }
}

#[test]
fn particles_that_take_a_tint_are_white() {
    for name in ["shooter/puff", "rainbow/star"] {
        assert!(named(name).pixels.iter().all(|pixel| pixel[3] == 0 || pixel[..3] == [255; 3]), "{name}");
    }
}

#[test]
fn the_games_are_small_enough_to_embed() {
    let files = catalogue()
        .into_iter()
        .filter(|asset| asset.path.starts_with("shooter/") || asset.path.starts_with("rainbow/"));
    assert!(files.map(|asset| bytes(&asset).len()).sum::<usize>() < 450_000);
}

#[test]
fn backdrops_are_opaque_and_small_enough_to_embed() {
    for asset in catalogue().iter().filter(|asset| asset.layout == Layout::Backdrop) {
        assert!(committed(asset).pixels.iter().all(|pixel| pixel[3] == 255), "{} has a hole", asset.path);
        assert!(bytes(asset).len() < 120_000, "{}", asset.path);
    }
}

#[test]
fn the_puppet_is_solid_around_its_joints() {
    // `(cell, x, y)`. The demo's skeleton depends on these.
    let necks = [(0, 64, 112), (1, 64, 112), (2, 64, 112), (3, 64, 112)];
    let torso = [(4, 64, 112), (4, 64, 42), (4, 64, 28)];
    let arm = [(5, 64, 24), (5, 64, 72), (6, 64, 24), (6, 64, 68), (7, 64, 24), (7, 64, 36)];
    let leg = [(8, 64, 24), (8, 64, 80), (9, 64, 24), (9, 64, 78), (10, 48, 48)];
    let props = [(12, 64, 108), (13, 64, 108), (14, 64, 108), (14, 64, 44), (15, 64, 64)];
    let sheet = named("puppet/parts");
    for (cell, x, y) in [&necks[..], &torso, &arm, &leg, &props].concat() {
        let x = cell % 4 * puppet::CELL + x;
        let y = cell / 4 * puppet::CELL + y;
        assert!((0..16).all(|i| sheet.pixel(x - 2 + i % 4, y - 2 + i / 4)[3] == 255), "cell {cell} at ({x}, {y})");
    }
}

#[test]
fn the_theatre_has_the_measurements_that_the_demo_uses() {
    let size = |picture: &Picture| (picture.width, picture.height);
    // The left, top, right and bottom edges of the paint in a box.
    let extent = |picture: &Picture, (left, top): (usize, usize), (width, height): (usize, usize)| {
        let pixels = (0..width * height).map(|i| (i % width, i / width));
        let painted = pixels.filter(|&(x, y)| picture.pixel(left + x, top + y)[3] > 127);
        painted.fold([width, height, 0, 0], |[a, b, c, d], (x, y)| [a.min(x), b.min(y), c.max(x + 1), d.max(y + 1)])
    };
    let [parts, flag, pole, ball, stage] =
        ["parts", "flag", "pole", "ball", "stage"].map(|name| named(&format!("puppet/{name}")));
    assert_eq!([&flag, &pole, &ball, &stage].map(size), [(200, 128), (48, 400), (128, 128), (800, 600)]);
    assert_eq!(extent(&flag, (0, 0), size(&flag)), [4, 4, 196, 124]);
    assert_eq!(extent(&pole, (0, 0), size(&pole))[3], 392);
    assert_eq!(extent(&ball, (0, 0), size(&ball)), [6, 6, 122, 122]);
    assert_eq!(extent(&parts, (256, 256), (128, 128))[3], 68, "the sole");
    assert_eq!(extent(&parts, (384, 256), (128, 128)), [8, 53, 120, 75], "the scarf");
}

#[test]
fn the_dungeon_is_small_enough_to_embed() {
    let files = catalogue().into_iter().filter(|asset| asset.path.starts_with("dungeon/"));
    assert!(files.map(|asset| bytes(&asset).len()).sum::<usize>() < 150_000);
}
