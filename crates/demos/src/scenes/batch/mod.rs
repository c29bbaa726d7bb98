//! One large sprite that shows each sprite feature in turn, above a crowd of small ones.

mod crowd;
mod world;

use std::f32::consts::{FRAC_PI_2, TAU};
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Align, Camera, Canvas, Color, Context, FrameId, Key, Painter, Rect, Result, Scaling, Scene, Shape, SheetHandle,
    Sprite, Stepping, Text, Transform,
};

use self::crowd::Crowd;
use self::world::{WORLD_SIDE, WORLD_SPRITES, World};
use crate::scenes::shared::assets::{self, Critters, FOX_PERIOD};
use crate::scenes::shared::palette::{ACCENT, BACKGROUND, DIM_TEXT};
use crate::scenes::shared::{Demo, FrameClock, game, phase};

/// The limit on the size of the crowd. A sprite takes about 100 bytes.
pub const MAX_SPRITES: usize = 20_000_000;

const TIME_PER_FEATURE: Duration = Duration::from_secs(3);
/// Where the large sprite is before a feature moves it.
const SPRITE_AREA: Rect = Rect::new(330.0, 50.0, 400.0, 240.0);
const CROWD_AREA: Rect = Rect::new(0.0, 350.0, 800.0, 180.0);

