//! Sprites that burn away along a noise texture, each at its own stage.

use kineograph::draw::Style;
use kineograph::glam::vec2;
use kineograph::image::RgbaImage;
use kineograph::{Camera, Canvas, Color, Context, Frame, FrameId, MaterialId, Result, Scene, Sheet, Sprite};

/// The first parameter runs from 0, where the sprite is whole, to 1, where it is gone.
pub const DISSOLVE: &str = "
const EDGE = 0.1;

fn shade(fragment: Fragment) -> vec4f {
    let noise = texture_color(0u, fragment.point / fragment.size).r;
    let left = noise - mix(-EDGE, 1.0, fragment.parameters.x);
    let color = select(fragment.color.rgb, vec3f(1.0, 1.0, 0.0), left < EDGE);
    return vec4f(color, select(0.0, fragment.color.a, left > 0.0));
}";

pub struct Dissolve {
    fox: FrameId,
    material: MaterialId,
}

impl Dissolve {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let hash = |x: u32, y: u32| (x * 97 + y * 1543 + 11).wrapping_mul(0x9e37_79b9).wrapping_pow(3).to_be_bytes()[0];
        let noise = RgbaImage::from_fn(24, 18, |x, y| [hash(x, y), 0, 0, 255].into());
        let noise = cx.atlas.add(Sheet::new([Frame::new("noise", noise)])?)?;
        let material = cx.renderer.add_material("dissolve", DISSOLVE)?;
        cx.renderer.set_texture(material, 0, noise.frames()[0])?;
        let fox = kineograph::decode(&[("fox.png", include_bytes!("../../assets/fox/1.png"))])?;
        Ok(Self { fox: cx.atlas.add(fox)?.frames()[0], material })
    }
}

impl Scene for Dissolve {
    fn update(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.background(Color::hex(0x26324a));
        let seconds = canvas.time().as_secs_f32();
        let mut painter = canvas.view(&Camera::default());
        for place in [0.0, 1.0, 2.0] {
            let fox = Sprite::new(self.fox).centered().at(vec2(80.0 + 160.0 * place, 120.0)).scale(0.27);
            let progress = (seconds * 0.2 + place * 0.25).fract();
            painter.draw_styled(fox.material(self.material), Style::new().parameters([progress, 0.0, 0.0, 0.0]));
        }
    }
}
