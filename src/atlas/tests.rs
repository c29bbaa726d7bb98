//! Tests of packing, which need to see the pages.

use super::*;
use crate::geom::Rect;
use crate::sheet::Frame;

fn opaque(sizes: impl IntoIterator<Item = (u32, u32)>) -> Sheet {
    let frame = |(width, height)| Frame::new("", RgbaImage::from_pixel(width, height, [255; 4].into()));
    Sheet::new(sizes.into_iter().map(frame)).unwrap()
}

#[test]
fn tiles_lie_on_their_pages_and_apart_through_growth_and_removal() {
    let mut atlas = Atlas::new();
    let mut handles = Vec::new();
    for round in 0..24 {
        let sizes = (0..20).map(|index| (1 + (round * 131 + index * 61) % 400, 1 + (index * 97) % 300));
        handles.push(atlas.add(opaque(sizes)).unwrap());
        if round % 3 == 2 {
            atlas.remove(&handles.swap_remove(0));
        }
    }
    let layout = atlas.layout();
    assert!(layout.page_size == UVec2::splat(2048) && layout.array_layers > 1, "{layout:?}");
    let area = |(place, pixels): (Allocation, &RgbaImage)| {
        (place.array_layer, Rect::at(place.corner.as_vec2(), UVec2::from(pixels.dimensions()).as_vec2()))
    };
    let tiles: Vec<(u32, Rect)> = atlas.tiles_since(0).map(area).collect();
    assert_eq!(tiles.len(), 16 * 20 + 1);
    for (index, (layer, rect)) in tiles.iter().enumerate() {
        assert!(rect.max.max_element() <= 2048.0);
        assert!(tiles[..index].iter().all(|(on, other)| on != layer || rect.intersection(*other).is_none()));
    }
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
        atlas.evict_unused_glyphs();
        let key = GlyphKey { font: 1, glyph, quarter_pixels: 4 };
        atlas.glyph(key, || RgbaImage::from_pixel(62, 62, [255; 4].into()))
    };
    let first = glyph(0);
    for other in 1..3000 {
        glyph(other);
        assert_eq!(glyph(0), first);
    }
    assert!(atlas.glyphs.texels < 2 * glyphs::BUDGET);
    assert_eq!(atlas.pages.array_layers(), 1);
}

#[test]
fn a_long_strip_widens_the_pages_without_heightening_them() {
    let mut atlas = Atlas::new();
    atlas.add(opaque([(5000, 10)])).unwrap();
    assert_eq!(atlas.layout().page_size, UVec2::new(8192, 256));
}
