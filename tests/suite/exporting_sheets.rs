//! Strips, packed sheets for engines, and one output for each clip.

use std::fs;
use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::formats::JsonFormat;
use kineograph::glam::vec2;
use kineograph::image::RgbaImage;
use kineograph::{Clip, Export, Frame, Rect, Repeat, Sheet, Timing, open};
use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::aseprite_file::{PLAIN, file, on, slice};
use crate::exporting::{any_sheet, colors, names_in, reopened};
use crate::files::milliseconds;
use crate::files::{clips, pictures};
use crate::support::*;

fn options(change: impl FnOnce(&mut Export)) -> Export {
    let mut export = Export::default();
    change(&mut export);
    export
}

/// Two trimmed frames and a nine-slice, with a clip that has uneven timing and goes back and forth.
fn hero() -> Sheet {
    let pictures =
        [image(3, &[CLEAR, RED, CLEAR, CLEAR, CLEAR, CLEAR]), image(3, &[CLEAR, CLEAR, CLEAR, CLEAR, GREEN, BLUE])];
    let frames =
        ["a", "b", "panel"].into_iter().zip(pictures.into_iter().chain([image(4, &[CLEAR, WHITE, WHITE, RED])]));
    let mut sheet = Sheet::new(frames.map(|(name, image)| Frame::new(name, image))).unwrap();
    let hop = Clip::new([0, 1], Timing::PerFrame(vec![MS * 50, MS * 125])).unwrap();
    sheet.set_clip("hop", hop.with_direction(Direction::Reverse).with_repeat(Repeat::ONCE)).unwrap();
    sheet.set_pivot(..1, vec2(1.5, 2.0)).unwrap();
    sheet.set_rect(2.., "center", Rect::new(1.0, 0.0, 1.0, 1.0)).unwrap();
    sheet
}

/// The description's text, the warnings, and the sheet as it opens again.
fn written(export: &Export, name: &str) -> (String, String, Sheet) {
    let folder = tempdir().unwrap();
    let path = folder.path().join(name);
    let warnings = export.write(&hero(), folder.path().join(name)).unwrap();
    (fs::read_to_string(&path).unwrap(), warnings.concat(), open(&path).unwrap())
}

fn shown(sheet: &Sheet, clip: &str) -> Vec<Vec<Pixel>> {
    sheet.clip(clip).unwrap().frames().iter().map(|&frame| pixels(&sheet.frames()[frame].image)).collect()
}

fn visible(image: &RgbaImage) -> Vec<Pixel> {
    pixels(image).into_iter().filter(|pixel| pixel[3] > 0).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(96) })]

    #[test]
    fn a_sheet_of_several_pages_opens_whole(sheet in any_sheet(), extrude in 0..2_u32, padding in 0..3_u32) {
        let export = options(|export| {
            export.max_size = 4 + 2 * extrude;
            export.extrude = extrude;
            export.padding = Some(padding);
        });
        let again = reopened(&export, &sheet, "x.json");
        prop_assert_eq!(again.frames(), sheet.frames());
        prop_assert_eq!(again.clips().collect::<Vec<_>>(), sheet.clips().collect::<Vec<_>>());
        prop_assert!(again.warnings().is_empty());
    }

    #[test]
    fn an_engines_sheet_opens_with_every_picture(sheet in any_sheet(), max_size in 4..12_u32) {
        let export = options(|export| {
            export.max_size = max_size;
            export.json_format = JsonFormat::TexturePacker;
        });
        for name in ["x.json", "x.atlas", "x.tres"] {
            // The colour that is bled under transparent pixels is no part of the picture.
            let again = reopened(&export, &sheet, name).map_images(|mut image| {
                for pixel in image.pixels_mut().filter(|pixel| pixel[3] == 0) {
                    pixel.0 = CLEAR;
                }
                image
            });
            // A clip `all` of some frames leaves the others out of a format that has frames only in animations.
            for &frame in sheet.clip("all").unwrap().frames() {
                let source = &sheet.frames()[frame].image;
                // Godot's margins grow to align the pivots.
                let is_grown = name == "x.tres" && sheet.frames().iter().any(|it| it.pivot.is_some());
                let is_it = |it: &Frame| if is_grown { visible(&it.image) == visible(source) } else { it.image == *source };
                prop_assert!(again.frames().iter().any(is_it), "{name}");
            }
            prop_assert!(again.warnings().is_empty(), "{name}: {:?}", again.warnings());
        }
    }
}

