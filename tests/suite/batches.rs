//! What a sprite costs in a batch, and that layouts, sorting and threads keep the picture.

use std::time::Duration;

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{
    Blend, Camera, Color, Effect, Emitter, FrameId, Gpu, Painter, PassFormat, Rect, RetainedLayer, Shape, Sort, Sprite,
    Stats, Text,
};

use crate::embedding::Host;
use crate::fast_paths::{assert_alike, random_picture, soft_picture};
use crate::layers::frame;
use crate::support::*;

const SWAP: &str = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";

/// The cost of a frame like the one before it.
fn steady_cost(draw: impl Fn(&mut Painter<'_>, Sprite)) -> Stats {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let sprite = Sprite::new(add(&mut host.atlas, solid(2, 2, RED)));
    let mut cost = || frame(&gpu, &mut host, &Camera::default(), |mut painter| draw(&mut painter, sprite)).1;
    cost();
    cost()
}

type Style = fn(Sprite) -> Sprite;

/// Each with the size of its record.
const STYLES: [(Style, u64); 9] = [
    (|sprite| sprite.scale(3.0).flip_x(true).blend(Blend::Add), 16),
    (|sprite| sprite.centered().flip_y(true), 16),
    (|sprite| sprite.color(Color::BLACK), 24),
    (|sprite| sprite.centered().angle(1.0).color(Color::BLACK).flip_x(true), 24),
    (|sprite| sprite.transform(kineograph::glam::Affine2::from_angle(1.0)), 24),
    (|sprite| sprite.center(Vec2::X).angle(1.0), 32),
    (|sprite| sprite.scale_xy(vec2(1.0, 2.0)), 32),
    (|sprite| sprite.flash(Color::WHITE), 64),
    (|sprite| sprite.source(Rect::new(0.0, 0.0, 1.0, 1.0)), 64),
];

#[test]
fn a_sprite_uploads_only_what_it_uses() {
    for (index, (style, bytes)) in STYLES.into_iter().enumerate() {
        let alone = steady_cost(|painter, sprite| painter.extend([style(sprite); 100]));
        assert_eq!((alone.uploaded_bytes, alone.draws), (100 * bytes, 1), "style {index}");
        let among_others = steady_cost(|painter, sprite| {
            painter.extend((0..40_000).map(|place| if place == 20_000 { style(sprite) } else { sprite }));
        });
        let share = among_others.uploaded_bytes as f64 / (40_000.0 * 16.0);
        assert!(share < 1.01 && among_others.draws <= 3, "style {index}: {among_others:?}");
    }
}

#[test]
fn sorting_uploads_an_address_for_each_sprite_unless_they_are_in_order() {
    let uploaded = |step: f32| {
        let gpu = gpu();
        let mut host = Host::new(PassFormat::OFFSCREEN);
        let sprite = Sprite::new(add(&mut host.atlas, solid(2, 2, RED)));
        let draw = |painter: Painter<'_>| {
            painter.sort(Sort::LayerThenY).extend((0..1000).map(|index| sprite.at(Vec2::Y * step * index as f32)));
        };
        [(); 2].map(|()| frame(&gpu, &mut host, &Camera::default(), draw).1.uploaded_bytes)[1]
    };
    assert_eq!([uploaded(0.001), uploaded(-0.001)], [16_000, 20_000]);
}

#[test]
fn every_layout_places_a_sprite_as_its_transform_says() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut random = Random(5);
    let mut pictures = sheet([soft_picture(20, 14), soft_picture(9, 31)]);
    pictures.set_pivot(1..2, vec2(2.0, 27.5)).unwrap();
    let frames = host.atlas.add(pictures).unwrap().frames().to_vec();
    for round in 0..24 {
        // Stretches of like sprites, some long enough to change the layout both ways.
        let mut sprites = Vec::new();
        for _ in 0..6 {
            let anchor = random.below(3);
            let angle = random.pick(&[0.0, 0.0, 0.7, -40.0, 2.9e6, 1e12]);
            let stretch = random.pick(&[1.0, 1.0, 1.0, 1.5]);
            let color = random.pick(&[Color::WHITE, Color::hex(0x80ff40)]);
            let hidden = random.pick(&[0, 0, 700]);
            sprites.extend((0..2 + hidden).map(|index| {
                let position = if index < hidden {
                    Vec2::splat(-500.0)
                } else {
                    vec2(random.between(0.0, 128.0), random.between(0.0, 96.0))
                };
                let shown = random.pick(&frames);
                let sprite = Sprite::new(shown).at(position).angle(angle * random.between(0.5, 1.0)).color(color);
                let sprite = sprite.scale_xy(vec2(stretch, 1.0) * random.pick(&[1.0, 1.7, -1.2]));
                let sprite = sprite.flip_x(random.below(2) == 0).flip_y(random.below(2) == 0);
                ([sprite, sprite.centered(), sprite.center(vec2(3.0, -4.0))][anchor as usize], color, shown)
            }));
        }
        let flash = Color::rgba(0, 0, 255, if round % 4 == 0 { 99 } else { 0 });
        let mut draw = |place: &dyn Fn(Sprite, Color, FrameId) -> Sprite| {
            let placed = sprites.iter().map(|&(sprite, color, shown)| place(sprite, color, shown).flash(flash));
            frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.extend(placed)).0
        };
        // A corner at the origin and a transform that is all but imperceptibly skewed take the general layout.
        let general = |sprite: Sprite, color, shown| {
            let mut transform = sprite.world_from_frame();
            transform.matrix2.y_axis *= 1.0 + f32::EPSILON * 2.0;
            Sprite::new(shown).center(Vec2::ZERO).transform(transform).color(color)
        };
        assert_alike(&draw(&|sprite, _, _| sprite), &draw(&general), round);
    }
}

