//! Every kind of drawable takes every part of a paint, and a style.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::image::ImageFormat;
use kineograph::rig::{Attachment, Bone, Motion, Rig, Slot};
use kineograph::{
    Blend, Camera, Clip, Color, Context, Draw, Effect, Emitter, MaterialId, Painter, Puppet, Rect, RetainedLayer,
    Shape, Sort, Sprite, Style, Timing, decode,
};

use crate::files::encoded;
use crate::support::*;

const GROUND: Pixel = [100, 100, 100, 255];
const INK: Pixel = [200, 100, 50, 255];
const SIDE: f32 = 8.0;

const MAP: &str = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" name="ink" tilewidth="8" tileheight="8" tilecount="1" columns="1">
        <image source="ink.png" width="8" height="8"/>
    </tileset>
    <layer name="ink" width="1" height="1"><data encoding="csv">1</data></layer>
</map>"#;

const SWAP: &str = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";

#[derive(Clone, Copy, Debug)]
enum Kind {
    Sprite,
    Layer,
    Map,
    Puppet,
    /// Few are drawn as sprites, and many by their own shader.
    Particles(usize),
}

const KINDS: [Kind; 6] = [Kind::Sprite, Kind::Layer, Kind::Map, Kind::Puppet, Kind::Particles(1), Kind::Particles(600)];

#[derive(Clone, Copy, Debug)]
struct Paint {
    color: Color,
    flash: Color,
    blend: Blend,
    has_material: bool,
    layer: i16,
    sort_key: f32,
    style: Option<Style>,
}

const PLAIN: Paint = Paint {
    color: Color::WHITE,
    flash: Color::TRANSPARENT,
    blend: Blend::Alpha,
    has_material: false,
    layer: 0,
    sort_key: 100.0,
    style: None,
};

macro_rules! painted {
    ($item:expr, $paint:expr, $material:expr) => {{
        let Paint { color, flash, blend, layer, sort_key, .. } = $paint;
        let item = $item.color(color).flash(flash).blend(blend).layer(layer).sort_key(sort_key);
        match $material {
            Some(material) => item.material(material),
            None => item,
        }
    }};
}

fn draw(painter: &mut Painter<'_>, item: impl Draw, paint: Paint) {
    match paint.style {
        Some(style) => painter.draw_styled(item, style),
        None => painter.draw(item),
    }
}

/// A square of ink that covers the image.
fn build(cx: &mut Context, kind: Kind, paint: Paint) -> Box<dyn Fn(&mut Painter<'_>)> {
    let frame = add(&mut cx.atlas, solid(8, 8, INK));
    let material: Option<MaterialId> = paint.has_material.then(|| cx.renderer.add_material("swap", SWAP).unwrap());
    match kind {
        Kind::Sprite => Box::new(move |painter| draw(painter, painted!(Sprite::new(frame), paint, material), paint)),
        Kind::Layer => {
            let mut layer = RetainedLayer::new();
            layer.insert(Sprite::new(frame), None).unwrap();
            Box::new(move |painter| draw(painter, painted!(layer.at_time(Duration::ZERO), paint, material), paint))
        }
        Kind::Map => {
            let tiles = encoded(solid(8, 8, INK), ImageFormat::Png);
            let sheet = decode(&[("ink.tmx", MAP.as_bytes()), ("ink.png", &tiles)]).unwrap();
            let map = cx.atlas.add(sheet).unwrap().map().unwrap();
            Box::new(move |painter| draw(painter, painted!(map.at_time(Duration::ZERO), paint, material), paint))
        }
        Kind::Puppet => {
            let rig = Rig::new()
                .bone(Bone::new("root").at(Vec2::splat(SIDE / 2.0)))
                .slot(Slot::new("ink", "root").attach("ink", Attachment::frame(frame).center(Vec2::splat(SIDE / 2.0))))
                .motion(Motion::new("rest", 1, Timing::Rate(1.0)));
            let mut puppet = Puppet::new(rig.build().unwrap());
            puppet.color = paint.color;
            puppet.flash = paint.flash;
            puppet.blend = paint.blend;
            puppet.material = material;
            puppet.layer = paint.layer;
            puppet.sort_key = Some(paint.sort_key);
            Box::new(move |painter| draw(painter, &puppet, paint))
        }
        Kind::Particles(count) => {
            let effect = Effect::new(Clip::new([frame], Timing::Rate(1.0)).unwrap());
            let mut emitter = Emitter::new(painted!(effect, paint, material), 1).unwrap();
            emitter.burst(Vec2::splat(SIDE / 2.0), 1);
            emitter.burst(vec2(1000.0, 0.0), count - 1);
            Box::new(move |painter| draw(painter, &emitter, paint))
        }
    }
}

/// Draws the ground, whose y is 4, and then the ink. Returns the pixel in the middle.
fn seen(kind: Kind, paint: Paint, sort: Sort) -> Pixel {
    let image = render(8, 8, |cx| {
        let draw_ink = build(cx, kind, paint);
        move |canvas| {
            let mut painter = canvas.view(&Camera::default()).sort(sort);
            painter.draw(Shape::rect(Rect::new(0.0, 0.0, SIDE, SIDE)).color(Color::hex(0x646464)));
            draw_ink(&mut painter);
        }
    });
    image[(4, 4)].0
}

#[test]
fn each_colours_and_blends_alike() {
    let half_red = Color::rgba(128, 255, 255, 255);
    let tinting = Style::new().gradient((Vec2::ZERO, half_red), (Vec2::X, half_red));
    let cases = [
        (PLAIN, INK),
        (Paint { color: half_red, ..PLAIN }, [100, 100, 50, 255]),
        // A fifth of the way to white.
        (Paint { flash: Color::rgba(255, 255, 255, 51), ..PLAIN }, [211, 131, 91, 255]),
        (Paint { blend: Blend::Add, ..PLAIN }, [255, 200, 150, 255]),
        (Paint { blend: Blend::Multiply, ..PLAIN }, [78, 39, 20, 255]),
        (Paint { has_material: true, ..PLAIN }, [50, 100, 200, 255]),
        (Paint { style: Some(tinting), ..PLAIN }, [100, 100, 50, 255]),
    ];
    for kind in KINDS {
        for (paint, expected) in cases {
            let seen = seen(kind, paint, Sort::None);
            assert!(distance(seen, expected) <= 1, "{kind:?} with {paint:?} is {seen:?}, not {expected:?}");
        }
    }
}

#[test]
fn each_sorts_by_its_layer_and_then_its_key() {
    for kind in KINDS {
        for (layer, sort_key, expected) in [(0, 5.0, INK), (0, 3.0, GROUND), (1, 3.0, INK), (-1, 5.0, GROUND)] {
            let paint = Paint { layer, sort_key, ..PLAIN };
            assert_eq!(seen(kind, paint, Sort::LayerThenY), expected, "{kind:?} in layer {layer} at {sort_key}");
        }
    }
}
