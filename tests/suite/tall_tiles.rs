//! Tiles that form one object sort by its foot.

use std::time::Duration;

use kineograph::glam::{Vec2, ivec2, vec2};
use kineograph::image::{ImageFormat, RgbaImage};
use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, Property, TileLayer};
use kineograph::{Camera, Color, Grid, PassFormat, Rect, Shape, Sort};

use crate::embedding::Host;
use crate::files::encoded;
use crate::layers::frame;
use crate::support::*;

/// Tiles of 8x8, two to a row. A green crown of four has a red trunk under its left side, which ends at y = 22. Under
/// its right side is a blue bush that does not touch it. The last row is a white one that only the animation shows.
fn tileset() -> RgbaImage {
    RgbaImage::from_fn(16, 32, |x, y| {
        match (x, y) {
            (_, 2..16) => GREEN,
            (2..6, 16..22) => RED,
            (9..15, 18..24) => BLUE,
            (_, 24..) => WHITE,
            _ => CLEAR,
        }
        .into()
    })
}

const FLIPPED: u32 = 1 << 31;

fn tiled(host: &mut Host, tiles: &str, layer: &str, rows: &[[u32; 2]]) -> Map {
    let cells: Vec<String> = rows.iter().flatten().map(u32::to_string).collect();
    let size = format!(r#"width="2" height="{}""#, rows.len());
    let text = format!(
        r#"<map orientation="orthogonal" {size} tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="trees" tilewidth="8" tileheight="8"><image source="trees.png"/>{tiles}</tileset>
        <layer name="trees" {size} {layer}><data encoding="csv">{}</data></layer></map>"#,
        cells.join(",")
    );
    let files = [("a.tmx", text.as_bytes()), ("trees.png", &encoded(tileset(), ImageFormat::Png))];
    host.atlas.add(kineograph::decode(&files).unwrap()).unwrap().map().unwrap()
}

/// The y at which the pixel at a point sorts: the least whole one at which a hero covers it.
fn foot_at(host: &mut Host, map: &Map, point: [u32; 2]) -> u32 {
    let gpu = gpu();
    let mut is_covered = |y: &u32| {
        let hero = Shape::rect(Rect::new(0.0, 0.0, 99.0, 99.0)).color(Color::BLACK).sort_key(*y as f32);
        let (seen, _) = frame(&gpu, host, &Camera::default(), |painter| {
            let mut painter = painter.sort(Sort::LayerThenY);
            painter.draw(map.at_time(Duration::ZERO));
            painter.draw(hero);
        });
        seen[point.into()].0 == BLACK
    };
    let heights: Vec<u32> = (0..96).collect();
    heights.partition_point(|y| !is_covered(y)) as u32
}

#[test]
fn each_tree_sorts_by_the_end_of_its_own_trunk() {
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mirrored = |[left, right]: [u32; 2]| [right | FLIPPED, left | FLIPPED];
    let tree = [[1, 2], [3, 4], [5, 6]];
    // The third has lost its trunk to the fourth.
    let rows = [&tree[..], &tree.map(mirrored), &tree[..2], &tree].concat();
    let map = tiled(&mut host, "", "", &rows);
    for (point, foot) in [([12, 4], 22), ([3, 18], 22), ([12, 20], 24), ([3, 28], 46), ([3, 52], 64), ([12, 68], 86)] {
        assert_eq!(foot_at(&mut host, &map, point), foot, "{point:?}");
    }
}

#[test]
fn a_crown_sorts_by_a_trunk_that_is_out_of_view_and_follows_edits() {
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut map = tiled(&mut host, "", "", &[[1, 2], [3, 4], [5, 0]]);
    let camera = Camera::default().with_viewport(Rect::new(0.0, 0.0, 16.0, 6.0));
    let mut crown = |map: &Map| {
        let (seen, _) = frame(&gpu(), &mut host, &camera, |painter| {
            let mut painter = painter.sort(Sort::LayerThenY);
            painter.draw(Shape::rect(Rect::new(0.0, 0.0, 99.0, 99.0)).sort_key(20.0));
            painter.draw(map.at_time(Duration::ZERO));
        });
        seen[(12, 4)].0
    };
    assert_eq!(crown(&map), GREEN);
    map.layers[0].tiles_mut().unwrap().set(ivec2(0, 2), &[]).unwrap();
    assert_eq!(crown(&map), WHITE);
}

#[test]
fn a_property_or_code_overrules_the_foot() {
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let property = r#"<tile id="1"><properties><property name="foot" type="int" value="5"/></properties></tile>"#;
    let mut map = tiled(&mut host, property, "", &[[1, 2], [3, 4], [5, 6]]);
    assert_eq!([[12, 4], [3, 4]].map(|point| foot_at(&mut host, &map, point)), [48, 22]);
    map.tiles_mut()[0].properties.set("foot", Property::Float(-0.5));
    map.tiles_mut()[1].properties.set("foot", Property::Float(f64::NAN));
    assert_eq!([[12, 4], [3, 4]].map(|point| foot_at(&mut host, &map, point)), [22, 4]);
}

#[test]
fn an_object_keeps_its_animation_tint_and_parallax() {
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let animated = r#"<tile id="1"><animation><frame tileid="6" duration="9"/></animation></tile>"#;
    let map = tiled(&mut host, animated, r##"tintcolor="#ff00ff" parallaxy="0.5""##, &[[1, 2], [3, 4], [5, 6]]);
    let mut picture =
        |sort| frame(&gpu(), &mut host, &Camera::default(), |painter| painter.sort(sort).draw(map.at_time(MS))).0;
    let sorted = picture(Sort::LayerThenY);
    assert!(sorted == picture(Sort::None));
    // The middle of the view is at y = 48, so the layer is half of that lower.
    assert_eq!(sorted[(12, 28)].0, [255, 0, 255, 255]);
    assert_eq!(foot_at(&mut host, &map, [12, 28]), 46);
}

#[test]
fn a_tileset_that_is_added_in_code_forms_objects_unless_it_is_a_whole_landscape() {
    let mut host = Host::new(PassFormat::OFFSCREEN);
    for (side, foot) in [(32, 64), (33, 2)] {
        let picture = sheet([solid(2 * side, 2 * side, GREEN)]).cut(Grid::new(2, 2)).unwrap();
        let mut map = Map::default();
        let tiles = map.add_tileset(host.atlas.add(picture).unwrap(), side as usize);
        let grid = MapGrid::new(Orientation::Orthogonal, vec2(2.0, 2.0));
        let mut cells = TileLayer::new(grid, [0, 0].into(), [side, side].into()).unwrap();
        for (tile, index) in tiles.zip(0..) {
            cells
                .set(grid.cell_at(Vec2::new((index % side) as f32, (index / side) as f32) * 2.0), &[tile.into()])
                .unwrap();
        }
        map.layers.push(Layer::new("cells", Content::Tiles(cells)));
        assert_eq!([[0, 0], [60, 1]].map(|point| foot_at(&mut host, &map, point)), [foot; 2]);
    }
}
