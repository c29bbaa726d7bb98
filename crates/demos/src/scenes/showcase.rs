//! A fox drawn by the flipbook, in a meadow drawn by the sprite batch.

use std::f32::consts::TAU;
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Camera, Canvas, Clip, Color, Context, Flipbook, FrameId, Painter, Rect, Result, Scene, Sprite, Stepping,
};

use crate::scenes::shared::assets::{self, Critters, FOX_PERIOD, WING_COLORS, asset};
use crate::scenes::shared::{Demo, FrameClock, Rng, phase};

/// Everything repeats after this time, so a recording of this length loops seamlessly.
const LOOP: Duration = Duration::from_secs(4);
const SKY: Color = Color::hex(0xb5e0f2);
const FOX: Rect = Rect::new(160.0, 256.0, 480.0, 288.0);

pub struct Showcase {
    fox: Flipbook,
    frame_clock: FrameClock,
    sun: FrameId,
    cloud: FrameId,
    strips: [Strip; 3],
    fliers: Vec<Flier>,
    /// The time within the loop.
    time: Duration,
}

/// A parallax strip of scenery, tiled horizontally.
struct Strip {
    frame: FrameId,
    top: f32,
    /// How far it scrolls in one loop, in widths of its image. For the ground that is two of the fox's strides.
    widths_per_loop: f32,
}

/// A critter that flies in a figure of eight around a fixed point of the screen.
struct Flier {
    clip: Clip,
    origin: Vec2,
    amplitude: Vec2,
    scale: f32,
    color: Color,
    time_offset: Duration,
}

impl Showcase {
    pub fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        let sheet = assets::fox()?;
        let atlas = &mut cx.atlas;
        let strips = [
            Strip { frame: assets::image(atlas, asset!("meadow/hills.png"))?, top: 270.0, widths_per_loop: 0.0 },
            Strip { frame: assets::image(atlas, asset!("meadow/trees.png"))?, top: 320.0, widths_per_loop: 1.0 },
            Strip { frame: assets::image(atlas, asset!("meadow/ground.png"))?, top: 470.0, widths_per_loop: 1.0 },
        ];
        Ok(Self {
            frame_clock: FrameClock::new(sheet.frames().len(), FOX_PERIOD)?,
            fox: Flipbook::new(sheet)?,
            sun: assets::image(atlas, asset!("meadow/sun.png"))?,
            cloud: assets::image(atlas, asset!("meadow/cloud.png"))?,
            strips,
            fliers: fliers(&Critters::new(atlas)?, Rng::seeded(seed)),
            time: Duration::ZERO,
        })
    }

    fn draw_meadow(&self, painter: &mut Painter<'_>) {
        let progress = phase(self.time, LOOP);
        painter.draw(Sprite::new(self.sun).centered().at(vec2(690.0, 110.0)));
        for (origin, scale) in [(vec2(70.0, 110.0), 1.0), (vec2(400.0, 60.0), 0.7), (vec2(520.0, 180.0), 0.85)] {
            painter.draw(
                Sprite::new(self.cloud).scale(scale).at(origin + Vec2::X * 4.0 * (progress * TAU + origin.x).sin()),
            );
        }
        let visible = painter.visible();
        for Strip { frame, top, widths_per_loop } in &self.strips {
            let size = frame.size();
            let left = ((visible.min.x / size.x).floor() - progress * widths_per_loop) * size.x;
            let copies = ((visible.max.x - left) / size.x).ceil();
            painter.draw(Sprite::new(*frame).at(vec2(left, *top)).tiled(size * vec2(copies, 1.0)));
        }
        for flier in &self.fliers {
            let time = self.time + flier.time_offset;
            let angle = phase(time, LOOP) * TAU;
            let position = flier.origin + flier.amplitude * vec2(angle.sin(), (2.0 * angle).sin());
            let sprite = Sprite::new(flier.clip.frame_at(time)).centered().at(position);
            painter.draw(sprite.scale(flier.scale).angle(0.2 * (2.0 * angle).cos()).color(flier.color));
        }
    }
}

fn fliers(critters: &Critters, mut rng: Rng) -> Vec<Flier> {
    let kinds = [
        (&critters.bird, 4, Rect::new(230.0, 110.0, 380.0, 100.0), &[Color::WHITE][..]),
        (&critters.butterfly, 7, Rect::new(30.0, 215.0, 740.0, 90.0), &WING_COLORS),
        (&critters.bee, 2, Rect::new(660.0, 340.0, 100.0, 90.0), &[Color::WHITE]),
    ];
    let mut fliers = Vec::new();
    for (clip, count, area, colors) in kinds {
        // Each flier has its own column of the area, so that they do not bunch up.
        for lane in 0..count {
            fliers.push(Flier {
                clip: clip.clone(),
                origin: area.min
                    + area.size() * vec2((lane as f32 + rng.range(0.2, 0.8)) / count as f32, rng.range(0.0, 1.0)),
                amplitude: vec2(rng.range(15.0, 40.0), rng.range(6.0, 16.0)),
                scale: rng.range(0.6, 0.95),
                color: colors[lane % colors.len()],
                time_offset: LOOP.mul_f32(rng.range(0.0, 1.0)),
            });
        }
    }
    fliers
}

impl Scene for Showcase {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.frame_clock.set_time(cx.time);
        self.time = Duration::from_nanos_u128(cx.time.as_nanos() % LOOP.as_nanos());
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let screen = canvas.screen();
        // The ground stays at the bottom. A wide window shows more meadow, and a tall one more sky.
        let mut camera = Camera::default().with_zoom((screen.rect().size() / vec2(640.0, 600.0)).min_element());
        camera.position = vec2(400.0, 600.0);
        camera.anchor = vec2(0.5, 1.0);

        canvas.background(SKY);
        self.draw_meadow(&mut canvas.view(&camera));
        let area = Rect { min: camera.to_screen(screen, FOX.min), max: camera.to_screen(screen, FOX.max) };
        canvas.flipbook(&self.fox, self.frame_clock.frame(), area);
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, _: &Context) -> Result<()> {
        self.frame_clock.shown();
        Ok(())
    }
}

impl Demo for Showcase {
    fn frame(&self) -> usize {
        self.frame_clock.frame()
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.frame_clock.skipped())
    }
}
