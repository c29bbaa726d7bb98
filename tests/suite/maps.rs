//! Drawing and editing maps that are built in code.

use kineograph::glam::{BVec2, IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, Stagger, TileLayer};
use kineograph::{
    Atlas, Blend, Camera, Canvas, Color, Context, Filter, Headless, Options, Rect, Result, Scene, Sort, Sprite,
};

use crate::support::*;

const ORIENTATIONS: [Orientation; 7] = [
    Orientation::Orthogonal,
    Orientation::Isometric,
    Orientation::Staggered(Stagger::OddRows),
    Orientation::Staggered(Stagger::EvenColumns),
    Orientation::Hexagonal(Stagger::EvenRows, 4.0),
    Orientation::Hexagonal(Stagger::OddColumns, 6.0),
    Orientation::Oblique(vec2(4.0, 1.0)),
];

pub fn square(side: f32) -> MapGrid {
    MapGrid::new(Orientation::Orthogonal, Vec2::splat(side))
}

/// One layer, from the cell `first` on, in which `pick` says which of the pictures each cell has.
pub fn build(
    atlas: &mut Atlas,
    pictures: Vec<RgbaImage>,
    (grid, first, size): (MapGrid, IVec2, UVec2),
    pick: impl Fn(IVec2) -> usize,
) -> Map {
    let mut map = Map::default();
    let mut layer = TileLayer::new(grid, first, size).unwrap();
    for frame in atlas.add(sheet(pictures).with_mipmaps()).unwrap().frames() {
        map.add_tile(*frame);
    }
    for cell in (0..size.element_product()).map(|index| first + uvec2(index % size.x, index / size.x).as_ivec2()) {
        layer.set(cell, &[pick(cell).into()]).unwrap();
    }
    map.layers.push(Layer::new("ground", Content::Tiles(layer)));
    map
}

#[test]
fn cells_are_where_tiled_puts_them_and_convert_back() {
    let corners =
        [vec2(48.0, 24.0), vec2(8.0, 30.0), vec2(48.0, 12.0), vec2(24.0, 24.0), vec2(56.0, 16.0), vec2(33.0, 30.0)];
    for (orientation, corner) in ORIENTATIONS.into_iter().zip(corners) {
        let grid = MapGrid::new(orientation, vec2(16.0, 12.0));
        let mut random = Random(1);
        assert_eq!(grid.cell_rect(ivec2(3, 2)).min, corner, "{orientation:?}");
        for _ in 0..500 {
            let cell = ivec2(random.below(41) as i32 - 20, random.below(41) as i32 - 20);
            // Every shape holds the diamond within its rectangle.
            let along = random.between(-0.24, 0.24);
            let across = random.between(-0.24, 0.24);
            let point = grid.cell_rect(cell).center() + vec2(along + across, along - across) * grid.cell_size;
            assert_eq!(grid.cell_at(point), cell, "{orientation:?}");
        }
        assert!(grid.cell_at(Vec2::NAN).abs().max_element() <= 2 && grid.cell_at(Vec2::MAX).max_element() > 1000);
    }
    // The cell (3, 2) of this grid is the parallelogram on (56, 24), (72, 26), (60, 36) and (76, 38).
    let mut oblique = MapGrid::new(Orientation::Oblique(vec2(4.0, 2.0)), vec2(16.0, 12.0));
    oblique.origin = vec2(4.0, -6.0);
    assert_eq!(oblique.cell_rect(ivec2(3, 2)), Rect::new(60.0, 24.0, 16.0, 12.0));
    for inside in [vec2(56.5, 24.5), vec2(71.5, 26.5), vec2(60.5, 35.5), vec2(75.5, 37.5)] {
        assert_eq!(oblique.cell_at(inside), ivec2(3, 2));
    }
    assert_eq!([vec2(58.0, 34.0), vec2(70.0, 25.0)].map(|point| oblique.cell_at(point)), [ivec2(2, 2), ivec2(3, 1)]);
    // A hexagon has corners that the diamond lacks.
    assert_eq!(MapGrid::new(ORIENTATIONS[5], vec2(16.0, 12.0)).cell_at(vec2(5.5, 0.5)), IVec2::ZERO);
}

