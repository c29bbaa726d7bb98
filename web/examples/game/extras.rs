//! Groups, picking, a replaced sheet and a replaced material, and screenshots of them.

use kineograph::glam::vec2;
use kineograph::image::{Rgba, RgbaImage};
use kineograph::{
    Camera, Canvas, Color, Context, Frame, FrameId, Group, Import, Key, MaterialId, Rect, Result, Screenshot, Shape,
    Sheet, Sprite, Watcher,
};

pub struct Extras {
    /// Its sheet has been replaced by one of 32 green pixels a side.
    frame: FrameId,
    material: MaterialId,
    screenshot: Option<Screenshot>,
    /// The pixel at (10, 10) of the last screenshot, which the key S takes.
    pub captured: [u8; 4],
    pub is_hovered: bool,
}

impl Extras {
    pub fn new(cx: &mut Context, file: &str) -> Result<Self> {
        let (sheet, _watcher) = Watcher::open(&Import::default(), &[file])?;
        let mut handle = cx.atlas.add(sheet)?;
        let frame = handle.frames()[0];
        let green = RgbaImage::from_pixel(32, 32, Rgba([0, 255, 0, 255]));
        cx.atlas.replace(&mut handle, Sheet::new([Frame::new("green", green)])?)?;
        let solid = |color| format!("fn shade(fragment: Fragment) -> vec4f {{ return vec4f({color}, 1.0); }}");
        let material = cx.renderer.add_material("solid", &solid("1.0, 0.0, 0.0"))?;
        cx.renderer.replace_material(material, &solid("0.0, 0.0, 1.0"))?;
        Ok(Self { frame, material, screenshot: None, captured: [0; 4], is_hovered: false })
    }

    pub fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.is_hovered = cx.pointer_on(&Camera::default(), &Sprite::new(self.frame));
        if cx.input.pressed(Key::S) {
            self.screenshot = Some(cx.screenshot());
            cx.save_screenshot("shots/game.png");
        }
        if let Some(image) = self.screenshot.as_ref().and_then(Screenshot::poll) {
            self.captured = image?[(10, 10)].0;
        }
        Ok(())
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::BLACK);
        let at = |x| Sprite::new(self.frame).at(vec2(x, 0.0));
        let mut painter = canvas.view(&Camera::default());
        painter.extend([at(0.0), at(40.0).material(self.material)]);
        let overlapping = Group::with(|painter| painter.extend([at(80.0), at(96.0)]));
        painter.draw(overlapping.color(Color::WHITE.with_alpha(0.4)));
        painter.draw(Group::new(at(160.0)).outline(Color::WHITE, 4.0));
        painter.draw(Group::new(at(220.0)).inside(Shape::rect(Rect::new(236.0, 0.0, 99.0, 99.0))));
    }
}
