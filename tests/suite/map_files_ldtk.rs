//! The fields of LDtk's files.

use kineograph::formats::decode_map;
use kineograph::glam::{Vec2, ivec2, vec2};
use kineograph::map::Property;
use kineograph::{Camera, Rect, Sheet};

use crate::files::assert_warns;
use crate::map_files::{beside, decode, shown};
use crate::support::*;

/// The parts of a project that differ between tests. Each is some members of an object, with a comma after each.
#[derive(Default)]
struct Project<'a> {
    /// The layer's definition.
    def: &'a str,
    level: &'a str,
    layer: &'a str,
}

impl Project<'_> {
    /// One level of 6x1 pixels, with one layer. Its first tileset has tiles of 1 pixel, and its second of 2.
    fn decode(&self) -> Sheet {
        let Self { def, level, layer } = self;
        // Of two keys that are alike, the first is read.
        let text = format!(
            r#"{{"jsonVersion": "1.5.3", "defs": {{"layers": [{{{def} "uid": 9}}], "tilesets": [
            {{"uid": 1, "identifier": "dots", "relPath": "page.png", "tileGridSize": 1}},
            {{"uid": 2, "identifier": "pairs", "relPath": "page.png", "tileGridSize": 2}}]}},
            "levels": [{{{level} "pxWid": 6, "pxHei": 1, "layerInstances": [
            {{{layer} "__identifier": "L", "__type": "IntGrid", "layerDefUid": 9, "__gridSize": 1, "__cWid": 6, "__cHei": 1}}]}}]}}"#
        );
        decode_map(&[("a.ldtk", text.as_bytes()), ("page.png", &beside()[0].1)]).unwrap()
    }
}

