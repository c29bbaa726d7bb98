use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::image::RgbaImage;

use super::overlay::GEM;
use super::{Host, Result};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

#[track_caller]
fn assert_pixel(picture: &RgbaImage, at: (u32, u32), expected: [u8; 4]) {
    let found = picture[at].0;
    let is_close = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1);
    assert!(is_close, "{at:?} is {found:?}, not {expected:?}");
}

#[test]
fn sprites_share_the_pass_and_neither_test_nor_write_depth() -> Result<()> {
    let picture = Host::new()?.frame(Duration::ZERO)?;
    assert_pixel(&picture, (6, 32), RED); // The near triangle hides the far one, which came later.
    assert_pixel(&picture, (32, 12), GEM[0]); // A gem over the near triangle.
    assert_pixel(&picture, (56, 32), GEM[0]); // One over the background.
    assert_pixel(&picture, (32, 48), BLUE); // The far triangle over the third.
    assert_pixel(&picture, (61, 32), BLACK);
    Ok(())
}

#[test]
fn the_hud_blends_as_light_and_has_its_text() -> Result<()> {
    let picture = Host::new()?.frame(Duration::ZERO)?;
    // 128/255 of white's light is 1.055 * 0.502^(1/2.4) - 0.055 = 0.737 in sRGB, or 188.
    assert_pixel(&picture, (20, 60), [188, 188, 255, 255]);
    // The letters lie on pure red, so any green there is theirs.
    let lit = picture.enumerate_pixels().filter(|(x, y, pixel)| *x < 24 && *y < 20 && pixel[1] > 128).count();
    assert!((30..200).contains(&lit), "{lit} pixels of text");
    Ok(())
}

#[test]
fn the_world_follows_the_clock_and_the_camera_while_the_hud_stays() -> Result<()> {
    let mut host = Host::new()?;
    let before = host.frame(Duration::ZERO)?;
    host.overlay.camera.position = vec2(4.0, 0.0);
    let after = host.frame(Duration::from_millis(100))?;
    assert_pixel(&after, (48, 32), GEM[1]);
    assert_pixel(&after, (56, 32), BLACK);
    assert_eq!(after[(20, 60)], before[(20, 60)]);
    Ok(())
}
