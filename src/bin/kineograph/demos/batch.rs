//! A tour of what one sprite can do, above a crowd of them.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Align, Camera, Canvas, Color, Context, FrameId, Key, Painter, Rect, Result, RetainedLayer, Scaling, Scene, Shape,
    SheetHandle, Sprite, Stepping, Text, Transform,
};

use super::art::{self, Critters, STRIDE};
use super::crowd::{Crowd, WORLD_SIDE, WORLD_SPRITES};
use super::selector::Selector;
use super::{ACCENT, BACKDROP, DIM_TEXT, Demo};
use crate::values::MAX_SPRITES;

const TIME_PER_STOP: Duration = Duration::from_secs(3);
/// Where the large sprite rests.
const STAGE: Rect = Rect::new(330.0, 50.0, 400.0, 240.0);
const CROWD: Rect = Rect::new(0.0, 350.0, 800.0, 180.0);

/// A stop of the tour: its caption, and what it does to the sprite as `swing` goes between -1 and 1.
/// It also returns the point that the change is about, if there is one to mark.
type Stop = (&'static str, fn(sprite: Sprite, swing: f32) -> (Sprite, Option<Vec2>));

const TOUR: [Stop; 9] = [
    ("position", |sprite, swing| {
        let position = STAGE.min + vec2(50.0, 20.0) * swing;
        (sprite.at(position), Some(position))
    }),
    ("source rectangle", |sprite, swing| {
        let source = Rect::new(200.0 + 160.0 * swing, 40.0, 200.0, 240.0);
        (sprite.source(source).scale(1.0).at(STAGE.min + Vec2::X * 100.0), None)
    }),
    ("centre", |sprite, swing| {
        (sprite.center(vec2(300.0 + 100.0 * swing, 180.0)).at(STAGE.center()), Some(STAGE.center()))
    }),
    ("colour and alpha", |sprite, swing| {
        let faded = (255.0 - 170.0 * swing.abs()) as u8;
        (
            sprite.color(if swing > 0.0 {
                Color::rgba(faded, 255, 255, 255)
            } else {
                Color::rgba(255, 255, 255, faded)
            }),
            None,
        )
    }),
    ("flips", |sprite, swing| (sprite.flip_x(swing > 0.3).flip_y(swing < -0.3), None)),
    ("scaling centre, scale", |sprite, swing| {
        let scaling_center = STAGE.min + vec2(200.0, 220.0);
        let scale = Vec2::ONE + vec2(0.3, -0.3) * swing;
        (sprite.transform(Transform { scaling_center, scale, ..Transform::default() }), Some(scaling_center))
    }),
    ("scaling rotation", |sprite, swing| {
        let (scaling_center, scale) = (STAGE.center(), vec2(1.1, 0.6));
        let transform = Transform { scaling_center, scale, scaling_angle: swing * FRAC_PI_2, ..Transform::default() };
        (sprite.transform(transform), Some(scaling_center))
    }),
    ("rotation centre, angle", |sprite, swing| {
        let rotation_center = STAGE.min + vec2(260.0, 140.0);
        (
            sprite.transform(Transform { rotation_center, angle: swing * 0.3, ..Transform::default() }),
            Some(rotation_center),
        )
    }),
    ("translation", |sprite, swing| {
        (
            sprite
                .transform(Transform { translation: vec2(60.0 * swing, -30.0 * swing.abs()), ..Transform::default() }),
            None,
        )
    }),
];

pub struct BatchDemo {
    fox: SheetHandle,
    selector: Selector,
    crowd: Crowd,
    /// Shown in place of the crowd.
    world: Option<RetainedLayer>,
    time: Duration,
    /// Stops that the user has skipped.
    stops_ahead: usize,
}

impl BatchDemo {
    pub fn new(cx: &mut Context, sprites: usize, seed: u64) -> Result<Self> {
        let fox = cx.atlas.add(art::fox()?)?;
        Ok(Self {
            selector: Selector::new(fox.frames().len(), STRIDE)?,
            fox,
            crowd: Crowd::new(Critters::new(&mut cx.atlas)?, sprites, seed),
            world: None,
            time: Duration::ZERO,
            stops_ahead: 0,
        })
    }

    /// Draws the world in the crowd's place, from a camera that circles over it, rising and sinking.
    fn draw_world(&self, canvas: &mut Canvas<'_>, world: &RetainedLayer, page: &Camera) {
        let [min, max] = [CROWD.min, CROWD.max].map(|corner| page.to_screen(canvas.screen(), corner));
        let around = Vec2::from_angle(art::phase(self.time, Duration::from_secs(600)) * TAU);
        let height = (art::phase(self.time, Duration::from_secs(20)) * TAU).sin().exp2();
        let camera = Camera::default().with_viewport(Rect { min, max }).with_scaling(Scaling::Stretch(CROWD.size()));
        canvas
            .view(&camera.looking_at(around * WORLD_SIDE * 0.4).with_zoom(1.0 / height))
            .draw(world.at_time(self.time));
    }

    fn draw_tour(&self, painter: &mut Painter<'_>, frame: FrameId) {
        let current = ((self.time.as_secs() / TIME_PER_STOP.as_secs()) as usize + self.stops_ahead) % TOUR.len();
        for (index, (caption, _)) in TOUR.iter().enumerate() {
            let (mark, color) = if index == current { ('>', ACCENT) } else { (' ', DIM_TEXT) };
            painter.draw(
                Text::new(format_args!("{mark} {caption}")).at(vec2(24.0, 80.0 + 24.0 * index as f32)).color(color),
            );
        }
        painter.draw(Shape::rect(STAGE).stroke(1.0).color(DIM_TEXT.with_alpha(0.3)));
        let resting = Sprite::new(frame).at(STAGE.min).size(STAGE.size());
        let (sprite, pivot) = TOUR[current].1(resting, (art::phase(self.time, TIME_PER_STOP) * TAU).sin());
        painter.draw(sprite);
        if let Some(pivot) = pivot {
            painter.draw(Shape::circle(pivot, 7.0).color(BACKDROP));
            painter.draw(Shape::circle(pivot, 5.0).color(ACCENT));
        }
    }
}

impl Scene for BatchDemo {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.time = cx.time;
        self.selector.set_time(cx.time);
        for key in cx.input.presses() {
            match key {
                Key::Up => self.crowd.resize((self.crowd.count() * 2).clamp(1, MAX_SPRITES)),
                Key::Down => self.crowd.resize(self.crowd.count() / 2),
                Key::W if self.world.is_some() => self.world = None,
                Key::W => self.world = Some(self.crowd.world()?),
                Key::Right => self.stops_ahead += 1,
                Key::Left => self.stops_ahead += TOUR.len() - 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let camera = Camera::default().with_scaling(Scaling::Letterbox(vec2(800.0, 600.0)));
        canvas.background(BACKDROP);
        let (count, what) = match &self.world {
            Some(world) => {
                self.draw_world(canvas, world, &camera);
                (WORLD_SPRITES, "in a retained layer, animated by the vertex shader")
            }
            None => {
                self.crowd.draw(&mut canvas.view(&camera), CROWD, self.time);
                (self.crowd.count(), "from three sheets, each at its own phase")
            }
        };
        let mut painter = canvas.view(&camera);
        let caption = format_args!("{count} sprites {what}");
        painter.draw(Text::new(caption).at(vec2(400.0, CROWD.min.y - 24.0)).align(Align::Center));
        self.draw_tour(&mut painter, self.fox.frames()[self.selector.frame()]);
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, _: &Context) -> Result<()> {
        self.selector.shown();
        Ok(())
    }
}

impl Demo for BatchDemo {
    fn frame(&self) -> usize {
        self.selector.frame()
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.selector.skipped())
    }

    fn keys(&self) -> &'static str {
        "Up/Down double/halve the crowd  W crowd or world  Left/Right previous/next feature"
    }
}

#[cfg(test)]
mod tests {
    use kineograph::{Headless, Options};

    use super::*;

    #[test]
    fn a_key_switches_to_a_world_that_is_mostly_out_of_sight() {
        let mut run = Headless::new(Options::default().in_software(), |cx| BatchDemo::new(cx, 0, 1)).unwrap();
        let mut sprites_after_the_key = || {
            run.input_mut().press(Key::W);
            run.input_mut().release(Key::W);
            run.advance(Duration::ZERO).unwrap();
            run.render().unwrap();
            run.context().status().stats.sprites
        };
        let (world, text_alone) = (sprites_after_the_key(), sprites_after_the_key());
        // The band is 800x180 of a field of 30,000 squared, so about 160 are in it.
        assert!((120..2000).contains(&(world - text_alone)), "{world} and {text_alone}");
    }
}
