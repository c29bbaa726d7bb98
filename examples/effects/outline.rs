//! Outlines that each have their own colour and width, in one draw call.

use kineograph::draw::Style;
use kineograph::glam::{Vec3, vec2, vec3};
use kineograph::{Camera, Canvas, Color, Context, Grid, MaterialId, Player, Result, Scene, Sprite};

/// The parameters are the colour, and the width in the frame's pixels.
pub const OUTLINE: &str = "
fn shade(fragment: Fragment) -> vec4f {
    var nearby = 0.0;
    for (var step = 0; step < 16; step++) {
        let angle = f32(step) * radians(22.5);
        nearby = max(nearby, frame_color(fragment.point + vec2f(cos(angle), sin(angle)) * fragment.parameters.w).a);
    }
    return vec4f(mix(fragment.parameters.rgb, fragment.color.rgb, fragment.color.a), max(nearby, fragment.color.a));
}";

/// The margin makes room for the part of the outline that lies outside the frame.
pub fn outline(color: Vec3, width: f32) -> Style {
    Style::new().parameters(color.extend(width)).margin(width)
}

pub struct Outlines {
    bird: Player,
    material: MaterialId,
}

impl Outlines {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let bird = kineograph::decode(&[("bird.png", include_bytes!("../../assets/critters/bird.png"))])?;
        let strip = cx.atlas.add(bird.cut(Grid::new(64, 64))?)?;
        Ok(Self { bird: Player::new(strip.clip("all")?), material: cx.renderer.add_material("outline", OUTLINE)? })
    }
}

impl Scene for Outlines {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.bird.advance(cx.dt);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.background(Color::hex(0x26324a));
        let mut painter = canvas.view(&Camera::default());
        let bird = Sprite::new(self.bird.frame()).centered().scale(2.0).material(self.material);
        painter.draw_styled(bird.at(vec2(90.0, 120.0)), outline(Vec3::ONE, 1.0));
        painter.draw_styled(bird.at(vec2(240.0, 120.0)), outline(vec3(1.0, 0.8, 0.2), 2.0));
        painter.draw_styled(bird.at(vec2(390.0, 120.0)), outline(vec3(1.0, 0.3, 0.4), 3.0));
    }
}
