//! Atlases with one flaw, which costs only its own entry.

use kineograph::error::ErrorKind;
use kineograph::glam::vec2;
use kineograph::image::ImageFormat;
use kineograph::{Export, Import, Sheet, Timing, decode, open};
use serde_json::{Value, json};

use crate::atlases::{page, read};
use crate::files::{assert_warns, clips, encoded, milliseconds, pictures};
use crate::support::*;

/// A Starling atlas on the page of red and blue above green and white. Each entry is a name and other attributes.
fn starling(entries: &[(&str, &str)]) -> String {
    let entries = entries.iter().map(|(name, rest)| format!("<SubTexture name=\"{name}\" {rest}/>\n"));
    format!("<TextureAtlas imagePath=\"page.png\">\n{}</TextureAtlas>", entries.collect::<String>())
}

const ONE_PIXEL: &str = r#"x="0" y="0" width="1" height="1""#;

/// A good frame `a`, and a frame `b` of this rectangle, in each format.
fn in_each_format([x, y, width, height]: [&str; 4]) -> [String; 5] {
    let area = json!({"x": x, "y": y, "w": width, "h": height});
    let long = format!("{x},{y},{width},{height}");
    let good = json!({"x": 0, "y": 0, "w": 1, "h": 1});
    [
        starling(&[("a", ONE_PIXEL), ("b", &format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#))]),
        json!({"frames": {"a": {"frame": good}, "b": {"frame": area}}, "meta": {"image": "page.png"}}).to_string(),
        json!({"frames": [{"filename": "a", "frame": good, "duration": 9}, {"filename": "b", "frame": area}], "image": "page.png"}).to_string(),
        format!("page.png\na\nbounds: 0,0,1,1\nb\nbounds: {long}"),
        format!(
            "<plist><dict><key>frames</key><dict><key>a</key><dict><key>frame</key><string>0,0,1,1</string></dict>\
             <key>b</key><dict><key>frame</key><string>{long}</string></dict></dict><key>metadata</key><dict>\
             <key>textureFileName</key><string>page.png</string></dict></dict></plist>"
        ),
    ]
}

#[test]
fn a_bad_region_costs_only_itself_in_every_format() {
    for (area, frames, words) in [
        (["1", "1", "2", "1"], &["R", "W "][..], "clipped"),
        (["-1", "0", "2", "1"], &["R", " R"], "clipped"),
        (["5", "0", "1", "1"], &["R", " "], "outside"),
        (["0", "0", "wide", "1"], &["R"], "left out"),
        (["0", "0", "-1", "1"], &["R"], "negative"),
    ] {
        for text in in_each_format(area) {
            let sheet = read(&text).unwrap();
            assert_eq!(pictures(&sheet), frames, "{text}");
            assert_warns(&sheet, &["a.txt", "\"b\"", words]);
        }
    }
}

#[test]
fn a_rotated_region_is_clipped_on_its_own_side() {
    // Stored as a column of white and nothing, and turned a quarter anticlockwise.
    let sheet = read(starling(&[("a", r#"x="1" y="1" width="1" height="2" rotated="true""#)])).unwrap();
    assert_eq!(pictures(&sheet), ["W "]);
}

#[test]
fn many_alike_make_one_warning_and_nothing_usable_is_an_error() {
    let names: Vec<String> = (0..50).map(|index| format!("bad {index}")).collect();
    let mut entries: Vec<(&str, &str)> = names.iter().map(|name| (&**name, r#"width="1""#)).collect();
    assert_refused(read(starling(&entries)), &["a.txt", "\"bad 0\"", "height"]);
    entries.push(("good", ONE_PIXEL));
    assert_warns(&read(starling(&entries)).unwrap(), &["\"bad 0\"", "49 more"]);
}

#[test]
fn a_mistyped_value_is_left_out() {
    let json =
        r#"{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 2, "h": 1}, "rotated": "maybe"}}, "image": "page.png"}"#;
    let xml = starling(&[("a", r#"x="0" y="0" width="2" height="1" rotated="maybe""#)]);
    for text in [json, &xml, "page.png\na\nbounds: 0,0,2,1\nrotate: maybe"] {
        let sheet = read(text).unwrap();
        assert_eq!(pictures(&sheet), ["RB"]);
        assert_warns(&sheet, &["\"a\"", "\"rotate", "\"maybe\"", "left out"]);
    }
}

#[test]
fn strict_makes_a_warning_an_error() {
    let mut import = Import::default();
    import.strict = true;
    let open = |area| import.decode(&[("a.xml", in_each_format(area)[0].as_bytes()), ("page.png", &page())]);
    assert_eq!(open(["1", "1", "1", "1"]).unwrap().frames().len(), 2);
    assert_refused(open(["1", "1", "2", "1"]), &["a.xml", "strict", "clipped"]);
}

#[test]
fn what_adobe_animate_writes_opens_without_a_warning() {
    let empty =
        r#"x="1" y="1" width="0" height="0" frameX="-107374182" frameY="-107374182" frameWidth="1" frameHeight="1""#;
    let names = ["& <b>0000", "& <b>0001", "hit 10000", "hit 10001", "hit 20000", "hit 20001", "x&amp;y"];
    let sheet = read(starling(&names.map(|name| (name, if name == names[1] { empty } else { ONE_PIXEL })))).unwrap();
    assert_eq!(clips(&sheet), "all [0, 1, 2, 3, 4, 5, 6], & <b> [0, 1], hit 1 [2, 3], hit 2 [4, 5]");
    assert_eq!((&*pictures(&sheet)[1], &*sheet.frames()[6].name, sheet.warnings()), (" ", "x&y", &[][..]));
}

#[test]
fn a_series_grows_to_hold_pixels_past_a_frame_and_stays_aligned() {
    let framed =
        |x| format!(r#"x="0" y="0" width="2" height="1" frameX="{x}" frameWidth="2" frameHeight="1" pivotX="1""#);
    let sheet =
        read(starling(&[("a0", &framed(0)), ("a1", &framed(-1)), ("a2", &framed(2)), ("b", &framed(0))])).unwrap();
    assert_eq!(pictures(&sheet), ["  RB ", "   RB", "RB   ", "RB"]);
    assert_eq!([0, 3].map(|index| sheet.frames()[index].pivot), [Some(vec2(3.0, 0.0)), Some(vec2(1.0, 0.0))]);
    let flipped = read(starling(&[("a0", &format!("{} flipX=\"true\"", framed(-1))), ("a1", &framed(0))])).unwrap();
    assert_eq!(pictures(&flipped), ["BR ", " RB"]);
}

#[test]
fn a_transparent_overhang_changes_no_size() {
    let text = starling(&[("a", r#"x="0" y="0" width="2" height="1" frameWidth="1" frameHeight="1""#)]);
    let page = encoded(image(2, &[RED, CLEAR]), ImageFormat::Png);
    assert_eq!(pictures(&decode(&[("a.xml", text.as_bytes()), ("page.png", &page)]).unwrap()), ["R"]);
}

#[test]
fn xml_that_is_cut_short_keeps_its_whole_entries() {
    let text = starling(&[("a", ONE_PIXEL), ("b", ONE_PIXEL)]);
    let sheet = read(&text[..text.len() - 25]).unwrap();
    assert_eq!(pictures(&sheet), ["R"]);
    assert_warns(&sheet, &["cut short"]);
}

#[test]
fn json_may_be_a_bare_list_with_comments_and_raw_line_ends() {
    let text = "[ // frames\n{\"filename\": \"two\nlines\", \"frame\": {\"x\": 1, \"y\": 0, \"w\": 1, \"h\": 1},},]";
    let sheet = decode(&[("page.json", text.as_bytes()), ("page.png", &page())]).unwrap();
    assert_eq!((&*sheet.frames()[0].name, pictures(&sheet)), ("two\nlines", vec!["B".to_owned()]));
}

#[test]
fn a_legacy_encoding_is_the_declared_one_or_else_is_named() {
    // "бег" in Windows-1251.
    let garble = |text: String| Vec::from_iter(text.replace("page", "\u{e1}\u{e5}\u{e3}").chars().map(|it| it as u8));
    let xml = garble(format!("<?xml version=\"1.0\" encoding=\"windows-1251\"?>{}", starling(&[("page", ONE_PIXEL)])));
    let sheet = decode(&[("a.xml", &xml), ("бег.png", &page()), ("other.png", &page())]).unwrap();
    assert_eq!(&*sheet.frames()[0].name, "бег");

    let gdx = garble("page.png\na\nbounds: 1,0,1,1".to_owned());
    assert_eq!(pictures(&decode(&[("a.atlas", &gdx), ("бег.png", &page())]).unwrap()), ["B"]);
    assert_refused(
        decode(&[("a.atlas", &gdx), ("бег.png", &page()), ("other.png", &page())]),
        &["a.atlas", "encoding"],
    );
}

#[test]
fn an_image_of_the_atlas_s_own_name_is_pointed_out() {
    let text = starling(&[("a", ONE_PIXEL)]);
    let sheet = decode(&[("red.xml", text.as_bytes()), ("page.png", &page()), ("red.png", &page())]).unwrap();
    assert_warns(&sheet, &["page.png", "red.png"]);
}

#[test]
fn a_polygon_keeps_the_pixels_whose_centres_it_covers() {
    let page = encoded(solid(12, 12, RED), ImageFormat::Png);
    let mut random = Random(3);
    for _ in 0..300 {
        let points = [(); 3].map(|()| [(); 2].map(|()| random.below(33) as f32 / 2.0 - 2.0));
        let frame = json!({"frame": {"x": 0, "y": 0, "w": 12, "h": 12}, "vertices": points, "triangles": [[0, 1, 2]]});
        let text = json!({"frames": [frame], "image": "page.png"}).to_string();
        let sheet = decode(&[("a.json", text.as_bytes()), ("page.png", &page)]).unwrap();
        let [a, b, c] = points.map(|[x, y]| vec2(x, y));
        for (x, y, pixel) in sheet.frames()[0].image.enumerate_pixels() {
            let sides =
                [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(vec2(x as f32, y as f32) + 0.5 - from));
            let is_inside = sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0);
            assert_eq!(pixel[3] != 0, is_inside && (b - a).perp_dot(c - a) != 0.0, "{points:?} at {x}, {y}");
        }
    }
}

/// Aseprite's array, with frames of these names and tags of these ranges.
fn aseprite(names: &str, tags: &[(&str, u32, u32)]) -> Sheet {
    let frame = |name| json!({"filename": format!("{name}.aseprite"), "frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "duration": 50});
    let tags: Value = tags.iter().map(|(name, from, to)| json!({"name": name, "from": from, "to": to})).collect();
    let meta = json!({"app": "https://www.aseprite.org/", "image": "page.png", "frameTags": tags});
    read(json!({"frames": names.split(',').map(frame).collect::<Value>(), "meta": meta}).to_string()).unwrap()
}

#[test]
fn aseprite_s_tags_follow_the_names_of_the_frames() {
    for (names, tags, expected) in [
        ("h 0,h 2,h 3", &[("a", 0, 2), ("b", 3, 3)][..], "a [0, 1], b [2]"),
        ("h 4,h 5", &[("idle", 0, 3), ("jump", 4, 5)], "jump [0, 1]"),
        ("h 001,h 002,h 003", &[("a", 0, 1), ("b", 2, 2)], "a [0, 1], b [2]"),
        ("h #idle 0,h #idle 1,h #run 0,h #run 1", &[("idle", 0, 1), ("run", 3, 4)], "idle [0, 1], run [2, 3]"),
        ("h #idle,h #run 0,h #run 1", &[("idle", 1, 1), ("run", 3, 4)], "idle [0], run [1, 2]"),
        (
            "idle_0,run_0,run_1",
            &[("idle", 0, 0), ("move", 0, 2), ("run", 1, 2)],
            "idle [0], move [0, 1, 2], run [1, 2]",
        ),
        ("h 0,h 1,bat 0,bat 1", &[("run", 0, 1), ("fly", 0, 1)], "run [0, 1], fly [2, 3]"),
        ("h (body) 0,h (body) 1,h (hat) 0,h (hat) 1", &[("run", 0, 1)], "body/run [0, 1], hat/run [2, 3]"),
        ("h (body) 0,h (body) 1,h (hat) 1", &[("run", 1, 1)], "body/run [1], hat/run [2]"),
        ("h (body) #run 0,h (hat) #run 0", &[("run", 2, 2)], "body/run [0], hat/run [1]"),
        ("a 0,a 1,b 0,b 1", &[("x", 0, 1), ("y", 2, 3)], "x [0, 1], y [2, 3]"),
    ] {
        let sheet = aseprite(names, tags);
        assert_eq!((clips(&sheet).split_once("], ").unwrap().1, sheet.warnings()), (expected, &[][..]), "{names}");
    }
    assert_eq!(aseprite("h (body) 0,h (hat) 0", &[("run", 0, 0)]).clip("run").unwrap().frames(), [0]);
}

#[test]
fn tags_that_the_names_do_not_explain_get_a_warning() {
    assert_warns(&aseprite("h 0,h 1", &[("jump", 4, 5)]), &["\"jump\"", "left out"]);
    assert_warns(&aseprite("h 0,h 1,bat 0,bat 1", &[("run", 0, 1)]), &["several sprites"]);
}

#[test]
fn a_hash_that_was_sorted_as_text_plays_in_numeric_order() {
    let frame = |index: u32| {
        (format!("h {index}.aseprite"), json!({"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "duration": index + 1}))
    };
    let frames: std::collections::BTreeMap<String, Value> = (0..12).map(frame).collect();
    let sheet = read(json!({"frames": frames, "meta": {"image": "page.png"}}).to_string()).unwrap();
    assert_eq!(milliseconds(&sheet, "all"), Vec::from_iter(1..=12));
}

#[test]
fn edits_to_an_exported_sheet_are_honoured_or_pointed_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.json");
    let mut original = sheet([RED, GREEN, BLUE].map(|color| solid(1, 1, color)));
    original.set_clip("tail", kineograph::Clip::new(1..3, Timing::Rate(30.0)).unwrap()).unwrap();
    original.set_pivot(.., vec2(1.0, 1.0)).unwrap();
    Export::default().write(&original, &path).unwrap();
    let written: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let edited = |pointer: &str, value: Value| {
        let mut json = written.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        std::fs::write(&path, json.to_string()).unwrap();
        open(&path).unwrap()
    };
    let sheet = edited("/frames/1/duration", json!(250));
    assert_eq!((milliseconds(&sheet, "all"), milliseconds(&sheet, "tail")), (vec![100, 250, 100], vec![250, 33]));
    assert_eq!(clips(&edited("/meta/frameTags/0/from", json!(0))), "all [0, 1, 2], tail [0, 1, 2]");
    assert_eq!(clips(&edited("/meta/frameTags/0/name", json!("end"))), "all [0, 1, 2], end [1, 2]");
    assert_warns(&edited("/meta/slices/0/keys/0/pivot/x", json!(5)), &["\"pivot\"", "edited"]);
}

#[test]
fn a_known_format_that_is_not_read_is_named_with_what_to_export() {
    for (name, head, words) in [
        ("a.piskel", &br#"{"modelVersion":2,"piskel":{"name":"a"}}"#[..], ["Piskel", "GIF"]),
        ("a.pxo", b"GCPF\x02\0\0\0", ["Pixelorama", "APNG"]),
        ("a.tsx", br#"<?xml version="1.0"?><tileset name="a"/>"#, ["Tiled tileset", "open a map"]),
        ("a.tsj", br#"{"columns": 2, "type": "tileset"}"#, ["Tiled tileset", "open a map"]),
        ("a.psd", b"8BPS\0\x01", ["PSD", "PNG"]),
        ("a.bin", b"PK\x03\x04 mimetypeapplication/x-krita", ["Krita", "PNG"]),
        ("a.xml", br#"<?xml version="1.0"?><spriter_data scml_version="1.0"/>"#, ["Spriter", "PNG"]),
        ("spritemap1.json", br#"{"ATLAS": {"SPRITES": []}}"#, ["Animate", "Sparrow"]),
        ("Animation.json", br#"{"AN": {"N": "a", "TL": {}}}"#, ["Animate", "Sparrow"]),
    ] {
        assert_eq!(decode(&[(name, head)]).unwrap_err().kind(), ErrorKind::Unsupported, "{name}");
        assert_refused(decode(&[(name, head)]), &[name, words[0], words[1]]);
    }
}
