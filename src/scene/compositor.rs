//! Turns a canvas's commands into render passes.

use super::Context;
use super::canvas::{Command, DrawList};
use crate::error::{Result, require};
use crate::geom::Color;
use crate::gpu::{FlipbookPipeline, FlipbookQuad, Gpu, PassFormat, Stats, View};

/// The GPU resources that draw a canvas, for one device and one screen format.
pub(super) struct Compositor {
    device: wgpu::Device,
    format: PassFormat,
    /// One for each of the canvas's batches.
    views: Vec<View>,
    flipbooks: Option<FlipbookPipeline>,
    /// One for each flipbook command, in order.
    quads: Vec<FlipbookQuad>,
}

impl Compositor {
    /// The compositor in `slot`, or a new one there if the device or the format has changed.
    pub fn reuse<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, format: PassFormat) -> &'a mut Self {
        slot.take_if(|old| old.device != gpu.device || old.format != format);
        slot.get_or_insert_with(|| Self {
            device: gpu.device.clone(),
            format,
            views: Vec::new(),
            flipbooks: None,
            quads: Vec::new(),
        })
    }

    /// Draws the commands to `screen` and submits them.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        cx: &mut Context,
        draw_list: &DrawList,
        screen: &wgpu::TextureView,
    ) -> Result<Stats> {
        let stats = self.prepare(gpu, cx, draw_list)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut background = Some(draw_list.background.unwrap_or(Color::BLACK));
        let mut quads = self.quads.iter();
        let on_screen = |command: &Command| !matches!(command, Command::TargetView(..));
        for group in draw_list.commands.chunk_by(|command, next| on_screen(command) && on_screen(next)) {
            let mut pass = match group[0] {
                Command::TargetView(_, target, clear) => {
                    let attachment = cx.renderer.attachment(&gpu.device, &gpu.queue, &cx.atlas, target)?;
                    PassFormat::OFFSCREEN.begin(&mut encoder, &attachment, clear)
                }
                _ => self.format.begin(&mut encoder, screen, background.take()),
            };
            for command in group {
                match command {
                    Command::View(batch) | Command::TargetView(batch, ..) => {
                        cx.renderer.render(&self.views[*batch], &mut pass)
                    }
                    Command::Flipbook(..) => {
                        if let Some((pipeline, quad)) = self.flipbooks.as_ref().zip(quads.next()) {
                            pipeline.render(quad, &mut pass);
                        }
                    }
                }
            }
        }
        if background.is_some() {
            self.format.begin(&mut encoder, screen, background);
        }
        gpu.queue.submit([encoder.finish()]);
        Ok(stats)
    }

    fn prepare(&mut self, gpu: &Gpu, cx: &mut Context, draw_list: &DrawList) -> Result<Stats> {
        let views = draw_list.commands.iter().filter(|command| !matches!(command, Command::Flipbook(..))).count();
        self.views.resize_with(views, || View::new(self.format));
        let mut stats = Stats::default();
        let mut quads_used = 0;
        for command in &draw_list.commands {
            let (batch, format) = match *command {
                Command::View(batch) => (batch, self.format),
                Command::TargetView(batch, target, _) => {
                    let reads_itself = draw_list.batches[batch].samples(target);
                    require!(!reads_itself, "a render target cannot be drawn into itself; use two in turn");
                    (batch, PassFormat::OFFSCREEN)
                }
                Command::Flipbook(ref book, index, area) => {
                    let pipeline = match &mut self.flipbooks {
                        Some(pipeline) => pipeline,
                        none => none.insert(FlipbookPipeline::new(gpu, self.format)?),
                    };
                    if quads_used == self.quads.len() {
                        self.quads.push(pipeline.new_quad(&gpu.device)?);
                    }
                    let uploaded_bytes =
                        pipeline.prepare(gpu, &mut self.quads[quads_used], (book, index), area, cx.screen)?;
                    stats += Stats { sprites: 1, draws: 1, uploaded_bytes };
                    quads_used += 1;
                    continue;
                }
            };
            self.views[batch].format = format;
            stats += cx.renderer.prepare(
                &gpu.device,
                &gpu.queue,
                &cx.atlas,
                &mut self.views[batch],
                &draw_list.batches[batch],
            )?;
        }
        // Unused quads are dropped, since they would keep a dropped flipbook's textures alive.
        self.quads.truncate(quads_used);
        self.flipbooks.iter_mut().for_each(FlipbookPipeline::free_dropped);
        Ok(stats)
    }
}
