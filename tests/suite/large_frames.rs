//! Frames that the atlas cuts into pieces, shares or moves look like any others.

use kineograph::glam::{IVec2, UVec2, Vec2, Vec4, uvec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, TileLayer};
use kineograph::{
    Camera, Canvas, Color, Context, Effect, Emitter, Filter, FrameId, PassFormat, Rect, RetainedLayer, Sprite,
};

use crate::embedding::Host;
use crate::fast_paths::assert_within;
use crate::layers::frame;
use crate::support::*;

const SIZE: UVec2 = uvec2(2300, 600);
const VIEW: u32 = 96;

/// Every texel differs from its neighbours, so one that is read from the wrong place shows.
pub fn noise(size: UVec2, seed: u64) -> RgbaImage {
    let mut random = Random(seed);
    RgbaImage::from_fn(size.x, size.y, |_, _| (random.below(1 << 32) as u32 | 0xff00_0000).to_le_bytes().into())
}

fn bilinear(image: &RgbaImage, point: Vec2) -> Pixel {
    let corner = (point - 0.5).floor();
    let weight = point - 0.5 - corner;
    let last = UVec2::from(image.dimensions()) - 1;
    let texel = |step: Vec2| {
        let at = (corner + step).as_uvec2().min(last);
        Vec4::from(image[(at.x, at.y)].0.map(f32::from))
    };
    let top = texel(Vec2::ZERO).lerp(texel(Vec2::X), weight.x);
    let bottom = texel(Vec2::Y).lerp(texel(Vec2::ONE), weight.x);
    top.lerp(bottom, weight.y).round().to_array().map(|channel| channel as u8)
}

