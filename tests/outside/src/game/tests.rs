use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Audio, Color, Headless, Key, Result};

use super::{GOLDEN_SLIME, Game, SLIMES, START, art, hud};

type Run = Headless<Game>;

fn start() -> Result<Run> {
    Headless::new(Game::options().in_software(), Game::new)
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

/// The pixel that shows a point of the world, while the camera is on the start at a scale of 2.
fn pixel_of(world: Vec2) -> (u32, u32) {
    ((world - START) * 2.0 + vec2(320.0, 240.0)).as_uvec2().into()
}

#[track_caller]
fn assert_color(picture: &RgbaImage, at: (u32, u32), Color { r, g, b, a }: Color) {
    let found = picture[at].0;
    let expected = [r, g, b, a];
    let is_close = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1);
    assert!(is_close, "{at:?} is {found:?}, not {expected:?}");
}

#[test]
fn a_saved_sheet_opens_with_its_clips_pivots_and_pixels() -> Result<()> {
    let sheet = art::slime()?;
    let reopened = art::save_and_reopen(&sheet)?;
    assert_eq!(reopened.frames(), sheet.frames());
    for (name, clip) in sheet.clips() {
        let saved = reopened.clip(name)?;
        assert_eq!((saved.frames(), saved.durations()), (clip.frames(), clip.durations()));
        assert_eq!((saved.markers(), saved.repeat()), (clip.markers(), clip.repeat()));
    }
    Ok(())
}

#[test]
fn the_picture_has_every_part_in_its_place() -> Result<()> {
    let mut run = start()?;
    wait(&mut run, 100)?;
    let picture = run.render()?;
    assert_color(&picture, pixel_of(vec2(392.0, 296.0)), art::GRASS[0]); // Column 24, row 18.
    assert_color(&picture, pixel_of(vec2(200.0, 168.0)), art::WATER[0]); // Column 12, row 10.
    assert_color(&picture, pixel_of(vec2(283.0, 168.0)), Color::WHITE); // The flag's stripe.
    assert_color(&picture, pixel_of(START + vec2(-4.0, -12.0)), art::COAT);
    assert_color(&picture, pixel_of(SLIMES[1] - vec2(0.0, 4.0)), art::SLIME);
    // A green of 1, times the uniform (1, 0.8, 0).
    assert_color(&picture, pixel_of(GOLDEN_SLIME - vec2(0.0, 4.0)), Color::hex(0xffcc00));
    // The map is 80 by 60, with its corner at (552, 8) and the keeper in its middle.
    assert_color(&picture, (556, 12), hud::MAP_PAPER);
    assert_color(&picture, (591, 37), art::COAT);

    wait(&mut run, 500)?;
    assert_color(&run.render()?, pixel_of(vec2(200.0, 168.0)), art::WATER[1]);
    Ok(())
}

#[test]
fn what_stands_lower_is_in_front() -> Result<()> {
    // The keeper stops 4 units above the slime or below it, so a leg or the coat overlaps this point.
    let in_slime = SLIMES[0] - vec2(3.5, 7.5);
    for (key, expected) in [(Key::Up, art::SLIME), (Key::Down, art::COAT)] {
        let mut run = start()?;
        hold(&mut run, Key::Right, 370)?;
        hold(&mut run, key, 50)?;
        wait(&mut run, 200)?;
        let screen = run.context().screen();
        let at = run.scene().camera().to_screen(screen, in_slime).as_uvec2();
        assert_color(&run.render()?, at.into(), expected);
    }
    Ok(())
}

#[test]
fn walking_fades_in_and_covers_80_units_a_second() -> Result<()> {
    let mut run = start()?;
    hold(&mut run, Key::Down, 50)?;
    // Half-way through the fade, the leg has turned less than the walk alone would turn it.
    let leg = run.scene().keeper.puppet.bone("left leg")?.x_axis;
    assert!((0.1..0.4).contains(&Vec2::Y.angle_to(leg)), "{leg}");

    hold(&mut run, Key::Down, 950)?;
    assert_eq!(run.scene().keeper.puppet.motion(), "walk");
    assert!(run.scene().keeper.feet().abs_diff_eq(START + vec2(0.0, 80.0), 0.01));
    Ok(())
}

#[test]
fn the_arm_points_at_a_slime_in_range() -> Result<()> {
    let mut run = start()?;
    wait(&mut run, 10)?;
    // The slime is further than the arm is long, so the arm lies straight towards it.
    let shoulder = START - vec2(0.0, 22.0);
    let expected = shoulder + 16.0 * (SLIMES[0] - shoulder).normalize();
    assert!(run.scene().keeper.puppet.tip("forearm")?.abs_diff_eq(expected, 0.05));
    Ok(())
}

#[test]
fn a_swing_pops_a_slime_with_sparks_and_a_sound() -> Result<()> {
    let (audio, mut mixer) = Audio::offline();
    let mut run = Headless::new(Game::options().in_software(), |cx| {
        cx.audio = audio;
        Game::new(cx)
    })?;
    let mut peak = || {
        let mut samples = [[0.0_f32; 2]; 4800];
        mixer.mix(&mut samples);
        samples.as_flattened().iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()))
    };

    // The hit comes at 200 ms, the startle takes 100, and the burst is 100 into the pop.
    hold(&mut run, Key::Space, 350)?;
    assert_eq!((run.scene().score, peak()), (0, 0.0));
    wait(&mut run, 100)?;
    assert_eq!((run.scene().score, run.scene().sparks.len()), (1, 24));
    assert!(peak() > 0.2);

    wait(&mut run, 1000)?;
    assert_eq!((run.scene().slimes.len(), run.scene().sparks.len()), (3, 0));
    Ok(())
}

#[test]
fn only_the_net_catches_the_golden_slime() -> Result<()> {
    let mut run = start()?;
    hold(&mut run, Key::Right, 1100)?;
    hold(&mut run, Key::Space, 1000)?;
    assert_eq!(run.scene().score, 0);

    hold(&mut run, Key::Tab, 10)?;
    assert_eq!(run.scene().keeper.puppet.shown("tool")?, Some("net"));
    hold(&mut run, Key::Space, 1000)?;
    assert_eq!(run.scene().score, 5);

    hold(&mut run, Key::Escape, 10)?;
    assert!(run.has_quit());
    Ok(())
}
