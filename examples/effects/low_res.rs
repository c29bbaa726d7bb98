//! A scene of few, large pixels, whose camera still moves by fractions of a pixel.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Camera, Canvas, Color, Context, Filter, FrameId, Rect, Result, Scaling, Scene, Shape, Sprite, TargetId,
};

/// What the window shows, in the scene's pixels.
const VIEW: Vec2 = vec2(120.0, 60.0);

pub struct LowRes {
    target: TargetId,
    fox: FrameId,
    /// The point of the world at the middle of the window.
    pub focus: Vec2,
}

impl LowRes {
    pub fn new(cx: &mut Context) -> Result<Self> {
        // A spare pixel on each side leaves room to shift the picture by a fraction of a pixel.
        let target =
            cx.atlas.add_target(TargetSize::Fixed(VIEW.x as u32 + 2, VIEW.y as u32 + 2), TargetFormat::Rgba8)?;
        let fox = kineograph::decode(&[("fox.png", include_bytes!("../../assets/fox/1.png"))])?;
        let fox = cx.atlas.add(fox.with_mipmaps())?.frames()[0];
        Ok(Self { target, fox, focus: Vec2::ZERO })
    }
}

impl Scene for LowRes {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.focus = Vec2::from_angle(cx.time.as_secs_f32() * 0.5) * vec2(20.0, 4.0);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        // The scene's camera stands on whole pixels, so nothing in it shimmers.
        let whole = self.focus.round();
        let mut world = canvas.view_into(self.target, Some(Color::hex(0xb5e0f2)), &Camera::default().looking_at(whole));
        world.draw(Shape::circle(vec2(50.0, -16.0), 8.0).color(Color::hex(0xfff0a0)));
        for x in [-60.0, 0.0, 70.0] {
            world.draw(Shape::circle(vec2(x, 50.0), 48.0).color(Color::hex(0x8cc878)));
        }
        world.draw(Shape::rect(Rect::new(-100.0, 18.0, 200.0, 30.0)).color(Color::hex(0x4f9a50)));
        world.draw(Sprite::new(self.fox).centered().at(vec2(10.0, 4.0)).scale(0.125));
        drop(world);

        // The window's camera adds the fraction that was left out.
        let camera = Camera::default().looking_at(self.focus - whole).with_scaling(Scaling::Letterbox(VIEW));
        canvas.view(&camera).filter(Filter::PixelArt).draw(Sprite::new(self.target.frame()).centered());
        canvas.letterbox(&camera, Color::hex(0x1f2733));
    }
}
