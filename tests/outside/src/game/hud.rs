//! The score, the keys, and a map that is drawn into a render target.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::{Vec2, vec2};
use kineograph::{Align, Atlas, Camera, Canvas, Color, Rect, Result, Shape, Sprite, TargetId, Text};

use super::{Keeper, Slime, VIEW, art, meadow};

const MAP_ZOOM: f32 = 0.125;
const MARGIN: f32 = 8.0;
pub const MAP_PAPER: Color = Color::hex(0x102018);

pub struct Hud {
    map: TargetId,
}

impl Hud {
    pub fn new(atlas: &mut Atlas) -> Result<Self> {
        let size = (meadow::SIZE * MAP_ZOOM).as_uvec2();
        Ok(Self { map: atlas.add_target(TargetSize::Fixed(size.x, size.y), TargetFormat::Rgba8)? })
    }

    pub fn draw(&self, canvas: &mut Canvas, keeper: &Keeper, slimes: &[Slime], score: u32) {
        self.draw_map(canvas, keeper, slimes);

        let screen = canvas.screen().rect().fit(VIEW).grown(-MARGIN);
        let mut hud = canvas.view(&Camera::default());
        let map = self.map.frame();
        let map_area = Rect::at(vec2(screen.max.x - map.size().x, screen.min.y), map.size());
        hud.draw(Sprite::new(map).at(map_area.min));
        hud.draw(Shape::rect(map_area.grown(2.0)).stroke(2.0));

        let status = format!("Score {score}  Tool: {}", keeper.tool().name());
        let status = Text::new(status).size(18.0).at(screen.min + MARGIN);
        let panel = Rect::at(screen.min, status.measure() + 2.0 * MARGIN);
        hud.draw(Shape::rect(panel).rounded(6.0).color(Color::BLACK.with_alpha(0.6)));
        hud.draw(status);

        let hint = if slimes.is_empty() { "All caught!" } else { "Arrows: walk   Space: swing   Tab: change tool" };
        let hint = Text::new(hint).align(Align::Center);
        hud.draw(hint.at(vec2(screen.center().x, screen.max.y - hint.measure().y)));
    }

    fn draw_map(&self, canvas: &mut Canvas, keeper: &Keeper, slimes: &[Slime]) {
        let dot = |at: Vec2, color| Shape::circle(at, 3.0 / MAP_ZOOM).color(color);
        let mut map = canvas.view_into(self.map, Some(MAP_PAPER), &Camera::default().with_zoom(MAP_ZOOM));
        map.draw(Shape::rect(meadow::POND).color(art::WATER[0]));
        map.extend(slimes.iter().map(|slime| dot(slime.feet(), art::SLIME)));
        map.draw(dot(keeper.feet(), art::COAT));
    }
}
