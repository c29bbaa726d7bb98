//! The viewer in a real window.

use std::fs;

use kineograph::image::RgbaImage;
use tempfile::tempdir;

use crate::program::kineograph;
use crate::support::*;
use crate::waiting::eventually;
use crate::window::Desktop;

/// The colour of the icon beside an error.
fn has_error(seen: &RgbaImage) -> bool {
    seen.pixels()
        .any(|pixel| pixel.0[..3].iter().zip([0xff_u8, 0x8a, 0x80]).all(|(seen, wanted)| seen.abs_diff(wanted) < 24))
}

/// Presses each key in turn. The window takes one frame to act on a key that moves the focus.
fn press(desktop: &Desktop, keys: &str) {
    desktop.xdotool(&format!("key --delay 250 {keys}"));
}

fn shows(color: Pixel) -> impl Fn(&RgbaImage) -> bool {
    move |seen| seen[(200, 170)].0 == color
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn it_steps_scrubs_idles_and_reloads_through_a_broken_save() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("strip.png");
    image(3, &[RED, GREEN, BLUE]).save(&path).unwrap();
    let mut desktop = Desktop::open(kineograph("play --grid 1x1 --size 400x360 --fps-cap 30").arg(&path));
    desktop.xdotool("key Home Right");
    desktop.await_picture("the second frame", shows(GREEN));
    desktop.xdotool("mousemove --window WINDOW 20 293 mousedown 1 sleep 0.2 mousemove --window WINDOW 380 293");
    desktop.await_picture("the last frame", shows(BLUE));
    desktop.xdotool("mouseup 1 mousemove 990 790");

    // A viewer that went on drawing would add fifteen rows in each of these waits.
    eventually("the viewer to idle", || {
        let before = desktop.rows().len();
        std::thread::sleep(MS * 500);
        (desktop.rows().len() == before).then_some(())
    });
    image(3, &[RED, GREEN, WHITE]).save(&path).unwrap();
    desktop.await_picture("the saved frame", shows(WHITE));
    fs::write(&path, &fs::read(&path).unwrap()[..45]).unwrap();
    desktop.await_picture("the error, and the frame still", |seen| has_error(seen) && shows(WHITE)(seen));
    assert!(desktop.messages().contains("strip.png"));
    image(3, &[RED, GREEN, WHITE]).save(&path).unwrap();
    desktop.await_picture("the error gone", |seen| !has_error(seen));

    desktop.xdotool("key space");
    desktop.await_frames(20);
    desktop.xdotool("key Escape");
    desktop.await_exit();
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn a_folder_is_searched_by_typing_and_a_file_is_exported_by_mouse() {
    let folder = tempdir().unwrap();
    for (name, color) in [("ant.png", RED), ("oval.png", GREEN), ("wasp.png", BLUE)] {
        solid(4, 4, color).save(folder.path().join(name)).unwrap();
    }
    let has = |seen: &RgbaImage, color: Pixel| seen.pixels().any(|pixel| pixel.0 == color);
    let mut desktop = Desktop::open(kineograph("").arg(folder.path()).args(["--size", "720x540"]));
    desktop.await_picture("the thumbnails", |seen| [RED, GREEN, BLUE].iter().all(|color| has(seen, *color)));
    desktop.xdotool("key o v x BackSpace a l");
    desktop.await_picture("one thumbnail", |seen| has(seen, GREEN) && !has(seen, RED));
    desktop.xdotool("key Return");
    desktop.await_title("kineograph: oval.png");
    desktop.xdotool("key e");
    desktop.await_picture("the button", |seen| seen[(460, 494)].0 == [0x2f, 0x5f, 0x9e, 255]);
    desktop.xdotool("mousemove --window WINDOW 460 494 sleep 0.2 click 1");
    let saved = eventually("the export", || kineograph::open(folder.path().join("oval-export.gif")).ok());
    assert_eq!(saved.frames()[0].image, solid(4, 4, GREEN));
    desktop.xdotool("key ctrl+q");
    desktop.await_exit();
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn work_outlasts_the_close_button_and_a_crash() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("strip.png");
    image(3, &[RED, GREEN, BLUE]).save(&path).unwrap();
    let start = |arguments: &str| Desktop::open(kineograph(arguments).current_dir(&folder).env("HOME", folder.path()));
    let is_asking = |seen: &RgbaImage| seen[(300, 2)].0 != [0x1b, 0x1e, 0x25, 255];
    let desktop = start("play strip.png --grid 1x1 --size 720x540 --fps-cap 30");
    desktop.await_title("kineograph: strip.png");
    press(&desktop, "End d 2 5 0 Return m h i t Return");
    desktop.await_title("kineograph: strip.png *");
    for keys in ["alt+F4", "Escape", "ctrl+q"] {
        press(&desktop, keys);
        desktop.await_picture("the question", is_asking);
        press(&desktop, "Escape");
        desktop.await_picture("no question", |seen| !is_asking(seen));
    }
    // This work is still in hand, so another viewer does not offer it.
    let is_offered = |seen: &RgbaImage| seen[(700, 45)].0 != seen[(700, 300)].0;
    let is_drawn = |seen: &RgbaImage| seen[(700, 300)].0 == [0x28, 0x2d, 0x36, 255];
    assert!(!is_offered(&start("play --size 720x540").await_picture("the welcome", is_drawn)));
    desktop.kill();

    let mut desktop = start("play --size 720x540");
    desktop.await_picture("the offer", |seen| is_drawn(seen) && is_offered(seen));
    press(&desktop, "Tab Tab Tab Tab Tab Tab Return");
    desktop.await_title("kineograph: strip.png *");
    press(&desktop, "alt+F4");
    desktop.await_picture("the question", is_asking);
    press(&desktop, "Return");
    desktop.await_exit();
    let clip = kineograph::open(folder.path().join("strip.kine.toml")).unwrap().clip("all").unwrap();
    assert_eq!(clip.durations(), [MS * 100, MS * 100, MS * 250]);
    assert_eq!(Vec::from_iter(clip.markers().iter().map(|(index, name)| (*index, &**name))), [(2, "hit")]);
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn a_file_that_cannot_be_opened_gets_a_window_and_then_the_status_1() {
    let mut desktop = Desktop::open(&mut kineograph("play absent.gif --size 720x540"));
    desktop.await_picture("the error", has_error);
    desktop.xdotool("key Escape");
    assert_eq!(desktop.await_status().code(), Some(1));
    assert!(desktop.messages().starts_with("error: absent.gif"), "{}", desktop.messages());
}
