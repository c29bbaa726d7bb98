//! Checks the files in the assets directory.

use kineograph_art::{Asset, Layout, assets_dir, catalogue, fox, picture::Picture};
use std::{fs, io::Cursor};

fn bytes(asset: &Asset) -> Vec<u8> {
    fs::read(assets_dir().join(&asset.path)).unwrap_or_else(|error| panic!("{}: {error}", asset.path))
}

fn committed(asset: &Asset) -> Picture {
    let mut reader = png::Decoder::new(Cursor::new(bytes(asset))).read_info().unwrap();
    assert_eq!(reader.output_color_type(), (png::ColorType::Rgba, png::BitDepth::Eight));
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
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

#[test]
fn files_match_the_generator() {
    for asset in catalogue() {
        let (old, new) = (committed(&asset), asset.draw());
        assert_eq!((old.width, old.height), (new.width, new.height), "{}", asset.path);
        let worst = old.pixels.iter().zip(&new.pixels).map(|(&a, &b)| difference(a, b)).max().unwrap();
        // Sines and exponentials differ in their last bits between maths libraries.
        assert!(worst <= 2, "{} is off by {worst}; run `cargo run -p kineograph-art`", asset.path);
    }
}

#[test]
fn sprites_keep_clear_of_their_edges() {
    const MARGIN: usize = 2;
    for asset in catalogue() {
        let Layout::Cells(cells) = asset.layout else {
            continue;
        };
        let picture = committed(&asset);
        let width = picture.width / cells;
        let inside = |at: usize, size: usize| (MARGIN..size - MARGIN).contains(&at);
        for (i, pixel) in picture.pixels.iter().enumerate() {
            let (x, y) = (i % picture.width, i / picture.width);
            let allowed = inside(x % width, width) && inside(y, picture.height);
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
