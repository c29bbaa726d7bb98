//! `play --capture`: the viewer and its panels as a scene, which needs no window.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{self, mutex::RwLock};
use eframe::egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use kineograph::gpu::AdapterChoice;
use kineograph::scene::CustomPass;
use kineograph::{Canvas, Color, Context, Gpu, Headless, Result, Scene, Stepping, wgpu};
use kineograph_demos::cli::flags::SceneFlags;
use kineograph_demos::cli::runner;
use kineograph_demos::cli::trace::Trace;

use crate::viewer::{CLEAR_COLOR, Graphics, Viewer};

/// egui lays a panel out by its size in the frame before, and scrolls a frame late, so a picture takes a few.
const SETTLING_FRAMES: usize = 4;

struct Captured {
    viewer: Box<Viewer>,
    gpu: Gpu,
    interface: egui::Context,
    renderer: Arc<RwLock<Renderer>>,
    shapes: Vec<egui::ClippedPrimitive>,
    /// What egui has dropped, but the shapes may still draw.
    dropped: Vec<egui::TextureId>,
    trace: Option<Trace>,
}

pub fn run(viewer: Box<Viewer>, flags: &SceneFlags, path: &Path) -> Result<()> {
    let inputs = viewer.input_files();
    let destination = runner::capture_destination(flags, path, &inputs)?;
    let trace = Trace::of(flags, &inputs)?;
    let options = flags.options();
    let gpu = Gpu::new(if options.software { AdapterChoice::Software } else { AdapterChoice::Best })?;
    let mut run = Headless::new(options, |_| Ok(Captured::new(viewer, &gpu, trace)))?;
    run.use_gpu(&gpu)?;
    runner::capture(run, flags, destination)
}

impl Captured {
    fn new(mut viewer: Box<Viewer>, gpu: &Gpu, trace: Option<Trace>) -> Self {
        let options = RendererOptions { dithering: false, ..Default::default() };
        let renderer = Arc::new(RwLock::new(Renderer::new(&gpu.device, wgpu::TextureFormat::Rgba8Unorm, options)));
        let interface = egui::Context::default();
        interface.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
        viewer.attach(&interface, Graphics::new(&gpu.device, &gpu.queue, &renderer));
        Self { viewer, gpu: gpu.clone(), interface, renderer, shapes: Vec::new(), dropped: Vec::new(), trace }
    }

    fn run_frame(&mut self, cx: &Context) {
        let screen = cx.screen();
        let size = screen.rect().size();
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x, size.y))),
            max_texture_side: Some(self.gpu.device.limits().max_texture_dimension_2d as usize),
            time: Some(cx.time.as_secs_f64()),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(screen.scale_factor);
        let mut output = self.interface.run_ui(input, |ui| self.viewer.show(ui, cx.time));
        self.shapes = self.interface.tessellate(std::mem::take(&mut output.shapes), screen.scale_factor);
        let mut renderer = self.renderer.write();
        for id in self.dropped.drain(..) {
            renderer.free_texture(&id);
        }
        for (id, changes) in output.textures_delta.set.drain() {
            for change in &changes {
                renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, change);
            }
        }
        self.dropped.extend(output.textures_delta.free.drain());
    }
}

impl Scene for Captured {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let frames = if self.viewer.has_panels() { SETTLING_FRAMES } else { 1 };
        for _ in 0..frames {
            self.run_frame(cx);
        }
        self.viewer.fault().map_or(Ok(()), |fault| Err(fault.duplicate()))
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let [red, green, blue, _] = CLEAR_COLOR.to_array();
        canvas.background(if self.viewer.has_panels() { Color::rgb(red, green, blue) } else { Color::TRANSPARENT });
        canvas.custom_pass(0);
    }

    fn custom_pass(&mut self, _: u32, pass: &mut CustomPass<'_>) -> Result<()> {
        let screen =
            ScreenDescriptor { size_in_pixels: pass.screen.pixels.into(), pixels_per_point: pass.screen.scale_factor };
        let mut renderer = self.renderer.write();
        renderer.update_buffers(pass.device, pass.queue, pass.encoder, &self.shapes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: pass.view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        renderer.render(&mut pass.encoder.begin_render_pass(&descriptor).forget_lifetime(), &self.shapes, &screen);
        Ok(())
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        self.trace.as_mut().map_or(Ok(()), |trace| trace.write_row(cx.time, self.viewer.frame(), cx.status().fps))
    }
}
