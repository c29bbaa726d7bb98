//! The fields of Tiled's files. Pictures are as `tmxrasterizer` draws them, or follow from Tiled's reference.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kineograph::formats::decode_map;
use kineograph::glam::{Vec2, ivec2, vec2};
use kineograph::image::ImageFormat;
use kineograph::map::{ObjectShape, Properties, Property};
use kineograph::{Blend, Camera, Color, Rect, Result, Sheet};

use crate::files::{assert_complains, assert_warns, encoded};
use crate::map_files::{beside, decode, plain, shown};
use crate::support::*;

const PROJECT: &str = r##"{"propertyTypes": [
 {"type": "enum", "name": "Side", "values": ["left", "right"]},
 {"type": "class", "name": "Stats", "useAs": ["property"], "members": [
  {"name": "hp", "type": "int", "value": 1}, {"name": "speed", "type": "float", "value": 2},
  {"name": "coat", "type": "color", "value": "#ff102030"}]},
 {"type": "class", "name": "lava", "useAs": ["tile"], "members": [
  {"name": "solid", "type": "bool", "value": true}, {"name": "heat", "type": "int", "value": 9}]},
 {"type": "class", "name": "Foe", "useAs": ["object", "map", "layer", "tileset"], "members": [
  {"name": "heat", "type": "int", "value": 5}, {"name": "glow", "type": "color", "value": "#ffffffff"},
  {"name": "side", "type": "string", "propertyType": "Side", "value": "left"},
  {"name": "stats", "type": "class", "propertyType": "Stats", "value": {"hp": 7}}]},
 {"type": "class", "name": "Team", "members": [{"name": "boss", "type": "class", "propertyType": "Foe", "value": {}}]}]}"##;

/// Reads a map with the usual files, and these.
fn decode_with(map: &str, others: &[(&str, &[u8])]) -> Result<Sheet> {
    let usual = beside();
    let mut files = vec![("a.tmx", map.as_bytes())];
    files.extend(others);
    files.extend(usual.iter().map(|(name, bytes)| (*name, &**bytes)));
    decode_map(&files)
}

fn in_project(map: &str, project: &str) -> Result<Sheet> {
    decode_with(map, &[("game.tiled-project", project.as_bytes())])
}

#[track_caller]
fn class<'a>(properties: &'a Properties, name: &str) -> &'a Properties {
    let Some(Property::Class(members)) = properties.get(name) else { panic!("{name} in {properties:?}") };
    members
}

fn png(width: u32, pixels: &[Pixel]) -> Vec<u8> {
    encoded(image(width, pixels), ImageFormat::Png)
}

