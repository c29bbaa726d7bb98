//! Reading project files.

use std::path::Path;

use kineograph::anim::Direction;
use kineograph::formats::project::Project;
use kineograph::formats::{JsonFormat, find_assets};
use kineograph::glam::vec2;
use kineograph::image::{ImageFormat, RgbaImage};
use kineograph::{ErrorKind, Import, Rect, Repeat, Result, Sheet, Watcher, decode, open};

use crate::aseprite_file::{PLAIN, file, on};
use crate::files::{Tree, assert_warns, clips, encoded, milliseconds, pictures};
use crate::support::*;
use crate::waiting::eventually;

/// A picture from rows of the letters that `letters` gives, with slashes between them.
pub fn drawn(rows: &str) -> RgbaImage {
    let colors = [('R', RED), ('G', GREEN), ('B', BLUE), ('W', WHITE), ('.', BLACK), (' ', CLEAR)];
    let pixels = rows.chars().filter_map(|letter| colors.iter().find(|(known, _)| *known == letter));
    image(rows.find('/').unwrap_or(rows.len()) as u32, &pixels.map(|(_, color)| *color).collect::<Vec<_>>())
}

pub fn png(rows: &str) -> Vec<u8> {
    encoded(drawn(rows), ImageFormat::Png)
}

pub const GRID: &str = "version = 1\n[[source]]\npath = 'a.png'\ngrid = '1x1'\n";

/// A project on a grid of two rows: RGB and W.R.
fn on_grid(rest: &str) -> Result<Sheet> {
    decode(&[("a.kine.toml", format!("{GRID}{rest}").as_bytes()), ("a.png", &png("RGB/W.R"))])
}

/// What a clip shows, with each marker after its frame.
pub fn story(sheet: &Sheet, clip: &str) -> String {
    let clip = sheet.clip(clip).unwrap();
    let pictures = pictures(sheet);
    let step = |(index, frame): (usize, &usize)| {
        let markers = clip.markers().iter().filter(|(at, _)| *at == index).map(|(_, name)| format!("!{}", &**name));
        pictures[*frame].clone() + &markers.collect::<String>()
    };
    clip.frames().iter().enumerate().map(step).collect::<Vec<_>>().join(",")
}

#[test]
fn the_released_project_opens_whole() {
    let path = Path::new("../../tests/released/project-1.kine.toml");
    let sheet = open(path).unwrap();
    assert_eq!((sheet.format().name(), sheet.warnings()), ("project", &[][..]));
    assert_eq!(pictures(&sheet), ["R ", " G", "B ", "?R?G?B?"]);
    assert_eq!(clips(&sheet), "all [0, 1, 2, 3], dots [0, 1, 2], halves [3], attack [2, 1, 0]");
    assert_eq!(story(&sheet, "attack"), "B !swing, G,R !hit!dust");
    assert_eq!([milliseconds(&sheet, "attack"), milliseconds(&sheet, "dots")], [[100, 250, 100], [50; 3]]);
    let attack = sheet.clip("attack").unwrap();
    assert_eq!((attack.direction(), attack.repeat()), (Direction::PingPong, Repeat::Times(3)));
    assert!(sheet.frames().iter().all(|frame| frame.pivot == Some(vec2(1.0, 0.5))));
    // Its cell has moved a pixel to the right, and its drawing was nudged as far.
    assert_eq!(sheet.frames()[1].rects, [("sword".to_owned(), Rect::new(1.0, 0.0, 1.0, 1.0))]);
    assert_eq!(letters(&sheet.normal_map().unwrap().frames()[2].image.decode().unwrap()), ["B?"]);

    let exports = Project::open(path).unwrap().exports(&Import::default()).unwrap();
    let [(gif, gif_path), (strips, _), (json, _)] = &exports[..] else { panic!("{exports:?}") };
    assert_eq!(*gif_path, path.with_file_name("out/attack.gif"));
    assert_eq!(
        (&*gif.clip, gif.frames.clone(), gif.scale, gif.max_file_size),
        ("attack", Some(0..2), 2.0, Some(500_000))
    );
    assert!(gif.crop && gif.dither && gif.background == Some(kineograph::Color::hex(0x202830)));
    assert!(strips.each_clip && strips.columns == Some(2) && json.power_of_two && json.bleed == Some(true));
    assert_eq!((json.json_format, json.padding, json.extrude), (JsonFormat::TexturePacker, Some(2), 1));
    assert_eq!((json.trim_threshold, json.max_size), (8, 256));
}

