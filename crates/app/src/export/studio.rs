//! Draws scenes into images, on a device of its own or on the viewer's.
//!
//! A page has only the viewer's device, and may not wait for it. So drawing is `async`.

use std::task::Poll;
use std::time::Duration;

use kineograph::glam::UVec2;
use kineograph::image::RgbaImage;
use kineograph::scene::{Embedded, Screenshot};
use kineograph::{Canvas, Context, Headless, Options, Result, Scene, Stepping, wgpu};

#[derive(Clone)]
pub enum Studio {
    /// Opens a device, and waits for it.
    Own,
    /// Its futures must be polled on the window's thread, since a surface cannot be resized while another one draws.
    Shared(wgpu::Device, wgpu::Queue),
}

/// A scene that is being drawn.
pub enum Shoot<S> {
    Own(Box<Headless<S>>),
    Shared { run: Box<Embedded<Exposure<S>>>, device: wgpu::Device, queue: wgpu::Queue, texture: wgpu::Texture },
}

/// Wraps a scene, to take screenshots of it.
pub struct Exposure<S> {
    scene: S,
    is_wanted: bool,
    screenshot: Option<Screenshot>,
}

impl Studio {
    pub fn shoot<S: Scene>(&self, size: UVec2, build: impl FnOnce(&mut Context) -> Result<S>) -> Result<Shoot<S>> {
        let mut options = Options::default().with_size(size.x, size.y);
        options.mute = true;
        let Self::Shared(device, queue) = self else { return Ok(Shoot::Own(Box::new(Headless::new(options, build)?))) };
        let most = device.limits().max_texture_dimension_2d;
        if size.max_element() > most {
            let message = format!("it would be {}x{}, but on this device a side may be {most} at most", size.x, size.y);
            return Err(kineograph::Error::invalid(message));
        }
        let run = Embedded::new(options, |cx| Ok(Exposure { scene: build(cx)?, is_wanted: false, screenshot: None }))?;
        Ok(Shoot::Shared {
            run: Box::new(run),
            device: device.clone(),
            queue: queue.clone(),
            texture: Self::target(device, size),
        })
    }

    /// A texture that a scene can be drawn to, and that egui can show.
    pub fn target(device: &wgpu::Device, size: UVec2) -> wgpu::Texture {
        device.create_texture(&wgpu::TextureDescriptor {
            label: Some("a scene"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }
}

impl<S: Scene> Shoot<S> {
    pub fn scene_mut(&mut self) -> &mut S {
        match self {
            Self::Own(run) => run.scene_mut(),
            Self::Shared { run, .. } => &mut run.scene_mut().scene,
        }
    }

    pub fn advance(&mut self, elapsed: Duration) -> Result<()> {
        match self {
            Self::Own(run) => run.advance(elapsed),
            Self::Shared { run, .. } => run.advance(elapsed),
        }
    }

    /// The scene as it is now, with straight alpha.
    pub async fn render(&mut self) -> Result<RgbaImage> {
        match self {
            Self::Own(run) => run.render(),
            Self::Shared { run, device, queue, texture } => {
                run.scene_mut().is_wanted = true;
                run.advance(Duration::ZERO)?;
                run.draw_to(device, queue, texture)?;
                loop {
                    pause().await;
                    run.advance(Duration::ZERO)?;
                    if let Some(image) = run.scene().screenshot.as_ref().and_then(Screenshot::poll) {
                        return image;
                    }
                }
            }
        }
    }
}

/// Lets the caller of a future do other work, and asks to be polled again at once.
pub async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|cx| {
        if std::mem::replace(&mut has_paused, true) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

impl<S: Scene> Scene for Exposure<S> {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        if std::mem::take(&mut self.is_wanted) {
            self.screenshot = Some(cx.screenshot());
        }
        self.scene.update(cx)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.scene.draw(canvas);
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }
}
