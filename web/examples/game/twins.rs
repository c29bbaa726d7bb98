//! Three rows, each with what the vertex shader works out on the left, and the same as plain sprites on the right.

use std::time::Duration;

use kineograph::draw::{Ease, EaseCurve, Tween};
use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{
    Camera, Canvas, Color, Context, Effect, Emitter, Frame, FrameId, Rect, Result, RetainedLayer, Sheet, Sort, Sprite,
};

const SECOND: Duration = Duration::from_secs(1);
const MONTH: Duration = Duration::from_secs(31 * 86_400);

pub struct Twins {
    older: FrameId,
    blob: Sprite,
    emitters: [Emitter; 2],
    layer: RetainedLayer,
}

impl Twins {
    pub fn new(cx: &mut Context, older: FrameId) -> Result<Self> {
        let blob = RgbaImage::from_fn(40, 40, |x, y| {
            let alpha = 400.0 - 21.0 * (vec2(x as f32, y as f32) - 19.5).length();
            [x as u8 * 6, y as u8 * 6, 200, alpha as u8].into()
        });
        // One at a time, so that the pages grow in place.
        let clip = cx.atlas.add(Sheet::new([Frame::new("blob", blob.clone())])?)?.clip("all")?;
        for _ in 0..600 {
            cx.atlas.add(Sheet::new([Frame::new("filler", blob.clone())])?)?;
        }
        let blob = Sprite::new(clip.frames()[0]).centered();

        let effect =
            Effect::new(clip).rate(700.0).speed(20.0..=200.0).spin(-3.0..=3.0).gravity(Vec2::Y * 50.0).drag(0.9);
        // Bounds make the CPU move the particles.
        let bounded = effect.clone().within(Rect::default().grown(1e6));
        let mut emitters = [Emitter::new(effect, 1)?, Emitter::new(bounded, 1)?];
        for emitter in emitters.iter_mut() {
            emitter.advance(MONTH);
        }

        let mut layer = RetainedLayer::new();
        let id = layer.insert(blob.scale(2.0), None)?;
        let slide = Tween::offset(Vec2::ZERO, Vec2::X * 160.0, SECOND * 4).ease(Ease::In(EaseCurve::Quad)).ping_pong();
        layer.set_tweens(
            id,
            &[slide, Tween::angle(0.0, 2.0, SECOND * 2).delay(MONTH), Tween::alpha(1.0, 0.6, SECOND)],
        )?;
        Ok(Self { older, blob, emitters, layer })
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let cell = |column: f32, row: f32| {
            Camera::default().with_viewport(Rect::new(column * 400.0, row * 180.0, 400.0, 180.0)).looking_at(Vec2::ZERO)
        };
        canvas.view(&cell(0.0, 0.0)).draw(&self.emitters[0]);
        canvas.view(&cell(1.0, 0.0)).draw(&self.emitters[1]);

        canvas.view(&cell(0.0, 1.0)).draw(self.layer.at_time(MONTH + SECOND));
        let tweened = self.blob.scale(2.0).at(Vec2::X * 10.0).angle(1.0).color(Color::WHITE.with_alpha(0.6));
        canvas.view(&cell(1.0, 1.0)).draw(tweened);

        let rising = (0..60).map(|index| {
            let sprite = self.blob.at(vec2(5.0, -2.0) * (index - 30) as f32).angle((index % 3) as f32);
            if index % 7 == 0 { sprite.flash(Color::WHITE) } else { sprite }
        });
        canvas.view(&cell(0.0, 2.0)).sort(Sort::LayerThenY).extend(rising.clone());
        canvas.view(&cell(1.0, 2.0)).extend(rising.rev());
        canvas.view(&Camera::default()).draw(Sprite::new(self.older).at(Vec2::Y * 580.0));
    }
}
