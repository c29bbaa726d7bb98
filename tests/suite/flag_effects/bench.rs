//! The flags of `bench`.

use serde_json::Value;

use super::case::Case;
use crate::program::{assert_fails, succeed};
use crate::support::{BLACK, RED, WHITE, pixels, solid};

/// Runs a benchmark with solid red sprites, and returns the position of each pixel that they cover.
fn red_pixels(case: &Case, arguments: &str) -> Vec<(u32, u32)> {
    case.save("red.png", solid(22 * 32, 32, RED));
    case.stdout(&format!("{arguments} --software --sheet red.png --capture a.png --force"));
    let picture = case.load("a.png");
    assert!(pixels(&picture).contains(&BLACK));
    picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == RED).map(|(x, y, _)| (x, y)).collect()
}

pub fn bench_picture(case: &Case) {
    // By the workload's definition the first sprite starts at (0.01, 90.50) and moves (1.022, -0.165) a frame. After
    // three frames to warm up and seven more it covers 32x32 pixels from (10.23, 88.85), the edges only in part.
    let red = red_pixels(case, "crowd --sprites 1 --frames 7");
    assert!(red.iter().all(|(x, y)| (10..43).contains(x) && (88..121).contains(y)) && red.len() >= 31 * 31);
}

pub fn bench_area(case: &Case) {
    // The screen shows about a 900th of the world, so 22 of these sprites, and one or two of them at 16 times the area.
    let covered = |area| red_pixels(case, &format!("world --sprites 20000 --frames 1 --area {area}")).len();
    assert!(covered(1) > 4 * covered(16));
}

pub fn bench_zoom(case: &Case) {
    let covered = |zoom| red_pixels(case, &format!("tiles --sprites 100 --frames 1 --zoom {zoom}")).len();
    assert_eq!([covered(1), covered(2)], [320 * 320, 640 * 640]);
}

pub fn bench_extras(case: &Case) {
    // The circle is blue, and the flash at its centre is white.
    red_pixels(case, "crowd --sprites 1 --frames 1 --extras");
    assert_eq!([(640, 360), (640, 390)].map(|place| case.load("a.png")[place].0), [WHITE, [0x20, 0x60, 0xff, 255]]);
}

pub fn bench_threads(case: &Case) {
    // A part of 3 sprites of 24 bytes is padded to a multiple of 16, and the padded parts are then listed.
    let run = |threads| {
        let mut command =
            case.command(&format!("busy --sprites 6 --frames 1 --json --capture a.png --force --threads {threads}"));
        let report: Value = serde_json::from_slice(&succeed(&mut command).stdout).unwrap();
        (report["uploaded_bytes"].as_u64().unwrap(), case.load("a.png"))
    };
    let one = run(1);
    let two = run(2);
    assert!((one.0, two.0) == (144, 2 * 80 + 32) && one.1 == two.1);
    assert_fails(&mut case.command("drift --threads 2"), 1, &["--threads", "busy"]);
}