#[test]
fn frames_are_named_by_numbers_cells_rows_and_columns() {
    for (frames, expected) in [
        ("'2-4'", "G,B,W"),
        ("'3-1, 1, 5-'", "B,G,R,R,.,R"),
        ("[4, '1-2']", "W,R,G"),
        ("3", "B"),
        ("'r2c1, R1C3'", "W,B"),
        ("'r2'", "W,.,R"),
        ("'c2'", "G,."),
        ("'r1c3-r2c2'", "B,G,R,."),
        ("'a:2, a:r2c1'", "G,W"),
        ("'all'", "R,G,B,W,.,R"),
    ] {
        let sheet = on_grid(&format!("[clips.x]\nframes = {frames}")).unwrap();
        assert_eq!((story(&sheet, "x").as_str(), sheet.warnings()), (expected, &[][..]), "{frames}");
    }
}

#[test]
fn a_lost_frame_is_a_warning_and_later_markers_keep_their_frames() {
    let sheet = on_grid("[clips.x]\nframes = '8-5, 1'\nmarkers = { 4 = 'hit' }\ndurations = { 5 = 30 }").unwrap();
    assert_eq!((story(&sheet, "x").as_str(), milliseconds(&sheet, "x")), ("R,.!hit,R", vec![100, 100, 30]));
    assert_warns(&sheet, &["a.kine.toml", "line 5", "\"x\"", "8-5"]);
    for (rest, word) in [
        ("[clips.x]\nframes = 'gone.png'", "gone.png"),
        ("[clips.x]\nfps = 3", "no source has a clip"),
        ("[clips.all]\nmarkers = { 7 = 'hit' }", "marker"),
        ("[frames.r3c1]\npivot = [0, 0]", "r3c1"),
    ] {
        let sheet = on_grid(rest).unwrap();
        assert_eq!(clips(&sheet), "all [0, 1, 2, 3, 4, 5]");
        assert_warns(&sheet, &["line 5", word]);
    }
}

