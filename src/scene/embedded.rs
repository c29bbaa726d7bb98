//! Running a scene in a host's loop, on the host's device.

use std::task::Waker;
use std::time::Duration;

use super::Scene;
use super::compositor::Compositor;
use super::intermediate::Intermediate;
use crate::error::{Result, require};
use crate::geom::Screen;
use crate::gpu::{DeviceRef, PassFormat, checked};
use crate::scene::stage::{MAX_CATCH_UP, Stage};
use crate::scene::{Context, Input, Options};

/// Runs a [`Scene`] in your own loop. The device, the queue, the clock and the input are yours.
///
/// In each frame, feed it [input](Self::input_mut) and [`advance`](Self::advance) it. Then either
/// [`prepare`](Self::prepare) it and [`render`](Self::render) it in a render pass of yours, or
/// [`draw_to`](Self::draw_to) a texture.
///
/// It never waits for the device, and installs no error handler on the device. wgpu's errors in a frame are returned,
/// except on WebGPU, which reports them later to your handler. The scene's title, pacing and full screen are requests
/// that you may read from its [`context`](Self::context).
#[doc(alias = "egui", alias = "host", alias = "widget")]
pub struct Embedded<S> {
    stage: Stage<S>,
    now: Duration,
    /// Whether the last `advance` reached the scene. With a fixed timestep, it may not have.
    was_updated: bool,
    device: Option<wgpu::Device>,
    compositor: Option<Compositor>,
    /// `Some` only after a `prepare` that succeeded.
    intermediate: Option<Intermediate>,
}

impl<S: std::fmt::Debug> std::fmt::Debug for Embedded<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut debug = formatter.debug_struct("Embedded");
        debug.field("scene", &self.stage.scene).field("now", &self.now).finish_non_exhaustive()
    }
}

impl<S: Scene> Embedded<S> {
    /// Builds the scene, and updates it to time zero. It needs no device yet. The scene has the options' `size` until
    /// you [`resize`](Self::resize) it. The options `software` and `exit_after` have no effect.
    ///
    /// # Errors
    /// If the size is out of range, or the scene fails.
    pub fn new(options: Options, build: impl FnOnce(&mut Context) -> Result<S>) -> Result<Self> {
        let mut embedded = Self {
            stage: Stage::new(&options, build)?,
            now: Duration::ZERO,
            was_updated: false,
            device: None,
            compositor: None,
            intermediate: None,
        };
        embedded.advance(Duration::ZERO)?;
        Ok(embedded)
    }

    /// Sets the size that the scene is updated and drawn for. While a side is 0, `prepare` and `render` draw nothing.
    pub fn resize(&mut self, screen: Screen) {
        self.stage.cx.screen = screen;
    }

    /// Moves the clock on by `elapsed` and updates the scene. Call it once in each frame that you draw.
    ///
    /// With a variable timestep that is one update, which delivers the input even if `elapsed` is zero. With a fixed
    /// one, it is as many as are due. Once the scene has quit, it does nothing.
    ///
    /// # Errors
    /// If the scene fails.
    pub fn advance(&mut self, elapsed: Duration) -> Result<()> {
        if !self.has_quit() {
            self.now = self.now.saturating_add(elapsed);
            let updates = self.stage.updates;
            self.stage.update(self.now, MAX_CATCH_UP)?;
            self.was_updated = self.stage.updates != updates;
        }
        Ok(())
    }

