//! The side panels, by mouse.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Clip, Key, Rect, Timing};

use super::support::*;
use crate::viewer::style::{CHAR_WIDTH, LINE_HEIGHT};
use crate::viewer::text::columns;
use kineograph_demos::scenes::shared::Demo;

fn durations(sheet: &kineograph::Sheet) -> Vec<u128> {
    sheet.clip("all").unwrap().durations().iter().map(|duration| duration.as_millis()).collect()
}

#[test]
fn the_wheel_scrolls_a_long_list_of_clips_and_a_search_shortens_it() {
    let mut sheet = hero();
    let folder = tempfile::tempdir().unwrap();
    for index in 0..300 {
        sheet.set_clip(&format!("move {index}"), Clip::new([0, 1], Timing::Rate(9.0)).unwrap()).unwrap();
    }
    let run = &mut open(&save(&sheet, &folder), 560, 400);
    let zoom = run.scene().workspace.viewport.zoom();
    point_at(run, "hop");
    run.input_mut().turn_wheel(vec2(0.0, -1000.0));
    after(run, &[], 0);
    assert!(shows(run, "move 299") && !shows(run, "sway") && run.scene().workspace.viewport.zoom() == zoom);
    click(run, "Search the clips");
    // While text is typed, keys are not treated as commands.
    run.input_mut().tap(Key::R);
    type_text(run, "123");
    click(run, "move 123");
    let playback = &run.scene().workspace.main.playback;
    assert_eq!((&*playback.name, playback.player.speed()), ("move 123", 1.0));
}

#[test]
fn a_grid_is_offered_adjusted_and_given_as_flags() {
    let run = &mut open("../../assets/critters/bird.png".as_ref(), 800, 600);
    let cell = |run: &Run| run.scene().workspace.main.document.sheet.frames()[0].image.dimensions();
    click(run, "Cut it into frames");
    assert!(shows(run, "--grid auto") && cell(run) == (64, 64));
    set_number(run, "Height", "30");
    set_number(run, "Top margin", "2");
    set_number(run, "Only row", "2");
    assert!(shows(run, "--grid 64x30 --margin 0,2") && shows(run, "--cells") && cell(run) == (64, 30));
    let playback = &run.scene().workspace.main.playback;
    assert_eq!(playback.player.clip().frames()[0], playback.player.clip().frames().len());
    click(run, "Whole");
    assert!(shows(run, "a still image"));
}

#[test]
fn an_export_has_what_is_on_screen_and_asks_before_it_replaces() {
    let (run, folder) = &mut play("hop");
    let path = folder.path().join("hero-hop.gif");
    click(run, "Timing");
    after(run, &[Key::Right], 0);
    set_number(run, "Frame ms", "500");
    click(run, "View");
    click(run, "White");
    click(run, "Export");
    click(run, "Save");
    let written = kineograph::open(&path).unwrap();
    assert_eq!((durations(&written), written.frames()[0].image[(0, 0)].0), (vec![100, 500, 100], [255; 4]));

    after(run, &[Key::BracketRight, Key::BracketRight], 0);
    for (answer, expected) in [("Cancel", [100, 500, 100]), ("Replace", [50, 250, 50])] {
        click(run, "Save");
        assert!(shows(run, "hero-hop.gif exists"));
        click(run, answer);
        assert_eq!(durations(&kineograph::open(&path).unwrap()), expected);
    }
    click(run, "Save");
    assert!(run.scene().takes_key(Key::Escape));
    after(run, &[Key::Escape], 0);

    click(run, "WebP");
    type_number(run, "Scale", "2");
    click(run, "Save");
    assert_eq!(kineograph::open(path.with_extension("webp")).unwrap().frames()[0].image.dimensions(), (32, 24));
    click(run, "Each clip");
    click(run, "Save");
    assert!(folder.path().join("hero-hop-sway.webp").exists());
    click(run, "Each clip");
    click(run, "PNG strip");
    click(run, "hero-hop");
    type_text(run, "hero");
    click(run, "Save");
    assert!(shows(run, "it is an input"));
}

