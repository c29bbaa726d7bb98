//! The sprite renderer: from a batch to draw calls in someone's render pass.

use std::collections::HashMap;

use glam::Vec2;

use super::material::Material;
use super::mirror::Mirror;
use super::pipelines::{Pipelines, Variant};
use super::resources;
use super::view::{Buffers, CHUNK, Call, View};
use crate::atlas::Atlas;
use crate::draw::{Batch, Filter};
use crate::error::{Error, Result};
use crate::geom::Rect;
use crate::id::{MaterialId, TargetId, next_serial};

/// What a frame, or one view of it, costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Quads: sprites, letters and shapes.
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

/// Draws batches with a device, a queue and a render pass that belong to you.
///
/// It needs no more than wgpu's downlevel limits, and no feature. It builds what it needs on the
/// device that it is given, and does so again when given another, as after a loss.
#[derive(Default)]
pub struct Renderer {
    materials: HashMap<MaterialId, Material>,
    resident: Option<Resident>,
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Renderer").field("materials", &self.materials.len()).finish_non_exhaustive()
    }
}

/// What lives on one device.
struct Resident {
    device: wgpu::Device,
    pipelines: Pipelines,
    mirrors: Vec<Mirror>,
    /// Each material's buffer and group, and the revision that the buffer holds.
    uniforms: HashMap<MaterialId, (wgpu::Buffer, wgpu::BindGroup, u64)>,
    indices: Option<wgpu::Buffer>,
}

impl Renderer {
    /// A renderer with no materials.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uploads `batch`, and whatever has changed in `atlas`, and leaves `view` ready to render.
    /// Every upload and every failure is here.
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
        let mut calls = std::mem::take(&mut view.calls);
        calls.clear();
        let Some(area) = batch.clip_rect().filter(|_| !batch.records.is_empty()) else {
            view.calls = calls;
            return Ok(Stats::default());
        };
        let whole = Rect::at(Vec2::ZERO, batch.screen.pixels.as_vec2());
        view.scissor = (area != whole).then_some((area, batch.screen.pixels));

        let resident = Resident::on(&mut self.resident, device)?;
        let (mirror, mut uploaded_bytes) = resident.mirror(queue, atlas)?;
        let buffers = match view.buffers.take().filter(|buffers| buffers.device == *device) {
            Some(buffers) => view.buffers.insert(buffers),
            None => view.buffers.insert(Buffers::new(device)?),
        };
        uploaded_bytes +=
            buffers.upload(queue, &resident.pipelines.view_layout, batch, resident.mirrors[mirror].slot_mask())?;
        let indices = resident.indices(queue, batch.records.len().min(CHUNK), &mut uploaded_bytes)?;

        for (run, state) in batch.runs() {
            let Some(texture) = resident.mirrors[mirror].group(device, atlas, state.texture)? else { continue };
            let material =
                state.material.map(|id| find(&mut self.materials, id).map(|material| (id, &*material))).transpose()?;
            let uniforms = material
                .map(|(id, material)| resident.uniforms(queue, id, material, &mut uploaded_bytes))
                .transpose()?;
            let variant = Variant {
                format: view.format,
                blend: state.blend,
                material: state.material,
                details: !batch.details.is_empty(),
                mipmaps: batch.mipmaps,
                pixel_art: batch.filter == Filter::PixelArt,
            };
            let pipeline = resident.pipelines.get(device, variant, material.map(|(_, material)| material))?;
            for chunk in run.start / CHUNK..run.end.div_ceil(CHUNK) {
                let within = |index: usize| index.saturating_sub(chunk * CHUNK).min(CHUNK) as u32;
                calls.push(Call {
                    pipeline: pipeline.clone(),
                    groups: [buffers.group(chunk), Some(texture.clone()), uniforms.clone()],
                    indices: indices.clone(),
                    sprites: within(run.start)..within(run.end),
                });
            }
        }
        view.calls = calls;
        Ok(Stats { sprites: batch.records.len() as u64, draws: view.calls.len() as u32, uploaded_bytes })
    }

    /// Records the view's draw calls. It never clears, submits or presents.
    ///
    /// The pass must have the view's format, and the size of the batch's screen. This changes its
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
            pass.draw_indexed(call.sprites.start * 6..call.sprites.end * 6, 0, 0..1);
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
        let resident = Resident::on(&mut self.resident, device)?;
        let (mirror, _) = resident.mirror(queue, atlas)?;
        let attachment = resident.mirrors[mirror].attachment(device, atlas, target.frame().serial())?;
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
    /// # Errors
    /// [`Error::Shader`], with the line, if it does not compile.
    pub fn add_material(&mut self, name: &str, wgsl: &str) -> Result<MaterialId> {
        let material = Material::compile(name, wgsl)?;
        let id = MaterialId(next_serial()?);
        self.materials.insert(id, material);
        Ok(id)
    }

    /// Sets a material's uniform, laid out as WGSL has it. It has one value in a submission: for
    /// two palettes at once, add the material twice.
    ///
    /// # Errors
    /// If the size is wrong, or the material is not this renderer's.
    pub fn set_uniforms<T: bytemuck::Pod>(&mut self, material: MaterialId, value: &T) -> Result<()> {
        find(&mut self.materials, material)?.set_uniforms(bytemuck::bytes_of(value))
    }

    /// Frees a material. To draw with it is an error from now on.
    pub fn remove_material(&mut self, material: MaterialId) {
        self.materials.remove(&material);
        if let Some(resident) = &mut self.resident {
            resident.uniforms.remove(&material);
            resident.pipelines.forget(material);
        }
    }
}

