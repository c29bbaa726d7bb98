//! The flags of `export`.

use std::fs;

use kineograph::image::{self};
use kineograph::open;

use super::case::Case;
use crate::files::pictures;
use crate::program::assert_fails;
use crate::support::{BLUE, CLEAR, GREEN, RED, image, letters, pixels, solid};

pub fn export_output(case: &Case) {
    let written = || pictures(&open(case.path("a.gif")).unwrap());
    case.stdout("grid.png --grid 2x1 --count 1 -o a.gif");
    let enlarge = "grid.png --grid 2x1 --count 1 --scale 2 --output a.gif";
    assert_fails(&mut case.command(enlarge), 1, &["a.gif", "--force"]);
    assert_eq!(written(), ["RG"]);
    case.stdout(&format!("{enlarge} --force"));
    assert_eq!(written(), ["RRGG/RRGG"]);
    case.stdout("a.gif --scale 0.5 -o half.png");
    assert_eq!(letters(&case.load("half.png")), ["RG"]);
}

pub fn export_picture(case: &Case) {
    let written = |arguments: &str| {
        case.stdout(&format!("{arguments} -o a.gif --force"));
        pictures(&open(case.path("a.gif")).unwrap())
    };
    case.save("dot.png", image(3, &[CLEAR, RED, CLEAR]));
    assert_eq!(written("grid.png --grid 1x1 --frames 2-3"), ["G", "B"]);
    assert_eq!(written("grid.png --grid 1x1 --frames 8-"), ["R", "G"]);
    assert_eq!([written("dot.png --crop"), written("dot.png --background 0000ff")], [["R"], ["BRB"]]);
    case.save("ramp.png", image::RgbaImage::from_fn(64, 64, |x, y| [4 * x as u8, 4 * y as u8, 0, 255].into()));
    let [plain, dithered] =
        ["", "--dither"].map(|flag| (written(&format!("ramp.png {flag}")), fs::read(case.path("a.gif")).unwrap()));
    assert!(plain.0.len() == 1 && plain != dithered);
}

pub fn export_sheet(case: &Case) {
    case.stdout("grid.png --grid 1x1 --count 3 -o a.png --columns 2 --padding 1");
    assert_eq!(letters(&case.load("a.png")), ["R G", "   ", "B  "]);
    case.stdout("grid.png --grid 1x1 --count 2 -o b.json --extrude 1 --max-size 3 --format texturepacker");
    assert_eq!(["b.png", "b.2.png"].map(|name| letters(&case.load(name))), [["RRR"; 3], ["GGG"; 3]]);
    assert_eq!(open(case.path("b.json")).unwrap().format().name(), "texturepacker");
}

pub fn export_packing(case: &Case) {
    case.save("faint.png", image(4, &[RED, CLEAR, RED, [9; 4]]));
    case.save("normals.png", solid(4, 1, BLUE));
    case.stdout("faint.png -o a.json --trim-threshold 9 --bleed on --normal-map normals.png");
    assert_eq!(pixels(&case.load("a.png")), [RED, [255, 0, 0, 0], RED]);
    assert_eq!(letters(&case.load("a_n.png")), ["BBB"]);
    case.stdout("22.png -o b.json --power-of-two");
    assert_eq!(case.load("b.png").dimensions(), (32, 1));
}

pub fn max_bytes(case: &Case) {
    case.save("noise.png", image::RgbaImage::from_fn(40, 40, |x, y| [(x * y) as u8, (x * 91) as u8, 0, 255].into()));
    assert!(case.stdout("noise.png -o a.gif --max-bytes 1kB").contains("RMS error"));
    assert!(fs::metadata(case.path("a.gif")).unwrap().len() <= 1000);
}

pub fn watch(case: &Case) {
    let mut child = case.command("22.png -o a.gif --watch").spawn().unwrap();
    for (color, letter) in [(GREEN, "G"), (BLUE, "B")] {
        case.save("22.png", solid(1, 1, color));
        crate::waiting::eventually(letter, || open(case.path("a.gif")).ok().filter(|gif| pictures(gif) == [letter]));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

pub fn each_clip(case: &Case) {
    case.save_sheet();
    case.stdout("sheet.json --each-clip -o out/{clip}.png");
    assert_eq!(letters(&case.load("out/back.png")), ["BG"]);
    assert_fails(&mut case.command("sheet.json --each-clip -o a.gif"), 1, &["a.gif", "{clip}"]);
}