#[test]
fn texturepacker_json_has_animations_anchors_and_borders() {
    let (text, warnings, again) = written(&options(|it| it.json_format = JsonFormat::TexturePacker), "x.json");
    let json: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(json["animations"], json!({"hop": ["b", "a"]}));
    assert_eq!(json["frames"]["a"]["anchor"], json!({"x": 0.5, "y": 1.0}));
    assert_eq!(json["frames"]["panel"]["borders"], json!({"left": 1, "top": 0, "right": 2, "bottom": 0}));
    assert_eq!((again.frames(), milliseconds(&again, "hop")), (hero().frames(), vec![125, 50]));
    assert!(warnings.contains("timing") && warnings.contains("repeat") && !warnings.contains("pivots"), "{warnings}");
}

#[test]
fn a_libgdx_atlas_has_indexed_regions_with_offsets_from_the_bottom() {
    let (text, warnings, again) = written(&Export::default(), "x.atlas");
    assert!(text.contains("size: 2, 1\n  orig: 3, 2\n  offset: 1, 0\n  index: 0\n"), "{text}");
    assert!(
        text.contains("size: 1, 1\n  orig: 3, 2\n  offset: 1, 1\n  index: 1\n") && text.contains("split: 1, 2, 0, 0")
    );
    assert!(shown(&again, "hop").iter().eq(shown(&hero(), "hop").iter().rev()));
    assert!(warnings.contains("timing") && warnings.contains("pivots"), "{warnings}");
}

#[test]
fn godots_sprite_frames_keep_the_timing_and_the_looping() {
    let (text, warnings, again) = written(&Export::default(), "x.tres");
    assert!(
        text.contains("\"loop\": false,\n\"name\": &\"hop\",\n\"speed\": 20.0") && text.contains("\"duration\": 2.5")
    );
    assert!(text.contains("margin = Rect2(1, 1, 1, 1)") && text.contains("path=\"x.png\""), "{text}");
    assert_eq!((milliseconds(&again, "hop"), again.clip("hop").unwrap().repeat()), (vec![125, 50], Repeat::ONCE));
    assert!(warnings.contains("pivots") && !warnings.contains("timing"), "{warnings}");
}

#[test]
fn godots_margins_put_the_pivots_on_one_point() {
    let mut sheet = sheet([solid(1, 1, RED), solid(2, 3, BLUE)]);
    sheet.set_pivot(..1, vec2(0.0, 1.0)).unwrap();
    sheet.set_pivot(1.., vec2(2.0, 3.0)).unwrap();
    assert_eq!(pictures(&reopened(&Export::default(), &sheet, "x.tres")), ["   /   /  R", "BB /BB /BB "]);
}

#[test]
fn a_frame_in_no_series_is_a_clip_of_its_own_name() {
    let source = crate::files::folder(&["fall.png", "idle.png", "walk0.png", "walk1.png"]);
    let sheet = open(source.path()).unwrap();
    let again = reopened(&Export::default(), &sheet, "x.tres");
    assert_eq!(clips(&again), "all [0, 1, 2, 3], walk [0, 1], fall [2], idle [3]");
    let folder = tempdir().unwrap();
    options(|it| it.each_clip = true).write(&sheet, folder.path().join("{clip}.gif")).unwrap();
    assert_eq!(names_in(folder.path()), ["fall.gif", "idle.gif", "walk.gif"]);
}

#[test]
fn a_name_cannot_break_out_of_a_description() {
    let mut sheet = colors(&[RED, GREEN]);
    let name = "a\"\\\n[b]\nxy: 1, 1";
    sheet.set_clip(name, Clip::new([1, 0], Timing::Each(Duration::from_secs(1))).unwrap()).unwrap();
    assert_eq!(shown(&reopened(&Export::default(), &sheet, "x.tres"), name), [[GREEN], [RED]]);
    assert_eq!(shown(&reopened(&Export::default(), &sheet, "x.atlas"), "a\"\\_[b]_xy_ 1, 1"), [[GREEN], [RED]]);
}

