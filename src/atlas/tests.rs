//! Tests of packing, which need to see the pages.

use std::sync::atomic::{AtomicU32, Ordering};

use super::free_space::Area;
use super::pages::PAGE_TEXELS;
use super::*;
use crate::sheet::Frame;

/// An opaque image that is like no other.
fn distinct(width: u32, height: u32) -> RgbaImage {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let [r, g, b, _] = COUNT.fetch_add(1, Ordering::Relaxed).to_le_bytes();
    RgbaImage::from_raw(width, height, [r, g, b, 255].repeat((width * height) as usize)).unwrap()
}

fn opaque(sizes: impl IntoIterator<Item = (u32, u32)>) -> Sheet {
    Sheet::new(sizes.into_iter().map(|(width, height)| Frame::new("", distinct(width, height)))).unwrap()
}

fn texture_texels(atlas: &Atlas) -> u64 {
    let layout = atlas.layout();
    layout.page_size.as_u64vec2().element_product() * u64::from(layout.array_layers)
}

fn pixels(frames: &[FrameId]) -> u64 {
    frames.iter().map(|frame| frame.size().as_u64vec2().element_product()).sum()
}

#[track_caller]
fn assert_tight(atlas: &Atlas, sheets: &[SheetHandle]) {
    let pixels: u64 = sheets.iter().map(|sheet| pixels(sheet.frames())).sum();
    assert!(texture_texels(atlas) <= pixels * 3 / 2 + PAGE_TEXELS, "{atlas:?} for {pixels} pixels");
}

#[test]
fn blocks_lie_on_their_pages_and_apart_through_growth_and_removal() {
    let mut atlas = Atlas::new();
    let mut sheets = Vec::new();
    for round in 0..36 {
        let sizes = (0..20).map(|index| (1 + (round * 131 + index * 61) % 700, 1 + (index * 97) % 500));
        sheets.push(atlas.add(opaque(sizes)).unwrap());
        for _ in 0..[0, 0, 1, 0, 0, 3][round as usize % 6] {
            atlas.remove(&sheets.swap_remove(0));
        }
        assert_tight(&atlas, &sheets);
    }
    let layout = atlas.layout();
    assert!(layout.page_size == UVec2::splat(2048) && layout.array_layers > 1, "{layout:?}");
    let areas: Vec<Area> = atlas.blocks_since(0).iter().map(|block| block.area).collect();
    assert!(areas.len() > 12 * 20);
    for (index, one) in areas.iter().enumerate() {
        assert!(one.x + one.width <= 2048 && one.y + one.height <= 2048 && one.page < layout.array_layers);
        let is_before = |a: &Area, b: &Area| a.x + a.width <= b.x || a.y + a.height <= b.y;
        let is_apart = |other: &Area| other.page != one.page || is_before(one, other) || is_before(other, one);
        assert!(areas[..index].iter().all(is_apart));
    }
}

#[test]
fn any_mix_of_sizes_takes_at_most_one_and_a_half_times_its_pixels_and_a_page() {
    let mixes: [&[(usize, u32, u32)]; 9] = [
        &[(60_000, 16, 16)],
        &[(16_000, 32, 32)],
        &[(300, 226, 226)],
        &[(70, 512, 512)],
        &[(20, 1024, 1024)],
        &[(4, 1920, 1080), (4, 1080, 1920)],
        &[(2500, 64, 64), (1, 4096, 64)],
        &[(1, 4096, 4096), (500, 64, 64)],
        &[(3, 16_384, 40), (3, 40, 16_384), (900, 1030, 9)],
    ];
    for mix in mixes {
        let mut atlas = Atlas::new();
        let add = |&(count, width, height)| atlas.add(opaque(vec![(width, height); count])).unwrap();
        let sheets: Vec<SheetHandle> = mix.iter().map(add).collect();
        assert_tight(&atlas, &sheets);
        let ratio =
            texture_texels(&atlas) as f64 / sheets.iter().map(|sheet| pixels(sheet.frames())).sum::<u64>() as f64;
        println!("{mix:?}: {ratio:.2}");
    }
}

#[test]
fn removing_a_level_gives_its_memory_back() {
    let mut atlas = Atlas::new();
    let level = atlas.add(opaque([(500, 500); 60])).unwrap();
    atlas.add(opaque([(100, 100); 20])).unwrap();
    assert!(atlas.layout().array_layers >= 4);
    atlas.remove(&level);
    assert!(texture_texels(&atlas) <= 2 * 512 * 512, "{atlas:?}");
}

#[test]
fn identical_frames_share_their_room_until_the_last_is_removed() {
    let mut atlas = Atlas::new();
    let empty = atlas.bytes();
    let image = distinct(100, 100);
    let [first, second] =
        [(); 2].map(|()| atlas.add(Sheet::new(vec![Frame::new("", image.clone()); 9]).unwrap()).unwrap());
    assert_eq!(atlas.bytes() - empty, 4 * 102 * 102);
    atlas.remove(&first);
    assert_eq!(atlas.bytes() - empty, 4 * 102 * 102);
    atlas.remove(&second);
    assert_eq!(atlas.bytes(), empty);
}

#[test]
fn replacing_a_sheet_again_and_again_takes_no_more_room() {
    let mut atlas = Atlas::new();
    let sheet = opaque([(100, 100); 8]).with_mipmaps();
    let mut handle = atlas.add(sheet.clone()).unwrap();
    let frames = handle.frames().to_vec();
    let before = atlas.layout();
    for _ in 0..50 {
        atlas.replace(&mut handle, sheet.clone()).unwrap();
    }
    assert_eq!((handle.frames(), atlas.layout()), (&*frames, before));
}

#[test]
fn ever_new_glyphs_take_bounded_room_and_one_in_use_stays() {
    let mut atlas = Atlas::new();
    let mut glyph = |glyph| {
        atlas.evict_unused();
        let key = GlyphKey { font: 1, glyph, quarter_pixels: 4, shift: 0, silhouette: None };
        atlas.glyph(key, || Some(GlyphPicture { image: distinct(62, 62), corner: glam::Vec2::ZERO, is_colored: false }))
    };
    let first = glyph(0);
    for other in 1..3000 {
        glyph(other);
        assert_eq!(glyph(0), first);
    }
    assert!(atlas.glyphs.texels < 2 * glyphs::BUDGET);
    assert_eq!(atlas.layout().array_layers, 1);
}

#[test]
fn a_long_strip_is_cut_into_pieces_that_fit_a_small_page() {
    let mut atlas = Atlas::new();
    atlas.add(opaque([(5000, 10)])).unwrap();
    assert!(atlas.has_pieces() && texture_texels(&atlas) <= 2 * 256 * 256, "{atlas:?}");
}
