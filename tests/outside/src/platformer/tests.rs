//! The image is 320x192, so a pixel is a unit of the map. Near the start, the camera shows the map's corner.

use std::time::Duration;

use kineograph::glam::{Vec3, vec2, vec3};
use kineograph::image::RgbaImage;
use kineograph::scene::{Button, Side};
use kineograph::{Audio, Headless, Key, Result};

use super::{Platformer, options};

type Run = Headless<Platformer>;

const TUNIC: [u8; 4] = [220, 50, 60, 255];
const PILLAR: [u8; 4] = [40, 44, 80, 255];
const COIN: [u8; 4] = [250, 200, 40, 255];

/// A second into the game, when the hero has landed at (72, 160).
fn start(audio: Audio) -> Result<Run> {
    let mut run = Headless::new(options().with_size(320, 192).in_software(), |cx| {
        cx.audio = audio;
        Platformer::new(cx)
    })?;
    wait(&mut run, 1000)?;
    Ok(run)
}

fn wait(run: &mut Run, milliseconds: u64) -> Result<()> {
    run.advance(Duration::from_millis(milliseconds))
}

fn hold(run: &mut Run, key: Key, milliseconds: u64) -> Result<()> {
    run.input_mut().press(key);
    wait(run, milliseconds)?;
    run.input_mut().release(key);
    Ok(())
}

#[track_caller]
fn assert_feet(run: &Run, x: f32, y: f32) {
    let feet = run.scene().hero.feet;
    assert!(feet.abs_diff_eq(vec2(x, y), 0.01), "{feet} is not ({x}, {y})");
}

#[track_caller]
fn assert_pixel(image: &RgbaImage, at: (u32, u32), expected: Vec3) {
    let [red, green, blue, _] = image[at].0.map(f32::from);
    assert!(vec3(red, green, blue).abs_diff_eq(expected, 1.5), "{:?} at {at:?} is not {expected}", image[at]);
}

fn first_column(image: &RgbaImage, row: u32, color: [u8; 4]) -> Option<u32> {
    (0..image.width()).find(|&x| image[(x, row)].0 == color)
}

/// The pixels of letters, within the dialogue's black panel.
fn ink(image: &RgbaImage) -> Vec<(u32, u32)> {
    (11..65).flat_map(|y| (43..277).map(move |x| (x, y))).filter(|&at| image[at].0[0] > 100).collect()
}

#[test]
fn only_solid_tiles_stop_the_hero() -> Result<()> {
    let mut run = start(Audio::silent())?;
    assert_feet(&run, 72.0, 160.0);
    hold(&mut run, Key::Left, 1000)?; // Through the waterfall, to the wall that ends at 16.
    assert_feet(&run, 21.0, 160.0);
    hold(&mut run, Key::Right, 3000)?; // Past a post, to the wall that begins at 240.
    assert_feet(&run, 235.0, 160.0);
    Ok(())
}

#[test]
fn a_gamepad_runs_and_jumps_once() -> Result<()> {
    let mut run = start(Audio::silent())?;
    run.input_mut().gamepad_mut(0).move_stick(Side::Left, vec2(0.1, 0.0)); // In the dead zone.
    wait(&mut run, 200)?;
    assert_feet(&run, 72.0, 160.0);

    run.input_mut().gamepad_mut(0).move_stick(Side::Left, vec2(1.0, 0.0));
    run.input_mut().gamepad_mut(0).press(Button::South);
    wait(&mut run, 320)?;
    assert_feet(&run, 104.0, 160.0 - 54.4); // (320 + 300 + ... + 20) * 0.02

    run.input_mut().gamepad_mut(0).move_stick(Side::Left, vec2(0.0, 0.0));
    wait(&mut run, 600)?;
    assert_feet(&run, 104.0, 160.0);
    Ok(())
}

#[test]
fn the_hero_is_drawn_between_steps() -> Result<()> {
    let mut run = start(Audio::silent())?;
    hold(&mut run, Key::Right, 100)?; // The fifth step goes from 80 to 82, and the tunic begins 5 to the left.
    assert_eq!(first_column(&run.render()?, 153, TUNIC), Some(75));
    wait(&mut run, 10)?;
    assert_eq!(first_column(&run.render()?, 153, TUNIC), Some(76));
    assert_feet(&run, 82.0, 160.0);
    Ok(())
}