    /// Draws the scene into a texture of its own and submits that, ready for [`render`](Self::render) in a render pass
    /// of `format`. Colours within the scene are blended as in a window, whatever the format.
    ///
    /// # Errors
    /// If the scene cannot be drawn, or the device cannot draw in that format. `render` then draws nothing.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, format: PassFormat) -> Result<()> {
        let gpu = self.use_device(device, queue);
        let mut slot = self.intermediate.take();
        let size = self.stage.cx.screen.pixels;
        if size.min_element() > 0 {
            let intermediate = Intermediate::reuse(&mut slot, size)?;
            let renderer = &mut self.stage.cx.renderer;
            let view = checked(device, "a frame", || intermediate.prepare(gpu, renderer, format))??;
            self.draw(gpu, &view)?;
            self.intermediate = slot;
        }
        Ok(())
    }

    /// Draws the prepared frame over the render pass's viewport and within its scissor, in one draw call. Where the
    /// scene's [background](crate::Canvas::background) is transparent, yours shows through.
    ///
    /// A viewport of another size than the scene's stretches the picture.
    /// The render pass must have the prepared format. This changes its pipeline, index buffer and first two bind
    /// groups.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(intermediate) = &self.intermediate {
            self.stage.cx.renderer.render(&intermediate.view, pass);
        }
    }

    /// Draws the scene straight into `texture` and submits that, which saves the copy that `render` makes. The texture
    /// is cleared to the scene's background, and ends up with premultiplied alpha. On an sRGB or float format, colours
    /// are blended in linear space.
    ///
    /// # Errors
    /// If the scene cannot be drawn, or the texture is not a 2D render attachment of the scene's size, with one sample.
    pub fn draw_to(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<()> {
        let size = texture.size();
        let scene = self.stage.cx.screen.pixels;
        require!(
            (size.width, size.height) == scene.into(),
            "the texture is {}x{} but the scene is {}x{}; `resize` the scene first",
            size.width,
            size.height,
            scene.x,
            scene.y
        );
        let first_image = wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        };
        let view = checked(device, "a view of the texture", || texture.create_view(&first_image))?;
        let gpu = self.use_device(device, queue);
        self.draw(gpu, &view)
    }

    fn use_device<'a>(&mut self, device: &'a wgpu::Device, queue: &'a wgpu::Queue) -> DeviceRef<'a> {
        if self.device.as_ref() != Some(device) {
            self.release_device();
            let info = device.adapter_info();
            self.stage.cx.status.adapter = format!("{} on {}", info.name, info.backend);
            self.device = Some(device.clone());
        }
        DeviceRef::of_host(device, queue)
    }

    fn draw(&mut self, gpu: DeviceRef<'_>, view: &wgpu::TextureView) -> Result<()> {
        self.stage.fill_draw_list();
        let Stage { scene, cx, draw_list, .. } = &mut self.stage;
        let format = PassFormat::new(view.texture().format());
        let is_first_frame = self.compositor.is_none();
        let compositor = Compositor::reuse(&mut self.compositor, gpu.device, format);
        cx.status.stats = checked(gpu.device, "a frame", || {
            if !is_first_frame {
                cx.precompile_next(gpu, format)?;
            }
            compositor.draw_scene(gpu, draw_list, cx, scene, view)
        })??;
        self.stage.shown(self.now)
    }

    /// Drops everything that this runner and the scene hold on the device. The next frame uploads everything again, and
    /// render targets start empty. When your device is lost, call this before you create a new one. Call it too before
    /// you change to a device of another `Instance`, which wgpu cannot tell from the old one.
    pub fn release_device(&mut self) {
        if self.device.take().is_some() {
            self.compositor = None;
            self.intermediate = None;
            self.stage.release_gpu();
        }
    }

    /// Whether the scene has asked to [rest](Context::rest), so that it needs no frame until there is input, it is
    /// resized, you change it, or the [waker](Self::set_waker) is woken.
    pub fn is_resting(&self) -> bool {
        self.stage.cx.resting && self.was_updated
    }

    /// Sets what the scene's [`Context::waker`] wakes. Only the first call has an effect.
    pub fn set_waker(&mut self, waker: Waker) {
        self.stage.cx.waker.0.get_or_init(|| waker);
    }

    /// The input, to pass on your keys and pointer. The next update sees the changes.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.stage.cx.input
    }

    /// The scene.
    pub fn scene(&self) -> &S {
        &self.stage.scene
    }

    /// The scene, for your own controls to change.
    pub fn scene_mut(&mut self) -> &mut S {
        &mut self.stage.scene
    }

    /// The scene's context.
    pub fn context(&self) -> &Context {
        &self.stage.cx
    }

    /// Whether the scene has asked to [quit](Context::quit).
    pub fn has_quit(&self) -> bool {
        self.stage.cx.quitting
    }
}