#[test]
fn whatever_has_a_class_gets_its_defaults_from_the_project() {
    let content = r#"<tileset firstgid="9" name="more" class="Foe"/><layer name="a" class="Foe"/><layer name="b" class="lava"/>
        <objectgroup draworder="index"><object gid="1"/><object gid="1" type="Foe"/>
        <object type="Foe"><properties><property name="glow" type="color" value=""/></properties></object></objectgroup>"#;
    let sheet = in_project(&plain(r#"class="Foe""#, content), PROJECT).unwrap();
    let map = sheet.map().unwrap();
    assert_eq!(sheet.warnings(), [""; 0]);
    let lava = &map.tiles()[0].properties;
    assert!(lava.bool("solid") && lava.number("heat") == Some(-3.0));
    for properties in [&map.properties, &map.layers[0].properties, &map.tilesets[1].properties] {
        assert_eq!(properties.text("side"), Some("left"));
        let stats = class(properties, "stats");
        assert_eq!([stats.get("hp"), stats.get("speed")], [Some(&Property::Int(7)), Some(&Property::Float(2.0))]);
    }
    assert_eq!(map.layers[1].properties, Properties::default(), "lava is not a class of layers");

    let [like_its_tile, of_another_class, unset] = map.layers[2].objects() else { panic!() };
    assert_eq!(&like_its_tile.properties, lava);
    let other = &of_another_class.properties;
    assert!(other.number("heat") == Some(-3.0) && other.get("solid").is_none() && other.get("glow").is_some());
    assert!(unset.properties.number("heat") == Some(5.0) && unset.properties.get("glow").is_none());
}

#[test]
fn a_class_property_has_its_types_and_its_defaults_at_every_depth() {
    let xml = plain(
        "",
        r##"<properties><property name="teams" type="list"><item type="class" propertytype="Team"><properties>
        <property name="boss" type="class" propertytype="Foe"><properties>
        <property name="stats" type="class" propertytype="Stats"><properties><property name="speed" type="float" value="4"/>
        <property name="coat" type="color" value="#ff0000ff"/></properties></property></properties></property></properties></item>
        <item type="color" value=""/><item type="int" value="3"/></property></properties>"##,
    );
    let json = r##"{"infinite": false, "tilewidth": 1, "tileheight": 1, "properties": [{"name": "teams", "type": "list", "value": [
        {"type": "class", "propertytype": "Team", "value": {"boss": {"stats": {"speed": 4, "coat": "#ff0000ff"}}}},
        {"type": "color", "value": ""}, {"type": "int", "value": 3}]}]}"##;
    for text in [&*xml, json] {
        let sheet = in_project(text, PROJECT).unwrap();
        let Some(Property::List(items)) = sheet.map().unwrap().properties.get("teams") else { panic!("{text}") };
        let [Property::Class(team), Property::Null, Property::Int(3)] = &items[..] else { panic!("{items:?}") };
        let stats = class(class(team, "boss"), "stats");
        assert_eq!(class(team, "boss").number("heat"), Some(5.0));
        assert_eq!([stats.get("hp"), stats.get("speed")], [Some(&Property::Int(7)), Some(&Property::Float(4.0))]);
        assert_eq!(stats.color("coat"), Some(Color::hex(0x0000ff)));
    }
}