#[test]
fn a_background_is_cropped_or_repeats_from_its_pivot_to_the_edges_of_the_level() {
    for (placing, expected) in [
        (r#""bgPos": "Unscaled", "__bgPos": {"topLeftPx": [1, 0]},"#, "..RGBW.."),
        (r#""bgPos": "Repeat", "__bgPos": {"topLeftPx": [0, 0], "cropRect": [0, 0, 4, 1]},"#, ".RGBWRG."),
        (r#""bgPos": "Repeat", "bgPivotX": 1, "__bgPos": {"topLeftPx": [2, 0]},"#, ".BWRGBW."),
        (r#""__bgPos": {"topLeftPx": [0, 0], "cropRect": [0.25, 0, 1.25, 1], "scale": [4, 1]},"#, ".RRRGG.."),
    ] {
        let sheet = Project { level: &format!(r#""bgRelPath": "page.png", {placing}"#), ..Project::default() }.decode();
        assert_eq!(sheet.map().unwrap().bounds().size().x, 6.0);
        let seen = render(8, 2, |cx| {
            let map = cx.atlas.add(sheet).unwrap().map().unwrap();
            move |canvas| {
                canvas
                    .view(&Camera::default())
                    .filter(kineograph::Filter::Nearest)
                    .draw(map.at_time(MS).offset(Vec2::X));
            }
        });
        assert_eq!(letters(&seen), [expected, "........"]);
    }
}

#[test]
fn a_tile_of_another_size_follows_the_pivot_and_a_flip_mirrors_it_in_its_cell() {
    for (pivot, flips, expected) in [
        (0.0, 0, ["RG....", "......"]),
        (0.0, 1, ["....GR", "......"]),
        (0.5, 0, ["..RG..", "......"]),
        (0.5, 1, ["..GR..", "......"]),
        (1.0, 0, ["....RG", "......"]),
    ] {
        let def = &format!(r#""tilePivotX": {pivot},"#);
        let layer = &format!(
            r#""__gridSize": 6, "__cWid": 1, "__tilesetDefUid": 2, "gridTiles": [{{"px": [0, 0], "src": [0, 0], "f": {flips}}}],"#
        );
        assert_eq!(shown(Project { def, layer, ..Project::default() }.decode(), 0)[..2], expected, "{pivot} {flips}");
    }
    let layer = r#""__gridSize": 3, "__cWid": 2, "__tilesetDefUid": 1, "gridTiles": [{"px": [3, 0], "src": [2, 0]}],"#;
    let sheet = Project { def: r#""tilePivotX": 0.5, "tilePivotY": 1,"#, layer, ..Project::default() }.decode();
    assert_eq!(shown(sheet, 0), ["......", "......", "....B."]);
}

#[test]
fn an_intgrid_shows_its_colours_unless_it_has_a_tileset() {
    let def = r##""intGridValues": [{"value": 5, "color": "#0000ff", "identifier": "water"}, {"value": 1, "color": "#ff0000"}],"##;
    let cells = r#""__gridSize": 2, "__cWid": 3, "intGridCsv": [1, 0, 5],"#;
    let sheet = Project { def, layer: cells, ..Project::default() }.decode();
    let layer = &sheet.map().unwrap().layers[0];
    assert_eq!((layer.tiles().unwrap().value(ivec2(2, 0)), layer.properties.number("water")), (5, Some(5.0)));
    assert_eq!(shown(sheet, 0), ["RR..BB"; 2]);
    let layer = &format!(r#"{cells} "__tilesetDefUid": 1,"#);
    assert_eq!(shown(Project { def, layer, ..Project::default() }.decode(), 0), ["......"; 2]);
}

#[test]
fn a_cell_of_too_many_tiles_keeps_its_value_and_its_picture() {
    let clear = [r#"{"px": [1, 0], "src": [1, 0], "a": 0}"#; 40].join(",");
    let layer = &format!(
        r#""__tilesetDefUid": 1, "intGridCsv": [0, 7, 0, 0, 0, 0], "autoLayerTiles": [{{"px": [1, 0], "src": [0, 0]}}, {clear}],"#
    );
    let sheet = Project { layer, ..Project::default() }.decode();
    assert_warns(&sheet, &["\"L\"", "top 32 tiles"]);
    let cells = sheet.map().unwrap().layers[0].tiles().unwrap();
    assert_eq!((cells.value(ivec2(1, 0)), cells.get(ivec2(1, 0)).len()), (7, 32));
    assert_eq!(shown(sheet, 0), [".R...."]);
}

#[test]
fn tiles_that_reach_into_other_cells_are_drawn_in_the_files_order_even_after_an_edit() {
    let layer = r#""__tilesetDefUid": 2, "autoLayerTiles": [{"px": [1, 0], "src": [2, 0]}, {"px": [0, 0], "src": [0, 0]},
        {"px": [4, 0], "src": [0, 0]}],"#;
    let sheet = Project { layer, ..Project::default() }.decode();
    assert_eq!(shown(sheet.clone(), 0), ["RGW.RG"]);
    let seen = render(6, 1, |cx| {
        let mut map = cx.atlas.add(sheet).unwrap().map().unwrap();
        map.layers[0].tiles_mut().unwrap().set(ivec2(4, 0), &[1.into()]).unwrap();
        move |canvas| canvas.view(&Camera::default()).draw(map.at_time(MS))
    });
    assert_eq!(letters(&seen), ["RGW.BW"]);
}

#[test]
fn parallax_scales_a_layer_towards_the_middle_of_the_view() {
    let def =
        r##""parallaxFactorX": 0.5, "parallaxScaling": true, "intGridValues": [{"value": 1, "color": "#ff0000"}],"##;
    let layer = r#""__gridSize": 4, "__cWid": 3, "intGridCsv": [0, 1, 0],"#;
    let sheet = Project { def, layer, ..Project::default() }.decode();
    assert_eq!(sheet.warnings(), [""; 0]);
    assert_eq!(shown(sheet.clone(), 0), ["..RR.."; 2]);
    // The editor draws it at half its size, moved by half of the camera's x, which is 4.
    let seen = render(8, 1, |cx| {
        let map = cx.atlas.add(sheet).unwrap().map().unwrap();
        move |canvas| canvas.view(&Camera::default()).draw(map.at_time(MS))
    });
    assert_eq!(letters(&seen), ["....RR.."]);
}

#[test]
fn levels_of_a_linear_world_follow_each_other() {
    let levels = r#"[{"worldX": -1, "worldY": -1, "pxWid": 3, "pxHei": 2}, {"worldX": -1, "worldY": -1, "pxWid": 5, "pxHei": 7},
        {"iid": "c", "worldX": 9, "worldY": 4, "worldDepth": -1, "__neighbours": [{"levelIid": "b", "dir": "w"}]}]"#;
    let world = |layout| format!(r#"{{"worldLayout": "{layout}", "levels": {levels}}}"#);
    let text = format!(
        r#"{{"defs": {{}}, "worldLayout": "LinearHorizontal", "levels": {levels}, "worlds": [{}, {}]}}"#,
        world("LinearVertical"),
        world("Free")
    );
    let sheet = decode(&text).unwrap();
    let levels = &sheet.map().unwrap().levels;
    let corners = Vec::from_iter(levels.iter().map(|level| level.rect.min.as_ivec2().to_array()));
    assert_eq!(corners, [[0, 0], [3, 0], [8, 0], [0, 0], [0, 2], [0, 9], [-1, -1], [-1, -1], [9, 4]]);
    let last = &levels[8];
    assert_eq!((&*last.id, last.depth, &*last.neighbours[0].id, &*last.neighbours[0].direction), ("c", -1, "b", "w"));
}

#[test]
fn an_entity_has_its_tags_and_its_icon_and_nulls_keep_their_places() {
    let layer = r#""__type": "Entities", "entityInstances": [{"__tags": ["foe"], "__tile": {"tilesetUid": 2, "x": 2, "y": 0, "w": 2, "h": 1},
        "fieldInstances": [{"__identifier": "route", "__type": "Array<Point>", "__value": [null, {"cx": 1, "cy": 2}]},
        {"__identifier": "loot", "__type": "Array<Int>", "__value": ["many", 3]}]}],"#;
    let sheet = Project { layer, ..Project::default() }.decode();
    assert_warns(&sheet, &["\"loot\"", "\"many\""]);
    let entity = &sheet.map().unwrap().layers[0].objects()[0];
    assert_eq!(entity.tags, ["foe"]);
    assert_eq!(entity.icon, Some(("pairs".to_owned(), Rect::new(2.0, 0.0, 2.0, 1.0))));
    let list = |second| Some(Property::List(vec![Property::Null, second]));
    assert_eq!(entity.properties.get("route").cloned(), list(Property::Point(vec2(1.0, 2.0))));
    assert_eq!(entity.properties.get("loot").cloned(), list(Property::Int(3)));
}