#[test]
fn a_mistake_is_given_with_its_line_and_what_was_meant() {
    for (rest, line, words) in [
        ("[clips.x]\nframes = 1\nfsp = 12", 7, &["`fsp`", "did you mean `fps`"][..]),
        ("[clips.x]\nloop = true", 6, &["did you mean `repeat`"]),
        ("[clip.x]\nframes = 1", 5, &["did you mean `clips`"]),
        ("hide-layers = ['a']", 5, &["did you mean `hide_layers`"]),
        ("[[export]]\noutput = 'a.gif'\nscael = 2", 7, &["did you mean `scale`"]),
        ("zzz = 1", 5, &["its keys are", "color_key"]),
        ("[clips.x]\n\nframes = '0-3'", 7, &["count from 1"]),
        ("[clips.x]\nfps = '12'", 6, &["`fps` must be a number", "the text \"12\""]),
        ("[clips.x]\nfps = nan", 6, &["`fps` must be a number"]),
        ("[clips.x]\nrepeat = 0", 6, &["\"forever\""]),
        ("[clips.x]\ndirection = 'up'", 6, &["\"pingpong\""]),
        ("[clips.x]\nframes = 1-3", 6, &["not valid TOML"]),
        ("[clips.x]\nframes = “1-3”", 6, &["not valid TOML", "straight quotes"]),
        ("count\u{a0}= 2", 5, &["no-break space"]),
        ("[clips.x]\nframes = '1-99999999'", 5, &["limit"]),
        ("[clips.x]\nframes = 1\ndurations = { 1 = 0 }", 5, &["some time"]),
        ("[frames]\npivot = [1, 2]", 6, &["[frames.all]"]),
        ("[frames.1]\nnudge = [0.5, 0]", 6, &["whole pixels"]),
        ("margin = 9", 2, &["no cells of 1x1", "3x2 image"]),
        ("islands = true", 2, &["one way"]),
        ("[[source]]\npath = \"art\\new.png\"", 6, &["backslash"]),
        ("[[source]]\npath = 'b.png'", 5, &["\"b.png\" is missing"]),
        ("[[source]]\npath = 'a.kine.toml'", 5, &["cannot be the source"]),
        ("[[export]]\nscale = 2", 5, &["no `output`"]),
    ] {
        assert_refused(on_grid(rest), &[&[&*format!("a.kine.toml:{line}: ")], words].concat());
    }
    let newer = decode(&[("a.kine.toml", b"version = 2\nunheard_of = 1")]).unwrap_err();
    assert_eq!(newer.kind(), ErrorKind::Unsupported);
    assert_refused(Err::<(), _>(newer), &["a.kine.toml", "version 2", "newer kineograph"]);
    assert_refused(decode(&[("a.kine.toml", b"[[source]]\npath = 'a'")]), &["version = 1"]);
}

#[test]
fn a_file_from_windows_reads_the_same() {
    let tree = Tree::new();
    tree.write("Art/a.png", png("RG"));
    let text = "\u{feff}version = 1\r\n[source]\r\npath = 'art\\A.PNG'\r\ngrid = '1 X 1'\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let sheet = open(tree.write("a.kine.toml", bytes)).unwrap();
        assert_eq!((pictures(&sheet), sheet.warnings()), (vec!["R".to_owned(), "G".to_owned()], &[][..]));
    }
}

#[test]
fn a_nudge_loses_no_pixel_and_keeps_the_frames_aligned() {
    let sheet =
        on_grid("count = 2\n[frames.1]\nnudge = [-1, 0]\nboxes = { hit = [0, 0, 1, 1] }\n[frames.all]\npivot = [0, 1]")
            .unwrap();
    assert_eq!(pictures(&sheet), ["R ", " G"]);
    assert!(sheet.frames().iter().all(|frame| frame.pivot == Some(vec2(1.0, 1.0))));
    assert_eq!(sheet.frames()[0].rects[0].1, Rect::new(0.0, 0.0, 1.0, 1.0));
}

#[test]
fn layers_are_chosen_and_parts_follow_their_frames() {
    let layers = [PLAIN.named("body"), PLAIN.named("hat"), on(0, 0).row(&[RED]), on(1, 1).row(&[BLUE])];
    let art = file([3, 1], 32, 0, &[&layers]);
    let read = |rest: &str| {
        let text = format!("version = 1\n[[source]]\npath = 'a.ase'\n{rest}");
        decode(&[("a.kine.toml", text.as_bytes()), ("a.ase", &art)]).unwrap()
    };
    assert_eq!(pictures(&read("layers = 'hat'")), [" B "]);
    assert_eq!(pictures(&read("hide_layers = ['hat']")), ["R  "]);
    let parts = read("parts = true\n[frames.1]\nnudge = [1, 0]\npivot = [2, 1]");
    assert_eq!(pictures(&parts), [" RB", " R ", "  B"]);
    assert!(parts.frames().iter().all(|frame| frame.pivot == Some(vec2(2.0, 1.0))));
}

