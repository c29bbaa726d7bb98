//! A flag and a ball: meshes whose vertices are a function of time.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Atlas, Color, Draw, FrameId, Mesh, Painter, Result, Shape, Sprite};

use crate::scenes::shared::assets::{self, Asset, asset};
use crate::scenes::shared::phase;

/// The y coordinate of the floor.
pub const FLOOR: f32 = 524.0;
const POLE: Vec2 = vec2(100.0, FLOOR - 24.0);
const BALL: Vec2 = vec2(668.0, FLOOR - 14.0);
const RADIUS: f32 = 58.0;
const BOUNCE: Duration = Duration::from_millis(1400);
/// The fraction of a bounce that is spent on the floor.
const CONTACT_FRACTION: f32 = 0.16;

pub struct Props {
    pole: FrameId,
    flag: Prop,
    ball: Prop,
    /// How far above the floor the ball is.
    height: f32,
}

/// An image, and the mesh that deforms it.
struct Prop {
    frame: FrameId,
    mesh: Mesh,
}

impl Prop {
    fn new(atlas: &mut Atlas, asset: Asset, columns: u32, rows: u32) -> Result<Self> {
        let frame = assets::image(atlas, asset)?;
        Ok(Self { frame, mesh: Mesh::grid(frame.size(), columns, rows)? })
    }
}

impl Props {
    pub fn new(atlas: &mut Atlas) -> Result<Self> {
        let flag = Prop::new(atlas, asset!("puppet/flag.png"), 24, 8)?;
        let ball = Prop::new(atlas, asset!("puppet/ball.png"), 12, 12)?;
        Ok(Self { pole: assets::image(atlas, asset!("puppet/pole.png"))?, flag, ball, height: 0.0 })
    }

    pub fn update(&mut self, time: Duration) {
        let size = self.flag.frame.size();
        let wind_phase = TAU * phase(time, Duration::from_millis(1300));
        for (position, uv) in self.flag.mesh.vertices_mut() {
            // The waves travel away from the pole, and grow as they go.
            let wave = 9.0 * uv.x + 1.6 * uv.y - wind_phase;
            *position = uv * size + uv.x * vec2(5.0 * wave.cos() - 14.0, 11.0 * wave.sin() + 8.0 * uv.x);
        }

        let size = self.ball.frame.size();
        let bounce = phase(time, BOUNCE);
        let flight = ((bounce - CONTACT_FRACTION) / (1.0 - CONTACT_FRACTION)).max(0.0);
        let squash = 0.55 * RADIUS * (PI * (bounce / CONTACT_FRACTION).min(1.0)).sin();
        let stretch = 1.0 + 0.16 * (-4.0 * flight).exp() * (7.0 * PI * flight).sin();
        let spin = Vec2::from_angle(TAU * phase(time, 5 * BOUNCE));
        self.height = 900.0 * flight * (1.0 - flight);
        for (position, uv) in self.ball.mesh.vertices_mut() {
            let vertex = spin.rotate((uv - 0.5) * size) * vec2(stretch.recip(), stretch);
            // The side that meets the floor is squashed most, and bulges.
            let low = (vertex.y / RADIUS + 1.0) / 2.0;
            let bulge = 1.0 + squash / RADIUS * (0.2 + 0.6 * low);
            let above = RADIUS - vertex.y - squash * (1.0 - low.powi(3)) + self.height;
            *position = vec2(vertex.x * bulge, -above.max(0.0));
        }
    }
}

/// A shadow on the floor.
pub fn draw_shadow(painter: &mut Painter<'_>, at: Vec2, width: f32) {
    let strip = kineograph::Rect::around(at, vec2(width, 14.0));
    painter.draw(Shape::rect(strip).rounded(7.0).color(Color::BLACK.with_alpha(0.22)));
}

impl Draw for &Props {
    fn draw(self, painter: &mut Painter<'_>) {
        painter.draw(Sprite::new(self.flag.frame).at(POLE - Vec2::Y * 360.0).mesh(&self.flag.mesh));
        painter.draw(Sprite::new(self.pole).center(vec2(24.0, 392.0)).at(POLE));
        draw_shadow(painter, BALL, 110.0 - self.height / 4.0);
        painter.draw(Sprite::new(self.ball.frame).at(BALL).mesh(&self.ball.mesh));
    }
}