#[test]
fn an_exported_asset_has_nothing_of_the_preview() {
    for (format, ending) in
        [("Aseprite", ".json"), ("libGDX", ".atlas"), ("Godot", ".tres"), ("PNG strip", ".png"), ("PNGs", "")]
    {
        let [plain, previewed] = [false, true].map(|changes_preview| {
            let (run, folder) = &mut play("hop");
            if changes_preview {
                after(run, &[Key::B, Key::B, Key::BracketRight, Key::R, Key::Enter], 0);
            }
            for button in ["Export", format, "Save"] {
                click(run, button);
            }
            let sheet = kineograph::open(folder.path().join(format!("hero-hop{ending}"))).unwrap();
            let images: Vec<_> = sheet.frames().iter().map(|frame| frame.image.clone()).collect();
            let clips = sheet.clips().map(|(name, clip)| {
                (name.to_owned(), clip.frames().to_vec(), clip.durations().to_vec(), clip.direction(), clip.repeat())
            });
            (images, clips.collect::<Vec<_>>())
        });
        assert!(plain == previewed, "{format}");
    }
}

#[test]
fn a_pinned_version_plays_in_step_beside_a_new_one() {
    let (run, folder) = &mut play("hop");
    after(run, &[Key::S], 0);
    let mut slower = hero();
    slower.set_timing(Timing::Each(MS * 300)).unwrap();
    save(&slower, folder);
    eventually(run, |run| run.scene().workspace.main.playback.cycle() == MS * 900);
    let frames = |run: &Run| run.scene().workspace.panes().map(|pane| pane.playback.player.frame()).collect::<Vec<_>>();
    after(run, &[Key::Home, Key::Space], 150);
    assert_eq!(frames(run), [1, 0]);
    after(run, &[Key::Right], 0);
    assert_eq!(frames(run), [2, 1]);
    let zoom = run.scene().workspace.viewport.zoom() as usize;
    assert_eq!(count_pixels(run, YELLOW), 2 * 32 * zoom * zoom);
}

#[test]
fn a_character_that_the_font_lacks_comes_from_the_host() {
    let mut sheet = hero();
    let folder = tempfile::tempdir().unwrap();
    sheet.set_clip("英雄é", sheet.clip("hop").unwrap()).unwrap();
    let run = &mut open(&save(&sheet, &folder), 560, 400);
    assert_eq!(count_pixels(run, GLYPH), 2 * 16 * 18);
}

#[test]
fn the_help_names_each_key_beside_its_meaning() {
    let (run, _folder) = &mut play("all");
    click(run, "Help");
    assert!(shows(run, "Left, Right step a frame") && shows(run, "R, Enter reverse, loop"));
}

#[test]
fn nothing_overlaps_at_any_size() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a strip with a rather long name.png");
    RgbaImage::from_fn(96, 16, |x, _| if x % 16 < 9 { YELLOW } else { [0; 4] }.into()).save(&path).unwrap();
    for size in [(320, 240), (400, 300), (800, 600), (3840, 2160)] {
        let run = &mut open(&path, size.0, size.1);
        click(run, "Cut it into frames");
        for tab in ["Timing", "View", "Export", "Help", "Grid"] {
            click(run, tab);
            let extent = |(text, at, clip): (&str, Vec2, Rect)| {
                let rect = Rect::at(at, vec2(columns(text) as f32 * CHAR_WIDTH, LINE_HEIGHT - 2.0));
                assert!(rect.max.x <= clip.max.x, "{text:?} is cut off in {tab} at {size:?}");
                rect.intersection(clip)
            };
            let mut rects: Vec<Rect> = run.scene().ui.texts().filter_map(extent).collect();
            rects.push(run.scene().workspace.main.area);
            assert!(rects.len() > 15 && rects[rects.len() - 1].size().min_element() >= 30.0, "{tab} at {size:?}");
            for (index, rect) in rects.iter().enumerate() {
                let overlaps = |other: &Rect| rect.intersection(*other).is_some_and(|both| !both.is_empty());
                assert!(!rects[..index].iter().any(overlaps), "{rect:?} in {tab} at {size:?}");
            }
        }
    }
}