#[test]
fn a_source_must_be_within_the_root_folder() {
    let [project, private] = [(); 2].map(|()| Tree::new());
    private.write("secret/1.png", png("R"));
    let folder = private.as_ref().file_name().unwrap().to_str().unwrap();
    let absolute = private.path("secret").display().to_string();
    let relative = ["secret/1.png", "secret", "secret/%d.png"].map(|name| format!("../{folder}/{name}"));
    for name in relative.iter().chain([&absolute]) {
        let path = project.write("a.kine.toml", format!("version = 1\n[[source]]\npath = '{name}'"));
        assert_refused(open(&path), &["a.kine.toml:2", "outside the root folder", "Import::roots"]);
        assert_eq!(pictures(&Import::default().with_roots([private.as_ref()]).open(&[path]).unwrap()), ["R"]);
    }
    assert_refused(
        open(project.write("a.kine.toml", "version = 1\n[[source]]\npath = '//host/share'")),
        &["network path"],
    );
}

#[test]
fn a_project_stands_for_its_sources_in_a_listing_and_may_sit_among_them() {
    let tree = Tree::new();
    tree.write("1.png", png("R"));
    tree.write("2.png", png("G"));
    let path = tree.write("a.kine.toml", "version = 1\n[[source]]\npath = '.'\nfps = 5");
    assert_eq!(milliseconds(&open(&path).unwrap(), "all"), [200, 200]);
    assert!(open(&tree).unwrap().warnings().is_empty());
    assert_eq!(
        find_assets(&tree, false).unwrap().iter().map(|asset| &*asset.name).collect::<Vec<_>>(),
        ["a.kine.toml"]
    );
}

#[test]
fn it_is_reloaded_when_it_or_a_source_is_saved() {
    let tree = Tree::new();
    tree.write("art/1.png", png("R"));
    let text = "version = 1\n[[source]]\npath = 'art'\n";
    let (_, watcher) = Watcher::open(&Import::default(), &[tree.write("a.kine.toml", text)]).unwrap();
    let shows =
        |expected: &str| eventually(expected, || watcher.poll()?.ok().filter(|sheet| story(sheet, "all") == expected));
    tree.write("art/2.png", png("G"));
    shows("R,G");
    tree.write("a.kine.toml", format!("{text}oops"));
    assert_eq!(eventually("the mistake", || watcher.poll()?.err()).line(), Some(4));
    tree.write("a.kine.toml", format!("{text}[clips.all]\nmarkers = {{ '2.png' = 'hit' }}"));
    shows("R,G!hit");
    tree.write("art/1.png", png("B"));
    shows("B,G!hit");
}

#[test]
fn a_missing_image_of_a_list_costs_only_its_frame() {
    let project = b"version = 1\n[[source]]\npath = ['1.png', '2.png', '3.png']";
    let sheet = decode(&[("a.kine.toml", &project[..]), ("1.png", &png("R")), ("3.png", &png("B"))]).unwrap();
    assert_eq!(pictures(&sheet), ["R", "B"]);
    assert!(sheet.warnings().concat().contains("\"2.png\" is missing"));
    assert_refused(decode(&[("a.kine.toml", project)]), &["1.png", "missing"]);
}

#[test]
fn a_frame_keeps_its_sources_marker_in_a_new_clip() {
    let first = [PLAIN.named("body"), on(0, 0).row(&[RED])];
    let second = [on(0, 0).row(&[GREEN]), crate::aseprite_file::user_text("step")];
    let walk = file([1, 1], 32, 0, &[&first, &second]);
    for (sources, frames) in [("", "2, 1"), ("[[source]]\npath = 'b.png'\n", "a:2, a:1")] {
        let project = format!("version = 1\n{sources}[[source]]\npath = 'a.ase'\n[clips.back]\nframes = '{frames}'");
        let sheet = decode(&[("a.kine.toml", project.as_bytes()), ("a.ase", &walk), ("b.png", &png("B"))]).unwrap();
        assert_eq!(story(&sheet, "back"), "G!step,R");
    }
}
