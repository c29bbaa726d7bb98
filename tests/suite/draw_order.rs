//! Joining draw calls keeps the picture, and saves what it should.

use kineograph::draw::Style;
use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Blend, Camera, Canvas, Color, Context, FrameId, MaterialId, Mesh, Options, Painter, Rect, RetainedLayer, Shape,
    Sort, Sprite, TargetFormat, TargetId, TargetSize, Text,
};

use crate::fast_paths::{assert_alike, random_picture};
use crate::support::*;

pub const SWAP: &str = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";
/// It colours the whole quad, with any margin.
const BOX: &str = "fn shade(fragment: Fragment) -> vec4f { return vec4f(fract(fragment.point / 9.0), 0.5, 0.8); }";

/// What random things are made of.
pub struct Kit {
    frames: Vec<FrameId>,
    materials: [MaterialId; 2],
    target: TargetId,
    mesh: Mesh,
    layer: RetainedLayer,
}

impl Kit {
    pub fn new(cx: &mut Context, random: &mut Random) -> Self {
        let mut frames = cx.atlas.add(sheet((0..4).map(|_| random_picture(random)))).unwrap().frames().to_vec();
        frames.extend(cx.atlas.add(sheet([random_picture(random)]).with_mipmaps()).unwrap().frames());
        // An old id, which now draws a larger picture than it says.
        let mut replaced = cx.atlas.add(sheet([solid(3, 3, RED)])).unwrap();
        frames.push(replaced.frames()[0]);
        cx.atlas.replace(&mut replaced, sheet([random_picture(random)])).unwrap();
        let mut layer = RetainedLayer::new();
        layer.insert(Sprite::new(frames[0]), None).unwrap();
        Self {
            frames,
            materials: [SWAP, BOX].map(|wgsl| cx.renderer.add_material("test", wgsl).unwrap()),
            target: cx.atlas.add_target(TargetSize::Fixed(20, 12), TargetFormat::Rgba8).unwrap(),
            mesh: Mesh::grid(vec2(30.0, 20.0), 2, 2).unwrap(),
            layer,
        }
    }

    pub fn fill_target(&self, canvas: &mut Canvas<'_>) {
        canvas.view_into(self.target, Some(Color::hex(0xc04080)), &Camera::default());
    }

    /// Draws the thing that `seed` stands for, at `position`. It sorts as one, by the y of that.
    pub fn draw(&self, painter: &mut Painter<'_>, seed: u64, position: Vec2) {
        let mut random = Random(seed);
        let frame = if random.below(9) == 0 { self.target.frame() } else { random.pick(&self.frames) };
        let blend =
            random.pick(&[Blend::Alpha, Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Screen, Blend::Opaque]);
        let angle = random.pick(&[0.0, 0.0, 0.8, 2.5]);
        let scale = Vec2::splat(random.pick(&[1.0, 0.4, -1.3])) * random.pick(&[Vec2::ONE, Vec2::ONE, vec2(1.5, 0.6)]);
        let sprite = Sprite::new(frame).at(position).angle(angle).scale_xy(scale).flip_x(random.below(2) == 0);
        let mut sprite = random.pick(&[sprite, sprite.centered(), sprite.center(vec2(-25.0, 40.0))]).blend(blend);
        if random.below(2) == 0 {
            sprite = sprite.material(random.pick(&self.materials));
        }
        let color = Color::hex(random.below(1 << 24) as u32);
        match random.below(120) {
            0 => painter.draw(self.layer.at_time(MS).offset(position).sort_key(position.y)),
            1..10 => painter.draw(Shape::circle(position, 7.0).color(color).blend(blend)),
            10..20 => {
                painter.draw(Shape::line(position - 12.0, position + 12.0, 2.0).color(color).sort_key(position.y))
            }
            20..30 => painter.draw(Text::new("one\ntwo three").at(position).color(color).blend(blend)),
            30..40 => painter.draw(sprite.source(Rect::new(1.0, 1.0, 2.0, 2.0)).scale(8.0)),
            40..50 => painter.draw(sprite.mesh(&self.mesh)),
            50..60 => painter.draw_styled(sprite.material(self.materials[1]), Style::new().margin(9.0)),
            60..70 => painter.draw(sprite.flash(color)),
            _ => painter.draw(sprite),
        }
    }
}

