//! An ordinary scene, which knows nothing of egui: a flipbook, a flock of sprites, one that follows the pointer,
//! and a render pass of its own.

use kineograph::glam::{Vec2, vec2};
use kineograph::scene::CustomPass;
use kineograph::{Camera, Canvas, Clip, Color, Context, Flipbook, Grid, Result, Scene, Sprite};

use crate::vignette::Vignette;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

pub struct Flock {
    pub birds: u32,
    fox: Flipbook,
    run: Clip<usize>,
    flap: Clip,
    flutter: Clip,
    pointer: Option<Vec2>,
    vignette: Option<Vignette>,
}

impl Flock {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let mut critter = |name| {
            let strip = kineograph::open(format!("{ASSETS}/critters/{name}.png"))?.cut(Grid::new(64, 64))?;
            cx.atlas.add(strip)?.clip("all")
        };
        let flap = critter("bird")?;
        let flutter = critter("butterfly")?;
        let fox = kineograph::open(format!("{ASSETS}/fox"))?;
        Ok(Self {
            birds: 12,
            run: fox.clip("all")?,
            fox: Flipbook::new(fox)?,
            flap,
            flutter,
            pointer: None,
            vignette: None,
        })
    }
}

impl Scene for Flock {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.pointer = cx.input.pointer();
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        let time = canvas.time();
        let screen = canvas.screen().rect();
        canvas.background(Color::hex(0xb5e0f2));
        canvas.flipbook(&self.fox, self.run.frame_at(time), screen.grown(-120.0).fit(self.fox.size()));
        let mut painter = canvas.view(&Camera::default());
        for bird in 0..self.birds {
            // Irrational steps spread the birds evenly, however many there are.
            let place = (vec2(0.755, 0.570) * bird as f32 + vec2(time.as_secs_f32() / 12.0, 0.1)).fract();
            let frame = self.flap.frame_at(time + self.flap.length() * bird / 7);
            painter.draw(Sprite::new(frame).centered().at(place * (screen.size() + 64.0) - 32.0));
        }
        if let Some(pointer) = self.pointer {
            painter.draw(Sprite::new(self.flutter.frame_at(time)).centered().at(pointer));
        }
        drop(painter);
        canvas.custom_pass(0);
    }

    fn custom_pass(&mut self, _: u32, custom: &mut CustomPass) -> Result<()> {
        let vignette = self.vignette.get_or_insert_with(|| Vignette::new(custom.device, custom.format));
        vignette.draw(custom);
        Ok(())
    }

    fn release_device(&mut self) {
        self.vignette = None;
    }
}