#[test]
fn the_cells_in_an_area_are_those_that_a_search_of_all_finds() {
    for orientation in ORIENTATIONS {
        let mut grid = MapGrid::new(orientation, vec2(16.0, 12.0));
        let mut random = Random(2);
        grid.origin = vec2(5.0, -3.0);
        for _ in 0..200 {
            let [x, y, width, height] = [(); 4].map(|()| random.below(40) as f32);
            let area = Rect::new(x - 20.0, y - 20.0, width, height);
            let all = (-20..20).flat_map(|x| (-20..20).map(move |y| ivec2(x, y)));
            let expected = Vec::from_iter(all.filter(|cell| grid.cell_rect(*cell).intersection(area).is_some()));
            let mut found = Vec::from_iter(grid.cells_in(area));
            found.sort_by_key(IVec2::to_array);
            assert_eq!(found, expected, "{orientation:?} {area:?}");
        }
        assert_eq!(grid.cells_in(Rect::new(f32::NAN, 0.0, 1e30, 1e30)).next(), None);
    }
}

#[test]
fn a_scissor_changes_no_pixel_within_it() {
    let area = Rect::new(21.0, 13.0, 17.0, 22.0);
    for (orientation, sort) in ORIENTATIONS.into_iter().zip([Sort::Layer, Sort::LayerThenY].into_iter().cycle()) {
        let [whole, part] = [Rect::new(0.0, 0.0, 64.0, 48.0), area].map(|scissor| {
            render(64, 48, |cx| {
                let pictures = vec![solid(16, 30, RED), solid(9, 12, GREEN), solid(22, 5, BLUE)];
                let cells = (MapGrid::new(orientation, vec2(16.0, 12.0)), ivec2(-12, -12), UVec2::splat(24));
                let map = build(&mut cx.atlas, pictures, cells, |cell| (cell.x + 2 * cell.y).rem_euclid(3) as usize);
                let mut camera = Camera::default().with_zoom(1.5);
                camera.angle = 0.4;
                move |canvas| canvas.view(&camera).sort(sort).scissor(scissor).draw(map.at_time(MS))
            })
        });
        let inside = whole.enumerate_pixels().filter(|(x, y, _)| area.contains(vec2(*x as f32 + 0.5, *y as f32 + 0.5)));
        assert!(inside.clone().any(|(_, _, pixel)| pixel.0 == RED));
        for (x, y, pixel) in inside {
            assert_eq!(part[(x, y)], *pixel, "{orientation:?} at {x}, {y}");
        }
    }
}

#[test]
fn below_only_and_above_share_out_the_layers() {
    let seen = render(4, 8, |cx| {
        let mut map = Map::default();
        let tile = map.add_tile(add(&mut cx.atlas, solid(1, 1, RED)));
        for (x, name) in (0..).zip(["floor", "town/walls", "town/roofs", "townsfolk"]) {
            let mut cells = TileLayer::new(square(1.0), ivec2(x, 0), UVec2::ONE).unwrap();
            cells.set(ivec2(x, 0), &[tile.into()]).unwrap();
            map.layers.push(Layer::new(name, Content::Tiles(cells)));
        }
        map.layers.insert(1, Layer::new("town", Content::Group));
        let mut without_town = map.clone();
        without_town.set_visible("town", false).unwrap();
        move |canvas| {
            let now = map.at_time(MS);
            let parts = ["town", "absent"].map(|name| [now.below(name), now.only(name), now.above(name)]);
            let others = [now.above("floor").below("roofs"), without_town.at_time(MS)];
            let rows = parts
                .into_iter()
                .flatten()
                .chain(others)
                .enumerate()
                .map(|(row, part)| part.offset(Vec2::Y * row as f32));
            canvas.view(&Camera::default()).extend(rows);
        }
    });
    assert_eq!(letters(&seen), ["R...", ".RR.", "...R", "RRRR", "....", "....", ".R..", "R..R"]);
}

