//! Meshes, against sprites and against pictures worked out by hand.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Blend, Camera, Color, Filter, Mesh, Options, Rect, Sort, Sprite};

use crate::support::*;

const CORNERS: [Vec2; 3] = [Vec2::ZERO, Vec2::X, Vec2::Y];

fn quarters() -> RgbaImage {
    image(2, &[RED, GREEN, BLUE, WHITE])
}

/// Noise with a clear margin on two sides, which the atlas trims.
fn trimmed() -> RgbaImage {
    let mut random = Random(7);
    RgbaImage::from_fn(16, 12, |x, y| {
        if x < 5 || y > 8 { CLEAR } else { [0; 4].map(|_| 60 + random.below(196) as u8) }.into()
    })
}

#[test]
fn a_grid_at_rest_looks_like_the_sprite_with_any_paint() {
    let paints: [fn(Sprite) -> Sprite; 6] = [
        |sprite| sprite,
        |sprite| sprite.color(Color::rgba(200, 100, 50, 180)).flash(Color::rgba(0, 255, 0, 90)),
        |sprite| sprite.blend(Blend::Add).flip_x(true),
        |sprite| sprite.blend(Blend::Multiply),
        |sprite| sprite.blend(Blend::Opaque),
        |sprite| sprite.scale(0.5),
    ];
    let grid = Mesh::grid(vec2(16.0, 12.0), 3, 5).unwrap();
    for (paint, filter) in paints.into_iter().flat_map(|paint| [Filter::Linear, Filter::PixelArt].map(|it| (paint, it)))
    {
        let [plain, meshed] = [None, Some(&grid)].map(|mesh| {
            render(64, 64, |cx| {
                let frame = cx.atlas.add(sheet([trimmed()]).with_mipmaps()).unwrap().frames()[0];
                let sprite = paint(Sprite::new(frame).centered().at(vec2(16.0, 16.0)).scale(1.5).angle(0.3));
                move |canvas| {
                    canvas.background(Color::hex(0x406080));
                    let mut painter = canvas.view(&Camera::default().with_zoom(2.0)).filter(filter);
                    match mesh {
                        Some(mesh) => painter.draw(sprite.mesh(mesh)),
                        None => painter.draw(sprite),
                    }
                }
            })
        });
        assert!(pixels(&plain).iter().filter(|pixel| **pixel != plain[(0, 0)].0).count() > 50);
        // Corners are rounded to a 256th of a pixel, and the two have other corners.
        let apart = pixels(&plain).into_iter().zip(pixels(&meshed)).filter(|(one, other)| distance(*one, *other) > 2);
        assert!(apart.count() <= 2, "{filter:?}");
    }
}

#[test]
fn moved_vertices_take_the_picture_along() {
    let mut mesh = Mesh::grid(vec2(2.0, 2.0), 2, 1).unwrap();
    for (position, _) in mesh.vertices_mut().filter(|(_, uv)| uv.x == 1.0) {
        position.x = 4.0;
    }
    let seen =
        paint(5, 2, quarters(), |painter, frame| painter.filter(Filter::Nearest).draw(Sprite::new(frame).mesh(&mesh)));
    assert_eq!(letters(&seen), ["RGGG.", "BWWW."]);
}

#[test]
fn texture_coordinates_span_the_source() {
    let mesh = Mesh::grid(vec2(3.0, 2.0), 1, 1).unwrap();
    let seen = paint(4, 2, quarters(), |painter, frame| {
        painter.filter(Filter::Nearest).draw(Sprite::new(frame).source(Rect::new(1.0, 0.0, 1.0, 2.0)).mesh(&mesh));
    });
    assert_eq!(letters(&seen), ["GGG.", "WWW."]);
}

