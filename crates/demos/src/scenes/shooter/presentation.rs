//! The sprites, particles and sounds of a battle.

use std::f32::consts::TAU;
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::particles::Spawn;
use kineograph::{
    Blend, Clip, Color, Context, Effect, Emitter, FrameId, Grid, Painter, Player, Repeat, Result, Sound, Sprite, Timing,
};

use super::battle::{Battle, BattleEvent, Body, FIELD, Weapon};
use crate::scenes::shared::assets::{self, Asset, asset};
use crate::scenes::shared::phase;

const MS: Duration = Duration::from_millis(1);
/// From an aircraft to its shadow on the sea.
const SHADOW_OFFSET: Vec2 = vec2(12.0, 18.0);

pub struct Presentation {
    sea: FrameId,
    island: FrameId,
    /// Banking left, level, and banking right.
    plane: [Clip; 3],
    enemies: [Clip; 3],
    shots: Vec<FrameId>,
    explosion: Clip,
    explosions: Vec<(Vec2, Player)>,
    exhaust: Emitter,
    smoke: Emitter,
    sparks: Emitter,
    sounds: Sounds,
    time: Duration,
}

struct Sounds {
    shot: Sound,
    missile: Sound,
    enemy_shot: Sound,
    hit: Sound,
    explosion: Sound,
    game_over: Sound,
}

/// A clip for each row of a sheet of 4x3 cells.
fn row_clips(cx: &mut Context, asset: Asset) -> Result<[Clip; 3]> {
    let frames = assets::cells(&mut cx.atlas, asset, Grid::new(64, 64))?;
    let row = |row: usize| Clip::new(frames[row * 4..][..4].iter().copied(), Timing::Rate(24.0));
    Ok([row(0)?, row(1)?, row(2)?])
}

impl Presentation {
    pub fn new(cx: &mut Context, seed: u64) -> Result<Self> {
        let puffs = assets::cells(&mut cx.atlas, asset!("shooter/puff.png"), Grid::new(32, 32))?;
        let puff = |life: Duration| {
            Clip::new(puffs.iter().copied(), Timing::Period(life))
                .map(|clip| Effect::new(clip.with_repeat(Repeat::ONCE)))
        };
        let fading =
            |color: u32, opacity: f32| [Color::hex(color).with_alpha(opacity), Color::hex(color).with_alpha(0.0)];
        let exhaust = puff(MS * 900)?
            .lifetime(MS * 400..=MS * 600)
            .speed(0.0..=10.0)
            .angle(0.0..=TAU)
            .scale_over_life(&[0.25, 0.6]);
        let smoke = puff(MS * 1200)?
            .spawn(Spawn::Ring { inner: 4.0, outer: 16.0 })
            .direction(-0.5..=0.5)
            .speed(30.0..=110.0)
            .drag(2.5);
        let smoke =
            smoke.lifetime(MS * 700..=MS * 1300).angle(0.0..=TAU).spin(-2.0..=2.0).scale_over_life(&[0.6, 1.2, 1.4]);
        let sparks = puff(MS * 2000)?
            .lifetime(MS * 200..=MS * 600)
            .speed(80.0..=340.0)
            .drag(3.5)
            .scale_over_life(&[0.35, 0.1])
            .blend(Blend::Add);
        let sparks = sparks.color_over_life(&[Color::hex(0xfff6c8), Color::hex(0xffa030), Color::hex(0xc03000)]);
        let explosion = assets::cells(&mut cx.atlas, asset!("shooter/explosion.png"), Grid::new(96, 96))?;
        Ok(Self {
            sea: assets::image(&mut cx.atlas, asset!("shooter/sea.png"))?,
            island: assets::image(&mut cx.atlas, asset!("shooter/island.png"))?,
            plane: row_clips(cx, asset!("shooter/plane.png"))?,
            enemies: row_clips(cx, asset!("shooter/enemies.png"))?,
            shots: assets::cells(&mut cx.atlas, asset!("shooter/shots.png"), Grid::new(24, 24))?,
            explosion: Clip::new(explosion, Timing::Rate(16.0))?.with_repeat(Repeat::ONCE),
            explosions: Vec::new(),
            exhaust: Emitter::new(exhaust.color_over_life(&fading(0xffffff, 0.45)), seed)?,
            smoke: Emitter::new(smoke.color_over_life(&fading(0x3c3c48, 0.8)), seed)?,
            sparks: Emitter::new(sparks, seed)?,
            sounds: Sounds {
                shot: assets::sound(asset!("sounds/shot.wav"))?,
                missile: assets::sound(asset!("sounds/missile.wav"))?,
                enemy_shot: assets::sound(asset!("sounds/enemy-shot.wav"))?,
                hit: assets::sound(asset!("sounds/hit.wav"))?,
                explosion: assets::sound(asset!("sounds/explosion.wav"))?,
                game_over: assets::sound(asset!("sounds/game-over.wav"))?,
            },
            time: Duration::ZERO,
        })
    }

