//! Draws a lit room.

use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::{Canvas, Color, Context, MaterialId, Rect, Result, Sort, Sprite, Style};

use super::lighting;
use super::room::{FEET, Room};
use super::shadows::Shadows;
use crate::scenes::shared::game;

/// Every animation in the tilesets has this many frames, of this length. The lights flicker in step with the flames.
const STEPS: u32 = 8;
const STEP_TIME: Duration = Duration::from_millis(110);

pub struct Scenery {
    material: MaterialId,
    shadows: Shadows,
    step: u32,
}

impl Scenery {
    pub fn new(cx: &mut Context, room: &Room) -> Result<Self> {
        let material = lighting::add_material(cx)?;
        let mut scenery = Self { material, shadows: Shadows::new(cx, material)?, step: 0 };
        scenery.update(cx, room)?;
        Ok(scenery)
    }

    pub fn update(&mut self, cx: &mut Context, room: &Room) -> Result<()> {
        self.step = (cx.time.as_millis() / STEP_TIME.as_millis() % u128::from(STEPS)) as u32;
        lighting::set_lights(cx, self.material, &room.lights, self.step as f32 / STEPS as f32)
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, room: &Room, hero: Sprite, feet: Vec2) {
        self.shadows.draw(canvas, &room.lights, room.obstacles.iter().copied().chain([Rect::around(feet, FEET)]));
        canvas.background(Color::BLACK);
        let map = room.map.at_time(STEP_TIME * self.step);
        let mut ground = canvas.view(&game::camera());
        // Shadows lie on the ground, so what stands upright has none on it.
        ground.draw_styled(map.only("ground").material(self.material), Style::new().parameters([0.85, 0.0, 0.0, 0.0]));
        ground.draw(map.only("shadows"));
        drop(ground);

        let mut things = canvas.view(&game::camera()).sort(Sort::LayerThenY);
        things.draw(map.only("things").material(self.material));
        things.draw(hero.material(self.material));
    }
}
