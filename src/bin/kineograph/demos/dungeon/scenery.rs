//! Draws a lit room. On a GPU, `draw_lit` is all that it takes.
//!
//! Lighting every pixel on every frame is too slow for a software adapter. But all the animations and the flicker
//! share one short loop, so there each step of it is lit once, into a render target. After that, only the patch around
//! the hero is lit again.

use std::cell::Cell;
use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::map::Map;
use kineograph::wgpu::DeviceType;
use kineograph::{Camera, Canvas, Color, Context, MaterialId, Painter, Rect, Result, Sort, Sprite, TargetId};

use super::lighting;
use super::room::Room;
use crate::demos::shared::game;

/// Every animation in the tilesets has this many frames, of this length.
const STEPS: u32 = 8;
const STEP_TIME: Duration = Duration::from_millis(110);

pub struct Scenery {
    material: MaterialId,
    /// For each step of each room, a target and whether it has been drawn.
    cache: Vec<(TargetId, Cell<bool>)>,
    pub uses_cache: bool,
    step: u32,
}

impl Scenery {
    pub fn new(cx: &mut Context, rooms: &[Room]) -> Result<Self> {
        let cache = (0..rooms.len() * STEPS as usize).map(|_| Ok((cx.atlas.add_target(800, 600)?, Cell::new(false))));
        let cache = cache.collect::<Result<_>>()?;
        let mut scenery = Self { material: lighting::add_material(cx)?, cache, uses_cache: false, step: 0 };
        scenery.update(cx, &rooms[0])?;
        Ok(scenery)
    }

    pub fn update(&mut self, cx: &mut Context, room: &Room) -> Result<()> {
        self.step = (cx.time.as_millis() / STEP_TIME.as_millis() % u128::from(STEPS)) as u32;
        self.uses_cache = cx.gpu().is_some_and(|gpu| gpu.adapter.get_info().device_type == DeviceType::Cpu);
        lighting::set_lights(cx, self.material, &room.lights, self.step as f32 / STEPS as f32)
    }

    /// Render targets lose their contents with the device.
    pub fn invalidate(&mut self) {
        self.cache.iter().for_each(|(_, is_drawn)| is_drawn.set(false));
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, rooms: &[Room], room: usize, hero: Sprite) {
        let (map, (target, is_drawn)) = (&rooms[room].map, &self.cache[room * STEPS as usize + self.step as usize]);
        canvas.background(Color::BLACK);
        if !self.uses_cache {
            return self.draw_lit(canvas, map, Some(hero), |canvas| canvas.view(&game::camera()));
        }
        if !is_drawn.replace(true) {
            self.draw_lit(canvas, map, None, |canvas| canvas.view_into(*target, None, &Camera::default()));
        }
        canvas.view(&game::camera()).draw(Sprite::new(target.frame()));
        // The part of its frame that the hero fills while it walks.
        let patch = hero.world_rect(Rect::at(vec2(10.0, 10.0), vec2(76.0, 74.0)));
        let [min, max] = [patch.min, patch.max].map(|corner| game::camera().to_screen(canvas.screen(), corner));
        let patch = Rect { min, max };
        self.draw_lit(canvas, map, Some(hero), |canvas| canvas.view(&game::camera()).scissor(patch));
    }

    fn draw_lit(
        &self,
        canvas: &mut Canvas<'_>,
        map: &Map,
        hero: Option<Sprite>,
        begin_view: impl for<'a> Fn(&'a mut Canvas<'_>) -> Painter<'a>,
    ) {
        let map = map.at_time(STEP_TIME * self.step);
        let mut ground = begin_view(canvas);
        ground.draw(map.only("ground").material(self.material));
        ground.draw(map.only("shadows"));
        drop(ground);

        let mut things = begin_view(canvas).sort(Sort::LayerThenY);
        things.draw(map.only("things").material(self.material));
        things.extend(hero.map(|hero| hero.material(self.material)));
    }
}
