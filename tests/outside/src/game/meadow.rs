//! The ground, which is a retained layer, and a flag, which is a mesh.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, Draw, FrameId, Loop, Mesh, Painter, Rect, Result, RetainedLayer, Shape, SheetHandle, Sprite};

use super::art::TILE;

pub const SIZE: Vec2 = vec2(640.0, 480.0);
pub const POND: Rect = Rect::new(176.0, 160.0, 64.0, 48.0);
const POLE_FOOT: Vec2 = vec2(280.0, 215.0);
const POLE_HEIGHT: f32 = 56.0;

pub struct Meadow {
    ground: RetainedLayer,
    flag: FrameId,
    cloth: Mesh,
    /// `draw` is given no clock, and the ground's animation needs one.
    time: Duration,
}

impl Meadow {
    pub fn new(props: &SheetHandle) -> Result<Self> {
        let grass = [props.frame("grass 0")?, props.frame("grass 1")?];
        let water = props.clip("water")?;
        let mut ground = RetainedLayer::new();
        for row in 0..SIZE.y as u32 / TILE {
            for column in 0..SIZE.x as u32 / TILE {
                let corner = vec2(column as f32, row as f32) * TILE as f32;
                let parity = (column + row) % 2;
                let ripple = Loop::new(&water).phase(Duration::from_millis(500) * parity);
                ground
                    .insert(Sprite::new(grass[parity as usize]).at(corner), POND.contains(corner).then_some(ripple))?;
            }
        }
        let flag = props.frame("flag")?;
        Ok(Self { ground, flag, cloth: Mesh::grid(flag.size(), 8, 2)?, time: Duration::ZERO })
    }

    pub fn update(&mut self, time: Duration) {
        self.time = time;
        for (position, uv) in self.cloth.vertices_mut() {
            let wave = 3.0 * uv.x * (7.0 * uv.x - 6.0 * time.as_secs_f32()).sin();
            *position = uv * self.flag.size() + vec2(0.0, wave);
        }
    }
}

impl Draw for &Meadow {
    fn draw(self, painter: &mut Painter) {
        painter.draw(self.ground.at_time(self.time));
        painter.draw(Shape::line(POLE_FOOT, POLE_FOOT - vec2(0.0, POLE_HEIGHT), 2.0).color(Color::hex(0xd0d0d0)));
        // Placed by the foot of the pole, so that it sorts as something that stands there.
        painter.draw(Sprite::new(self.flag).center(vec2(0.0, POLE_HEIGHT)).at(POLE_FOOT).mesh(&self.cloth));
    }
}
