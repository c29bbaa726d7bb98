//! Slime meadow: walk with the arrows, swing with Space, and change tools with Tab.
//! Only the net catches the golden slime.

mod art;
mod hud;
mod keeper;
mod meadow;
mod slime;
mod sounds;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Blend, Camera, Canvas, Color, Context, Effect, Emitter, Filter, Key, Options, Result, Scaling, Scene, Sort,
    Stepping,
};

use hud::Hud;
use keeper::{Keeper, Tool};
use meadow::Meadow;
use slime::Slime;
use sounds::Sounds;

/// How much of the world is seen, whatever the size of the window.
const VIEW: Vec2 = vec2(320.0, 240.0);
const START: Vec2 = vec2(320.0, 240.0);
const SLIMES: [Vec2; 3] = [vec2(350.0, 240.0), vec2(230.0, 300.0), vec2(520.0, 120.0)];
const GOLDEN_SLIME: Vec2 = vec2(420.0, 240.0);
/// How near to the keeper's feet a slime must be for a swing to catch it.
const RANGE: f32 = 40.0;

/// Paints the green of a frame in the colour of the uniform.
const GILD: &str = "
@group(2) @binding(0) var<uniform> gold: vec4f;

fn shade(fragment: Fragment) -> vec4f {
    return vec4f(gold.rgb * fragment.color.g, fragment.color.a);
}";

/// The whole game.
pub struct Game {
    meadow: Meadow,
    keeper: Keeper,
    slimes: Vec<Slime>,
    sparks: Emitter,
    hud: Hud,
    sounds: Sounds,
    score: u32,
}

impl Game {
    /// The window that the game is designed for.
    pub fn options() -> Options {
        Options::default().with_title("Slime meadow").with_size(640, 480)
    }

    /// Makes the art and the sounds, and sets up the level.
    pub fn new(cx: &mut Context) -> Result<Self> {
        let props = cx.atlas.add(art::props()?)?;
        let slime_sheet = cx.atlas.add(art::save_and_reopen(&art::slime()?)?)?;
        let gild = cx.renderer.add_material("gild", GILD)?;
        cx.renderer.set_uniforms(gild, &[1.0_f32, 0.8, 0.0, 1.0])?;

        let mut slimes = vec![Slime::new(&slime_sheet, GOLDEN_SLIME, Some(gild))?];
        for feet in SLIMES {
            slimes.push(Slime::new(&slime_sheet, feet, None)?);
        }
        let sparks = Effect::new(props.clip("spark")?)
            .lifetime(Duration::from_millis(300)..=Duration::from_millis(600))
            .speed(30.0..=120.0)
            .gravity(vec2(0.0, 150.0))
            .color_over_life(&[Color::hex(0xffffa0), Color::hex(0xff8000).with_alpha(0.0)])
            .blend(Blend::Add)
            .layer(1);

        Ok(Self {
            meadow: Meadow::new(&props)?,
            keeper: Keeper::new(&props, START)?,
            slimes,
            sparks: Emitter::new(sparks, 7)?,
            hud: Hud::new(&mut cx.atlas)?,
            sounds: Sounds::new()?,
            score: 0,
        })
    }

    /// Follows the keeper, but never looks past the edge of the meadow.
    fn camera(&self) -> Camera {
        let middle = self.keeper.feet().clamp(VIEW / 2.0, meadow::SIZE - VIEW / 2.0);
        Camera::default().with_scaling(Scaling::Letterbox(VIEW)).looking_at(middle)
    }

    fn nearest_slime(&self) -> Option<Vec2> {
        let feet = self.keeper.feet();
        self.slimes.iter().map(Slime::feet).min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))
    }

    fn strike(&mut self) -> Result<()> {
        for slime in &mut self.slimes {
            let right_tool = !slime.is_golden() || self.keeper.tool() == Tool::Net;
            if right_tool && slime.feet().distance(self.keeper.feet()) < RANGE {
                slime.catch()?;
            }
        }
        Ok(())
    }
}

impl Scene for Game {
    // Steps of one length make a run the same on every machine.
    fn stepping(&self) -> Stepping {
        Stepping::Fixed(Duration::from_millis(10))
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        if cx.input.pressed(Key::Escape) {
            cx.quit();
        }
        self.meadow.update(cx.time);

        let events = self.keeper.update(&cx.input, cx.dt, self.nearest_slime())?;
        cx.audio.play_markers(events.clone(), &[("step", &self.sounds.step)]);
        if events.into_iter().any(|event| is_marker(&event, "hit")) {
            self.strike()?;
        }

        for slime in &mut self.slimes {
            if slime.update(cx.dt) {
                self.score += if slime.is_golden() { 5 } else { 1 };
                self.sparks.burst(slime.feet(), 24);
                cx.audio.play(&self.sounds.pop).set_volume(0.8);
            }
        }
        self.slimes.retain(|slime| !slime.is_gone());
        self.sparks.advance(cx.dt);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        let mut world = canvas.view(&self.camera()).sort(Sort::LayerThenY).filter(Filter::Nearest);
        world.draw(&self.meadow);
        world.draw(&self.keeper);
        world.extend(&self.slimes);
        world.draw(&self.sparks);
        drop(world);

        self.hud.draw(canvas, &self.keeper, &self.slimes, self.score);
    }
}

fn is_marker(event: &kineograph::Event, name: &str) -> bool {
    matches!(event, kineograph::Event::Marker(marker) if *marker == name)
}
