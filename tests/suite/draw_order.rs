//! Joining draw calls keeps the picture, and saves what it should.

use kineograph::draw::Style;
use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Blend, Camera, Canvas, Color, Context, FrameId, MaterialId, Mesh, Options, Painter, PassFormat, Rect,
    RetainedLayer, Shape, Sort, Sprite, TargetFormat, TargetId, TargetSize, Text,
};

use crate::embedding::Host;
use crate::fast_paths::{assert_alike, random_picture};
use crate::layers::frame;
use crate::support::*;

const SWAP: &str = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";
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
            0 => painter.draw(self.layer.at_time(MS).offset(position).layer(0).sort_key(position.y)),
            1..10 => painter.draw(Shape::circle(position, 7.0).color(color).blend(blend)),
            10..20 => {
                painter.draw(Shape::line(position - 12.0, position + 12.0, 2.0).color(color).sort_key(position.y));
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

/// Places 2,000 sprites at random on a screen of 1280x720, and sorts them by y. Every other one has a material, and
/// `paint` is given the rest with a second material.
fn two_states(side: u32, offset: Vec2, paint: fn(Sprite, MaterialId) -> Sprite) -> (Vec<Vec2>, kineograph::Stats) {
    let mut random = Random(1);
    let places: Vec<Vec2> = (0..2000).map(|_| vec2(random.between(0.0, 1280.0), random.between(0.0, 720.0))).collect();
    let scene = try_render(Options::default().with_size(1280, 720), |cx| {
        let sprite = Sprite::new(add(&mut cx.atlas, solid(side, side, RED)));
        let materials = [SWAP, BOX].map(|wgsl| cx.renderer.add_material("test", wgsl).unwrap());
        let sprites = [sprite.material(materials[0]), paint(sprite, materials[1])];
        let sprites: Vec<Sprite> = (0..2000).map(|index| sprites[index % 2].at(places[index] + offset)).collect();
        move |canvas| canvas.view(&Camera::default()).sort(Sort::LayerThenY).extend(sprites.iter().copied())
    });
    let stats = scene.unwrap().1;
    (places, stats)
}

/// The fewest draw calls that keep the order: the longest chain of overlapping sprites whose states alternate.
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
fn two_blend_modes_take_close_to_the_fewest_draw_calls_that_keep_the_order() {
    for side in [8, 16, 32] {
        let (places, stats) = two_states(side, Vec2::ZERO, |sprite, _| sprite.blend(Blend::Multiply));
        let fewest = fewest_draws(&places, side);
        println!("{side} pixels: {} draw calls, and {fewest} at the least", stats.draws);
        assert!((fewest..=fewest * 5 / 4 + 2).contains(&stats.draws), "{side}: {stats:?} for {fewest}");
    }
}

#[test]
fn two_materials_share_a_draw_call_however_much_they_overlap() {
    for side in [8, 16, 32, 100] {
        assert_eq!(two_states(side, Vec2::ZERO, Sprite::material).1.draws, 1, "{side}");
        assert_eq!(two_states(side, Vec2::ZERO, |sprite, _| sprite).1.draws, 1, "{side}");
    }
}

/// Materials that declare the same names, with uniforms of the same type or another.
const RIVALS: [&str; 6] = [
    "@group(2) @binding(0) var<uniform> tint: vec4f; fn shade(fragment: Fragment) -> vec4f { return fragment.color * tint; }",
    "struct color { color: vec2f, size: f32 } // A uniform that needs padding.
    @binding(0) @group(2) var<uniform> tint: color;
    fn mixed(color: vec3f) -> vec3f { return mix(color, tint.color.xyx, tint.size); }
    fn shade(fragment: Fragment) -> vec4f { return vec4f(mixed(fragment.color.rgb), fragment.color.a); }",
    "const size = 3.0; var<private> tint: f32; fn companion_color(x: f32) -> f32 { tint += x; return tint; }
    fn shade(fragment: Fragment) -> vec4f { return vec4f(companion_color(size / fragment.size.x), fwidth(fragment.point) / 4.0, 0.9); }",
    "fn shade(fragment: Fragment) -> vec4f { if fragment.point.x < 4.0 { discard; } return fragment.parameters; }",
    "fn shade(fragment: Fragment) -> vec4f { return texture_color(0, fragment.point / fragment.size); }",
    "diagnostic(off, derivative_uniformity); diagnostic(off, a.b); fn shade(fragment: Fragment) -> vec4f { return fragment.color.gbra; }",
];

#[test]
fn materials_that_share_a_draw_call_keep_their_own_names_uniforms_and_textures() {
    // Each case is the rivals that it adds, and whether they can all share a draw call.
    let cases: [(&[usize], bool); 6] = [
        (&[0, 1, 2], true),
        (&[0, 1, 2, 3, 4, 0, 1, 2], true),
        (&[4, 0, 4], false),
        (&[0, 5, 1], false),
        (&[0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2], false),
        (&[3], true),
    ];
    for (rivals, can_share) in cases {
        let [together, apart] = [300, 1].map(|per_view| {
            let scene = try_render(Options::default().with_size(120, 90), |cx| {
                let mut random = Random(9);
                let sprite = Sprite::new(add(&mut cx.atlas, random_picture(&mut random)));
                let mut sprites = vec![sprite, sprite.blend(Blend::Add)];
                for &rival in rivals {
                    let material = cx.renderer.add_material("rival", RIVALS[rival]).unwrap();
                    if rival < 2 {
                        cx.renderer.set_uniforms(material, &[(); 4].map(|()| random.between(0.2, 1.0))).unwrap();
                    }
                    cx.renderer.set_texture(material, 0, add(&mut cx.atlas, random_picture(&mut random))).unwrap();
                    sprites.push(sprite.material(material));
                }
                let mut placed =
                    |_| random.pick(&sprites).at(vec2(random.between(0.0, 110.0), random.between(0.0, 80.0)));
                let sprites: Vec<Sprite> = (0..300).map(&mut placed).collect();
                move |canvas| {
                    for group in sprites.chunks(per_view) {
                        let mut painter = canvas.view(&Camera::default());
                        for sprite in group {
                            painter.draw_styled(*sprite, Style::new().parameters([0.9, 0.1, 0.6, 0.7]));
                        }
                    }
                }
            });
            scene.unwrap()
        });
        assert_alike(&together.0, &apart.0, rivals);
        assert_eq!(together.1.draws == 1, can_share, "{rivals:?}: {:?}", together.1);
    }
}

#[test]
fn a_family_follows_its_members_as_they_change_come_and_go() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let white = Sprite::new(add(&mut host.atlas, solid(2, 1, WHITE)));
    let tinted = |host: &mut Host, tint: [f32; 4]| {
        let material = host.renderer.add_material("tint", RIVALS[0]).unwrap();
        host.renderer.set_uniforms(material, &tint).unwrap();
        material
    };
    // Each sprite covers half of the one before, so their order must be kept.
    let row = |host: &mut Host, materials: [MaterialId; 2]| {
        let sprites = (0..6).map(|x| white.at(Vec2::X * x as f32).material(materials[x % 2]));
        let (image, stats) = frame(&gpu, host, &Camera::default(), |mut painter| painter.extend(sprites));
        (letters(&image)[0][..7].to_owned(), stats.draws)
    };
    let red = tinted(&mut host, [1.0, 0.0, 0.0, 1.0]);
    let other = tinted(&mut host, [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(row(&mut host, [red, other]), ("RGRGRGG".to_owned(), 1));
    host.renderer.set_uniforms(other, &[1.0_f32; 4]).unwrap();
    assert_eq!(row(&mut host, [red, other]), ("RWRWRWW".to_owned(), 1));
    host.renderer.remove_material(red);
    assert_eq!(row(&mut host, [red, other]), (".WWWWWW".to_owned(), 3));
    let blue = tinted(&mut host, [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(row(&mut host, [blue, other]), ("BWBWBWW".to_owned(), 1));

    // A program that precompiles does not drop a frame for a new family, and has it after precompiling again.
    let precompile =
        |host: &mut Host| host.renderer.precompile(&gpu.device, &gpu.queue, PassFormat::OFFSCREEN, &[]).unwrap();
    precompile(&mut host);
    tinted(&mut host, [0.0; 4]);
    assert_eq!(row(&mut host, [blue, other]), ("BWBWBWW".to_owned(), 6));
    precompile(&mut host);
    assert_eq!(row(&mut host, [blue, other]), ("BWBWBWW".to_owned(), 1));
}

#[test]
fn sorted_sprites_that_are_off_screen_cost_nothing() {
    assert_eq!(two_states(32, Vec2::X * 1300.0, Sprite::material).1, kineograph::Stats::default());
}
