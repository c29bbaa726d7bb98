//! A platformer on a Tiled map, with lights and dialogue. Its files are embedded, so it also runs in a page.

mod assets;
mod controls;
mod dialogue;
mod hero;
mod level;
mod lights;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Camera, Canvas, Color, Context, Filter, FrameId, MaterialId, Options, Result, Scaling, Scene, Sound, Sprite,
    Stepping, Text,
};

use controls::Controls;
use dialogue::Dialogue;
use hero::Hero;
use level::Level;

const VIEW: Vec2 = vec2(320.0, 192.0);
const STEP: Duration = Duration::from_millis(20);
const TALKING_DISTANCE: f32 = 28.0;

pub fn options() -> Options {
    Options::default().with_title("Cellar").with_size(960, 576)
}

pub struct Platformer {
    level: Level,
    hero: Hero,
    dialogue: Option<Dialogue>,
    score: usize,
    lit: MaterialId,
    coin_frame: FrameId,
    talker_frame: FrameId,
    chime: Sound,
}

impl Platformer {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let tiles = assets::tiles(&mut cx.atlas)?;
        let people = assets::people(&mut cx.atlas)?;
        let level = Level::new(tiles.map()?)?;
        Ok(Self {
            hero: Hero::new(level.spawn, &people)?,
            dialogue: None,
            score: 0,
            lit: lights::material(&mut cx.renderer, &level.torches)?,
            coin_frame: tiles.frames()[assets::COIN_TILE],
            talker_frame: people.frames()[assets::TALKER_FRAME],
            chime: assets::chime()?,
            level,
        })
    }

    fn collect_coins(&mut self, cx: &mut Context) {
        let reach = self.hero.body().grown(4.0);
        for _ in self.level.coins.extract_if(.., |coin| reach.contains(*coin)) {
            self.score += 1;
            cx.audio.play(&self.chime);
        }
    }

    /// A press opens the dialogue, shows the rest of it, or closes it. Walking away closes it too.
    fn talk(&mut self, pressed: bool, dt: Duration) {
        let is_near = self.hero.feet.distance(self.level.talker.feet) < TALKING_DISTANCE;
        match &mut self.dialogue {
            _ if !is_near => self.dialogue = None,
            None if pressed => self.dialogue = Some(Dialogue::new(&self.level.talker.line)),
            None => {}
            Some(dialogue) if !pressed => dialogue.advance(dt),
            Some(dialogue) if !dialogue.is_complete() => dialogue.complete(),
            Some(_) => self.dialogue = None,
        }
    }

    fn draw_world(&self, canvas: &mut Canvas, camera: &Camera) {
        let time = canvas.time();
        let fraction = canvas.step_fraction();
        let map = self.level.map.at_time(time);
        let mut world = canvas.view(camera).filter(Filter::Nearest);
        world.draw(map.only("far"));
        world.draw(map.only("ground").material(self.lit));
        world.draw(map.only("torches"));
        world.extend(self.level.coins.iter().map(|&coin| Sprite::new(self.coin_frame).centered().at(coin)));
        world.draw(Sprite::new(self.talker_frame).at(self.level.talker.feet).material(self.lit));
        world.draw(self.hero.sprite(fraction));
    }
}

impl Scene for Platformer {
    fn stepping(&self) -> Stepping {
        Stepping::Fixed(STEP)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let controls = Controls::read(&cx.input);
        self.hero.update(&controls, &self.level, cx.dt)?;
        self.collect_coins(cx);
        self.talk(controls.talk, cx.dt);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        let fixed = Camera::default().with_scaling(Scaling::Integer(VIEW));
        let bounds = self.level.bounds;
        let half = VIEW / 2.0;
        let focus = self.hero.drawn_feet(canvas.step_fraction()).clamp(bounds.min + half, bounds.max - half);
        canvas.background(self.level.map.background.unwrap_or(Color::BLACK));
        self.draw_world(canvas, &fixed.looking_at(focus));
        canvas.letterbox(&fixed, Color::BLACK);

        let mut overlay = canvas.view(&fixed);
        overlay.draw(Text::new(format_args!("Coins: {}", self.score)).size(10.0).at(vec2(250.0, 178.0)));
        if let Some(dialogue) = &self.dialogue {
            dialogue.draw(&mut overlay);
        }
    }
}
