//! A million critters in a retained layer, in a world that is far larger than the screen. The vertex shader moves them.

use std::f32::consts::TAU;
use std::time::Duration;

use kineograph::draw::{Ease, EaseCurve, Tween};
use kineograph::glam::{Vec2, vec2};
use kineograph::gpu::DrawKind;
use kineograph::{Clip, Color, Context, Loop, MaterialId, Painter, Result, RetainedLayer, Sort, Sprite};

use crate::scenes::shared::assets::WING_COLORS;
use crate::scenes::shared::{Rng, phase};

pub const WORLD_SPRITES: usize = 1_000_000;
pub const WORLD_SIDE: f32 = 30_000.0;

const SECOND: Duration = Duration::from_secs(1);
const TIME_PER_LOOK: Duration = Duration::from_secs(4);
const SEPIA: &str = "fn shade(fragment: Fragment) -> vec4f {
    let light = dot(fragment.color.rgb, vec3f(0.3, 0.6, 0.1));
    return vec4f(light * vec3f(1.3, 1.1, 0.8), fragment.color.a);
}";

#[derive(Clone, Copy)]
enum Look {
    Plain,
    Shadowed,
    Flashed,
    Sepia,
}

pub struct World {
    layer: RetainedLayer,
    sepia: MaterialId,
}

/// How a butterfly, a bird and a bee move when they face right (1) or left (-1).
fn tweens(kind: usize, facing: f32) -> [Tween; 3] {
    let sine = Ease::InOut(EaseCurve::Sine);
    let way = Vec2::X * facing;
    let sway = |reach: Vec2, duration| Tween::offset(-reach, reach, duration).ease(sine).ping_pong();
    match kind {
        0 => [
            sway(vec2(4.0, 10.0), SECOND * 2),
            Tween::angle(-0.4, 0.4, SECOND).ease(sine).ping_pong(),
            Tween::color(Color::WHITE, Color::hex(0xa0a0ff), SECOND * 3).ping_pong(),
        ],
        // The bird fades out just as its offset loops back to the start.
        1 => [
            Tween::offset(way * -60.0, way * 60.0, SECOND * 4).looping(),
            sway(Vec2::Y * 5.0, SECOND),
            Tween::alpha(0.0, 3.0, SECOND * 2).ping_pong(),
        ],
        _ => [
            sway(way * 12.0, SECOND),
            sway(Vec2::Y * 6.0, SECOND / 2),
            Tween::scale(Vec2::splat(0.7), Vec2::splat(1.2), SECOND * 2)
                .ease(Ease::Out(EaseCurve::Elastic))
                .ping_pong(),
        ],
    }
}

impl World {
    pub fn new(cx: &mut Context, clips: &[Clip; 3], mut rng: Rng) -> Result<Self> {
        cx.precompile(&[DrawKind::RetainedLayers]);
        let mut layer = RetainedLayer::new();
        for _ in 0..WORLD_SPRITES {
            let kind = rng.pick(&[0, 0, 1, 2]);
            let facing = rng.pick(&[1.0, -1.0]);
            let clip = &clips[kind];
            let color = if kind == 0 { rng.pick(&WING_COLORS) } else { Color::WHITE };
            let position = vec2(rng.range(-0.5, 0.5), rng.range(-0.5, 0.5)) * WORLD_SIDE;
            let sprite = Sprite::new(clip.frames()[0]).centered().at(position).scale(0.5).color(color);
            let head_start = SECOND.mul_f32(rng.range(0.0, 12.0));
            let animation = Loop::new(clip).speed(rng.pick(&[0.5, 1.0, 1.5])).phase(head_start);
            let id = layer.insert(sprite.flip_x(facing < 0.0), Some(animation))?;
            layer.set_tweens(id, &tweens(kind, facing).map(|tween| tween.phase(head_start)))?;
        }
        Ok(Self { layer, sepia: cx.renderer.add_material("sepia", SEPIA)? })
    }

    pub fn free(self, cx: &mut Context) {
        cx.renderer.remove_material(self.sepia);
    }

    fn look(time: Duration) -> Look {
        match time.as_secs() / TIME_PER_LOOK.as_secs() % 4 {
            0 => Look::Plain,
            1 => Look::Shadowed,
            2 => Look::Flashed,
            _ => Look::Sepia,
        }
    }

    pub fn description(time: Duration) -> &'static str {
        match Self::look(time) {
            Look::Plain => "in a retained layer, animated and tweened by the vertex shader",
            Look::Shadowed => "in a retained layer, drawn again behind with an offset and a tint",
            Look::Flashed => "in a retained layer, with a flash",
            Look::Sepia => "in a retained layer, with a material",
        }
    }

    pub fn draw(&self, painter: Painter<'_>, time: Duration) {
        let mut painter = painter.sort(Sort::Layer);
        let layer = self.layer.at_time(time).layer(1);
        match Self::look(time) {
            Look::Plain => painter.draw(layer),
            Look::Shadowed => {
                painter.draw(layer.clone());
                painter.draw(layer.offset(vec2(6.0, 9.0)).color(Color::BLACK.with_alpha(0.7)).layer(0));
            }
            Look::Flashed => {
                let strength = 0.5 - 0.5 * (phase(time, TIME_PER_LOOK / 2) * TAU).cos();
                painter.draw(layer.flash(Color::WHITE.with_alpha(strength)));
            }
            Look::Sepia => painter.draw(layer.material(self.sepia)),
        }
    }
}
