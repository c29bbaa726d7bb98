//! Reading Tiled and LDtk files.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::write::{GzEncoder, ZlibEncoder};
use kineograph::formats::decode_map;
use kineograph::glam::{Vec2, ivec2, vec2};
use kineograph::image::ImageFormat;
use kineograph::map::{Map, ObjectShape, Property};
use kineograph::{Camera, Color, Import, Rect, Result, Sheet};

use crate::files::{assert_complains, assert_warns, encoded};
use crate::support::*;

const TILESET: &str = r##"<tileset name="dots" tilewidth="1" tileheight="1" columns="4"><image source="page.png" trans="ffffff"/>
<tile id="0" type="lava"><properties><property name="heat" type="int" value="-3"/></properties>
<objectgroup><object id="1" x="0" y="0.5" width="1" height="0.5"/></objectgroup>
<animation><frame tileid="0" duration="100"/><frame tileid="2" duration="50"/></animation></tile></tileset>"##;
const TEMPLATE: &str = r#"<template><tileset firstgid="7" source="dots.tsx"/><object name="pot" gid="8" width="2" height="1">
<properties><property name="gold" type="int" value="1"/><property name="open" type="bool" value="true"/></properties></object></template>"#;

pub const TMX: &str = r##"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="3" height="2" tilewidth="1" tileheight="1" backgroundcolor="#102030">
 <properties><property name="story">one
two</property><property name="hero" type="class"><properties><property name="speed" type="float" value="1.5"/></properties></property></properties>
 <tileset firstgid="1" source="dots.tsx"/>
 <layer name="ground" width="3" height="2"><data encoding="csv">1,2,0,
3,0,4</data></layer>
 <group name="town" offsetx="1" parallaxx="0.5"><objectgroup name="things" offsety="1" parallaxx="0.5">
  <object id="4" template="pot.tx" x="0" y="2"><properties><property name="gold" type="int" value="9"/></properties></object>
  <object id="5" type="path" x="1" y="0" rotation="90"><polyline points="0,0 2,0"/></object>
 </objectgroup><layer name="secret" visible="0"><data><tile gid="2"/><tile/><tile/><tile/><tile/><tile/></data></layer></group>
</map>"##;
pub const TMJ: &str = r##"{"backgroundcolor": "#102030", "height": 2, "infinite": false, "layers": [
 {"data": [1, 2, 0, 3, 0, 4], "height": 2, "name": "ground", "type": "tilelayer", "width": 3},
 {"name": "town", "offsetx": 1, "parallaxx": 0.5, "type": "group", "layers": [{"name": "things", "offsety": 1, "parallaxx": 0.5, "type": "objectgroup", "objects": [
  {"id": 4, "template": "pot.tx", "x": 0, "y": 2, "properties": [{"name": "gold", "type": "int", "value": 9}]},
  {"id": 5, "class": "path", "x": 1, "y": 0, "rotation": 90, "polyline": [{"x": 0, "y": 0}, {"x": 2, "y": 0}]}]},
  {"name": "secret", "visible": false, "type": "tilelayer", "data": [2, 0, 0, 0, 0, 0]}]}],
 "properties": [{"name": "story", "type": "string", "value": "one\ntwo"}, {"name": "hero", "type": "class", "value": {"speed": 1.5}}],
 "tileheight": 1, "tilesets": [{"firstgid": 1, "source": "dots.tsx"}], "tilewidth": 1, "width": 3}"##;
pub const LDTK: &str = r##"{"__header__": {"fileType": "LDtk Project JSON"},
"defs": {"tilesets": [{"uid": 1, "identifier": "dots", "relPath": "page.png", "tileGridSize": 1,
 "customData": [{"tileId": 1, "data": "soft"}], "enumTags": [{"enumValueId": "Grass", "tileIds": [1]}]}]},