#[test]
fn a_layer_that_does_not_exist_gets_one_notice() {
    let notices = crate::notices::collect();
    let mut map = Map::default();
    for name in ["cellar", "attic"] {
        map.layers.push(Layer::new(name, Content::Group));
    }
    for _ in 0..3 {
        let _ = map.at_time(MS).only("loft");
    }
    assert_eq!(notices.count("there is no layer \"loft\"; the map has: cellar, attic"), 1);
}

#[test]
fn the_shader_draws_what_sprites_from_the_top_row_down_would_in_every_orientation() {
    let pictures = || vec![solid(16, 20, RED), solid(20, 12, [0, 255, 0, 128]), solid(6, 30, BLUE)];
    let pick = |cell: IVec2| (cell.x * 5 + cell.y * cell.y).rem_euclid(3) as usize;
    for (orientation, sort) in ORIENTATIONS.into_iter().flat_map(|it| [(it, Sort::None), (it, Sort::LayerThenY)]) {
        let grid = MapGrid::new(orientation, vec2(16.0, 12.0));
        let block = (grid, ivec2(-4, -3), uvec2(7, 9));
        let [seen, expected] = [true, false].map(|is_map| {
            render(90, 70, |cx| {
                let map = build(&mut cx.atlas, pictures(), block, pick);
                let frames = cx.atlas.add(sheet(pictures())).unwrap();
                let mut cells = Vec::from_iter((0..63).map(|index| ivec2(index % 7 - 4, index / 7 - 3)));
                cells.sort_by_key(|cell| {
                    <[i32; 2]>::from(grid.cell_rect(*cell).min.as_ivec2())
                        .map(|it| it + 999)
                        .into_iter()
                        .rfold(0, |all, it| all * 9999 + it)
                });
                move |canvas| {
                    let mut painter = canvas.view(&Camera::default().looking_at(vec2(21.0, 3.0))).sort(if is_map {
                        sort
                    } else {
                        Sort::None
                    });
                    let sprite = |cell: &IVec2| {
                        let frame = frames.frames()[pick(*cell)];
                        Sprite::new(frame).at(grid.cell_rect(*cell).min + Vec2::Y * (12.0 - frame.size().y))
                    };
                    if is_map { painter.draw(map.at_time(MS)) } else { painter.extend(cells.iter().map(sprite)) }
                }
            })
        });
        assert!(seen.pixels().zip(expected.pixels()).all(|(a, b)| distance(a.0, b.0) <= 1), "{orientation:?} {sort:?}");
        assert!(pixels(&seen).contains(&RED) && pixels(&seen).contains(&BLACK));
    }
}

struct Shown {
    map: Map,
    camera: Camera,
    filter: Filter,
    sort: Sort,
    snaps: bool,
}

impl Scene for Shown {
    fn update(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        let time = canvas.time();
        let view = canvas.view(&self.camera).filter(self.filter).sort(self.sort);
        let mut view = if self.snaps { view.snap_to_pixels() } else { view };
        view.draw(self.map.at_time(time));
    }
}

fn show(gpu: &kineograph::Gpu, new: impl FnOnce(&mut Atlas) -> Map) -> Headless<Shown> {
    let scene = |cx: &mut Context| {
        let map = new(&mut cx.atlas);
        Ok(Shown { map, camera: Camera::default(), filter: Filter::Linear, sort: Sort::None, snaps: false })
    };
    let mut run = Headless::new(Options::default().with_size(200, 150), scene).unwrap();
    run.use_gpu(gpu).unwrap();
    run
}

