//! Draws a workload the way that an embedding program would.

use kineograph::{Atlas, Batch, PassFormat, Renderer, Result, Sort, Stats, View, wgpu};

use super::workload::{SCREEN, Workload};

pub struct Runner {
    pub atlas: Atlas,
    pub renderer: Renderer,
    screen: (Batch, View),
    target: (Batch, View),
}

impl Runner {
    /// `format` is the screen's.
    pub fn new(atlas: Atlas, format: PassFormat) -> Self {
        Self {
            atlas,
            renderer: Renderer::new(),
            screen: (Batch::new(), View::new(format)),
            target: (Batch::new(), View::new(PassFormat::OFFSCREEN)),
        }
    }

    /// Advances the workload, and fills the batches.
    pub fn fill(&mut self, workload: &mut dyn Workload, frame: usize) {
        let camera = workload.camera(frame);
        let mut painter = self.screen.0.begin(&mut self.atlas, SCREEN, &camera);
        workload.draw_behind(&mut painter, frame);
        painter = painter.sort(workload.sort());
        workload.draw(&mut painter, frame);
        workload.draw_in_front(&mut painter.sort(Sort::None), frame);
        if workload.target().is_some() {
            workload.draw_target(&mut self.target.0.begin(&mut self.atlas, SCREEN, &camera), frame);
        }
    }

    /// Uploads the batches, and records their render passes.
    pub fn record(
        &mut self,
        workload: &dyn Workload,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        screen: &wgpu::TextureView,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> Result<(wgpu::CommandBuffer, Stats)> {
        let Self { atlas, renderer, .. } = self;
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut stats = Stats::default();
        if let Some((target, clear)) = workload.target() {
            let (batch, view) = &mut self.target;
            stats += renderer.prepare(device, queue, atlas, view, batch)?;
            let attachment = renderer.attachment(device, queue, atlas, target)?;
            renderer.render(view, &mut PassFormat::OFFSCREEN.begin(&mut encoder, &attachment, Some(clear)));
        }
        let (batch, view) = &mut self.screen;
        stats += renderer.prepare(device, queue, atlas, view, batch)?;
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view: screen, depth_slice: None, resolve_target: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            timestamp_writes,
            ..Default::default()
        });
        renderer.render(view, &mut pass);
        drop(pass);
        Ok((encoder.finish(), stats))
    }
}