#[test]
fn a_large_page_is_a_warning_and_a_frame_that_does_not_fit_is_refused() {
    let folder = tempdir().unwrap();
    let wide = sheet([solid(4097, 1, RED)]);
    for name in ["a.png", "b.json"] {
        assert!(Export::default().write(&wide, folder.path().join(name)).unwrap().concat().contains("4096"));
    }
    assert_refused(
        options(|it| it.max_size = 4096).write(&wide, folder.path().join("c.atlas")),
        &["c.atlas", "4097x1"],
    );
    let long = sheet(vec![solid(4000, 1, RED); 5]);
    assert_refused(Export::default().write(&long, folder.path().join("d.png")), &["20000x1", "1 to 4 columns"]);
}

#[test]
fn rectangles_that_tile_a_square_are_packed_within_a_seventh_of_it() {
    let mut random = Random(7);
    let mut sizes = vec![[256, 256]];
    while sizes.len() < 60 {
        sizes.sort_by_key(|[width, height]| width * height);
        let [mut one, mut other] = [sizes.pop().unwrap(); 2];
        let axis = usize::from(one[1] > one[0]);
        one[axis] = one[axis] / 4 + random.below(u64::from(one[axis] / 2)) as u32;
        other[axis] -= one[axis];
        sizes.extend([one, other]);
    }
    let pieces = sheet(sizes.iter().zip(0..).map(|(&[width, height], shade)| solid(width, height, [shade, 0, 0, 255])));
    let folder = tempdir().unwrap();
    options(|it| it.padding = Some(0)).write(&pieces, folder.path().join("x.json")).unwrap();
    let (width, height) = kineograph::image::image_dimensions(folder.path().join("x.png")).unwrap();
    assert!(width * height * 7 <= 256 * 256 * 8, "{width}x{height}");
}

#[test]
fn a_clips_name_never_steers_where_its_file_goes() {
    let mut sheet = colors(&[RED]);
    for name in
        ["../up", "/root", "C:\\x", "..", "", "CON", "run", "RUN", "-rf", "x.json", "{clip}", "跑", &"é".repeat(300)]
    {
        sheet.set_clip(name, Clip::new([0], Timing::Rate(10.0)).unwrap()).unwrap();
    }
    let folder = tempdir().unwrap();
    let export = options(|it| it.each_clip = true);
    export.write(&sheet, folder.path().join("out/{clip}.gif")).unwrap();
    let stems =
        ["CON_", "C__x", "RUN-2", "_", "__", "___up", "_clip_", "_rf", "_root", "run", "x_json", &"é".repeat(50), "跑"];
    assert_eq!(names_in(&folder.path().join("out")), stems.map(|stem| format!("{stem}.gif")));
    export.write(&sheet, folder.path().join("frames/{clip}")).unwrap();
    assert_eq!(
        (names_in(folder.path()), names_in(&folder.path().join("frames")).len()),
        (vec!["frames".into(), "out".into()], 13)
    );
}

#[test]
fn every_clip_is_written_or_none() {
    let mut sheet = colors(&[RED]);
    let folder = tempdir().unwrap();
    for name in ["a", "b"] {
        sheet.set_clip(name, Clip::new([0], Timing::Rate(10.0)).unwrap()).unwrap();
    }
    fs::write(folder.path().join("b.gif"), "mine").unwrap();
    assert_refused(
        options(|it| it.each_clip = true).write(&sheet, folder.path().join("{clip}.gif")),
        &["b.gif", "exists"],
    );
    assert_eq!(names_in(folder.path()), ["b.gif"]);
}