fn find(materials: &mut HashMap<MaterialId, Material>, id: MaterialId) -> Result<&mut Material> {
    materials
        .get_mut(&id)
        .ok_or_else(|| Error::Invalid("a material was removed, or belongs to another renderer".into()))
}

impl Resident {
    fn on<'a>(slot: &'a mut Option<Self>, device: &wgpu::Device) -> Result<&'a mut Self> {
        let resident = match slot.take().filter(|resident| resident.device == *device) {
            Some(resident) => resident,
            None => Self {
                device: device.clone(),
                pipelines: Pipelines::new(device)?,
                mirrors: Vec::new(),
                uniforms: HashMap::new(),
                indices: None,
            },
        };
        Ok(slot.insert(resident))
    }

    /// Brings the atlas's mirror up to date. Returns its index, and the bytes that were uploaded.
    fn mirror(&mut self, queue: &wgpu::Queue, atlas: &Atlas) -> Result<(usize, u64)> {
        self.mirrors.retain(|mirror| mirror.atlas.strong_count() > 0);
        let wanted = atlas.watch();
        let index = self.mirrors.iter().position(|mirror| mirror.atlas.ptr_eq(&wanted)).unwrap_or(self.mirrors.len());
        if index == self.mirrors.len() {
            self.mirrors.push(Mirror::new(&self.device, &self.pipelines.texture_layout, atlas)?);
        }
        Ok((index, self.mirrors[index].update(&self.device, queue, atlas)?))
    }

    /// An index buffer for at least so many quads. With it each corner is shaded once, not 1.5 times.
    fn indices(&mut self, queue: &wgpu::Queue, quads: usize, uploaded_bytes: &mut u64) -> Result<wgpu::Buffer> {
        const CORNERS: [u32; 6] = [0, 1, 2, 2, 1, 3];
        if let Some(buffer) =
            self.indices.as_ref().filter(|buffer| buffer.size() >= (quads * size_of_val(&CORNERS)) as u64)
        {
            return Ok(buffer.clone());
        }
        let quads = quads.max(1024).next_power_of_two() as u32;
        let indices: Vec<[u32; 6]> = (0..quads).map(|quad| CORNERS.map(|corner| quad * 4 + corner)).collect();
        let buffer =
            resources::buffer(&self.device, "an index buffer", size_of_val(&*indices), wgpu::BufferUsages::INDEX)?;
        *uploaded_bytes += resources::write_values(queue, &buffer, &indices);
        Ok(self.indices.insert(buffer).clone())
    }

    /// The group that binds a material's uniform, brought up to date.
    fn uniforms(
        &mut self,
        queue: &wgpu::Queue,
        id: MaterialId,
        material: &Material,
        uploaded_bytes: &mut u64,
    ) -> Result<wgpu::BindGroup> {
        use std::collections::hash_map::Entry;
        let (buffer, group, revision) = match self.uniforms.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                let buffer = resources::buffer(
                    &self.device,
                    &material.name,
                    material.uniforms.len(),
                    wgpu::BufferUsages::UNIFORM,
                )?;
                let group =
                    resources::group(&self.device, &self.pipelines.material_layout, [buffer.as_entire_binding()]);
                vacant.insert((buffer, group, 0))
            }
        };
        if std::mem::replace(revision, material.revision) != material.revision {
            *uploaded_bytes += resources::write_values(queue, buffer, &material.uniforms);
        }
        Ok(group.clone())
    }
}
