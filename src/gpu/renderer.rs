//! The sprite renderer: from a batch to draw calls in someone's render pass.

use glam::Vec2;

use super::material::{Material, Materials};
use super::pipelines::Variant;
use super::resident::{Job, Resident};
use super::view::{Tables, View};
use crate::atlas::Atlas;
use crate::draw::{Batch, Culled, Filter};
use crate::error::{Error, Result};
use crate::geom::{Blend, Rect};
use crate::id::{MaterialId, TargetId, next_serial};

/// What a frame, or one view of it, costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Sprites, letters, shapes and the triangles of meshes, and those of a retained layer that are near the view.
    pub sprites: u64,
    /// Draw calls.
    pub draws: u32,
    /// Bytes sent to the device.
    pub uploaded_bytes: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        self.sprites += more.sprites;
        self.draws += more.draws;
        self.uploaded_bytes += more.uploaded_bytes;
    }
}

/// What a [`Renderer`] saves work for. The picture is the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tuning {
    /// The CPU only copies the batch, since a card draws a sprite sooner than the CPU can look at it.
    GraphicsCard,
    /// The CPU first leaves out what is off the screen or hidden behind opaque pixels.
    Software,
}

/// Draws batches with a device, a queue and a render pass that belong to you.
///
/// It needs no more than wgpu's downlevel limits, and no feature. It builds what it needs on the
/// device that it is given, and does so again when given another, as after a loss.
#[derive(Default)]
pub struct Renderer {
    materials: Materials,
    /// Unless the adapter decides.
    tuning: Option<Tuning>,
    culled: Culled,
    resident: Option<Resident>,
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Renderer").field("materials", &self.materials.0.len()).finish_non_exhaustive()
    }
}