/// Two frames of Aseprite's, of a dot that moves to the right with its pivot.
fn moving_dot() -> Vec<u8> {
    let pivots = slice("pivot", 2, &[&[0, 0, 0, 1, 1, 0, 0], &[1, 1, 0, 1, 1, 0, 0]]);
    file([2, 1], 32, 0, &[&[PLAIN.named("dot"), on(0, 0).row(&[RED]), pivots], &[on(0, 1).row(&[RED])]])
}

#[test]
fn pivots_line_frames_up_after_a_round_trip_only_if_they_did_before() {
    let strip = |sheet: &Sheet| pictures(&reopened(&Export::default(), sheet, "x.png"));
    let canvases = kineograph::decode(&[("a.ase", &moving_dot())]).unwrap();
    let loose = Sheet::new(canvases.frames().to_vec()).unwrap();
    let twice = ["a", "b"].map(|name| (name.to_owned(), canvases.clone().into()));
    let joined = kineograph::Import::default().load(kineograph::formats::join(twice.into()).unwrap()).unwrap();
    for (sheet, expected) in [(canvases, "R  R"), (loose, " R  R "), (joined, "R  RR  R")] {
        assert_eq!(strip(&sheet), [expected]);
        assert_eq!(strip(&reopened(&Export::default(), &sheet, "x.json")), [expected]);
    }
}

#[test]
fn a_normal_map_comes_back_from_json_or_its_loss_is_named() {
    let mut lit = colors(&[RED, GREEN]);
    lit.set_normal_map(colors(&[BLUE, WHITE])).unwrap();
    for (json_format, max_size) in
        [(JsonFormat::Aseprite, 99), (JsonFormat::Aseprite, 1), (JsonFormat::TexturePacker, 1)]
    {
        let folder = tempdir().unwrap();
        let path = folder.path().join("x.json");
        let export = options(|export| {
            export.json_format = json_format;
            export.max_size = max_size;
        });
        export.write(&lit, &path).unwrap();
        let opened = open(if max_size == 1 { &path } else { folder.path() }).unwrap();
        assert_eq!(pictures(&kineograph::Import::default().load(opened.normal_map().unwrap()).unwrap()), ["B", "W"]);
        fs::remove_file(folder.path().join("x_n.png")).unwrap();
        crate::files::assert_warns(&open(&path).unwrap(), &["x_n.png", "no normal map is read"]);
    }
    assert!(Export::default().encode(&lit, "x.png").unwrap().warnings.concat().contains("the normal map"));
}

#[test]
fn parts_are_left_out_of_a_packed_sheet_with_a_warning() {
    let mut dressed = colors(&[RED, GREEN]);
    dressed.add_part("hat", colors(&[BLUE, WHITE])).unwrap();
    assert_eq!(pictures(&reopened(&Export::default(), &dressed, "x.tres")), ["R", "G"]);
    assert!(Export::default().encode(&dressed, "x.json").unwrap().warnings.concat().contains("not their parts"));
}

#[test]
fn aseprites_nine_patch_and_pivot_reach_texturepackers_json_with_no_warning() {
    let slices = [slice("panel", 1, &[&[0, 0, 0, 4, 1, 1, 0, 2, 1]]), slice("pivot", 0, &[&[0, 0, 0, 2, 1]])];
    let chunks = [&[PLAIN.named("a"), on(0, 0).row(&[RED; 4])], &slices[..]].concat();
    let panel = kineograph::decode(&[("a.ase", &file([4, 1], 32, 0, &[&chunks]))]).unwrap();
    let export = options(|export| {
        export.json_format = JsonFormat::TexturePacker;
        export.strict = true;
    });
    let frame = reopened(&export, &panel, "x.json").frames()[0].clone();
    assert_eq!(frame.rects, [("center".to_owned(), Rect::new(1.0, 0.0, 2.0, 1.0))]);
    assert_eq!(frame.pivot, Some(vec2(1.0, 0.5)));
}

#[test]
fn the_released_sheet_whose_frames_line_up_by_their_pivots_still_does() {
    let sheet = open("../../tests/released/sheet-1-pivots.json").unwrap();
    assert_eq!(pictures(&sheet), ["R ", " R"]);
    assert_eq!(pictures(&reopened(&Export::default(), &sheet, "x.png")), [" R  R "]);
}
