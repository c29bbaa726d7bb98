//! The inspector's pixels, with no window.

mod harness;
mod offscreen;

use eframe::egui::{Pos2, Rect, Vec2, pos2};
use harness::Harness;
use kineograph::image::RgbaImage;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const YELLOW: [u8; 4] = [255, 255, 0, 255];

const SCALES: [f32; 3] = [1.0, 1.5, 2.0];
/// A window of 600 by 400 points, less the side panel's 200 and egui's margin of 8.
const PREVIEW: Rect = Rect::from_min_max(pos2(208.0, 8.0), pos2(592.0, 392.0));
const PLAY_BUTTON: Pos2 = pos2(20.0, 12.0);

fn square(center: Pos2, side: f32) -> Rect {
    Rect::from_center_size(center, Vec2::splat(side))
}

fn color_at(image: &RgbaImage, pixel: Pos2) -> [u8; 4] {
    image.get_pixel(pixel.x as u32, pixel.y as u32).0
}

/// Asserts that the pixels of this colour are exactly those in `areas`, which are in points.
#[track_caller]
fn assert_fills(image: &RgbaImage, scale: f32, color: [u8; 4], areas: &[Rect]) {
    for (x, y, pixel) in image.enumerate_pixels() {
        let point = pos2(x as f32 + 0.5, y as f32 + 0.5) / scale;
        let inside = areas.iter().any(|area| area.contains(point));
        assert_eq!(pixel.0 == color, inside, "pixel ({x}, {y}) is {:?} at scale {scale}", pixel.0);
    }
}

#[test]
fn a_click_places_a_copy_under_the_pointer() {
    for scale in SCALES {
        let mut harness = Harness::new(scale, &[RED]);
        harness.inspector.controls.zoom = 2.0;
        let click = pos2(260.0, 320.0);
        let image = harness.click(click);
        assert_fills(&image, scale, RED, &[square(PREVIEW.center(), 128.0), square(click, 32.0)]);

        // It stays where it is in the world, so half the zoom halves its distance from the middle.
        harness.inspector.controls.zoom = 1.0;
        let image = harness.after(0.0);
        assert_fills(&image, scale, RED, &[square(PREVIEW.center(), 64.0), square(pos2(330.0, 260.0), 16.0)]);
    }
}

#[test]
fn a_sprite_larger_than_the_panel_stops_at_its_edges() {
    for scale in SCALES {
        let mut harness = Harness::new(scale, &[RED]);
        harness.inspector.controls.zoom = 8.0;
        let image = harness.after(0.0);
        let label = Rect::from_min_max(pos2(216.0, 16.0), pos2(340.0, 36.0));
        let mut label_is_drawn = false;
        for (x, y, pixel) in image.enumerate_pixels() {
            let point = pos2(x as f32 + 0.5, y as f32 + 0.5) / scale;
            if label.contains(point) {
                label_is_drawn |= pixel[1] > 128;
            } else {
                assert_eq!(pixel.0 == RED, PREVIEW.contains(point), "pixel ({x}, {y}) at scale {scale}");
            }
        }
        assert!(label_is_drawn, "no label at scale {scale}");
    }
}

#[test]
fn pausing_keeps_the_frame_and_playing_goes_on_from_it() {
    let mut harness = Harness::new(1.0, &[RED, GREEN, BLUE]);
    let shown = |image| color_at(&image, PREVIEW.center());
    assert_eq!(shown(harness.after(0.05)), RED);
    assert_eq!(shown(harness.after(0.1)), GREEN);

    harness.click(PLAY_BUTTON);
    assert_eq!(shown(harness.after(0.1)), GREEN);
    assert_eq!(shown(harness.after(0.1)), GREEN);

    harness.inspector.controls.speed = 2.0;
    assert_eq!(shown(harness.click(PLAY_BUTTON)), GREEN);
    assert_eq!(shown(harness.after(0.04)), BLUE); // 150 ms + 2 * 40 ms.
}

#[test]
fn the_tint_colors_the_sprite_and_not_the_map_behind_it() {
    for scale in SCALES {
        let mut harness = Harness::new(scale, &[YELLOW]);
        harness.inspector.controls.tint = [200, 100, 50];
        let image = harness.after(0.0);
        assert_fills(&image, scale, [200, 100, 0, 255], &[square(PREVIEW.center(), 64.0)]);

        // Cells are 32 points wide, and (0, 0) begins in the middle: (2, 0) is dark, and (3, 0) light.
        let edge = pos2(496.0, 216.0) * scale;
        assert_eq!(color_at(&image, edge - Vec2::X), [40, 80, 60, 255]);
        assert_eq!(color_at(&image, edge), [60, 110, 80, 255]);
    }
}