#[test]
fn an_old_id_turns_about_the_new_middle_after_its_frame_is_resized() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut handle = host.atlas.add(sheet([solid(8, 8, RED)])).unwrap();
    let old = Sprite::new(handle.frames()[0]).at(Vec2::splat(50.0)).angle(1.0);
    host.atlas.replace(&mut handle, sheet([soft_picture(30, 30)])).unwrap();
    let mut draw = |sprite| frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(sprite)).0;
    assert_alike(&draw(old.centered()), &draw(old.center(Vec2::splat(15.0))), "resized");
}

#[derive(Clone, Copy)]
enum Item {
    Sprite(Sprite),
    Circle(Vec2, i16),
    Label(Vec2, i16),
}

impl kineograph::Draw for Item {
    fn draw(self, painter: &mut Painter<'_>) {
        match self {
            Self::Sprite(sprite) => painter.draw(sprite),
            Self::Circle(center, layer) => painter.draw(Shape::circle(center, 4.0).layer(layer)),
            Self::Label(corner, layer) => painter.draw(Text::new(corner.x as i32).at(corner).layer(layer)),
        }
    }
}

/// Items of every kind, with their sort keys. One in `rarity` is not a plain sprite.
fn mixture(host: &mut Host, seed: u64, count: usize, rarity: u64, layers: &[i16]) -> Vec<(Item, i16, f32)> {
    let mut random = Random(seed);
    let frames: Vec<FrameId> = (0..4).map(|_| add(&mut host.atlas, random_picture(&mut random))).collect();
    let material = host.renderer.add_material("swap", SWAP).unwrap();
    let item = |_| {
        // Whole numbers make many keys equal.
        let position = vec2(random.between(-20.0, 128.0), random.between(-20.0, 96.0)).floor();
        let layer = random.pick(layers);
        let sprite = Sprite::new(random.pick(&frames)).at(position).layer(layer);
        let item = match random.below(8 * rarity) {
            0 => Item::Circle(position, layer),
            1 => Item::Label(position, layer),
            2 => Item::Sprite(sprite.blend(Blend::Multiply)),
            3 => Item::Sprite(sprite.material(material)),
            4 => Item::Sprite(sprite.flash(Color::rgba(255, 0, 0, 128))),
            5 => Item::Sprite(sprite.centered().angle(1.0)),
            6 => Item::Sprite(sprite.scale_xy(vec2(2.0, 1.0))),
            _ => Item::Sprite(sprite),
        };
        (item, layer, position.y)
    };
    (0..count).map(item).collect()
}

fn picture(gpu: &Gpu, host: &mut Host, sort: Sort, draw: impl FnOnce(&mut Painter<'_>)) -> RgbaImage {
    frame(gpu, host, &Camera::default(), |painter| draw(&mut painter.sort(sort))).0
}

#[test]
fn a_sorted_mixture_looks_as_if_it_had_been_drawn_in_order() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let cases: [(usize, u64, &[i16]); 4] =
        [(40, 1, &[0]), (3000, 1, &[0, 1, -1]), (3000, 90, &[0]), (2000, 9, &[i16::MIN, 5, i16::MAX])];
    for (seed, (count, rarity, layers)) in (0..).zip(cases) {
        let items = mixture(&mut host, seed, count, rarity, layers);
        for sort in [Sort::Layer, Sort::LayerThenY] {
            let mut ordered = items.clone();
            ordered.sort_by_key(|&(_, layer, y)| (layer, if sort == Sort::Layer { 0 } else { y as i32 }));
            let sorted = picture(&gpu, &mut host, sort, |painter| painter.extend(items.iter().map(|item| item.0)));
            let expected =
                picture(&gpu, &mut host, Sort::None, |painter| painter.extend(ordered.iter().map(|item| item.0)));
            assert_alike(&sorted, &expected, (seed, sort));
        }
    }
}