"levels": [], "worlds": [{"identifier": "Land", "levels": [
{"identifier": "First", "pxWid": 3, "pxHei": 1, "layerInstances": [
 {"__identifier": "Folk", "__type": "Entities", "entityInstances": [{"__identifier": "Cat", "iid": "c1", "px": [2, 1], "__pivot": [0.5, 1], "width": 2, "height": 1,
  "fieldInstances": [{"__identifier": "route", "__type": "Array<Point>", "__value": [{"cx": 1, "cy": 2}]}, {"__identifier": "coat", "__type": "Color", "__value": "#ff8000"},
  {"__identifier": "pal", "__type": "EntityRef", "__value": {"entityIid": "c2"}}, {"__identifier": "none", "__type": "Int", "__value": null}]}]},
 {"__identifier": "Walls", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 1, "__tilesetDefUid": 1, "intGridCsv": [0, 7, 0],
  "autoLayerTiles": [{"px": [0, 0], "src": [0, 0], "f": 0}, {"px": [0, 0], "src": [1, 0], "f": 1, "a": 1}, {"px": [2, 0], "src": [2, 0]}]}]},
{"identifier": "Second", "worldX": 3, "pxWid": 1, "pxHei": 1, "layerInstances": null, "externalRelPath": "second.ldtkl"}]}]}"##;
const LEVEL: &str = r#"{"layerInstances": [{"__identifier": "Floor", "__type": "Tiles", "__cWid": 1, "__cHei": 1, "__gridSize": 1,
"__tilesetDefUid": 1, "gridTiles": [{"px": [0, 0], "src": [3, 0]}]}]}"#;

/// The files that the maps above refer to.
pub fn beside() -> Vec<(&'static str, Vec<u8>)> {
    let page = encoded(image(4, &[RED, GREEN, BLUE, WHITE]), ImageFormat::Png);
    vec![("page.png", page), ("dots.tsx", TILESET.into()), ("pot.tx", TEMPLATE.into()), ("second.ldtkl", LEVEL.into())]
}

pub fn import(import: &Import, name: &str, text: &str, others: &[(&str, Vec<u8>)]) -> Result<Sheet> {
    let is_used = |other: &str| text.contains(other) || (other == "page.png" && text.contains("dots.tsx"));
    let others = others.iter().filter(|(other, _)| is_used(other)).map(|(name, bytes)| (*name, &**bytes));
    import.decode(&Vec::from_iter([(name, text.as_bytes())].into_iter().chain(others)))
}

pub fn decode(text: &str) -> Result<Sheet> {
    import(&Import::default(), if text.trim_start().starts_with('{') { "a.json" } else { "a.tmx" }, text, &beside())
}

/// Its picture at a time.
pub fn shown(sheet: Sheet, milliseconds: u32) -> Vec<String> {
    let bounds = sheet.map().unwrap().bounds();
    letters(&render(bounds.size().x as u32, bounds.size().y as u32, |cx| {
        let map = cx.atlas.add(sheet).unwrap().map().unwrap();
        let mut camera = Camera::default();
        camera.position = bounds.min;
        move |canvas| canvas.view(&camera).draw(map.at_time(MS * milliseconds).without_parallax())
    }))
}

/// A map of 3x2 cells with these attributes and this content.
pub fn plain(attributes: &str, content: &str) -> String {
    format!(
        r#"<map width="3" height="2" {attributes} tilewidth="1" tileheight="1"><tileset firstgid="1" source="dots.tsx"/>{content}</map>"#
    )
}