/// Asserts that what `build` draws is `picture` at the origin, where four pieces meet and at its far corner.
fn assert_shows<F>(way: &str, picture: &RgbaImage, build: impl Fn(&mut Context, FrameId) -> F)
where
    F: Fn(&mut Canvas<'_>, &Camera),
{
    for corner in [vec2(243.0, 500.0), SIZE.as_vec2() - VIEW as f32 / 4.0] {
        let mut camera = Camera::default().with_zoom(4.0);
        camera.position = corner;
        let seen = render(VIEW, VIEW, |cx| {
            let frame = add(&mut cx.atlas, picture.clone());
            let draw = build(cx, frame);
            move |canvas| draw(canvas, &camera)
        });
        let expected = |x, y| bilinear(picture, corner + (uvec2(x, y).as_vec2() + 0.5) / 4.0).into();
        // The device's weights have eight bits, and the quad is thousands of pixels wide.
        assert_within(3, &seen, &RgbaImage::from_fn(VIEW, VIEW, expected), (way, corner));
    }
}

#[test]
fn a_frame_that_is_wider_than_a_page_has_no_seams_however_it_is_drawn() {
    let picture = &noise(SIZE, 1);
    let whole = Rect::at(Vec2::ZERO, SIZE.as_vec2());
    assert_shows("plain", picture, |_, frame| move |canvas, camera| canvas.view(camera).draw(Sprite::new(frame)));
    assert_shows("source", picture, |_, frame| {
        let part = Rect { min: Vec2::splat(100.0), ..whole };
        move |canvas, camera| canvas.view(camera).draw(Sprite::new(frame).source(part).at(part.min))
    });
    assert_shows("layer", picture, |_, frame| {
        let mut layer = RetainedLayer::new();
        layer.insert(Sprite::new(frame), None).unwrap();
        move |canvas, camera| canvas.view(camera).draw(layer.at_time(MS))
    });
    assert_shows("particles", picture, |_, frame| {
        let clip = kineograph::Clip::new([frame], kineograph::Timing::Each(MS)).unwrap();
        let mut emitter = Emitter::new(Effect::new(clip), 1).unwrap();
        emitter.burst(whole.center(), 512);
        move |canvas, camera| canvas.view(camera).draw(&emitter)
    });
    assert_shows("tile", picture, |_, frame| {
        let mut map = Map::default();
        let grid = MapGrid::new(Orientation::Orthogonal, whole.size());
        let mut cells = TileLayer::new(grid, IVec2::ZERO, UVec2::ONE).unwrap();
        cells.set(IVec2::ZERO, &[map.add_tile(frame).into()]).unwrap();
        map.layers.push(Layer::new("a", Content::Tiles(cells)));
        move |canvas, camera| canvas.view(camera).draw(map.at_time(MS))
    });
    let reads = ["companion_color(fragment.point)", "texture_color(1, fragment.point / fragment.size)"];
    for (read, mipmaps) in reads.into_iter().flat_map(|read| [(read, false), (read, true)]) {
        assert_shows(read, picture, |cx, frame| {
            let carrier = sheet([solid(SIZE.x, SIZE.y, RED)]);
            let carrier = cx.atlas.add(if mipmaps { carrier.with_mipmaps() } else { carrier }).unwrap().frames()[0];
            let wgsl = format!("fn shade(fragment: Fragment) -> vec4f {{ return {read}; }}");
            let material = cx.renderer.add_material("read", &wgsl).unwrap();
            cx.atlas.set_companions([carrier], [frame]).unwrap();
            cx.renderer.set_texture(material, 1, frame).unwrap();
            move |canvas, camera| canvas.view(camera).draw(Sprite::new(carrier).material(material))
        });
    }
}

#[test]
fn at_its_own_size_it_has_its_exact_pixels_with_every_filter() {
    let picture = noise(SIZE, 2);
    for filter in [Filter::Linear, Filter::Nearest, Filter::PixelArt] {
        let seen =
            paint(SIZE.x, SIZE.y, picture.clone(), |painter, frame| painter.filter(filter).draw(Sprite::new(frame)));
        assert_within(1, &seen, &picture, filter);
    }
}

#[test]
fn its_mipmap_levels_may_be_in_pieces_too() {
    // Each block of 2x2 texels has one colour, and blocks change slowly, so the half-size picture is known.
    let color = |x: u32, y: u32| [(x.abs_diff(1100) / 5) as u8, (y / 2) as u8, 90, 255].into();
    let picture = RgbaImage::from_fn(4400, 600, |x, y| color(x / 2, y / 2));
    let seen = render(2200, 300, |cx| {
        let frame = cx.atlas.add(sheet([picture]).with_mipmaps()).unwrap().frames()[0];
        move |canvas| canvas.view(&Camera::default()).draw(Sprite::new(frame).scale(0.5))
    });
    assert_within(1, &seen, &RgbaImage::from_fn(2200, 300, color), "half size");
}

#[test]
fn a_picture_whose_row_in_the_table_needs_every_bit_is_found() {
    let seen = render(3, 1, |cx| {
        // Each of these takes 65 rows, so the last begins past row 2,048.
        let strips = (0..33).map(|index| solid(1, 16_384, [index, 255 - index, 0, 255]));
        let frames = cx.atlas.add(sheet(strips)).unwrap().frames().to_vec();
        move |canvas| {
            canvas.background(Color::BLACK);
            let mut painter = canvas.view(&Camera::default());
            // The order of the rows is not that of the frames, so every frame is looked at, 11 to a pixel.
            for (index, frame) in frames.iter().enumerate() {
                let sprite = Sprite::new(*frame).at(vec2((index % 3) as f32, -16_000.0));
                painter.draw(sprite.color(Color::rgb(255, 0, 0)).blend(kineograph::Blend::Add));
            }
        }
    });
    let sum = |first: u8| [(first..33).step_by(3).sum(), 0, 0, 255];
    assert_eq!(pixels(&seen), [sum(0), sum(1), sum(2)]);
}

#[test]
fn frames_keep_their_pixels_as_sheets_come_and_go() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut random = Random(3);
    let mut live = Vec::new();
    for round in 0..40 {
        // The atlas grows to several pages, and then shrinks to a small one. Some sheets are twins.
        if round < 22 {
            let seed = random.below(16);
            let size = [uvec2(40, 30), uvec2(700, 520), uvec2(1100, 1030), uvec2(2100, 300)][seed as usize % 4];
            let pictures = [noise(size, seed), noise(size / 3 + 9, seed + 99)];
            live.push((host.atlas.add(sheet(pictures.clone())).unwrap(), pictures));
        }
        if round >= 22 && live.len() > 1 || round % 6 == 5 {
            host.atlas.remove(&live.swap_remove(random.below(live.len() as u64) as usize).0);
        }
        // The bottom-right corner of each frame, in a grid of cells of 8x8.
        let frames = || live.iter().flat_map(|(handle, pictures)| handle.frames().iter().zip(pictures)).zip(0..);
        let cell = |index: u32| uvec2(index % 12, index / 12) * 8;
        let (seen, _) = frame(&gpu, &mut host, &Camera::default(), |mut painter| {
            for ((id, _), index) in frames() {
                painter.draw(
                    Sprite::new(*id).source(Rect::at(id.size() - 8.0, Vec2::splat(8.0))).at(cell(index).as_vec2()),
                );
            }
        });
        for ((_, picture), index) in frames() {
            for offset in [UVec2::ZERO, UVec2::splat(7)] {
                let texel = UVec2::from(picture.dimensions()) - 8 + offset;
                assert_near(seen[(cell(index) + offset).into()].0, picture[texel.into()].0);
            }
        }
    }
}
