//! Powers of two, bleeding, the trim threshold and normal maps, in packed sheets.

use kineograph::formats::{Build, Detail};
use kineograph::image::{self, RgbaImage};
use kineograph::{Export, Grid, Import, open};

use crate::files::{Tree, pictures};
use crate::projects::drawn;
use crate::support::*;

fn page(tree: &Tree, name: &str) -> RgbaImage {
    image::open(tree.path(name)).unwrap().into_rgba8()
}

#[test]
fn pages_are_the_least_powers_of_two_that_fit_and_their_fullness_is_reported() {
    let tree = Tree::new();
    let frames = sheet((0..10).map(|shade| solid(15, 15, [shade, 0, 0, 255])));
    let mut export = Export::default();
    export.power_of_two = true;
    export.max_size = 60;
    let mut build = Build::default();
    build.add(&export, &frames, tree.path("a.json")).unwrap();
    let pages = build.commit().unwrap().files.into_iter().filter_map(|file| match file.detail? {
        Detail::Page { size, fullness } => Some((size.element_product(), fullness)),
        _ => None,
    });
    assert_eq!(pages.collect::<Vec<_>>(), [(1024, 900.0 / 1024.0), (1024, 900.0 / 1024.0), (512, 450.0 / 512.0)]);
    assert_eq!(page(&tree, "a.png").dimensions(), (32, 32));
    assert_eq!(open(tree.path("a.json")).unwrap().frames(), frames.frames());
}

#[test]
fn colour_is_bled_by_default_only_for_engines_that_filter_straight_alpha() {
    let frames = sheet([drawn("R   B")]);
    let bled = [RED, [255, 0, 0, 0], [128, 0, 128, 0], [0, 0, 255, 0], BLUE];
    let plain = [RED, CLEAR, CLEAR, CLEAR, BLUE];
    for (name, bleed, expected) in [
        ("a.atlas", None, bled),
        ("a.tres", None, bled),
        ("a.json", None, plain),
        ("a.json", Some(true), bled),
        ("a.atlas", Some(false), plain),
        ("a.png", Some(true), bled),
    ] {
        let tree = Tree::new();
        let mut export = Export::default();
        export.bleed = bleed;
        export.write(&frames, tree.path(name)).unwrap();
        assert_eq!(pixels(&page(&tree, "a.png")), expected, "{name} {bleed:?}");
    }
}

#[test]
fn faint_pixels_are_trimmed_only_around_the_drawing() {
    let faint = [9, 9, 9, 8];
    let frames = sheet([image(5, &[faint, RED, faint, [9, 9, 9, 9], faint])]);
    let tree = Tree::new();
    let mut export = Export::default();
    export.trim_threshold = 8;
    export.write(&frames, tree.path("a.json")).unwrap();
    assert_eq!(page(&tree, "a.png").width(), 3);
    assert_eq!(pixels(&open(tree.path("a.json")).unwrap().frames()[0].image), [CLEAR, RED, faint, [9; 4], CLEAR]);
}

#[test]
fn a_normal_map_has_the_layout_of_its_sheet_and_leaves_with_it() {
    let tree = Tree::new();
    // The first two frames differ only in their normals, so they must not be merged.
    let mut picture = sheet([drawn(" R RGG")]);
    assert_refused(picture.set_normal_map(sheet([drawn("R")])), &["1x1", "6x1"]);
    picture.set_normal_map(sheet([drawn(".W.BRG")])).unwrap();
    let frames = picture.cut(Grid::new(2, 1)).unwrap();
    let mut export = Export::default();
    export.scale = 2.0;
    export.replace = true;
    export.write(&frames, tree.path("a.json")).unwrap();
    let normals = Import::default().with_image(tree.path("a_n.png")).open(&[tree.path("a.json")]).unwrap();
    assert_eq!(pictures(&normals), ["  WW/  WW", "  BB/  BB", "RRGG/RRGG"]);
    assert!(pixels(&page(&tree, "a_n.png")).contains(&[128, 128, 255, 255]));
    assert!(std::fs::read_to_string(tree.path("a.json")).unwrap().contains(r#""normalMap": "a_n.png""#));

    export.write(&sheet([drawn("R")]), tree.path("a.json")).unwrap();
    assert!(!tree.path("a_n.png").exists());
}
