//! Turns a canvas's steps into render passes.

use super::Context;
use super::canvas::{Step, Steps};
use crate::draw::Source;
use crate::error::{Result, require};
use crate::geom::Color;
use crate::gpu::{FlipbookPipeline, FlipbookQuad, Gpu, PassFormat, Stats, View};

/// The device's side of a canvas, for one device and one format of screen.
pub(super) struct Compositor {
    device: wgpu::Device,
    format: PassFormat,
    /// One for each of the canvas's batches.
    views: Vec<View>,
    flipbooks: Option<FlipbookPipeline>,
    /// One for each flipbook step, in order.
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

    /// Draws the steps to `screen` and submits them.
    pub fn draw(&mut self, gpu: &Gpu, cx: &mut Context, steps: &Steps, screen: &wgpu::TextureView) -> Result<Stats> {
        let stats = self.prepare(gpu, cx, steps)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut background = Some(steps.background.unwrap_or(Color::BLACK));
        let mut quads = self.quads.iter();
        let on_screen = |step: &Step| !matches!(step, Step::TargetView(..));
        for group in steps.list.chunk_by(|step, next| on_screen(step) && on_screen(next)) {
            let mut pass = match group[0] {
                Step::TargetView(_, target, clear) => {
                    let attachment = cx.renderer.attachment(&gpu.device, &gpu.queue, &cx.atlas, target)?;
                    PassFormat::OFFSCREEN.begin(&mut encoder, &attachment, clear)
                }
                _ => self.format.begin(&mut encoder, screen, background.take()),
            };
            for step in group {
                match step {
                    Step::View(batch) | Step::TargetView(batch, ..) => {
                        cx.renderer.render(&self.views[*batch], &mut pass)
                    }
                    Step::Flipbook(..) => {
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

    fn prepare(&mut self, gpu: &Gpu, cx: &mut Context, steps: &Steps) -> Result<Stats> {
        let views = steps.list.iter().filter(|step| !matches!(step, Step::Flipbook(..))).count();
        self.views.resize_with(views, || View::new(self.format));
        let mut stats = Stats::default();
        let mut quads_used = 0;
        for step in &steps.list {
            let (batch, format) = match *step {
                Step::View(batch) => (batch, self.format),
                Step::TargetView(batch, target, _) => {
                    let reads_itself = steps.batches[batch]
                        .runs()
                        .any(|(_, state)| state.source == Source::Target(target.frame().serial()));
                    require!(!reads_itself, "a render target cannot be drawn into itself; use two in turn");
                    (batch, PassFormat::OFFSCREEN)
                }
                Step::Flipbook(ref book, index, area) => {
                    let pipeline =
                        self.flipbooks.get_or_insert_with(|| FlipbookPipeline::new(&gpu.device, self.format));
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
                &steps.batches[batch],
            )?;
        }
        // What was not drawn lets go of its textures, in case their owner has gone.
        self.quads.truncate(quads_used);
        self.flipbooks.iter_mut().for_each(FlipbookPipeline::free_dropped);
        Ok(stats)
    }
}