#[test]
fn the_project_is_found_above_the_map_and_may_name_a_file_of_object_types() {
    let folder = tempfile::tempdir().unwrap();
    let maps = folder.path().join("maps/act 1");
    fs::create_dir_all(&maps).unwrap();
    for (name, bytes) in beside() {
        fs::write(maps.join(name), bytes).unwrap();
    }
    fs::write(maps.join("a.tmx"), plain("", "<layer/>")).unwrap();
    fs::write(folder.path().join("game.tiled-project"), r#"{"objectTypesFile": "types"}"#).unwrap();
    for types in [
        r#"<objecttypes><objecttype name="ice"/><objecttype name="lava"><property name="solid" type="bool" default="true"/></objecttype></objecttypes>"#,
        r#"[{"name": "lava", "properties": [{"name": "solid", "type": "bool", "value": true}]}]"#,
    ] {
        fs::write(folder.path().join("types"), types).unwrap();
        let sheet = kineograph::open(maps.join("a.tmx")).unwrap();
        assert!(sheet.map().unwrap().tiles()[0].properties.bool("solid"), "{types}");
        assert!(sheet.files().iter().any(|file| file.ends_with("game.tiled-project")));
    }
}

#[test]
fn a_bad_project_costs_only_its_defaults_and_a_vast_one_is_refused() {
    let map = plain("", "<layer/>");
    assert_warns(&in_project(&map, "{\"propertyTypes\": [").unwrap(), &["game.tiled-project", "cut short"]);
    let own_member =
        PROJECT.replace(r#""heat", "type": "int", "value": 9"#, r#""me", "type": "class", "propertyType": "lava""#);
    let sheet = in_project(&map, &own_member).unwrap();
    assert_warns(&sheet, &["game.tiled-project", "\"me\"", "contains itself"]);
    assert!(sheet.map().unwrap().tiles()[0].properties.bool("solid"));

    // Each class has two of the next, so the first has 2^40 members.
    let doubling = (0..40).map(|level| {
        let member = |name| format!(r#"{{"name": "{name}", "type": "class", "propertyType": "{}"}}"#, level + 1);
        let name = if level == 0 { "lava".to_owned() } else { level.to_string() };
        format!(r#"{{"type": "class", "name": "{name}", "members": [{}, {}]}}"#, member("a"), member("b"))
    });
    let project = format!(r#"{{"propertyTypes": [{}]}}"#, Vec::from_iter(doubling).join(","));
    assert_refused(in_project(&map, &project), &["game.tiled-project", "512 MiB", "limit"]);
}

#[test]
fn an_objects_opacity_multiplies_its_layers_and_comes_from_its_template() {
    let template = br#"<template><tileset firstgid="1" source="dots.tsx"/><object gid="1" opacity="0.5"/></template>"#;
    let objects = r#"<objectgroup><object gid="2" y="1" opacity="0.25"/><object template="t.tx" gid="3" x="1" y="1"/></objectgroup>
        <objectgroup opacity="0.5"><object template="t.tx" x="2" y="1"/></objectgroup>"#;
    let sheet = decode_with(&plain("", objects), &[("t.tx", template)]).unwrap();
    assert_eq!(sheet.map().unwrap().layers[0].objects()[1].class, "", "it shows another tile than its template");
    let seen = render(3, 1, |cx| {
        let map = cx.atlas.add(sheet).unwrap().map().unwrap();
        move |canvas| canvas.view(&Camera::default()).draw(map.at_time(MS))
    });
    assert_eq!(pixels(&seen), [[0, 64, 0, 255], [0, 0, 128, 255], [64, 0, 0, 255]]);
}

#[test]
fn a_tile_is_stretched_or_fitted_into_its_cell_and_its_object() {
    let map = |attributes: &str, content: &str| {
        let text = format!(
            r#"<map width="1" height="1" tilewidth="4" tileheight="2"><tileset firstgid="1" tilewidth="1" tileheight="1" {attributes}>
            <image source="page.png"/></tileset>{content}</map>"#
        );
        shown(decode(&text).unwrap(), 0)
    };
    let cell = r#"<layer><data encoding="csv">1</data></layer>"#;
    let object = r#"<objectgroup><object gid="1" y="2" width="4" height="2"/></objectgroup>"#;
    let fit = r#"fillmode="preserve-aspect-fit""#;
    let grid = r#"tilerendersize="grid""#;
    let both = format!("{fit} {grid}");
    assert_eq!(map(fit, cell), ["....", "R..."]);
    assert_eq!([map(grid, cell), map("", object)], [["RRRR", "RRRR"]; 2]);
    assert_eq!([map(&both, cell), map(fit, object), map(&both, object)], [[".RR.", ".RR."]; 3]);
    // An object with no size has that of the picture.
    assert_eq!(map(grid, r#"<objectgroup><object gid="1" y="2"/></objectgroup>"#), ["....", "R..."]);
    assert_eq!(map("", r#"<objectgroup><object gid="1" y="2" width="3"/></objectgroup>"#), ["....", "RRR."]);
}

#[test]
fn ids_count_the_columns_of_the_stated_width() {
    let picture = png(3, &[RED, GREEN, WHITE, BLUE, GREEN, WHITE]);
    let map = |width: u32, cells: &str| {
        let text = format!(
            r#"<map width="2" height="1" tilewidth="1" tileheight="1"><tileset firstgid="1" name="t" tilewidth="1" tileheight="1">
            <image source="t.png" width="{width}"/></tileset><layer><data encoding="csv">{cells}</data></layer></map>"#
        );
        decode_with(&text, &[("t.png", &picture)]).unwrap()
    };
    assert_eq!(shown(map(2, "1,3"), 0), ["RB"]);
    assert_warns(&map(4, "1,5"), &["\"t\" has 4 columns", "picture has 3"]);
    assert_eq!(shown(map(4, "1,5"), 0), ["RB"]);
}

#[test]
fn an_animation_has_the_size_of_its_tile_and_stops_at_a_frame_of_no_time() {
    let text = r#"<map width="1" height="1" tilewidth="2" tileheight="1"><tileset firstgid="1" name="water">
        <tile id="0" width="2"><image source="page.png"/><animation><frame tileid="0" duration="100"/><frame tileid="40" duration="9"/>
        <frame tileid="1" duration="0"/><frame tileid="0" duration="100"/></animation></tile>
        <tile id="1" x="2" width="1"><image source="page.png"/></tile></tileset><layer><data encoding="csv">1</data></layer></map>"#;
    let sheet = decode(text).unwrap();
    assert_warns(&sheet, &["the tile 0 of the tileset \"water\"", "no tile 40"]);
    assert_eq!([99, 100, 250, 1_000_050].map(|time| shown(sheet.clone(), time)), [["RG"], ["BB"], ["BB"], ["BB"]]);
}

#[test]
fn each_missing_picture_is_named() {
    let tilesets = r#"<tileset firstgid="5"><image source="desks.png"/></tileset><tileset firstgid="9"><image source="plants.png"/></tileset>"#;
    for name in ["desks.png", "plants.png"] {
        assert_complains(decode(&plain("", &format!("{tilesets}<layer/>"))), &[name, "missing"]);
    }
}

#[test]
fn a_picture_may_be_embedded() {
    let data = STANDARD.encode(png(2, &[BLUE, RED]));
    let layer = |data: &str| {
        let image = format!(r#"<image format="png" trans="ff0000"><data encoding="base64">{data}</data></image>"#);
        decode(&plain("", &format!("<imagelayer>{image}</imagelayer>"))).unwrap()
    };
    assert_eq!(shown(layer(&data), 0), ["B..", "..."]);
    assert_warns(&layer("AAAA"), &["a.tmx", "a picture in it"]);
}

#[test]
fn an_oblique_map_slants_its_grid_and_its_shapes_but_not_its_tiles() {
    let content = r#"<layer><data encoding="csv">2,3,2,3,2,3</data></layer><objectgroup><object x="1" y="1" width="2" height="1"/></objectgroup>"#;
    let sheet = decode(&plain(r#"orientation="oblique" skewx="2""#, content)).unwrap();
    let outline = sheet.map().unwrap().layers[1].objects()[0].outline();
    assert_eq!(outline, [vec2(3.0, 1.0), vec2(5.0, 1.0), vec2(7.0, 2.0), vec2(5.0, 2.0)]);
    assert_eq!(shown(sheet, 0), ["..GBG..", "....BGB"]);
    assert_eq!(
        shown(decode(&plain(r#"orientation="oblique" skewy="1""#, content)).unwrap(), 0)[..4],
        ["G..", "BB.", ".GG", "..B"]
    );
    assert_refused(decode(&plain(r#"orientation="oblique" skewx="1" skewy="1""#, content)), &["a.tmx", "skew"]);
}

#[test]
fn blend_modes_are_read_and_a_group_passes_its_own_on() {
    let layers = r#"<layer mode="add"/><layer mode="normal"/><group mode="multiply"><layer/><objectgroup mode="screen"/></group>"#;
    let sheet = decode(&plain("", layers)).unwrap();
    let blends = Vec::from_iter(sheet.map().unwrap().layers.iter().map(|layer| layer.blend));
    assert_eq!(blends, [Blend::Add, Blend::Alpha, Blend::Multiply, Blend::Multiply, Blend::Screen]);
    assert_eq!(sheet.warnings(), [""; 0]);
}

#[test]
fn capsules_text_and_isometric_collision_shapes_are_data() {
    let content = r##"<tileset firstgid="9" tilewidth="4" tileheight="4"><grid orientation="isometric" width="4" height="2"/>
        <image source="tall.png"/><tile id="0"><objectgroup><object width="2" height="2"/></objectgroup></tile></tileset>
        <objectgroup><object x="1" y="2" width="10" height="4"><capsule/></object>
        <object y="3"><text pixelsize="9" bold="1" color="#ff0000" halign="right">Hi</text></object></objectgroup>"##;
    let sheet = decode_with(&plain("", content), &[("tall.png", &png(4, &[RED; 16]))]).unwrap();
    let map = sheet.map().unwrap();
    let [capsule, text] = map.layers[0].objects() else { panic!() };
    assert_eq!(capsule.shape, ObjectShape::Capsule);
    // Each point is one radius from the line between the two centres, and both ends are reached.
    let outline = capsule.outline();
    assert!(outline.iter().all(|point| (point.distance(vec2(point.x.clamp(3.0, 9.0), 4.0)) - 2.0).abs() < 1e-4));
    assert!([1.0, 11.0].iter().all(|x| outline.iter().any(|point| point.abs_diff_eq(vec2(*x, 4.0), 1e-4))));
    let style = &text.text_style;
    assert!(style.bool("bold") && style.number("pixelsize") == Some(9.0) && style.text("halign") == Some("right"));
    assert_eq!(style.color("color"), Some(Color::hex(0xff0000)));
    assert_eq!(map.tiles()[4].collision[0].outline(), [vec2(2.0, 2.0), vec2(4.0, 3.0), vec2(2.0, 4.0), vec2(0.0, 3.0)]);
}

#[test]
fn bounds_leave_out_empty_chunks_and_hold_a_map_that_has_no_cells() {
    let bounds = |attributes, content| decode(&plain(attributes, content)).unwrap().map().unwrap().bounds();
    let layers = r#"<layer width="30" height="30"><data encoding="csv"/></layer><layer><data encoding="csv">
        <chunk x="4" y="2" width="2" height="1">0,1</chunk><chunk x="-9000000" y="9000000" width="2" height="1">0,0</chunk></data></layer>"#;
    assert_eq!(bounds(r#"infinite="1""#, layers), Rect::new(4.0, 2.0, 2.0, 1.0));
    assert_eq!(
        bounds("", r#"<objectgroup><object gid="1" x="1" y="1"/></objectgroup>"#),
        Rect::new(0.0, 0.0, 3.0, 2.0)
    );
    let sky = r#"<layer/><imagelayer offsetx="9" offsety="-4" repeatx="1"><image source="page.png"/></imagelayer>"#;
    assert_eq!(bounds("", sky), Rect::new(0.0, -4.0, 3.0, 6.0));
}

#[test]
fn the_fields_of_old_versions_apply() {
    let moved = r#"<layer x="1" y="1" width="2" height="1"><data encoding="csv">2,3</data></layer>"#;
    let sheet = decode(&plain("", moved)).unwrap();
    assert_eq!(sheet.map().unwrap().layers[0].tiles().unwrap().get(ivec2(2, 1)), [2.into()]);
    for (attributes, corner) in [(r#"x="-3""#, -3.0), (r#"x="-3" offsetx="-5""#, -5.0)] {
        let image = format!(r#"<imagelayer {attributes}><image source="page.png"/></imagelayer>"#);
        assert_eq!(decode(&plain("", &image)).unwrap().map().unwrap().bounds().min, Vec2::X * corner);
    }
    let json = r#"{"infinite": false, "tilewidth": 1, "tileheight": 1, "layers": [], "tilesets": [{"firstgid": 1, "image": "page.png",
        "tilewidth": 1, "tileheight": 1, "tileproperties": {"2": {"solid": true}}}]}"#;
    assert!(decode(json).unwrap().map().unwrap().tiles()[2].properties.bool("solid"));
}