impl Renderer {
    /// A renderer with no materials.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uploads `batch`, and whatever has changed in `atlas`, and leaves `view` ready to render.
    /// Every upload is here, and every failure that can be known without the pass.
    ///
    /// # Errors
    /// If the device cannot hold the atlas or draw in the view's format, or a sprite has a material
    /// that this renderer does not. The view then renders nothing.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        atlas: &Atlas,
        view: &mut View,
        batch: &Batch,
    ) -> Result<Stats> {
        view.calls.clear();
        let prepared = self.prepare_calls(device, queue, atlas, view, batch);
        prepared.inspect_err(|_| view.calls.clear())
    }

    fn prepare_calls(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        atlas: &Atlas,
        view: &mut View,
        batch: &Batch,
    ) -> Result<Stats> {
        let Some(area) = batch.clip_rect().filter(|_| batch.len() > 0) else { return Ok(Stats::default()) };
        let whole = Rect::at(Vec2::ZERO, batch.screen.pixels.as_vec2());
        view.scissor = (area != whole).then_some((area, batch.screen.pixels));

        let resident = Resident::on(&mut self.resident, device, self.tuning)?;
        let (mirror, atlas_bytes) = resident.mirror(queue, atlas)?;
        view.tables.take_if(|tables| tables.shared.layout != resident.pipelines.view_layout);
        let tables = match &mut view.tables {
            Some(tables) => tables,
            none => none.insert(Tables::new(device, &resident.pipelines)?),
        };

        let mut variant = Variant {
            format: view.format,
            blend: Blend::Alpha,
            material: None,
            details: !batch.details.is_empty(),
            mipmaps: batch.mipmaps,
            meshes: batch.meshes,
            pixel_art: batch.filter == Filter::PixelArt,
            retained: false,
            culled: false,
            tinted: true,
            specks: false,
            one_page: false,
            compact: !batch.compact.is_empty(),
        };
        let culled = (resident.tuning == Tuning::Software && variant.is_plain() && Culled::can_hold(batch.screen))
            .then(|| {
                self.culled.fill(batch, atlas, area);
                (variant.culled, variant.tinted, variant.specks) = (true, self.culled.tinted, self.culled.specks);
                (variant.one_page, variant.compact) = (atlas.shape().layers == 1, false);
                &self.culled
            });
        let (own_sprites, slot_mask) = (batch.len() - batch.layers.len(), resident.atlases[mirror].slot_mask());
        let uploaded_bytes = atlas_bytes
            + match culled {
                // Each layer has a blank record, which is not worth a write if there is nothing else.
                _ if own_sprites == 0 => tables.upload(queue, batch, &batch.records[..0], slot_mask),
                Some(culled) => tables.upload(queue, batch, &culled.records, slot_mask),
                None if variant.compact => tables.upload(queue, batch, &batch.compact, slot_mask),
                None => tables.upload(queue, batch, &batch.records, slot_mask),
            }?;

        let stats = Stats { sprites: own_sprites as u64, draws: 0, uploaded_bytes };
        let mut job = Job {
            queue,
            atlas,
            mirror,
            batch,
            materials: &mut self.materials,
            tables,
            variant,
            calls: &mut view.calls,
            stats,
        };
        let mut add_run = |(run, state)| resident.add_run(&mut job, run, state);
        match culled {
            Some(culled) => culled.runs.iter().cloned().try_for_each(&mut add_run)?,
            None => batch.runs().try_for_each(&mut add_run)?,
        }
        Ok(Stats { draws: job.calls.len() as u32, ..job.stats })
    }

    /// Overrules the choice that is made by the adapter's type, to test or to measure the other way.
    /// All is uploaded again, and render targets are cleared.
    pub fn set_tuning(&mut self, tuning: Tuning) {
        (self.tuning, self.resident) = (Some(tuning), None);
    }

    /// Records the view's draw calls. It never clears, submits or presents.
    ///
    /// The pass must have the view's format, and the size of the batch's screen, or wgpu reports a
    /// validation error. Set your own state again afterwards: this changes the pass's
    /// pipeline, index buffer and first three bind groups. If the view has a scissor, a viewport or
    /// bars, the scissor is left covering the whole target.
    pub fn render(&self, view: &View, pass: &mut wgpu::RenderPass<'_>) {
        let scissor = view.scissor.filter(|_| !view.calls.is_empty());
        if let Some((area, _)) = scissor {
            let (corner, size) = (area.min.as_uvec2(), area.size().as_uvec2());
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        }
        for call in &view.calls {
            pass.set_pipeline(&call.pipeline);
            for (group, index) in call.groups.iter().flatten().zip(0..) {
                pass.set_bind_group(index, group, &[]);
            }
            pass.set_index_buffer(call.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(call.quads.start * 6..call.quads.end * 6, 0, 0..1);
        }
        if let Some((_, whole)) = scissor {
            pass.set_scissor_rect(0, 0, whole.x, whole.y);
        }
    }

    /// The attachment for a pass of [`PassFormat::OFFSCREEN`](crate::PassFormat::OFFSCREEN) that
    /// draws into `target`. Such a pass must not also draw the target as a sprite.
    ///
    /// # Errors
    /// If the target is not in `atlas`, or too large for the device.
    pub fn attachment(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        atlas: &Atlas,
        target: TargetId,
    ) -> Result<wgpu::TextureView> {
        let resident = Resident::on(&mut self.resident, device, self.tuning)?;
        let (mirror, _) = resident.mirror(queue, atlas)?;
        let attachment = resident.atlases[mirror].attachment(device, atlas, target.frame().serial())?;
        attachment
            .ok_or_else(|| Error::Invalid("cannot draw into a target that was removed, or is in another atlas".into()))
    }

    /// Compiles a fragment shader for [`Sprite::material`](crate::Sprite::material). `name` is for
    /// messages.
    ///
    /// The WGSL defines `fn shade(fragment: Fragment) -> vec4f`, which returns an sRGB colour with
    /// straight alpha; the sprite's tint, flash and blending follow. It is run over the whole frame,
    /// clear parts too, and may use:
    ///
    /// | | |
    /// |---|---|
    /// | `fragment.color: vec4f` | The frame's filtered colour here, with straight alpha |
    /// | `fragment.point: vec2f` | The point of the frame, in its pixels |
    /// | `fragment.size: vec2f` | The frame's size |
    /// | `fragment.screen: vec2f` | The point of the target, in physical pixels |
    /// | `frame_color(point: vec2f) -> vec4f` | The colour at any other point of the frame |
    /// | `@group(2) @binding(0) var<uniform>` | A uniform of its own, up to 16 KiB, at first zero |
    ///
    /// Its own names may be anything that does not begin with `kineograph_`.
    ///
    /// # Errors
    /// [`Error::Shader`], with the line, if it does not compile.
    pub fn add_material(&mut self, name: &str, wgsl: &str) -> Result<MaterialId> {
        let material = Material::compile(name, wgsl)?;
        let id = MaterialId(next_serial()?);
        self.materials.0.insert(id, material);
        Ok(id)
    }

    /// Sets a material's uniform, laid out as WGSL has it. It has one value in a submission: for
    /// two palettes at once, add the material twice. An array of floats will do; to derive `Pod` through
    /// our re-export, add `#[bytemuck(crate = "kineograph::bytemuck")]`.
    ///
    /// # Errors
    /// If the size is wrong, or the material is not this renderer's.
    pub fn set_uniforms<T: bytemuck::Pod>(&mut self, material: MaterialId, value: &T) -> Result<()> {
        self.materials.get(material)?.set_uniforms(bytemuck::bytes_of(value))
    }

    /// Frees a material. To draw with it is an error from now on.
    pub fn remove_material(&mut self, material: MaterialId) {
        self.materials.0.remove(&material);
        if let Some(resident) = &mut self.resident {
            resident.forget(material);
        }
    }
}