#[test]
fn there_is_no_seam_or_bleeding_at_any_zoom_angle_offset_filter_or_sort() {
    let gpu = gpu();
    let first = IVec2::splat(2000);
    // A crack would be black, an overlap brighter, and a neighbour in the atlas red.
    let pictures = vec![solid(15, 15, RED), solid(15, 15, [0, 255, 0, 128]), solid(15, 15, RED)];
    let mut run = show(&gpu, |atlas| build(atlas, pictures, (square(15.0), first, UVec2::splat(700)), |_| 1));
    let mut random = Random(7);
    for round in 0..144 {
        let scene = run.scene_mut();
        let focus = vec2(random.between(35_000.0, 35_500.0), random.between(35_000.0, 35_500.0));
        let zoom = random.between(-5.0, 3.0).exp2();
        scene.camera = Camera::default()
            .looking_at(focus)
            .with_zoom(zoom)
            .with_angle(random.between(-4.0, 4.0) * (round % 2) as f32);
        scene.filter = [Filter::Linear, Filter::Nearest, Filter::PixelArt][round % 3];
        scene.sort = [Sort::None, Sort::LayerThenY][round / 6 % 2];
        scene.snaps = round / 12 % 2 == 1;
        scene.map.layers[0].offset = vec2(random.between(-9.0, 9.0), random.between(-9.0, 9.0));
        let seen = run.render().unwrap();
        let odd = seen.pixels().find(|pixel| distance(pixel.0, [0, 128, 0, 255]) > 1);
        assert_eq!(odd, None, "round {round}, at a zoom of {zoom}");
    }
}

#[test]
fn from_afar_a_chequered_map_is_evenly_grey_and_an_edit_uploads_little() {
    let gpu = gpu();
    let pictures = vec![solid(8, 8, WHITE), solid(8, 8, BLACK), solid(8, 8, RED)];
    let mut run = show(&gpu, |atlas| {
        build(atlas, pictures, (square(8.0), IVec2::ZERO, UVec2::splat(1024)), |cell| (cell.x + cell.y) as usize % 2)
    });
    run.render().unwrap();
    assert!(run.context().status().stats.uploaded_bytes < 3 * 1024 * 1024, "a cell takes two bytes");
    for (zoom, shift) in [(0.1, 0.0), (0.1, 3.3), (0.03, 17.0)] {
        run.scene_mut().camera = Camera::default().looking_at(Vec2::splat(4000.0 + shift)).with_zoom(zoom);
        assert!(run.render().unwrap().pixels().all(|pixel| distance(pixel.0, [128, 128, 128, 255]) <= 1), "{zoom}");
        assert_eq!(run.context().status().stats.sprites, 1);
    }
    for (zoom, side) in [(1.0, 1), (0.1, 9)] {
        let middle = ivec2(500 + 20 * side, 500);
        run.scene_mut().camera = Camera::default().looking_at(middle.as_vec2() * 8.0 + 4.0).with_zoom(zoom);
        run.render().unwrap();
        let layer = run.scene_mut().map.layers[0].tiles_mut().unwrap();
        for index in 0..side * side {
            layer.set(middle - side / 2 + ivec2(index % side, index / side), &[2.into()]).unwrap();
        }
        assert_near(run.render().unwrap()[(100, 75)].0, RED);
        assert!(run.context().status().stats.uploaded_bytes < 4096);
    }
}

#[test]
fn animated_tiles_follow_the_clock_and_upload_only_the_time() {
    let gpu = gpu();
    let mut run = show(&gpu, |atlas| {
        build(
            atlas,
            [RED, GREEN, BLUE].map(|it| solid(8, 8, it)).into(),
            (square(8.0), IVec2::ZERO, UVec2::splat(99)),
            |_| 0,
        )
    });
    run.render().unwrap();
    run.scene_mut().map.tiles_mut()[0].animation =
        vec![(1, MS * 30), (0, std::time::Duration::ZERO), (2, MS * 70), (99, MS * 100)];
    run.render().unwrap();
    for (elapsed, expected) in [(29, GREEN), (1, BLUE), (70, BLACK), (2100, GREEN)] {
        run.advance(MS * elapsed).unwrap();
        assert!(run.render().unwrap().pixels().all(|pixel| pixel.0 == expected), "{elapsed}");
        assert!(run.context().status().stats.uploaded_bytes <= 112);
    }
}

