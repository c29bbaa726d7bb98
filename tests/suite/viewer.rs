//! The viewer in a real window.

use std::fs;

use kineograph::image::RgbaImage;
use tempfile::tempdir;

use crate::program::kineograph;
use crate::support::*;
use crate::waiting::eventually;
use crate::window::Desktop;

fn shows(color: Pixel) -> impl Fn(&RgbaImage) -> bool {
    move |seen| seen[(200, 140)].0 == color
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn it_steps_scrubs_idles_and_reloads_through_a_broken_save() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("strip.png");
    image(3, &[RED, GREEN, BLUE]).save(&path).unwrap();
    let mut desktop = Desktop::open(kineograph("play --grid 1x1 --size 400x300 --fps-cap 30").arg(&path));
    desktop.xdotool("key Home Right");
    desktop.await_picture("the second frame", shows(GREEN));
    desktop.xdotool("mousemove --window WINDOW 20 285 mousedown 1 sleep 0.2 mousemove --window WINDOW 380 285");
    desktop.await_picture("the last frame", shows(BLUE));
    desktop.xdotool("mouseup 1");

    // A viewer that went on drawing would add fifteen rows in each of these waits.
    eventually("the viewer to idle", || {
        let before = desktop.rows().len();
        std::thread::sleep(MS * 500);
        (desktop.rows().len() == before).then_some(())
    });
    image(3, &[RED, GREEN, WHITE]).save(&path).unwrap();
    let good = desktop.await_picture("the saved frame", shows(WHITE));
    fs::write(&path, &fs::read(&path).unwrap()[..45]).unwrap();
    desktop.await_picture("the error, and the frame still", |seen| *seen != good && seen[(200, 110)].0 == WHITE);
    assert!(desktop.messages().contains("strip.png"));
    image(3, &[RED, GREEN, WHITE]).save(&path).unwrap();
    desktop.await_picture("the error gone", |seen| *seen == good);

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
    let mut desktop = Desktop::open(kineograph("").arg(folder.path()).args(["--size", "640x480"]));
    desktop.await_picture("the thumbnails", |seen| [RED, GREEN, BLUE].iter().all(|color| has(seen, *color)));
    // O, V and L are also keys of the overlay.
    desktop.xdotool("key o v x BackSpace a l");
    desktop.await_picture("one thumbnail", |seen| has(seen, GREEN) && !has(seen, RED));
    desktop.xdotool("key Return");
    desktop.await_picture("that file", |seen| seen[(320, 240)].0 == GREEN);
    desktop.xdotool("key e");
    desktop.await_picture("the panel", |seen| seen[(500, 240)].0 != GREEN);
    desktop.xdotool("mousemove --window WINDOW 400 152 click 1");
    let saved = eventually("the export", || kineograph::open(folder.path().join("oval-export.gif")).ok());
    assert_eq!(saved.frames()[0].image, solid(4, 4, GREEN));
    desktop.xdotool("key Escape");
    desktop.await_exit();
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn with_edits_it_asks_before_it_closes() {
    // The end of the question. Further left, the outline of the current cell has the same colour.
    let is_asking = |seen: &RgbaImage| (30..52).any(|y| (400..500).any(|x| seen[(x, y)].0 == [0xff, 0xc8, 0x57, 255]));
    let mut desktop = Desktop::open(&mut kineograph("play ../../assets/critters/bird.png --size 640x480 --fps-cap 30"));
    let uncut = desktop.await_picture("the offer of a grid", |seen| {
        (380..430).any(|y| (200..400).any(|x| seen[(x, y)].0 == [0xff, 0xc8, 0x57, 255]))
    });
    desktop.xdotool("mousemove --window WINDOW 60 405 click 1");
    desktop.await_picture("the grid's panel", |seen| seen[(636, 200)] != uncut[(636, 200)]);
    for keys in ["key alt+F4", "key Escape"] {
        desktop.xdotool(keys);
        desktop.await_picture("the question", is_asking);
        desktop.xdotool("key Escape");
        desktop.await_picture("no question", |seen| !is_asking(seen));
    }
    desktop.xdotool("key Escape");
    desktop.await_picture("the question", is_asking);
    desktop.xdotool("key q");
    desktop.await_exit();
}