    pub fn update(&mut self, cx: &mut Context, battle: &Battle) -> Result<()> {
        self.time = cx.time;
        self.exhaust.jump_to(battle.plane.position - battle.plane.forward() * 26.0);
        self.exhaust.set_rate(if battle.lives > 0 { 45.0 } else { 0.0 })?;
        for emitter in [&mut self.exhaust, &mut self.smoke, &mut self.sparks] {
            emitter.advance(cx.dt);
        }
        self.explosions.retain_mut(|(_, player)| {
            player.advance(cx.dt);
            !player.is_finished()
        });
        for event in &battle.events {
            let sound = match *event {
                BattleEvent::Fired(Weapon::Homing) => &self.sounds.missile,
                BattleEvent::Fired(_) => &self.sounds.shot,
                BattleEvent::EnemyFired => &self.sounds.enemy_shot,
                BattleEvent::GameOver => &self.sounds.game_over,
                BattleEvent::Hit(position) => {
                    self.sparks.burst(position, 6);
                    &self.sounds.hit
                }
                BattleEvent::Exploded(position) => {
                    self.explosions.push((position, Player::new(self.explosion.clone())));
                    self.smoke.burst(position, 14);
                    self.sparks.burst(position, 40);
                    &self.sounds.explosion
                }
            };
            cx.audio.play(sound);
        }
        Ok(())
    }

    /// The frame of the plane's propeller.
    pub fn propeller_frame(&self) -> usize {
        self.plane[1].changes_by(self.time) as usize % 4
    }

    pub fn life_icon(&self) -> Sprite {
        Sprite::new(self.plane[1].frames()[0]).centered().scale(0.5).angle(-TAU / 4.0)
    }

    pub fn draw_sea(&self, painter: &mut Painter<'_>) {
        let drift = phase(self.time, Duration::from_secs(40)) * self.sea.size().x;
        painter.draw(Sprite::new(self.sea).at(vec2(-drift, 0.0)).tiled(self.sea.size() * vec2(5.0, 3.0)));
        painter.draw(Sprite::new(self.island).centered().at(FIELD.size() * vec2(0.22, 0.68)));
        painter.draw(Sprite::new(self.island).centered().at(FIELD.size() * vec2(0.8, 0.3)).scale(0.7).flip_x(true));
    }

    pub fn draw_battle(&self, painter: &mut Painter<'_>, battle: &Battle) {
        let sprite = |frame, body: Body| Sprite::new(frame).centered().at(body.position).angle(body.heading);
        let enemies = battle.enemies.iter().map(|enemy| {
            let flash = Color::WHITE.with_alpha(1.0 - enemy.since_hit.as_secs_f32() * 8.0);
            (self.enemies[enemy.kind].frame_at(self.time), enemy.body, flash, 1.0)
        });
        let bank = (battle.bank * 0.9).round() as i32 + 1;
        let opacity = if battle.shield.as_millis() / 100 % 2 == 1 { 0.4 } else { 1.0 };
        let plane = (self.plane[bank as usize].frame_at(self.time), battle.plane, Color::TRANSPARENT, opacity);
        let aircraft = enemies.chain((battle.lives > 0).then_some(plane));

        for (frame, body, ..) in aircraft.clone() {
            painter.draw(
                sprite(frame, body).at(body.position + SHADOW_OFFSET).scale(0.8).color(Color::BLACK.with_alpha(0.25)),
            );
        }
        painter.draw(&self.exhaust);
        painter.draw(&self.smoke);
        for (frame, body, flash, opacity) in aircraft {
            painter.draw(sprite(frame, body).flash(flash).color(Color::WHITE.with_alpha(opacity)));
        }
        for shot in &battle.shots {
            // The sheet has a cell for each weapon, and then one for enemy shots.
            let cell = shot.weapon.map_or(3, |weapon| weapon as usize);
            painter.draw(sprite(self.shots[cell], shot.body));
        }
        for (position, player) in &self.explosions {
            painter.draw(Sprite::new(player.frame()).centered().at(*position));
        }
        painter.draw(&self.sparks);
    }
}
