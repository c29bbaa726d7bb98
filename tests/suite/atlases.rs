//! Opening atlases: JSON, libGDX and Starling, clean and as people really have them.

use std::fs;

use kineograph::anim::Direction;
use kineograph::glam::vec2;
use kineograph::image::ImageFormat;
use kineograph::{Import, Rect, Repeat, Result, Sheet, decode, open};
use tempfile::tempdir;

use crate::files::{assert_complains, assert_survives_damage, assert_warns, clips, encoded, milliseconds, pictures};
use crate::support::*;

/// Red and blue, above green and white.
pub fn page() -> Vec<u8> {
    encoded(image(2, &[RED, BLUE, GREEN, WHITE]), ImageFormat::Png)
}

pub fn read(text: impl AsRef<[u8]>) -> Result<Sheet> {
    decode(&[("a.txt", text.as_ref()), ("page.png", &page())])
}

fn at(x: u32, y: u32) -> String {
    format!(r#""frame": {{"x": {x}, "y": {y}, "w": 1, "h": 1}}"#)
}

fn aseprite_hash(names: [&str; 3], meta: &str) -> String {
    let frames = names.iter().zip([(0, 0, 10), (0, 1, 20), (1, 0, 30)]);
    let frames: Vec<_> =
        frames.map(|(name, (x, y, ms))| format!(r#""{name}": {{{}, "duration": {ms}}}"#, at(x, y))).collect();
    format!("{{\"frames\": {{\n{}}},\n\"meta\": {{\"image\": \"page.png\"{meta}}}}}", frames.join(",\n"))
}

#[test]
fn an_aseprite_hash_keeps_its_order_and_its_repeated_keys() {
    let sheet = read(aseprite_hash(["ground", "air", "x"], "")).unwrap();
    assert_eq!((&*sheet.frames()[0].name, sheet.format().name()), ("ground", "aseprite-json"));
    assert_eq!(milliseconds(&sheet, "all"), [10, 20, 30]);
    assert_eq!(pictures(&read(aseprite_hash(["same"; 3], "")).unwrap()), ["R", "G", "B"]);
}

const META: &str = r#",
    "frameTags": [{"name": "all", "from": 1, "to": 2, "direction": "pingpong_reverse", "repeat": "3"}],
    "layers": [{"name": "events", "cels": [{"frame": 2, "data": "land"}]}],
    "slices": [{"name": "feet", "keys": [{"frame": 1, "bounds": {"x": 4, "y": 5, "w": 6, "h": 7}, "pivot": {"x": 1, "y": 2}}]}]"#;

#[test]
fn aseprite_tags_cel_data_and_slices_are_read() {
    let sheet = read(aseprite_hash(["a", "b", "c"], META)).unwrap();
    let tag = sheet.clip("all#2").unwrap();
    assert_eq!(
        (tag.frames(), tag.direction(), tag.repeat()),
        (&[1, 2][..], Direction::PingPongReverse, Repeat::Times(3))
    );
    assert!(matches!(tag.markers(), [(1, name)] if *name == "land"));
    let [first, _, last] = sheet.frames() else { panic!() };
    assert_eq!((first.pivot, last.pivot, last.rects[0].1), (None, Some(vec2(5.0, 7.0)), Rect::new(4.0, 5.0, 6.0, 7.0)));
    assert_warns(
        &read(aseprite_hash(["a", "b", "c"], &META.replace("\"to\": 2", "\"to\": 3"))).unwrap(),
        &["a.txt", "tag \"all\"", "0 to 2"],
    );
}

fn one_frame(fields: &str) -> String {
    format!(r#"{{"frames": [{{"filename": "f", {fields}}}], "meta": {{"image": "page.png"}}}}"#)
}

const TURNED: &str = r#""frame": {"x": 0, "y": 0, "w": 2, "h": 1}, "rotated": true"#;
const TRIMMED: &str =
    r#""trimmed": true, "spriteSourceSize": {"x": 1, "y": 1, "w": 2, "h": 1}, "sourceSize": {"w": 4, "h": 2}"#;

#[test]
fn texturepacker_frames_are_turned_back_and_untrimmed() {
    assert_eq!(pictures(&read(one_frame(TURNED)).unwrap()), ["RG"]);
    let extras = r#""anchor": {"x": 0.25, "y": 1}, "borders": {"left": 1, "top": 0, "right": 2, "bottom": 1}"#;
    let sheet = read(one_frame(&format!("{TURNED}, {TRIMMED}, {extras}"))).unwrap();
    assert_eq!(pictures(&sheet), ["    / RG "]);
    assert_eq!(
        (sheet.frames()[0].pivot, sheet.frames()[0].rects[0].1),
        (Some(vec2(1.0, 2.0)), Rect::new(1.0, 0.0, 1.0, 1.0))
    );
}

#[test]
fn a_polygon_leaves_out_its_neighbours_pixels() {
    let fields =
        r#""frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "vertices": [[0, 0], [2, 0], [0, 2]], "triangles": [[0, 1, 2]]"#;
    assert_eq!(pictures(&read(one_frame(fields)).unwrap()), ["RB/G "]);
    let trimmed = r#""frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "spriteSourceSize": {"x": 1, "y": 1},
        "sourceSize": {"w": 4, "h": 3}, "vertices": [[0, 0], [4, 0], [0, 4]], "triangles": [[0, 1, 2]]"#;
    assert_eq!(pictures(&read(one_frame(trimmed)).unwrap()), ["    / RB / G  "]);
}

#[test]
fn aseprites_inner_padding_is_taken_off() {
    let padded = image(3, &[CLEAR, CLEAR, CLEAR, CLEAR, RED, CLEAR, CLEAR, CLEAR, CLEAR]);
    let text = one_frame(
        r#""frame": {"x": 0, "y": 0, "w": 3, "h": 3}, "duration": 5,
        "spriteSourceSize": {"x": 1, "y": 0, "w": 1, "h": 1}, "sourceSize": {"w": 2, "h": 1}"#,
    );
    assert_eq!(
        pictures(&decode(&[("a", text.as_bytes()), ("page.png", &encoded(padded, ImageFormat::Png))]).unwrap()),
        [" R"]
    );
}

#[test]
fn pages_and_packs_make_one_sheet() {
    let texture =
        |image, name, x| format!(r#"{{"image": "{image}", "frames": [{{"filename": "{name}", {}}}]}}"#, at(x, 0));
    let phaser = format!(
        r#"{{"textures": [{}, {}]}}"#,
        texture("page.png", "run-10.png", 0),
        texture("more/2.png", "run-9.png", 1)
    );
    let sheet = decode(&[("a.json", phaser.as_bytes()), ("page.png", &page()), ("more/2.png", &page())]).unwrap();
    assert_eq!(
        (pictures(&sheet).concat(), clips(&sheet), sheet.warnings()),
        ("BR".into(), "all [0, 1], run [0, 1]".into(), &[][..])
    );

    let pack = |name, x, other| {
        let meta = format!(r#""meta": {{"image": "page.png", "related_multi_packs": ["{other}"]}}"#);
        format!(
            r#"{{"frames": {{"{name}": {{{}}}}}, "animations": {{"blink": ["shut", "open", "shut"]}}, {meta}}}"#,
            at(x, 0)
        )
    };
    let first = pack("open", 0, "1.json");
    let second = pack("shut", 1, "0.json");
    let sheet = decode(&[("0.json", first.as_bytes()), ("1.json", second.as_bytes()), ("page.png", &page())]).unwrap();
    assert_eq!((pictures(&sheet).concat(), clips(&sheet)), ("RB".into(), "all [0, 1], blink [1, 0, 1]".into()));
    assert_refused(read(first), &["a.txt", "1.json", "missing"]);
}

const OLD_GDX: &str = "\npage.png\nsize: 2, 2\nformat: RGBA8888\nrun\n  rotate: true\n  xy: 0, 0\n  size: 2, 1\n  orig: 3, 3\n  \
    offset: 1, 0\n  index: 10\nrun\n  rotate: false\n  xy: 1, 1\n  size: 1, 1\n  orig: 1, 1\n  offset: 0, 0\n  index: 9\n";
const NEW_GDX: &str =
    "page.png\nsize:2,2\nrun\nindex:10\nbounds:0,0,2,1\noffsets:1,0,3,3\nrotate:90\nrun\nindex:9\nbounds:1,1,1,1\n";

#[test]
fn both_libgdx_syntaxes_turn_the_other_way_and_measure_from_the_bottom() {
    for text in [OLD_GDX, NEW_GDX] {
        let sheet = read(text).unwrap();
        assert_eq!(pictures(&sheet), ["W", "   /   / GR"]);
        assert_eq!(clips(&sheet), "all [0, 1], run [0, 1]");
    }
    let turned = |degrees| pictures(&read(format!("page.png\nf\nbounds:0,0,2,2\nrotate:{degrees}")).unwrap()).concat();
    assert_eq!([0, 90, 180, 270].map(turned), ["RB/GW", "GR/WB", "WG/BR", "BW/RG"]);
    assert_warns(&read("page.png\nf\nbounds:0,0,2,2\nrotate:45").unwrap(), &["a.txt", "\"f\"", "45"]);
}

#[test]
fn a_premultiplied_page_is_made_straight() {
    let text = "page.png\npma: false\na\nbounds: 0,0,1,1\n\nglow.png\npma: true\nb\nbounds: 0,0,1,1\n";
    let glow = encoded(solid(1, 1, [51, 20, 0, 51]), ImageFormat::Png);
    let sheet = decode(&[("a.atlas", text.as_bytes()), ("page.png", &page()), ("glow.png", &glow)]).unwrap();
    assert_eq!([0, 1].map(|index| sheet.frames()[index].image[(0, 0)].0), [RED, [255, 100, 0, 51]]);
}

const STARLING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="page.png">
  <!-- <a><b> -->
  <SubTexture name="hop0001" x="0" y="0" width="1" height="2" rotated="true" pivotX="1.5" pivotY="2"
    frameX="-1" frameY="0" frameWidth="3" frameHeight="1"/>
  <SubTexture name="hop0002" x="0" y="0" width="2" height="1" flipX="true"/>
</TextureAtlas>"#;

#[test]
fn starling_sizes_are_as_on_the_page_and_pivots_are_inherited() {
    let sheet = read(STARLING).unwrap();
    assert_eq!(pictures(&sheet), [" RG", "BR"]);
    assert_eq!((clips(&sheet), sheet.frames()[1].pivot), ("all [0, 1], hop [0, 1]".into(), Some(vec2(1.5, 2.0))));
}

pub fn samples() -> [String; 5] {
    let packer = one_frame(&format!("{TURNED}, {TRIMMED}"));
    [aseprite_hash(["a", "b", "c"], META), packer, OLD_GDX.into(), NEW_GDX.into(), STARLING.into()]
}

/// Rewrites each whole number that follows one of these marks.
fn respelt(text: &str, marks: &[&str], spell: fn(&str) -> String) -> String {
    let mut out = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let end = rest[start..]
            .find(|letter: char| !letter.is_ascii_digit() && letter != '.')
            .map_or(rest.len(), |end| start + end);
        let before = &rest[..start];
        let number = &rest[start..end];
        let marked = marks.iter().any(|mark| before.trim_end().ends_with(mark)) && !number.contains('.');
        out += &format!("{before}{}", if marked { spell(number) } else { number.to_owned() });
        rest = &rest[end..];
    }
    out + rest
}

#[test]
fn every_text_format_reads_the_same_however_it_was_saved() {
    for text in samples() {
        let clean = read(&text).unwrap();
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let marked = format!("\u{feff}{text}");
        let variants = [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(&text, u16::to_le_bytes),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\n \n{}\n\0\0", text.replace('\n', " \n\n")).into(),
            respelt(&text, &[":", ",", "=\""], |number| format!("{number}.0")).into(),
            respelt(&text.replace(": true", ": \"true\""), &["\":"], |number| format!("\"{number}\""))
                .replace("rotate: \"true\"", "rotate: true")
                .into(),
        ];
        for (index, variant) in variants.iter().enumerate() {
            assert_eq!(read(variant).unwrap(), clean, "variant {index} of {text}");
        }
        let shouted = text
            .to_uppercase()
            .replace("\": TRUE", "\": true")
            .replace("<?XML VERSION=\"1.0\" ENCODING", "<?xml version=\"1.0\" encoding");
        assert_eq!(pictures(&read(shouted).unwrap()), pictures(&clean), "{text}");
    }
}

#[test]
fn a_picture_is_found_by_its_path_then_its_bare_name_then_the_atlass_name() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("Art")).unwrap();
    for (name, color) in [("Art/Héro [1] 100%.png", RED), ("英雄.PNG", GREEN), ("Sheet.png", BLUE)] {
        fs::write(folder.join(name), encoded(solid(1, 1, color), ImageFormat::Png)).unwrap();
    }
    let atlas = folder.join("sheet.atlas");
    for (named, color, warns) in [
        ("Art/Héro [1] 100%.png", "R", false),
        (".\\Art\\Héro [1] 100%.png", "R", false),
        ("art/he\u{301}ro [1] 100%.PNG", "R", true),
        ("C:\\Users\\me\\英雄.png", "G", true),
        ("/home/me/英雄.PNG", "G", true),
        ("../old/英雄.PNG", "G", true),
        ("gone.png", "B", true),
    ] {
        fs::write(&atlas, format!("{named}\nf\nbounds:0,0,1,1")).unwrap();
        let sheet = open(&atlas).unwrap();
        assert_eq!(pictures(&sheet), [color], "{named}");
        // A file system that ignores case needs no fallback for it.
        let told = sheet.warnings().iter().any(|warning| warning.contains(named));
        assert!(told == warns || (named.starts_with("art") && !cfg!(target_os = "linux")), "{named}");
    }
    fs::rename(folder.join("英雄.PNG"), folder.join("Art/英雄.PNG")).unwrap();
    assert_eq!(open(folder).unwrap().format().name(), "libgdx-atlas", "a folder of an atlas and its page");
    fs::remove_file(folder.join("Sheet.png")).unwrap();
    assert_refused(open(&atlas), &["sheet.atlas", "gone.png", "Import::image"]);
    let mut import = Import::default();
    import.image = Some(folder.join("Art/英雄.PNG"));
    assert_eq!(pictures(&import.open(&[&atlas]).unwrap()), ["G"]);
}

#[test]
fn a_folder_of_an_atlas_and_just_its_pages_is_that_atlas() {
    let pack = |name, x, other| {
        let meta = format!(r#""meta": {{"image": "{name}.png", "related_multi_packs": ["{other}.json"]}}"#);
        format!(r#"{{"frames": {{"{name}": {{{}}}}}, {meta}}}"#, at(x, 0))
    };
    let gdx = vec![("x.atlas", "a.png\na\nbounds:0,0,1,1\n\nb.png\nc.png\nbounds:1,0,1,1".to_owned())];
    for atlases in [gdx, vec![("a.json", pack("a", 0, "b")), ("b.json", pack("b", 1, "a"))]] {
        let folder = tempdir().unwrap();
        let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
        for (name, text) in &atlases {
            write(name, text.as_bytes());
        }
        for name in &["a.png", "b.png"] {
            write(name, &page());
        }
        let sheet = open(folder.path()).unwrap();
        assert_eq!((pictures(&sheet).concat(), sheet.warnings()), ("RB".into(), &[][..]));
        write("c.png", &page());
        assert_eq!(pictures(&open(folder.path()).unwrap()), ["RB/GW"; 3], "with a picture that is no page");
    }
}

#[test]
fn a_picture_is_not_guessed_when_that_could_be_wrong() {
    let atlas = b"page.png\nf\nbounds:0,0,1,1\n";
    assert_refused(
        decode(&[("a", atlas), ("Page.png", &page()), ("PAGE.png", &page())]),
        &["Page.png", "PAGE.png", "Import::image"],
    );
    let two_pages = [&atlas[..], b"\nlost.png\ng\nbounds:0,0,1,1"].concat();
    assert_refused(decode(&[("page.atlas", &two_pages), ("page.png", &page())]), &["page.atlas", "lost.png"]);
    assert!(read("page.png\nsize:4,4\nf\nbounds:0,0,1,1").unwrap().warnings()[0].contains("4x4, but page.png is 2x2"));
    assert_refused(read("page.png\nf\nbounds:2,0,2,1"), &["a.txt", "\"f\"", "outside page.png"]);
}

#[test]
fn bad_text_is_refused_with_its_cause() {
    assert_refused(
        read(one_frame(r#""frame": {"x": "left", "y": 0, "w": 1, "h": 1}"#)),
        &["a.txt", "\"f\"", "\"x\"", "left"],
    );
    assert_refused(read(r#"{"name": "package"}"#), &["a.txt", "no atlas"]);
    assert_refused(read(format!("{{Mine\n{}", one_frame(TURNED))), &["a.txt", "not valid JSON", "line 1"]);
    assert_refused(read("<plist></plist>"), &["a.txt", "plist", "Cocos2d"]);
    assert_refused(read("page.png\nf\nbounds:0,0,1,1\noffsets:0,0,99999,1"), &["a.txt", "99999x1", "16384"]);
    assert_refused(read(format!("{{\"frames\": {}", "[".repeat(100_000))), &["a.txt", "127"]);
    assert_refused(read("<a b='/>'>".repeat(100_000)), &["a.txt", "128"]);
    for text in samples() {
        if !text.contains("run") {
            for length in 1..text.len() {
                assert_complains(read(&text[..length]), &["a.txt"]);
            }
        }
        assert_survives_damage(text.as_bytes(), &[("page.png", &page())]);
    }
}
