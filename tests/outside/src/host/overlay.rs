//! All that the host asks of kineograph.

use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::image::{Rgba, RgbaImage};
use kineograph::{
    Atlas, Batch, Camera, Clip, Color, Filter, Frame, PassFormat, Player, Rect, Renderer, Result, Screen, Shape, Sheet,
    Sprite, Text, Timing, View,
};

/// The colours of the gem's two frames, which last 100 ms each.
pub const GEM: [[u8; 4]; 2] = [[40, 200, 120, 255], [230, 180, 30, 255]];

pub struct Overlay {
    pub camera: Camera,
    atlas: Atlas,
    renderer: Renderer,
    gem: Player,
    // Both are in one submission, so each needs a view of its own.
    world: (Batch, View),
    hud: (Batch, View),
}

impl Overlay {
    pub fn new(format: PassFormat) -> Result<Self> {
        let mut atlas = Atlas::new();
        let frames = GEM.map(|color| Frame::new("gem", RgbaImage::from_pixel(4, 4, Rgba(color))));
        let sheet = atlas.add(Sheet::new(frames)?)?;
        let glint = Clip::new(sheet.frames().iter().copied(), Timing::Each(Duration::from_millis(100)))?;
        Ok(Self {
            camera: Camera::default().with_zoom(2.0),
            atlas,
            renderer: Renderer::new(),
            gem: Player::new(glint),
            world: (Batch::new(), View::new(format)),
            hud: (Batch::new(), View::new(format)),
        })
    }

    /// Fills and uploads both batches, before the pass.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, screen: Screen, dt: Duration) -> Result<()> {
        self.gem.advance(dt);
        let gems = [vec2(14.0, 4.0), vec2(26.0, 14.0), vec2(14.0, 22.0)];
        let mut world = self.world.0.begin(&mut self.atlas, screen, &self.camera).filter(Filter::Nearest);
        world.extend(gems.map(|at| Sprite::new(self.gem.frame()).at(at)));
        drop(world);

        let mut hud = self.hud.0.begin(&mut self.atlas, screen, &Camera::default());
        hud.draw(Shape::rect(Rect::new(0.0, 56.0, 64.0, 8.0)).color(Color::rgba(255, 255, 255, 128)));
        hud.draw(Text::new("HP").size(16.0).at(vec2(2.0, 0.0)));
        drop(hud);

        for (batch, view) in [&mut self.world, &mut self.hud] {
            self.renderer.prepare(device, queue, &self.atlas, view, batch)?;
        }
        Ok(())
    }

    pub fn render_world(&self, pass: &mut wgpu::RenderPass) {
        self.renderer.render(&self.world.1, pass);
    }

    pub fn render_hud(&self, pass: &mut wgpu::RenderPass) {
        self.renderer.render(&self.hud.1, pass);
    }
}
