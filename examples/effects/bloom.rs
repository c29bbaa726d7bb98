//! Bloom: what is brighter than white is blurred, and added to the picture.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::draw::Style;
use kineograph::glam::{Vec2, vec2};
use kineograph::{Blend, Camera, Canvas, Color, Context, MaterialId, Rect, Result, Scene, Shape, TargetId};

const EMISSIVE: &str =
    "fn shade(fragment: Fragment) -> vec4f { return vec4f(fragment.parameters.rgb, fragment.color.a); }";

/// One direction of a Gaussian blur. The parameters are the step between samples, and the brightness to leave out.
const BLUR: &str = "
fn shade(fragment: Fragment) -> vec4f {
    var sum = vec4f();
    for (var tap = -8.0; tap <= 8.0; tap += 1.0) {
        let color = frame_color(fragment.point + fragment.parameters.xy * tap).rgb;
        sum += vec4f(max(color - fragment.parameters.z, vec3f()), 1.0) * exp(-tap * tap / 24.0);
    }
    return sum / sum.a;
}";

pub struct Bloom {
    emissive: MaterialId,
    blur: MaterialId,
    picture: TargetId,
    /// After the first pass of the blur, and after the second. Half the size is quicker, and looks the same.
    blurred: [TargetId; 2],
}

impl Bloom {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let mut target = |ratio| cx.atlas.add_target(TargetSize::Screen(ratio), TargetFormat::Float);
        Ok(Self {
            picture: target(1.0)?,
            blurred: [target(0.5)?, target(0.5)?],
            emissive: cx.renderer.add_material("emissive", EMISSIVE)?,
            blur: cx.renderer.add_material("blur", BLUR)?,
        })
    }
}

impl Scene for Bloom {
    fn update(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        let camera = Camera::default();
        let black = Some(Color::BLACK);
        let orbit = vec2(240.0, 120.0) + Vec2::from_angle(canvas.time().as_secs_f32()) * 80.0;
        let mut painter = canvas.view_into(self.picture, Some(Color::hex(0x101420)), &camera);
        let glow = |red, green, blue| Style::new().parameters([red, green, blue, 0.0]);
        painter.draw(Shape::rect(Rect::new(40.0, 90.0, 60.0, 60.0))); // Plain white does not bloom.
        painter
            .draw_styled(Shape::rect(Rect::new(380.0, 90.0, 60.0, 60.0)).material(self.emissive), glow(2.0, 1.4, 1.0));
        painter.draw_styled(
            Shape::circle(vec2(240.0, 120.0), 50.0).stroke(4.0).material(self.emissive),
            glow(1.0, 3.0, 6.0),
        );
        painter.draw_styled(Shape::circle(orbit, 8.0).material(self.emissive), glow(8.0, 1.5, 4.0));
        drop(painter);

        let [picture, across, both] =
            [self.picture, self.blurred[0], self.blurred[1]].map(|target| canvas.screen_sprite(target));
        let step = canvas.screen().scale_factor;
        let passes = [(picture, [2.0 * step, 0.0, 1.0, 0.0]), (across, [0.0, step, 0.0, 0.0])];
        for (target, (source, parameters)) in self.blurred.into_iter().zip(passes) {
            let style = Style::new().parameters(parameters);
            canvas.view_into(target, black, &camera).draw_styled(source.material(self.blur), style);
        }
        canvas.view(&camera).extend([picture, both.blend(Blend::Add)]);
    }
}
