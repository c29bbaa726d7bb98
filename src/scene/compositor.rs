//! Turns a canvas's commands into render passes.

use super::Scene;
use super::canvas::{Command, DrawList};
use super::custom_pass::CustomPass;
use crate::atlas::Atlas;
use crate::error::{Result, notice_once, require};
use crate::geom::{Color, Screen};
use crate::gpu::{AreaClear, DeviceRef, FlipbookPipeline, FlipbookQuad, PassFormat, Renderer, Stats, View};

/// What one frame draws, and where.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub gpu: DeviceRef<'a>,
    pub atlas: &'a Atlas,
    pub draw_list: &'a DrawList,
    pub screen: Screen,
    /// The screen's texture.
    pub view: &'a wgpu::TextureView,
}

/// The GPU resources that draw a canvas, for one device and one screen format.
pub(super) struct Compositor {
    device: wgpu::Device,
    format: PassFormat,
    /// One for each of the canvas's batches.
    views: Vec<View>,
    flipbooks: Option<FlipbookPipeline>,
    /// One for each flipbook command, in order.
    quads: Vec<FlipbookQuad>,
    area_clear: AreaClear,
}

impl Compositor {
    /// The compositor in `slot`, or a new one there if the device or the format has changed.
    pub fn reuse<'a>(slot: &'a mut Option<Self>, device: &wgpu::Device, format: PassFormat) -> &'a mut Self {
        slot.take_if(|old| old.device != *device || old.format != format);
        slot.get_or_insert_with(|| Self {
            device: device.clone(),
            format,
            views: Vec::new(),
            flipbooks: None,
            quads: Vec::new(),
            area_clear: AreaClear::default(),
        })
    }

    /// Draws the frame's commands and submits them. `scene` records the custom passes.
    pub fn draw(&mut self, frame: Frame<'_>, renderer: &mut Renderer, scene: &mut impl Scene) -> Result<Stats> {
        let Frame { gpu: DeviceRef { device, queue, .. }, atlas, draw_list, screen, view } = frame;
        let stats = self.prepare(frame, renderer);
        renderer.submit_uploads(frame.gpu);
        let stats = stats?;
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut background = Some(draw_list.background.unwrap_or(Color::BLACK));
        let mut quads = self.quads.iter();
        let on_screen = |command: &Command| matches!(command, Command::View(_) | Command::Flipbook(..));
        for group in draw_list.commands.chunk_by(|command, next| on_screen(command) && on_screen(next)) {
            let mut pass = match group[0] {
                Command::View(_) | Command::Flipbook(..) => self.format.begin(&mut encoder, view, background.take()),
                Command::TargetView(batch, target, clear) => {
                    if atlas.target(target.frame().serial()).is_none() {
                        notice_once!("a view is left out: its render target was removed, or is in another atlas");
                        continue;
                    }
                    let attachment = renderer.attachment(device, queue, atlas, target)?;
                    let format = self.views[batch].format;
                    match clear {
                        Some(color) => {
                            let area = draw_list.batches[batch].viewport_pixels();
                            self.area_clear.begin(device, &mut encoder, &attachment, format, area, color)?
                        }
                        None => format.begin(&mut encoder, &attachment, None),
                    }
                }
                Command::Custom(id) => {
                    self.clear(&mut encoder, view, background.take());
                    let encoder = &mut encoder;
                    let format = view.texture().format();
                    let mut pass = CustomPass { device, queue, encoder, view, format, screen, renderer, atlas };
                    scene.custom_pass(id, &mut pass)?;
                    continue;
                }
            };
            for command in group {
                if let Command::View(batch) | Command::TargetView(batch, ..) = command {
                    renderer.render(&self.views[*batch], &mut pass);
                } else if let Some(quad) = quads.next()
                    && let Some(pipeline) = &self.flipbooks
                {
                    pipeline.render(quad, &mut pass);
                }
            }
        }
        self.clear(&mut encoder, view, background);
        queue.submit([encoder.finish()]);
        Ok(stats)
    }

    fn clear(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView, color: Option<Color>) {
        if color.is_some() {
            self.format.begin(encoder, view, color);
        }
    }

    fn prepare(&mut self, frame: Frame<'_>, renderer: &mut Renderer) -> Result<Stats> {
        let Frame { gpu, atlas, draw_list, screen, .. } = frame;
        self.views.resize_with(draw_list.batches_used, || View::new(self.format));
        let mut stats = Stats::default();
        let mut quads_used = 0;
        for command in &draw_list.commands {
            let batch = match *command {
                Command::View(batch) => {
                    self.views[batch].format = self.format;
                    batch
                }
                Command::TargetView(batch, target, _) => {
                    let target_format = atlas.target(target.frame().serial()).map(|(_, format)| format);
                    self.views[batch].format = PassFormat::of_target(target_format.unwrap_or_default());
                    batch
                }
                Command::Flipbook(ref book, index, area) => {
                    let mut uploader = renderer.uploader(gpu)?;
                    let pipeline = match &mut self.flipbooks {
                        Some(pipeline) => pipeline,
                        none => none.insert(FlipbookPipeline::new(&mut uploader, self.format)?),
                    };
                    if quads_used == self.quads.len() {
                        self.quads.push(pipeline.new_quad(gpu.device)?);
                    }
                    pipeline.prepare(&mut uploader, &mut self.quads[quads_used], book, index, area, screen)?;
                    stats += Stats { sprites: 1, draws: 1, uploaded_bytes: uploader.bytes, ..Stats::default() };
                    quads_used += 1;
                    continue;
                }
                Command::Custom(_) => continue,
            };
            stats += renderer.prepare_unsubmitted(gpu, atlas, &mut self.views[batch], &draw_list.batches[batch])?;
            if let Command::TargetView(_, target, _) = command {
                let reads_itself = self.views[batch].sampled_targets.contains(&target.frame().serial());
                require!(
                    !reads_itself,
                    "a render target cannot be drawn into itself, nor be a mask or a texture there; use two in turn"
                );
            }
        }
        // Unused quads are dropped, since they would keep a dropped flipbook's textures alive.
        self.quads.truncate(quads_used);
        if let Some(pipeline) = &mut self.flipbooks {
            pipeline.free_dropped();
        }
        Ok(stats)
    }
}
