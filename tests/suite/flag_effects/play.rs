//! The flags of `play`.

use super::case::Case;
use crate::support::{BLUE, CLEAR, GREEN, RED, image, letters, solid};

pub fn zoom_and_background(case: &Case) {
    let picture = case.picture("grid.png --grid 1x1 --size 4x4 --zoom 2 --background 0000ff");
    assert_eq!(letters(&picture), ["BBBB", "BRRB", "BRRB", "BBBB"]);
}

pub fn filter(case: &Case) {
    // Magnified 8.5 times, red meets green in the middle of a pixel. Pixel art blends only that one, and linear
    // blends all of those between the two texels' centres.
    case.save("two.png", image(2, &[RED, GREEN]));
    let blended = |filter| {
        let picture = case.picture(&format!("two.png --size 17x9 --zoom 8.5 --filter {filter}"));
        (0..17).map(|x| picture[(x, 4)].0).filter(|[red, green, ..]| *red > 0 && *green > 0).count()
    };
    assert_eq!(["nearest", "pixel-art", "auto", "linear"].map(blended), [0, 1, 1, 9]);
}

pub fn speed(case: &Case) {
    case.assert_plays("grid.png --grid 1x1 --count 2 --speed 0.5", &["R", "R", "G", "G"]);
    case.assert_plays("grid.png --grid 1x1 --count 3 --speed -1", &["B", "G", "R"]);
}

pub fn guides(case: &Case) {
    // The frame covers pixels 3 to 5, and its outline is just outside them.
    let is_outlined = |flag| case.picture(&format!("grid.png --size 9x9 --zoom 1 {flag}"))[(2, 4)].0 != CLEAR;
    assert_eq!(["", "--guides"].map(is_outlined), [false, true]);
}

pub fn compare(case: &Case) {
    case.save("a.png", solid(1, 1, RED));
    case.save("b.png", solid(1, 1, BLUE));
    assert_eq!(letters(&case.picture("a.png --compare b.png --size 6x1")), [" B  R "]);
}