#[test]
fn sprites_go_between_layers_and_among_tall_tiles_and_layers_take_materials_tints_and_parallax() {
    let seen = render(4, 3, |cx| {
        let mut map = build(
            &mut cx.atlas,
            vec![solid(1, 2, RED), solid(1, 1, WHITE)],
            (square(1.0), ivec2(0, 1), uvec2(2, 1)),
            |_| 0,
        );
        let mut sky = TileLayer::new(square(1.0), ivec2(3, 0), uvec2(1, 3)).unwrap();
        sky.set(ivec2(3, 2), &[0.into(), 1.into()]).unwrap();
        map.layers.extend([Layer::new("far", Content::Group), Layer::new("far/sky", Content::Tiles(sky))]);
        map.layers[2].parallax = vec2(0.5, 1.0);
        map.layers[2].color = Color::hex(0x00ffff);
        map.parallax_origin = vec2(4.0, 0.0);
        let material = cx
            .renderer
            .add_material("swap", "fn shade(it: Fragment) -> vec4f { return it.color.ggra * f32(it.world.x > 2.0); }")
            .unwrap();
        let hero = Sprite::new(add(&mut cx.atlas, solid(1, 3, GREEN)));
        move |canvas| {
            canvas
                .view(&Camera::default())
                .draw(map.at_time(MS).only("far").material(material).color(Color::hex(0xff00ff)));
            let mut painter = canvas.view(&Camera::default()).sort(Sort::LayerThenY);
            painter.extend([hero.sort_key(2.1), hero.at(Vec2::X).sort_key(1.9)]);
            painter.draw(map.at_time(MS).only("ground"));
            painter.draw(map.at_time(MS).only("absent"));
            painter.draw(map.at_time(MS).offset(Vec2::NAN));
        }
    });
    assert_eq!(letters(&seen), ["GR..", "GRB.", "GGB."]);
}

#[test]
fn a_long_animation_shows_the_right_frame_at_each_time() {
    let gpu = gpu();
    let pictures = [RED, GREEN, BLUE].map(|color| solid(8, 8, color));
    let cells = (square(8.0), IVec2::ZERO, UVec2::ONE);
    let mut run = show(&gpu, |atlas| build(atlas, pictures.into(), cells, |_| 0));
    run.scene_mut().map.tiles_mut()[0].animation = (0..100_001).map(|step| (step % 3, MS * 2)).collect();
    let mut time = 0;
    for elapsed in [1, 1, 2, 77_777, 122_218, 1, 2, 3] {
        run.advance(MS * elapsed).unwrap();
        time += elapsed as usize;
        assert_eq!(run.render().unwrap()[(4, 4)].0, [RED, GREEN, BLUE][time % 200_002 / 2 % 3], "at {time} ms");
    }
}

#[test]
fn a_repeating_image_is_one_sprite_and_fills_any_view() {
    let mut pixels = [CLEAR; 6];
    pixels[..2].copy_from_slice(&[RED, GREEN]);
    let (seen, stats) = try_render(Options::default().with_size(4000, 5), |cx| {
        let mut map = Map::default();
        let tile = map.add_tile(add(&mut cx.atlas, image(3, &pixels)));
        map.layers.push(Layer::new("sky", Content::Image { tile, position: vec2(1.0, 1.0), repeat: BVec2::TRUE }));
        let mut camera = Camera::default();
        camera.position = vec2(-30_000.0, 600.0);
        move |canvas| canvas.view(&camera).draw(map.at_time(MS))
    })
    .unwrap();
    assert_eq!(stats.sprites, 1);
    for (x, y, pixel) in seen.enumerate_pixels() {
        let expected = if y % 2 == 1 { [BLACK, RED, GREEN][x as usize % 3] } else { BLACK };
        assert_near(pixel.0, expected);
    }
}