#[test]
fn triangles_neither_overlap_nor_leave_cracks() {
    let mut mesh = Mesh::grid(vec2(96.0, 96.0), 12, 12).unwrap();
    let mut random = Random(1);
    for (position, _) in mesh.vertices_mut() {
        *position += vec2(random.between(-1.9, 1.9), random.between(-1.9, 1.9)) - 16.0;
    }
    let seen = paint(64, 64, solid(2, 2, [100, 0, 0, 255]), |mut painter, frame| {
        painter.draw(Sprite::new(frame).blend(Blend::Add).angle(0.05).mesh(&mesh));
    });
    assert!(pixels(&seen).into_iter().all(|pixel| pixel == [100, 0, 0, 255]));
}

#[test]
fn a_mesh_is_sorted_among_sprites_in_one_draw_call() {
    let mesh = Mesh::grid(vec2(3.0, 1.0), 2, 1).unwrap();
    let (seen, stats) = try_render(Options::default().with_size(5, 1), |cx| {
        let [red, green, blue] = [RED, GREEN, BLUE].map(|color| Sprite::new(add(&mut cx.atlas, solid(2, 1, color))));
        move |canvas| {
            let mut painter = canvas.view(&Camera::default()).sort(Sort::Layer);
            painter.draw(blue.at(vec2(3.0, 0.0)).layer(2));
            painter.draw(green.at(vec2(1.0, 0.0)).layer(1).mesh(&mesh));
            painter.draw(red);
        }
    })
    .unwrap();
    assert_eq!((letters(&seen), stats.draws, stats.sprites), (vec!["RGGBB".to_owned()], 1, 6));
}

#[test]
fn a_rope_follows_its_path_with_the_frame_running_along_it() {
    let mut rope = Mesh::rope(&[Vec2::ZERO, Vec2::X, vec2(2.0, 0.0)], 1.0).unwrap();
    rope.lay_along(&[vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(1.0, 4.0)], 2.0).unwrap();
    let seen =
        paint(2, 4, quarters(), |painter, frame| painter.filter(Filter::Nearest).draw(Sprite::new(frame).mesh(&rope)));
    assert_eq!(letters(&seen), ["BR", "WG", "WG", "WG"]);
    let folded = Mesh::rope(&[Vec2::ZERO, Vec2::ZERO, Vec2::X, Vec2::ZERO], 2.0).unwrap();
    assert!(folded.vertices().all(|(position, _)| position.is_finite()));
}

#[test]
fn a_triangle_of_one_texel_is_drawn_and_one_with_a_nan_is_not() {
    let triangle = |last: Vec2| {
        let corners = [Vec2::ZERO, vec2(8.0, 0.0), last];
        let mesh = Mesh::new(corners.map(|corner| (corner, vec2(0.75, 0.25))), [[0, 1, 2]]).unwrap();
        letters(&paint(2, 1, quarters(), |mut painter, frame| painter.draw(Sprite::new(frame).mesh(&mesh))))
    };
    assert_eq!([vec2(0.0, 8.0), Vec2::NAN, Vec2::INFINITY].map(triangle), [["GG"], [".."], [".."]]);
}

#[test]
fn bad_meshes_are_refused_and_the_largest_is_not() {
    let vertices = CORNERS.map(|corner| (corner, corner));
    assert_refused(Mesh::new(vertices, [[0, 1, 3]]), &["vertex 3", "has 3"]);
    assert_refused(Mesh::new(vertices, std::iter::repeat([0, 1, 2])), &["1048576"]);
    assert_refused(Mesh::grid(Vec2::ONE, 0, 4), &["0x4"]);
    assert_refused(Mesh::grid(Vec2::ONE, u32::MAX, u32::MAX), &["524287"]);
    assert_refused(Mesh::grid(Vec2::ONE, 524_288, 1), &["524287"]);
    assert_eq!(Mesh::grid(Vec2::ONE, 524_287, 1).unwrap().vertices().len(), 1 << 20);
    assert_refused(Mesh::rope(&[Vec2::ZERO], 1.0), &["two points"]);
    assert_refused(Mesh::rope(&CORNERS, 1.0).unwrap().lay_along(&CORNERS[..2], 1.0), &["2 points", "6 vertices"]);
}