/// A caption, and a function that applies the feature to the sprite as `swing` oscillates between -1 and 1.
/// The function also returns a point to mark, such as the centre of rotation, if there is one.
type Feature = (&'static str, fn(sprite: Sprite, swing: f32) -> (Sprite, Option<Vec2>));

const FEATURES: [Feature; 9] = [
    ("position", |sprite, swing| {
        let position = SPRITE_AREA.min + vec2(50.0, 20.0) * swing;
        (sprite.at(position), Some(position))
    }),
    ("source rectangle", |sprite, swing| {
        let source = Rect::new(200.0 + 160.0 * swing, 40.0, 200.0, 240.0);
        (sprite.source(source).scale(1.0).at(SPRITE_AREA.min + Vec2::X * 100.0), None)
    }),
    ("centre", |sprite, swing| {
        (sprite.center(vec2(300.0 + 100.0 * swing, 180.0)).at(SPRITE_AREA.center()), Some(SPRITE_AREA.center()))
    }),
    ("colour and alpha", |sprite, swing| {
        let channel = (255.0 - 170.0 * swing.abs()) as u8;
        let color = if swing > 0.0 { Color::rgba(channel, 255, 255, 255) } else { Color::rgba(255, 255, 255, channel) };
        (sprite.color(color), None)
    }),
    ("flips", |sprite, swing| (sprite.flip_x(swing > 0.3).flip_y(swing < -0.3), None)),
    ("scaling centre, scale", |sprite, swing| {
        let scaling_center = SPRITE_AREA.min + vec2(200.0, 220.0);
        let scale = Vec2::ONE + vec2(0.3, -0.3) * swing;
        (sprite.transform(Transform { scaling_center, scale, ..Transform::default() }), Some(scaling_center))
    }),
    ("scaling rotation", |sprite, swing| {
        let scaling_center = SPRITE_AREA.center();
        let scale = vec2(1.1, 0.6);
        let transform = Transform { scaling_center, scale, scaling_angle: swing * FRAC_PI_2, ..Transform::default() };
        (sprite.transform(transform), Some(scaling_center))
    }),
    ("rotation centre, angle", |sprite, swing| {
        let rotation_center = SPRITE_AREA.min + vec2(260.0, 140.0);
        let transform = Transform { rotation_center, angle: swing * 0.3, ..Transform::default() };
        (sprite.transform(transform), Some(rotation_center))
    }),
    ("translation", |sprite, swing| {
        let translation = vec2(60.0 * swing, -30.0 * swing.abs());
        (sprite.transform(Transform { translation, ..Transform::default() }), None)
    }),
];

pub struct BatchDemo {
    fox: SheetHandle,
    frame_clock: FrameClock,
    crowd: Crowd,
    /// Shown in place of the crowd.
    world: Option<World>,
    time: Duration,
    /// How many features the user has skipped with the arrow keys.
    feature_offset: usize,
}

impl BatchDemo {
    pub fn new(cx: &mut Context, sprites: usize, seed: u64) -> Result<Self> {
        let fox = cx.atlas.add(assets::fox()?)?;
        Ok(Self {
            frame_clock: FrameClock::new(fox.frames().len(), FOX_PERIOD)?,
            fox,
            crowd: Crowd::new(Critters::new(&mut cx.atlas)?, sprites, seed),
            world: None,
            time: Duration::ZERO,
            feature_offset: 0,
        })
    }

    /// Draws the world in the crowd's area, through a camera that circles over it and zooms in and out.
    fn draw_world(&self, canvas: &mut Canvas<'_>, world: &World, layout_camera: &Camera) {
        let min = layout_camera.to_screen(canvas.screen(), CROWD_AREA.min);
        let max = layout_camera.to_screen(canvas.screen(), CROWD_AREA.max);
        let orbit = Vec2::from_angle(phase(self.time, Duration::from_secs(600)) * TAU);
        let height = (phase(self.time, Duration::from_secs(20)) * TAU).sin().exp2();
        let camera =
            Camera::default().with_viewport(Rect { min, max }).with_scaling(Scaling::Stretch(CROWD_AREA.size()));
        world.draw(canvas.view(&camera.looking_at(orbit * WORLD_SIDE * 0.4).with_zoom(1.0 / height)), self.time);
    }

    fn draw_features(&self, painter: &mut Painter<'_>, frame: FrameId) {
        let current =
            ((self.time.as_secs() / TIME_PER_FEATURE.as_secs()) as usize + self.feature_offset) % FEATURES.len();
        for (index, (caption, _)) in FEATURES.iter().enumerate() {
            let (mark, color) = if index == current { ('>', ACCENT) } else { (' ', DIM_TEXT) };
            painter.draw(
                Text::new(format_args!("{mark} {caption}")).at(vec2(24.0, 80.0 + 24.0 * index as f32)).color(color),
            );
        }
        painter.draw(Shape::rect(SPRITE_AREA).stroke(1.0).color(DIM_TEXT.with_alpha(0.3)));
        let base = Sprite::new(frame).at(SPRITE_AREA.min).size(SPRITE_AREA.size());
        let (_, apply_feature) = FEATURES[current];
        let swing = (phase(self.time, TIME_PER_FEATURE) * TAU).sin();
        let (sprite, pivot) = apply_feature(base, swing);
        painter.draw(sprite);
        if let Some(pivot) = pivot {
            painter.draw(Shape::circle(pivot, 7.0).color(BACKGROUND));
            painter.draw(Shape::circle(pivot, 5.0).color(ACCENT));
        }
    }
}

impl Scene for BatchDemo {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.time = cx.time;
        self.frame_clock.set_time(cx.time);
        for key in cx.input.presses() {
            match key {
                Key::Up => self.crowd.resize((self.crowd.count() * 2).clamp(1, MAX_SPRITES)),
                Key::Down => self.crowd.resize(self.crowd.count() / 2),
                Key::Right => self.feature_offset += 1,
                Key::Left => self.feature_offset += FEATURES.len() - 1,
                _ => {}
            }
        }
        let toggles = cx.input.presses().iter().filter(|&&key| key == Key::W).count();
        // The world hides the crowd, so changing the crowd brings that back.
        let is_resized = cx.input.pressed(Key::Up) || cx.input.pressed(Key::Down);
        if toggles % 2 == 1 || (is_resized && self.world.is_some()) {
            match self.world.take() {
                Some(world) => world.free(cx),
                None => self.world = Some(World::new(cx, &self.crowd.clips, self.crowd.initial_rng.clone())?),
            }
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let camera = game::camera();
        drop(game::begin_playfield(canvas, BACKGROUND));
        let (count, description) = match &self.world {
            Some(world) => {
                self.draw_world(canvas, world, &camera);
                (WORLD_SPRITES, World::description(self.time))
            }
            None => {
                self.crowd.draw(&mut canvas.view(&camera), CROWD_AREA, self.time);
                (self.crowd.count(), "from three sheets, each at its own phase")
            }
        };
        let mut painter = canvas.view(&camera);
        let caption = format_args!("{count} {} {description}", if count == 1 { "sprite" } else { "sprites" });
        painter.draw(Text::new(caption).at(vec2(400.0, CROWD_AREA.min.y - 24.0)).align(Align::Center));
        self.draw_features(&mut painter, self.fox.frames()[self.frame_clock.frame()]);
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, _: &Context) -> Result<()> {
        self.frame_clock.shown();
        Ok(())
    }
}

impl Demo for BatchDemo {
    fn frame(&self) -> usize {
        self.frame_clock.frame()
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.frame_clock.skipped())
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
    fn a_key_switches_to_a_world_that_is_mostly_culled() {
        let mut run = Headless::new(Options::default().in_software(), |cx| BatchDemo::new(cx, 0, 1)).unwrap();
        let mut sprites_after_toggling = || {
            run.input_mut().press(Key::W);
            run.input_mut().release(Key::W);
            run.advance(Duration::ZERO).unwrap();
            run.render().unwrap();
            run.context().status().stats.sprites
        };
        let world = sprites_after_toggling();
        let text_alone = sprites_after_toggling();
        // The viewport shows 800x180 of a world of 30,000x30,000, so about 160 sprites are in it. The largest
        // cells are 1,024 a side. The viewport can touch six of them, which hold 7,000 sprites.
        assert!((120..7000).contains(&(world - text_alone)), "{world} and {text_alone}");
    }

    #[test]
    fn growing_the_crowd_shows_it() {
        let mut run = Headless::new(Options::default().in_software(), |cx| BatchDemo::new(cx, 8, 1)).unwrap();
        for key in [Key::W, Key::Up] {
            run.input_mut().tap(key);
            run.advance(Duration::ZERO).unwrap();
        }
        assert!(run.scene().world.is_none() && run.scene().crowd.count() == 16);
    }
}
