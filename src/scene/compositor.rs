//! Turns a canvas's commands into render passes.

use super::canvas::{Command, DrawList, Drawing};
use super::custom_pass::CustomPass;
use super::{Context, Scene};
use crate::atlas::Atlas;
use crate::error::{Result, notice_once, require};
use crate::geom::{Color, Screen};
use crate::gpu::{AreaClear, DeviceRef, FlipbookPipeline, FlipbookQuad, PassFormat, Renderer, Stats, View};
use crate::id::TargetId;

/// What one frame draws, and where.
#[derive(Clone, Copy)]
struct Frame<'a> {
    gpu: DeviceRef<'a>,
    atlas: &'a Atlas,
    draw_list: &'a DrawList,
    screen: Screen,
    /// The screen's texture.
    view: &'a wgpu::TextureView,
}

/// The GPU resources that draw a canvas, for one device and one screen format.
pub(super) struct Compositor {
    device: wgpu::Device,
    format: PassFormat,
    /// One for each of the canvas's batches.
    views: Vec<View>,
    flipbooks: Vec<(PassFormat, FlipbookPipeline)>,
    /// One for each flipbook command, in order, with the index of its pipeline.
    quads: Vec<(usize, FlipbookQuad)>,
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
            flipbooks: Vec::new(),
            quads: Vec::new(),
            area_clear: AreaClear::default(),
        })
    }

    /// Draws a scene's commands to `screen` and submits them. `scene` records the custom passes.
    pub fn draw_scene(
        &mut self,
        gpu: DeviceRef<'_>,
        draw_list: &DrawList,
        cx: &mut Context,
        scene: &mut impl Scene,
        screen: &wgpu::TextureView,
    ) -> Result<Stats> {
        cx.screenshots.draw(gpu, screen, |view| {
            let frame = Frame { gpu, atlas: &cx.atlas, draw_list, screen: cx.screen, view };
            self.draw(frame, &mut cx.renderer, scene)
        })
    }

    fn draw(&mut self, frame: Frame<'_>, renderer: &mut Renderer, scene: &mut impl Scene) -> Result<Stats> {
        let Frame { gpu: DeviceRef { device, queue, .. }, atlas, draw_list, .. } = frame;
        let stats = self.prepare(frame, renderer);
        renderer.submit_uploads(frame.gpu);
        let stats = stats?;
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut background = Some(draw_list.background.unwrap_or(Color::BLACK));
        let mut quads = self.quads.iter();
        for commands in draw_list.commands.chunk_by(share_a_pass) {
            let Command { target, drawing: ref first } = commands[0];
            let Some((screen, format)) = self.describe(frame, target) else { continue };
            let view = &match target {
                Some(target) => renderer.attachment(device, queue, atlas, target)?,
                None => frame.view.clone(),
            };
            let clear = background.take_if(|_| target.is_none());
            for command in commands {
                if let Drawing::View(batch, _) = command.drawing {
                    renderer.record_groups(&self.views[batch], &mut encoder);
                }
            }
            let mut pass = match *first {
                Drawing::View(batch, Some(color)) => {
                    let area = draw_list.batches[batch].viewport_pixels();
                    self.area_clear.begin(device, &mut encoder, view, format, area, color)?
                }
                Drawing::View(_, None) | Drawing::Flipbook(..) => format.begin(&mut encoder, view, clear),
                Drawing::Custom(id) => {
                    self.clear(&mut encoder, view, clear);
                    let encoder = &mut encoder;
                    let format = view.texture().format();
                    let mut pass = CustomPass { device, queue, encoder, view, format, screen, renderer, atlas };
                    scene.custom_pass(id, &mut pass)?;
                    continue;
                }
            };
            for command in commands {
                if let Drawing::View(batch, _) = command.drawing {
                    renderer.render(&self.views[batch], &mut pass);
                } else if let Some((pipeline, quad)) = quads.next() {
                    self.flipbooks[*pipeline].1.render(quad, &mut pass);
                }
            }
        }
        self.clear(&mut encoder, frame.view, background);
        queue.submit([encoder.finish()]);
        Ok(stats)
    }

    fn clear(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView, color: Option<Color>) {
        if color.is_some() {
            self.format.begin(encoder, view, color);
        }
    }

    /// The size and the format of a render target, or else of the screen. `None` if the target is gone.
    fn describe(&self, frame: Frame<'_>, target: Option<TargetId>) -> Option<(Screen, PassFormat)> {
        let Some(target) = target else { return Some((frame.screen, self.format)) };
        let found = frame.atlas.target(target.frame().serial());
        if found.is_none() {
            notice_once!("a view is left out: its render target was removed, or is in another atlas");
        }
        found.map(|(screen, format)| (screen, PassFormat::of_target(format)))
    }

    fn prepare(&mut self, frame: Frame<'_>, renderer: &mut Renderer) -> Result<Stats> {
        let Frame { gpu, atlas, draw_list, .. } = frame;
        self.views.resize_with(draw_list.batches_used, || View::new(self.format));
        let mut stats = Stats::default();
        let mut quads_used = 0;
        for Command { target, drawing } in &draw_list.commands {
            let Some((screen, format)) = self.describe(frame, *target) else { continue };
            match *drawing {
                Drawing::View(batch, _) => {
                    let view = &mut self.views[batch];
                    view.format = format;
                    stats += renderer.prepare_unsubmitted(gpu, atlas, view, &draw_list.batches[batch])?;
                    require!(
                        !target.is_some_and(|target| view.sampled_targets.contains(&target.frame().serial())),
                        "a render target cannot be drawn into itself, nor be a mask or a texture there; use two in turn"
                    );
                }
                Drawing::Flipbook(ref book, index, area) => {
                    let mut uploader = renderer.uploader(gpu)?;
                    let known = self.flipbooks.iter().position(|(known, _)| *known == format);
                    let wanted = known.unwrap_or(self.flipbooks.len());
                    if known.is_none() {
                        self.flipbooks.push((format, FlipbookPipeline::new(&mut uploader, format)?));
                    }
                    let (_, pipeline) = &mut self.flipbooks[wanted];
                    if self.quads.get(quads_used).is_none_or(|(made_by, _)| *made_by != wanted) {
                        self.quads.truncate(quads_used);
                        self.quads.push((wanted, pipeline.new_quad(gpu.device)?));
                    }
                    pipeline.prepare(&mut uploader, &mut self.quads[quads_used].1, book, index, area, screen)?;
                    stats += Stats { sprites: 1, draws: 1, uploaded_bytes: uploader.bytes, ..Stats::default() };
                    quads_used += 1;
                }
                Drawing::Custom(_) => {}
            }
        }
        // Unused quads are dropped, since they would keep a dropped flipbook's textures alive.
        self.quads.truncate(quads_used);
        for (_, pipeline) in &mut self.flipbooks {
            pipeline.free_dropped();
        }
        Ok(stats)
    }
}

/// Whether one render pass can draw a command and the next.
fn share_a_pass(command: &Command, next: &Command) -> bool {
    command.target == next.target
        && !matches!(command.drawing, Drawing::Custom(_))
        && matches!(next.drawing, Drawing::View(_, None) | Drawing::Flipbook(..))
}