#[test]
fn water_flows_and_pillars_scroll_at_half_speed() -> Result<()> {
    let mut run = start(Audio::silent())?;
    // No torch reaches here.
    let dark = vec3(40.0, 90.0, 200.0) * 0.35;
    let light = vec3(80.0, 150.0, 240.0) * 0.35;
    for (milliseconds, expected) in [(240, dark), (20, light), (240, dark)] {
        wait(&mut run, milliseconds)?;
        assert_pixel(&run.render()?, (33, 17), expected);
    }

    // The first pillar is at 64, and is shifted by half of the view's middle, which is 160 and then 200.
    assert_eq!(first_column(&run.render()?, 40, PILLAR), Some(64 + 80));
    hold(&mut run, Key::Right, 1280)?;
    wait(&mut run, 20)?;
    assert_eq!(first_column(&run.render()?, 40, PILLAR), Some(64 + 100 - 40));
    Ok(())
}

#[test]
fn a_torch_lights_bricks_by_their_normals() -> Result<()> {
    let image = start(Audio::silent())?.render()?;
    let flat = vec3(0.0, 0.0, 1.0);
    let left = vec3(-0.6, 0.0, 0.8);
    let right = vec3(0.6, 0.0, 0.8);
    for ((x, y), normal) in [((152, 168), flat), ((144, 168), left), ((159, 168), right), ((8, 40), flat)] {
        let to_torch = vec3(120.0, 136.0, 32.0) - vec3(x as f32 + 0.5, y as f32 + 0.5, 0.0);
        let strength = 2.0 * (1.0 - to_torch.truncate().length() / 96.0).max(0.0) * normal.dot(to_torch.normalize());
        assert_pixel(&image, (x, y), vec3(160.0, 120.0, 100.0) * (0.35 + vec3(1.0, 0.8, 0.6) * strength));
    }
    Ok(())
}

#[test]
fn a_coin_vanishes_with_a_chime() -> Result<()> {
    let (audio, mut mixer) = Audio::offline();
    let mut run = start(audio)?;
    let mut samples = vec![[0.0; 2]; 9600];
    mixer.mix(&mut samples);
    assert!(samples.iter().all(|&sample| sample == [0.0; 2]));
    assert_eq!(run.render()?[(136, 152)].0, COIN);

    hold(&mut run, Key::Right, 560)?;
    assert_eq!(run.scene().score, 1);
    assert_ne!(run.render()?[(136, 152)].0, COIN);

    mixer.mix(&mut samples);
    let peak = samples.iter().map(|sample| sample[0]).fold(0.0, f32::max);
    let cycles = samples.windows(2).filter(|pair| pair[0][0] < 0.001 && pair[1][0] >= 0.001).count();
    assert!((peak - 0.5).abs() < 0.01, "the peak is {peak}");
    assert_eq!(cycles, 100);
    Ok(())
}

#[test]
fn dialogue_wraps_and_appears_letter_by_letter() -> Result<()> {
    let mut run = start(Audio::silent())?;
    hold(&mut run, Key::Right, 1280)?;
    run.input_mut().gamepad_mut(0).press(Button::West);
    wait(&mut run, 20)?;
    assert_eq!(run.render()?[(160, 38)].0, [0, 0, 0, 255]);
    assert_eq!(ink(&run.render()?), []);

    // The text begins at (46, 14). A letter is 6 wide and a line about 12 high, so 37 letters fit in a line.
    wait(&mut run, 160)?;
    let five = ink(&run.render()?);
    assert!(five.iter().all(|&(x, y)| x < 71 && y < 26) && five.iter().any(|&(x, _)| x >= 64));

    run.input_mut().tap(Key::E);
    wait(&mut run, 20)?;
    let whole = ink(&run.render()?);
    assert!(five.iter().all(|at| whole.contains(at)));
    assert!(whole.iter().all(|&(x, _)| x < 274) && whole.iter().any(|&(_, y)| y > 52), "four lines");

    run.input_mut().tap(Key::E);
    wait(&mut run, 20)?;
    assert_eq!(run.render()?[(150, 20)].0, [0x10, 0x14, 0x28, 255]);
    Ok(())
}