#[test]
fn a_random_scene_looks_as_if_each_thing_had_a_draw_call_of_its_own() {
    for seed in 0..12 {
        let mut random = Random(seed);
        let sort = [Sort::None, Sort::LayerThenY][seed as usize % 2];
        let camera =
            Camera::default().with_angle(random.pick(&[0.0, 0.0, 0.3])).with_zoom(random.pick(&[1.0, 0.7, 1.6]));
        let snaps = seed % 3 == 0;
        let mut thing = || (random.below(1 << 40), vec2(random.between(-30.0, 350.0), random.between(-30.0, 270.0)));
        let things: Vec<(u64, Vec2)> = (0..[60, 200, 500][seed as usize / 4]).map(|_| thing()).collect();
        let mut ordered = things.clone();
        if sort != Sort::None {
            ordered.sort_by(|one, other| one.1.y.total_cmp(&other.1.y));
        }
        let [joined, apart] = [(things.len(), &things), (1, &ordered)].map(|(per_view, things)| {
            let scene = try_render(Options::default().with_size(320, 240), |cx| {
                let kit = Kit::new(cx, &mut Random(seed));
                move |canvas| {
                    canvas.background(Color::hex(0x607080));
                    kit.fill_target(canvas);
                    for group in things.chunks(per_view) {
                        let painter = canvas.view(&camera).sort(sort);
                        let mut painter = if snaps { painter.snap_to_pixels() } else { painter };
                        for &(seed, position) in group {
                            kit.draw(&mut painter, seed, position);
                        }
                    }
                }
            });
            scene.unwrap()
        });
        assert_alike(&joined.0, &apart.0, seed);
        assert!(joined.1.draws * 3 < apart.1.draws * 2, "{seed}: {:?} against {:?}", joined.1, apart.1);
    }
}

/// Places 2,000 sprites of two materials in turn, at random on a screen of 1280x720, and sorts them by y.
fn two_materials(side: u32, offset: Vec2) -> (Vec<Vec2>, kineograph::Stats) {
    let mut random = Random(1);
    let places: Vec<Vec2> = (0..2000).map(|_| vec2(random.between(0.0, 1280.0), random.between(0.0, 720.0))).collect();
    let scene = try_render(Options::default().with_size(1280, 720), |cx| {
        let sprite = Sprite::new(add(&mut cx.atlas, solid(side, side, RED)));
        let materials = [SWAP, BOX].map(|wgsl| cx.renderer.add_material("test", wgsl).unwrap());
        let places = places.iter().zip(materials.into_iter().cycle());
        let sprites: Vec<Sprite> =
            places.map(|(place, material)| sprite.at(*place + offset).material(material)).collect();
        move |canvas| canvas.view(&Camera::default()).sort(Sort::LayerThenY).extend(sprites.iter().copied())
    });
    let stats = scene.unwrap().1;
    (places, stats)
}

/// The fewest draw calls that keep the order: the longest chain of overlapping sprites whose materials alternate.
fn fewest_draws(places: &[Vec2], side: u32) -> u32 {
    let mut order: Vec<usize> = (0..places.len()).collect();
    order.sort_by(|&one, &other| places[one].y.total_cmp(&places[other].y));
    let mut calls = vec![0; places.len()];
    for (rank, &sprite) in order.iter().enumerate() {
        let under =
            order[..rank].iter().filter(|&&other| (places[other] - places[sprite]).abs().max_element() < side as f32);
        calls[sprite] = under.map(|&other| calls[other] + u32::from(other % 2 != sprite % 2)).max().unwrap_or(1);
    }
    calls.into_iter().max().unwrap()
}

#[test]
fn two_materials_take_close_to_the_fewest_draw_calls_that_keep_the_order() {
    for side in [8, 16, 24, 32, 48] {
        let (places, stats) = two_materials(side, Vec2::ZERO);
        let fewest = fewest_draws(&places, side);
        println!("{side} pixels: {} draw calls, and {fewest} at the least", stats.draws);
        assert!(stats.draws <= fewest * 5 / 4 + 2, "{side}: {stats:?} for {fewest}");
        assert!(side > 32 || stats.draws <= 50, "{side}: {stats:?}");
    }
}

#[test]
fn sorted_sprites_that_are_off_screen_cost_nothing() {
    assert_eq!(two_materials(32, Vec2::X * 1300.0).1, kineograph::Stats::default());
}