#[test]
fn every_kind_of_layer_takes_its_blend_mode_near_and_far() {
    let under = [200, 100, 50, 255];
    let over = [40, 120, 250, 255];
    // The sum; a * b / 255; and a + b - a * b / 255.
    let modes = [
        (Blend::Add, [240, 220, 255, 255]),
        (Blend::Multiply, [31, 47, 49, 255]),
        (Blend::Screen, [209, 173, 251, 255]),
    ];
    for (blend, expected) in modes {
        for (zoom, sort, is_image) in [
            (1.0, Sort::None, false),
            (0.1, Sort::None, false),
            (1.0, Sort::LayerThenY, false),
            (1.0, Sort::None, true),
        ] {
            let seen = render(8, 8, |cx| {
                let cells = (square(4.0), IVec2::ZERO, UVec2::splat(64));
                let mut map = build(&mut cx.atlas, vec![solid(4, 4, over)], cells, |_| 0);
                if is_image {
                    map.layers[0].content = Content::Image { tile: 0, position: Vec2::ZERO, repeat: BVec2::TRUE };
                }
                map.layers[0].blend = blend;
                move |canvas| {
                    canvas.background(Color::rgb(under[0], under[1], under[2]));
                    canvas.view(&Camera::default().with_zoom(zoom)).sort(sort).draw(map.at_time(MS));
                }
            });
            assert_near(seen[(4, 4)].0, expected);
        }
    }
}

#[test]
fn tiny_tiles_are_drawn_whole_unless_they_are_minified() {
    for (side, zoom) in [(2, 1.0), (4, 0.5)] {
        let seen = render(400, 400, |cx| {
            let halves = RgbaImage::from_fn(side, side, |x, _| if x < side / 2 { RED } else { BLUE }.into());
            let cells = (square(side as f32), IVec2::ZERO, UVec2::splat(200));
            let map = build(&mut cx.atlas, vec![halves], cells, |_| 0);
            move |canvas| {
                let now = map.at_time(MS);
                canvas.view(&Camera::default().with_zoom(zoom)).draw(if zoom < 1.0 {
                    now.in_full_detail()
                } else {
                    now
                });
            }
        });
        // Their mean would be 127 from both.
        assert!(distance(seen[(200, 200)].0, RED) < 64 && distance(seen[(201, 200)].0, BLUE) < 64, "{side}");
    }
}

#[test]
fn bad_layers_and_edits_are_refused_and_a_clone_has_its_own_cells() {
    assert_refused(TileLayer::new(square(8.0), IVec2::ZERO, UVec2::MAX), &["limit"]);
    assert_refused(TileLayer::new(square(8.0), IVec2::MAX, UVec2::ONE), &["origin"]);
    assert_refused(TileLayer::new(square(f32::NAN), IVec2::ZERO, UVec2::ONE), &["NaN"]);
    let mut layer = TileLayer::new(square(8.0), IVec2::ZERO, UVec2::ONE).unwrap();
    assert_refused(layer.set(IVec2::MIN, &[]), &["outside"]);
    assert_refused(layer.set(IVec2::ZERO, &[0.into(); 33]), &["32 tiles"]);
    let empty = layer.clone();
    layer.set_value(IVec2::ZERO, 5).and_then(|()| layer.set(IVec2::ZERO, &[3.into()])).unwrap();
    assert_eq!(
        (layer.value(IVec2::ZERO), layer.get(IVec2::ZERO), empty.get(IVec2::ZERO)),
        (5, &[3.into()][..], &[][..])
    );
}
