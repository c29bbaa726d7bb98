//! The flipbook's fox, in a meadow that the sprite batch draws.

use std::f32::consts::TAU;
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Camera, Canvas, Clip, Color, Context, Flipbook, FrameId, Painter, Rect, Result, Scene, Sprite, Stepping,
};

use super::Demo;
use super::art::{self, Critters, STRIDE, WING_COLORS, asset};
use super::selector::Selector;
use crate::random::Random;

/// All that moves comes round again in this time, so a recording of it loops without a seam.
const LOOP: Duration = Duration::from_secs(4);
const SKY: Color = Color::hex(0xb5e0f2);
const FOX: Rect = Rect::new(160.0, 256.0, 480.0, 288.0);

pub struct Showcase {
    fox: Flipbook,
    selector: Selector,
    sun: FrameId,
    cloud: FrameId,
    strips: [Strip; 3],
    fliers: Vec<Flier>,
    /// The time within the loop.
    time: Duration,
}

/// A band of scenery that repeats sideways.
struct Strip {
    frame: FrameId,
    top: f32,
    /// Widths that it moves in a loop. For the ground that is two of the fox's strides.
    pace: f32,
}

/// A critter that keeps up with the fox, in a figure of eight.
struct Flier {
    wings: Clip,
    home: Vec2,
    reach: Vec2,
    scale: f32,
    color: Color,
    head_start: Duration,
}

impl Showcase {
    pub fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        let sheet = art::fox()?;
        let atlas = &mut cx.atlas;
        let strips = [
            Strip { frame: art::still(atlas, asset!("meadow/hills.png"))?, top: 270.0, pace: 0.0 },
            Strip { frame: art::still(atlas, asset!("meadow/trees.png"))?, top: 320.0, pace: 1.0 },
            Strip { frame: art::still(atlas, asset!("meadow/ground.png"))?, top: 470.0, pace: 1.0 },
        ];
        Ok(Self {
            selector: Selector::new(sheet.frames().len(), STRIDE)?,
            fox: Flipbook::new(sheet)?,
            sun: art::still(atlas, asset!("meadow/sun.png"))?,
            cloud: art::still(atlas, asset!("meadow/cloud.png"))?,
            strips,
            fliers: fliers(&Critters::new(atlas)?, Random::seeded(seed)),
            time: Duration::ZERO,
        })
    }

    fn draw_meadow(&self, painter: &mut Painter<'_>) {
        let phase = art::phase(self.time, LOOP);
        painter.draw(Sprite::new(self.sun).centered().at(vec2(690.0, 110.0)));
        for (home, scale) in [(vec2(70.0, 110.0), 1.0), (vec2(400.0, 60.0), 0.7), (vec2(520.0, 180.0), 0.85)] {
            painter.draw(Sprite::new(self.cloud).scale(scale).at(home + Vec2::X * 4.0 * (phase * TAU + home.x).sin()));
        }
        let visible = painter.visible();
        for Strip { frame, top, pace } in &self.strips {
            let size = frame.size();
            let left = ((visible.min.x / size.x).floor() - phase * pace) * size.x;
            let copies = ((visible.max.x - left) / size.x).ceil();
            painter.draw(Sprite::new(*frame).at(vec2(left, *top)).tiled(size * vec2(copies, 1.0)));
        }
        for flier in &self.fliers {
            let time = self.time + flier.head_start;
            let turn = art::phase(time, LOOP) * TAU;
            let position = flier.home + flier.reach * vec2(turn.sin(), (2.0 * turn).sin());
            let sprite = Sprite::new(flier.wings.frame_at(time)).centered().at(position);
            painter.draw(sprite.scale(flier.scale).angle(0.2 * (2.0 * turn).cos()).color(flier.color));
        }
    }
}

fn fliers(critters: &Critters, mut random: Random) -> Vec<Flier> {
    let kinds = [
        (&critters.bird, 4, Rect::new(230.0, 110.0, 380.0, 100.0), &[Color::WHITE][..]),
        (&critters.butterfly, 7, Rect::new(30.0, 215.0, 740.0, 90.0), &WING_COLORS),
        (&critters.bee, 2, Rect::new(660.0, 340.0, 100.0, 90.0), &[Color::WHITE]),
    ];
    let mut fliers = Vec::new();
    for (wings, count, area, colors) in kinds {
        // Each has a lane of its own, so that they do not bunch up.
        fliers.extend((0..count).map(|lane| Flier {
            wings: wings.clone(),
            home: area.min
                + area.size() * vec2((lane as f32 + random.between(0.2, 0.8)) / count as f32, random.between(0.0, 1.0)),
            reach: vec2(random.between(15.0, 40.0), random.between(6.0, 16.0)),
            scale: random.between(0.6, 0.95),
            color: colors[lane % colors.len()],
            head_start: LOOP.mul_f32(random.between(0.0, 1.0)),
        }));
    }
    fliers
}

impl Scene for Showcase {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.selector.set_time(cx.time);
        self.time = Duration::from_nanos_u128(cx.time.as_nanos() % LOOP.as_nanos());
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let screen = canvas.screen();
        // The ground stays at the bottom. A wide window shows more meadow, and a tall one more sky.
        let mut camera = Camera::default().with_zoom((screen.rect().size() / vec2(640.0, 600.0)).min_element());
        (camera.position, camera.anchor) = (vec2(400.0, 600.0), vec2(0.5, 1.0));

        canvas.background(SKY);
        self.draw_meadow(&mut canvas.view(&camera));
        let area = Rect { min: camera.to_screen(screen, FOX.min), max: camera.to_screen(screen, FOX.max) };
        canvas.flipbook(&self.fox, self.selector.frame(), area);
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, _: &Context) -> Result<()> {
        self.selector.shown();
        Ok(())
    }
}

impl Demo for Showcase {
    fn frame(&self) -> usize {
        self.selector.frame()
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.selector.skipped())
    }
}