#[test]
fn parts_filled_on_threads_are_joined_in_their_order() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut layer = RetainedLayer::new();
    let items: Vec<Item> = mixture(&mut host, 7, 701, 1, &[0, 0, 2]).into_iter().map(|item| item.0).collect();
    let clip = host.atlas.add(sheet([soft_picture(6, 6)])).unwrap().clip("all").unwrap();
    layer.insert(Sprite::new(clip.frames()[0]).scale(9.0), None).unwrap();
    let mut emitter = Emitter::new(Effect::new(clip).speed(0.0..=30.0).layer(2), 1).unwrap();
    emitter.burst(vec2(90.0, 60.0), 600);
    emitter.advance(MS * 900);
    let fill = |painter: &mut Painter<'_>, index: usize| {
        painter.extend(items[index * 100..][..[100, 0, 33, 100, 71, 100, 101][index]].iter().copied());
        match index {
            2 => painter.draw(layer.at_time(Duration::ZERO).layer(2)),
            5 => painter.draw(&emitter),
            _ => {}
        }
    };
    // The batch is reused, so blocks of memory change hands between the rounds.
    for sort in [Sort::None, Sort::LayerThenY, Sort::Layer, Sort::None] {
        let split = picture(&gpu, &mut host, sort, |painter| {
            fill(painter, 0);
            painter.split(3, |parts| {
                let [first, second, third] = parts else { panic!("{} parts", parts.len()) };
                std::thread::scope(|scope| {
                    scope.spawn(|| {
                        third.split(2, |inner| {
                            for index in [1, 0] {
                                fill(&mut inner[index], 3 + index);
                            }
                        });
                    });
                    scope.spawn(|| fill(second, 2));
                    fill(first, 1);
                });
            });
            painter.split(0, |_| {});
            painter.split(1, |parts| fill(&mut parts[0], 5));
            fill(painter, 6);
        });
        let whole = picture(&gpu, &mut host, sort, |painter| {
            for index in 0..7 {
                fill(painter, index);
            }
        });
        assert_alike(&split, &whole, sort);
    }
}

#[test]
fn records_on_both_sides_of_a_chunks_end_are_drawn_in_order() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let white = Sprite::new(add(&mut host.atlas, solid(1, 1, WHITE)));
    let [red, green] = [0xff0000, 0x00ff00].map(Color::hex);
    // Flashes take 64 bytes, so a chunk of 32 MiB ends within the hundred that follow these, and within a record.
    let hidden = white.at(Vec2::NEG_ONE).flash(red);
    let shown =
        (0..100).flat_map(|x| [white.flash(red), white.color(green)].map(|sprite| sprite.at(Vec2::X * x as f32)));
    for sort in [Sort::None, Sort::LayerThenY] {
        let seen = picture(&gpu, &mut host, sort, |painter| {
            painter.draw(white.at(vec2(100.0, 0.0)).color(green).layer(1));
            painter.extend(std::iter::repeat_n(hidden, (1 << 19) - 70));
            painter.split(1, |parts| parts[0].extend(shown.clone()));
            painter.draw(white.at(vec2(100.0, 0.0)));
        });
        assert_eq!(letters(&seen)[0][..102], "G".repeat(100) + if sort == Sort::None { "W." } else { "G." });
    }
}

#[test]
fn stats_say_what_broke_the_batch() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut layer = RetainedLayer::new();
    let sprite = Sprite::new(add(&mut host.atlas, solid(1, 1, RED)));
    let target = host.atlas.add_target(TargetSize::Fixed(1, 1), TargetFormat::Rgba8).unwrap();
    let material = host.renderer.add_material("swap", SWAP).unwrap();
    layer.insert(sprite, None).unwrap();
    let mut breaks_by = |odd_one: &dyn Fn(&mut Painter<'_>)| {
        let (_, Stats { draws, breaks, .. }) = frame(&gpu, &mut host, &Camera::default(), |mut painter| {
            painter.extend(std::iter::repeat_n(sprite, 5000));
            odd_one(&mut painter);
        });
        assert_eq!(draws, 2);
        [breaks.layer_or_emitter, breaks.texture, breaks.material, breaks.blend, breaks.shader, breaks.size]
    };
    assert_eq!(breaks_by(&|painter| painter.draw(layer.at_time(MS))), [1, 0, 0, 0, 0, 0]);
    assert_eq!(breaks_by(&|painter| painter.draw(Sprite::new(target.frame()))), [0, 1, 0, 0, 0, 0]);
    assert_eq!(breaks_by(&|painter| painter.draw(sprite.material(material))), [0, 0, 1, 0, 0, 0]);
    assert_eq!(breaks_by(&|painter| painter.draw(sprite.blend(Blend::Screen))), [0, 0, 0, 1, 0, 0]);
    assert_eq!(breaks_by(&|painter| painter.draw(sprite.flash(Color::WHITE))), [0, 0, 0, 0, 1, 0]);
    assert_eq!(breaks_by(&|painter| painter.draw(sprite.color(Color::BLACK))), [0, 0, 0, 0, 0, 1]);
}