#[test]
fn xml_and_json_give_the_same_map_with_its_data_and_its_picture() {
    let [xml, json] = [TMX, TMJ].map(|text| decode(text).unwrap());
    assert_eq!((xml.map(), xml.warnings(), json.warnings()), (json.map(), &[][..], &[][..]));
    let map: &Map = xml.map().unwrap();
    assert_eq!(
        Vec::from_iter(xml.layers().iter().map(|layer| &layer.name)),
        ["ground", "town", "town/things", "town/secret"]
    );
    assert_eq!((map.background, map.properties.text("story")), (Some(Color::hex(0x102030)), Some("one\ntwo")));
    assert!(
        matches!(map.properties.get("hero"), Some(Property::Class(members)) if members.number("speed") == Some(1.5))
    );
    let lava = &map.tiles()[0];
    let things = map.layer("things").unwrap();
    assert_eq!(
        (&*lava.class, lava.properties.number("heat"), lava.collision[0].rect()),
        ("lava", Some(-3.0), Rect::new(0.0, 0.5, 1.0, 0.5))
    );
    let [path, pot] = things.objects() else { panic!("{things:?}") };
    assert_eq!((things.parallax, &*pot.name, pot.rect()), (vec2(0.25, 1.0), "pot", Rect::new(1.0, 2.0, 2.0, 1.0)));
    assert!(pot.properties.number("gold") == Some(9.0) && pot.properties.bool("open"));
    assert!(path.class == "path" && path.outline()[1].abs_diff_eq(vec2(2.0, 3.0), 1e-5));
    assert_eq!(Vec::from_iter(map.objects()), [path, pot]);
    assert_eq!(decode(&TMJ.replace(r#""id": 5"#, r#""id": 5.0"#)).unwrap().map(), Some(map));
    assert_refused(map.layer("roofs"), &["\"roofs\"", "town/things"]);
    // White is the colour key, and the lava turns blue for the last 50 ms of 150.
    assert_eq!([shown(xml, 99), shown(json, 250)], [["RG..", "B...", ".GG."], ["BG..", "B...", ".GG."]]);
}

#[test]
fn a_tileset_takes_companions_whatever_else_the_map_shows() {
    let layers = r#"<imagelayer name="sky"><image source="page.png"/></imagelayer>
        <layer name="ground"><data encoding="csv">1,2,3,0,0,0</data></layer>"#;
    let read = decode(&plain("", layers)).unwrap();
    assert_refused(read.map().unwrap().tileset_frames("dots"), &["atlas"]);
    let seen = render(3, 1, |cx| {
        let map = cx.atlas.add(read).unwrap().map().unwrap();
        assert_refused(map.tileset_frames("spots"), &["\"spots\"", "dots"]);
        let companions = cx.atlas.add(sheet([BLUE, RED, GREEN, WHITE].map(|color| solid(1, 1, color)))).unwrap();
        cx.atlas.set_companions(map.tileset_frames("dots").unwrap(), &companions).unwrap();
        let wgsl = "fn shade(it: Fragment) -> vec4f { return companion_color(it.point); }";
        let material = cx.renderer.add_material("companion", wgsl).unwrap();
        move |canvas| canvas.view(&Camera::default()).draw(map.at_time(MS).only("ground").material(material))
    });
    assert_eq!(letters(&seen), ["BRG"]);
}

#[test]
fn decode_map_reads_what_decode_does_and_only_maps() {
    let beside = beside();
    let mut files = vec![("a.tmx", TMX.as_bytes())];
    files.extend(beside[..3].iter().map(|(name, bytes)| (*name, &**bytes)));
    assert_eq!(decode_map(&files).unwrap(), decode(TMX).unwrap());
    assert_warns(&decode_map(&files[..3]).unwrap(), &["pot.tx", "missing"]);
    assert_refused(decode_map(&files[1..]), &["page.png", "not a map"]);
    assert_refused(decode_map(&[]), &["no files"]);
}

#[test]
fn a_map_as_users_save_it_is_the_same_map() {
    let clean = decode(TMX).unwrap();
    for text in [TMX, TMJ]
        .into_iter()
        .flat_map(|text| [format!("\u{feff}{text}"), format!("\n {text}\n\n"), text.replace('\n', "\r\n")])
    {
        let name = if text.contains("<map") { "a.tmx" } else { "a.tmj" };
        assert_eq!(import(&Import::default(), name, &text, &beside()).unwrap().map(), clean.map(), "{text}");
    }
}

#[test]
fn a_map_is_recognised_after_a_comment_and_by_its_keys() {
    let bare_project = LDTK.replace(r#""__header__": {"fileType": "LDtk Project JSON"},"#, "");
    let with_atlas_key = TMJ.replace(r#"{"speed": 1.5}"#, r#"{"frames": 4}"#);
    for (name, text, format) in [
        ("a.tmj", format!("// {}\n{TMJ}", "long ".repeat(2000)), "tiled"),
        ("a.json", format!("/* one */ // two\n{TMJ}"), "tiled"),
        ("a.json", with_atlas_key, "tiled"),
        ("a.tmx", format!("<!-- one -->{}", TMX.split_once("?>").unwrap().1), "tiled"),
        ("a.ldtk", format!("/* one */\n{LDTK}"), "ldtk"),
        ("a.json", bare_project, "ldtk"),
    ] {
        assert_eq!(import(&Import::default(), name, &text, &beside()).unwrap().format().name(), format, "{text:.60}");
    }
    let atlas =
        r#"{"frames": {"infinite": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "page.png"}}"#;
    assert!(decode(atlas).unwrap().map().is_none());
}

#[test]
fn every_encoding_and_compression_gives_the_same_cells() {
    let raw = [1_u32, 2, 0, 3, 0, 4].map(u32::to_le_bytes).concat();
    let mut zlib = ZlibEncoder::new(Vec::new(), Default::default());
    let mut gzip = GzEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&raw).and_then(|()| gzip.write_all(&raw)).unwrap();
    // The program `zstd` made the last.
    let packed = [
        ("", raw),
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("zstd", STANDARD.decode("KLUv/QRYpQAAYAEAAAACAAMABAAAAAIAYOABFAEi8V8c").unwrap()),
    ];
    for (compression, bytes) in packed {
        let data = format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n   {}\n  </data>",
            STANDARD.encode(bytes)
        );
        let sheet = decode(&plain("", &format!("<layer>{data}</layer>"))).unwrap();
        assert_eq!(sheet.warnings(), [""; 0]);
        assert_eq!(shown(sheet, 0), ["RG.", "B.."], "{compression}");
    }
}

#[test]
fn an_infinite_map_has_cells_before_the_origin() {
    let chunks =
        r#"<chunk x="-2" y="-1" width="2" height="1">1,2</chunk><chunk x="0" y="0" width="2" height="1">0,3</chunk>"#;
    let sheet =
        decode(&plain("infinite=\"1\"", &format!("<layer name=\"a\"><data encoding=\"csv\">{chunks}</data></layer>")))
            .unwrap();
    assert_eq!(sheet.map().unwrap().layers[0].tiles().unwrap().get(ivec2(-1, -1)), [1.into()]);
    assert_eq!(shown(sheet, 0), ["RG..", "...B"]);
}

#[test]
fn a_collection_has_parts_of_pictures_which_flip_and_turn_and_an_image_repeats() {
    let tileset = r#"<tileset firstgid="9" name="parts"><tileoffset x="1" y="0"/><tile id="3" x="1" y="0" width="2" height="1"><image source="page.png"/></tile></tileset>"#;
    let [flip_x, flip_y, diagonal] = [31, 30, 29].map(|bit| 1_u32 << bit);
    for (flags, expected) in [
        (0, ["...", ".GB"]),
        (flip_x, ["...", ".BG"]),
        (diagonal | flip_x, [".G.", ".B."]),
        (diagonal | flip_y, [".B.", ".G."]),
    ] {
        let layer = format!("{tileset}<layer><data encoding=\"csv\">0,0,0,{},0,0</data></layer>", 12 | flags);
        assert_eq!(shown(decode(&plain("", &layer)).unwrap(), 0), expected, "{flags:x}");
    }
    let image =
        r#"<layer width="6" height="1"/><imagelayer offsetx="3" repeatx="1"><image source="page.png"/></imagelayer>"#;
    assert_eq!(shown(decode(&plain("", image)).unwrap(), 0), ["GBWRGB"]);
}

#[test]
fn an_isometric_maps_objects_come_back_in_the_world() {
    let text = plain(
        "orientation=\"isometric\"",
        r#"<objectgroup><object x="16" y="0" width="16" height="16"/></objectgroup><layer/>"#,
    );
    let sheet = decode(&text.replace(r#"tilewidth="1" tileheight="1""#, r#"tilewidth="32" tileheight="16""#)).unwrap();
    let [objects, cells] = &sheet.map().unwrap().layers[..] else { panic!() };
    // It covers the cell (1, 0), whose top corner is half a cell right of and below that of (0, 0), at (32, 0).
    assert_eq!(objects.objects()[0].outline(), [vec2(48.0, 8.0), vec2(64.0, 16.0), vec2(48.0, 24.0), vec2(32.0, 16.0)]);
    assert!(matches!(objects.objects()[0].shape, ObjectShape::Polygon(_)));
    assert_eq!(cells.tiles().unwrap().grid().cell_rect(ivec2(1, 0)), Rect::new(32.0, 8.0, 32.0, 16.0));
}

#[test]
fn an_ldtk_project_has_levels_stacks_numbers_and_entities() {
    let sheet = decode(LDTK).unwrap();
    let map = sheet.map().unwrap();
    let walls = map.layer("Walls").unwrap().tiles().unwrap();
    let cat = &map.layer("Folk").unwrap().objects()[0];
    assert_eq!(
        (walls.value(ivec2(1, 0)), walls.get(ivec2(0, 0)).len(), walls.get(ivec2(0, 0))[1].flip_x),
        (7, 2, true)
    );
    assert!(map.tiles()[1].properties.bool("Grass") && map.tiles()[1].properties.text("data") == Some("soft"));
    assert_eq!(
        (&*cat.class, cat.rect(), cat.properties.text("pal"), cat.properties.0.len()),
        ("Cat", Rect::new(1.0, 0.0, 2.0, 1.0), Some("c2"), 3)
    );
    assert_eq!(cat.properties.get("route"), Some(&Property::List(vec![Property::Point(vec2(1.0, 2.0))])));
    assert_eq!((&*map.levels[1].world, map.levels[1].rect.min), ("Land", Vec2::X * 3.0));
    assert_eq!(shown(sheet, 0), ["G.B"]);

    let mut options = Import::default();
    options.level = Some("land/second".into());
    assert_eq!(shown(import(&options, "a.ldtk", LDTK, &beside()).unwrap(), 0), ["W"]);
    options.level = Some("first".into());
    assert_eq!(shown(import(&options, "a.ldtk", &LDTK.replace("Second", "first"), &beside()).unwrap(), 0), ["W"]);
    options.level = Some("Third".into());
    assert_refused(import(&options, "a.ldtk", LDTK, &beside()), &["a.ldtk", "\"Third\"", "First, Second"]);
    assert_refused(import(&options, "a.tmx", TMX, &beside()), &["a.tmx", "LDtk"]);
}

#[test]
fn an_aseprite_file_is_a_tileset() {
    let file = crate::aseprite::grouped();
    let first = kineograph::decode(&[("dots.ase", &file)]).unwrap().frames()[0].image.clone();
    let sheet =
        import(&Import::default(), "a.ldtk", &LDTK.replace("page.png", "dots.ase"), &[("dots.ase", file)]).unwrap();
    assert_eq!(Vec::from_iter(sheet.frames().iter().map(|tile| tile.image[(0, 0)].0)), pixels(&first));
}

#[test]
fn one_flaw_is_a_warning_and_the_rest_is_read() {
    for (good, bad, words) in [
        ("3,0,4", "3,0", &["\"ground\"", "6 cells", "data for 5"][..]),
        ("3,0,4", "3,x,4", &["\"ground\"", "not a tile's number"]),
        ("3,0,4", "3,77,4", &["tile 77"]),
        ("pot.tx", "lost.tx", &["\"lost.tx\" is missing"]),
        ("value=\"9\"", "value=\"many\"", &["\"gold\"", "a number"]),
        ("<layer name=\"ground\"", "<layer mode=\"overlay\" name=\"ground\"", &["blend mode", "not supported"]),
        ("<layer name=\"ground\"", "<layer opacity=\"half\" name=\"ground\"", &["\"opacity\"", "\"half\""]),
        ("</group>\n</map>", "", &["a.tmx", "what comes before"]),
    ] {
        let sheet = decode(&TMX.replace(good, bad)).unwrap();
        assert_warns(&sheet, words);
        assert!(shown(sheet, 0)[0].starts_with("RG"), "{bad}");
    }
}

#[test]
fn what_cannot_be_read_is_named_and_sizes_are_checked_before_any_inflating() {
    assert_refused(import(&Import::default(), "a.tmx", TMX, &beside()[1..]), &["dots.tsx", "\"page.png\" is missing"]);
    assert_refused(decode(&plain("orientation=\"round\"", "")), &["a.tmx", "\"round\"", "not supported"]);
    assert_refused(decode(&plain("", r#"<layer width="99999" height="99999"/>"#)), &["a.tmx", "99999x99999", "limit"]);
    assert_refused(import(&Import::default(), "b.ldtkl", LEVEL, &[]), &["b.ldtkl", "open the .ldtk"]);
    let mut bomb = ZlibEncoder::new(Vec::new(), Default::default());
    bomb.write_all(&vec![0; 1 << 22]).unwrap();
    let data = format!(
        "<layer><data encoding=\"base64\" compression=\"zlib\">{}</data></layer>",
        STANDARD.encode(bomb.finish().unwrap())
    );
    assert_complains(decode(&plain("", &data)), &["6 cells", "data for more"]);
}
