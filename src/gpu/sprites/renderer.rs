//! The sprite renderer: from a batch to draw calls in the caller's render pass.
//!
//! Only what has changed is uploaded, through staging buffers that are used again, so a steady frame creates nothing.
//! In a page uploads go through the queue, since a browser has staging memory of its own. When the atlas grows, its old
//! pages and regions are copied on the device.

use glam::Vec2;

use super::device_state::DeviceState;
use super::material::Material;
use super::materials::Materials;
use super::precompile::{precompile, precompile_next};
use super::prepare::{Inputs, prepare};
use super::view::View;
use crate::atlas::Atlas;
use crate::draw::{Batch, Output};
use crate::error::{Error, Result, require};
use crate::geom::Rect;
use crate::gpu::DeviceRef;
use crate::gpu::draw_kind::DrawKind;
use crate::gpu::pass::PassFormat;
use crate::gpu::staging::Staging;
use crate::gpu::stats::Stats;
use crate::gpu::uploader::Uploader;
use crate::id::{FrameId, MaterialId, TargetId};

/// Draws batches with a device, a queue and a render pass that belong to you.
///
/// It needs only wgpu's downlevel limits, and no optional feature. It creates its resources on the
/// device that it is given, and creates them again when it is given another, as after a device loss.
///
/// wgpu cannot tell the devices of two `Instance`s apart. Before you change to another instance, call
/// [`release_device`](Self::release_device) and drop your [`View`]s.
#[derive(Default)]
pub struct Renderer {
    materials: Materials,
    state: Option<(DeviceState, Staging)>,
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Renderer").field("materials", &self.materials.live.len()).finish_non_exhaustive()
    }
}

impl Renderer {
    /// A renderer with no materials.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uploads `batch`, and whatever has changed in `atlas`, and leaves `view` ready to render.
    /// All uploads happen here, and so does every error that can be found without the render pass.
    /// It submits the uploads to `queue`, and also the render passes that draw the pictures of any [groups](crate::Group).
    /// So a group shows a render target as it was in the work that you have submitted before this call.
    ///
    /// # Errors
    /// If the device cannot hold the atlas or draw in the view's format. The view then renders nothing.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        atlas: &Atlas,
        view: &mut View,
        batch: &Batch,
    ) -> Result<Stats> {
        let gpu = DeviceRef::of_host(device, queue);
        let stats = self.prepare_unsubmitted(gpu, atlas, view, batch);
        self.submit_uploads(gpu);
        if let Some(groups) = batch.groups.as_ref().filter(|_| !view.group_passes.is_empty()) {
            // The host may fill the batch again for another view, before it has rendered this one.
            view.group_leases.extend(groups.lock().leases());
            let mut encoder = device.create_command_encoder(&Default::default());
            self.record_groups(view, &mut encoder);
            queue.submit([encoder.finish()]);
        }
        stats
    }

    /// Like `prepare`, but the uploads wait for `submit_uploads`, so that all of a frame's views share a submission.
    pub(crate) fn prepare_unsubmitted(
        &mut self,
        gpu: DeviceRef<'_>,
        atlas: &Atlas,
        view: &mut View,
        batch: &Batch,
    ) -> Result<Stats> {
        view.clear();
        let Some(output) = batch.output() else { return Ok(Stats::default()) };
        let mut prepare_all = || {
            let mut stats = self.prepare_one(gpu, atlas, view, batch, output)?;
            match &batch.groups {
                Some(groups) => stats += self.prepare_groups(gpu, atlas, view, groups)?,
                None => view.groups.clear(),
            }
            Ok(stats)
        };
        prepare_all().inspect_err(|_| view.clear())
    }

    /// Prepares a batch without its groups.
    pub(super) fn prepare_one(
        &mut self,
        gpu: DeviceRef<'_>,
        atlas: &Atlas,
        view: &mut View,
        batch: &Batch,
        output: Output,
    ) -> Result<Stats> {
        require!(
            !batch.is_too_large(),
            "a batch's sprites may take 4 GiB, and its paths 512 MiB; draw them in several batches"
        );
        if batch.runs().is_empty() && batch.residents.is_empty() {
            view.release_inputs();
            return Ok(Stats::default());
        }
        let whole = Rect::at(Vec2::ZERO, output.size.as_vec2());
        view.scissor = (output.area != whole).then_some((output.area, output.size));
        let (state, uploader, materials) = self.state_on(gpu)?;
        prepare(state, uploader, Inputs { atlas, batch, output, materials }, view)
    }

    pub(crate) fn uploader<'a>(&'a mut self, gpu: DeviceRef<'a>) -> Result<Uploader<'a>> {
        Ok(self.state_on(gpu)?.1)
    }

    pub(crate) fn submit_uploads(&mut self, gpu: DeviceRef<'_>) {
        if let Some((state, staging)) = &mut self.state
            && state.device == *gpu.device
        {
            Uploader::new(gpu, staging).submit();
        }
    }

    /// Compiles pipelines for render passes of `format` now, so that no frame is dropped when they are first needed.
    ///
    /// It covers sprites, flashes, shapes, text, meshes and every material so far, in every combination with `kinds`. One
    /// pipeline can take a tenth of a second, so name only what you use. Pipelines compiled before cost nothing.
    /// It submits a blank draw call with each pipeline to `queue`, since some drivers compile only at the first draw call.
    ///
    /// # Errors
    /// If the device cannot draw in that format.
    #[doc(alias = "warm_up", alias = "prebuild", alias = "stutter")]
    pub fn precompile(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: PassFormat,
        kinds: &[DrawKind],
    ) -> Result<()> {
        let (state, mut uploader, materials) = self.state_on(DeviceRef::of_host(device, queue))?;
        if kinds.contains(&DrawKind::Groups) {
            precompile(state, &mut uploader, materials, PassFormat::OFFSCREEN, kinds)?;
        }
        precompile(state, &mut uploader, materials, format, kinds)
    }

    /// Does one frame's share of `precompile`, and returns the number of pipelines that are left.
    pub(crate) fn precompile_next(
        &mut self,
        gpu: DeviceRef<'_>,
        formats: impl Iterator<Item = PassFormat>,
        kinds: &[DrawKind],
    ) -> Result<u32> {
        let (state, mut uploader, materials) = self.state_on(gpu)?;
        precompile_next(state, &mut uploader, materials, formats, kinds)
    }

    /// The state and the uploader for this device, and the materials. The state for any other device is dropped.
    fn state_on<'a>(&'a mut self, gpu: DeviceRef<'a>) -> Result<(&'a mut DeviceState, Uploader<'a>, &'a Materials)> {
        self.state.take_if(|(state, _)| state.device != *gpu.device);
        let (state, staging) = match &mut self.state {
            Some(state) => state,
            none => none.insert((DeviceState::new(gpu.device)?, Staging::default())),
        };
        for ended in self.materials.update_families()? {
            state.remove_material(ended);
        }
        Ok((state, Uploader::new(gpu, staging), &self.materials))
    }

    /// Drops everything that it holds on the device. Materials are kept, and render targets lose their contents.
    ///
    /// When a device is lost, call this and drop your [`View`]s before you ask for a new one: Direct3D 12 creates none
    /// while anything still holds the old one.
    pub fn release_device(&mut self) {
        self.state = None;
    }

    /// Records the view's draw calls. It never clears, submits or presents.
    ///
    /// The render pass must have the view's format, and the size of the batch's screen, or wgpu reports a
    /// validation error. Set your own state again afterwards: this changes the pass's
    /// pipeline, index buffer and first four bind groups. If the view has a scissor, a viewport or
    /// letterboxing, the scissor is left covering the whole target.
    pub fn render(&self, view: &View, pass: &mut wgpu::RenderPass<'_>) {
        if view.draws.is_empty() {
            return;
        }
        if let Some((area, _)) = view.scissor {
            let corner = area.min.as_uvec2();
            let size = area.size().as_uvec2();
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        }
        for draw in &view.draws {
            draw.record(pass);
        }
        if let Some((_, whole)) = view.scissor {
            pass.set_scissor_rect(0, 0, whole.x, whole.y);
        }
    }

    /// The attachment for a render pass of [`PassFormat::OFFSCREEN`](crate::PassFormat::OFFSCREEN), or `FLOAT_TARGET`, that
    /// draws into `target`. Such a pass must not also draw the target as a sprite. Its texture holds premultiplied sRGB
    /// colours, which a shader of your own can read from array layer 0 of a `D2Array` texture view.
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
        let gpu = DeviceRef::of_host(device, queue);
        let attachment = self.attachment_unsubmitted(gpu, atlas, target);
        self.submit_uploads(gpu);
        attachment
    }

    pub(super) fn attachment_unsubmitted(
        &mut self,
        gpu: DeviceRef<'_>,
        atlas: &Atlas,
        target: TargetId,
    ) -> Result<wgpu::TextureView> {
        let (state, mut uploader, _) = self.state_on(gpu)?;
        let attachment = state.attachment(&mut uploader, atlas, target.frame().serial());
        attachment?.ok_or_else(|| Error::invalid("cannot draw into a target that was removed, or is in another atlas"))
    }

    /// Records a copy of a `texture` of your own into `target`, so that sprites can show it. The target keeps the copy
    /// until it is drawn into again.
    ///
    /// The texture holds sRGB colours with straight alpha, or linear ones if its format is sRGB or float. It must be 2D,
    /// with one layer and one sample, of the target's size, and have the usage `TEXTURE_BINDING`. To save the copy,
    /// render premultiplied colours straight into the target's [`attachment`](Self::attachment).
    ///
    /// # Errors
    /// If the texture is not as above, or as for `attachment`.
    #[doc(alias = "blit", alias = "external_texture", alias = "register_native_texture")]
    pub fn copy_texture(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        atlas: &Atlas,
        texture: &wgpu::Texture,
        target: TargetId,
    ) -> Result<()> {
        let attachment = self.attachment(device, queue, atlas, target)?;
        self.state_on(DeviceRef::of_host(device, queue))?.0.texture_copy.record(device, encoder, texture, &attachment)
    }

    /// Compiles a fragment shader for [`Sprite::material`](crate::Sprite::material). `name` is for
    /// messages.
    ///
    /// The WGSL defines `fn shade(fragment: Fragment) -> vec4f`, which returns an sRGB colour with
    /// straight alpha; the sprite's tint, flash and blending follow. It is run over the whole frame,
    /// transparent parts too, and may use:
    ///
    /// | | |
    /// |---|---|
    /// | `fragment.color: vec4f` | The frame's filtered colour here, with straight alpha |
    /// | `fragment.point: vec2f` | The point of the frame, in its pixels |
    /// | `fragment.size: vec2f` | The frame's size |
    /// | `fragment.screen: vec2f` | The point of the render target, in physical pixels |
    /// | `fragment.world: vec2f` | The point of the world |
    /// | `fragment.x_axis`, `fragment.y_axis: vec2f` | A step of one pixel along each axis of the frame, in the world |
    /// | `fragment.parameters: vec4f` | The four numbers of the sprite's [`Style`](crate::draw::Style), or zeros |
    /// | `frame_color(point: vec2f) -> vec4f` | The colour at any other point of the frame |
    /// | `companion_color(point: vec2f) -> vec4f` | The same of its [companion](Atlas::set_companions); transparent if it has none |
    /// | `texture_color(slot: u32, uv: vec2f) -> vec4f` | The bilinear colour of a [texture](Self::set_texture), from (0, 0) to (1, 1) |
    /// | `texture_size(slot: u32) -> vec2f` | That texture's size |
    /// | `@group(2) @binding(0) var<uniform>` | A uniform of its own, up to 16 KiB, initially zero |
    ///
    /// Its own names must not begin with `kineograph_`, be `Fragment` or `frame_color`, or redefine a WGSL built-in.
    /// Its result is clamped from 0 to 1, except that on a float render target its colour may be brighter.
    ///
    /// Materials form families of eight, in the order in which they are added. Sprites of one family can share a draw
    /// call, with each other and with plain sprites, unless their materials read different textures.
    ///
    /// A device's own shader compiler may still refuse a valid material. Its sprites are then drawn without it, and a
    /// warning that names it is [logged](crate::error). WebGPU reports a refusal too late for that, as a device error.
    ///
    /// # Errors
    /// If it does not compile. The error has the [line](Error::line).
    #[doc(alias = "shader", alias = "effect")]
    pub fn add_material(&mut self, name: &str, wgsl: &str) -> Result<MaterialId> {
        self.materials.add(Material::compile(name, wgsl)?)
    }

    /// Gives a material a new source, as after its file was saved. It keeps its id, its textures and its uniform's bytes.
    ///
    /// If the uniform has changed size, [`set_uniforms`](Self::set_uniforms) still takes the size that it was last given,
    /// so an edit does not end the game. What is then missing reads as zero.
    ///
    /// # Errors
    /// If it does not compile, with the [line](Error::line), or the material is not this renderer's. The old source then
    /// stays in use.
    #[doc(alias = "hot reload")]
    pub fn replace_material(&mut self, material: MaterialId, wgsl: &str) -> Result<()> {
        let ended_family = self.materials.replace(material, wgsl)?;
        if let Some((state, _)) = &mut self.state {
            // It may be compiling the old source.
            state.background.take_if(|background| background.key.material == Some(material));
            for id in ended_family.into_iter().chain([material]) {
                state.remove_material(id);
            }
        }
        Ok(())
    }

    /// Sets a material's uniform, laid out as WGSL has it. It has only one value in each submission, so to use
    /// two palettes at once, add the material twice. An array of floats will do; to derive `Pod` through
    /// our re-export, add `#[bytemuck(crate = "kineograph::bytemuck")]`.
    ///
    /// # Errors
    /// If the size is wrong, or the material is not this renderer's. Both sizes are first rounded up to a multiple of
    /// 16 bytes, so padding at the end may be left out.
    pub fn set_uniforms<T: bytemuck::Pod>(&mut self, material: MaterialId, value: &T) -> Result<()> {
        self.materials.get_mut(material)?.set_uniforms(bytemuck::bytes_of(value))
    }

    /// Puts a frame or a render target in one of a material's four slots, such as a lookup table, noise or a light map.
    /// A slot that is empty, or whose frame was removed, reads as transparent. As in any frame, a transparent pixel
    /// loses its colour, so keep data in an opaque image.
    ///
    /// # Errors
    /// If the slot is over 3, or the material is not this renderer's.
    #[doc(alias = "sampler", alias = "lut")]
    pub fn set_texture(&mut self, material: MaterialId, slot: usize, frame: FrameId) -> Result<()> {
        let Material { name, textures, .. } = self.materials.get_mut(material)?;
        require!(
            slot < textures.len(),
            "{name}: there is no texture slot {slot}; they are 0 to {}",
            textures.len() - 1
        );
        textures[slot] = Some(frame);
        Ok(())
    }

    /// Frees a material. Sprites that still have it are left out, and a warning that names it is [logged](crate::error).
    pub fn remove_material(&mut self, material: MaterialId) {
        self.materials.remove(material);
        if let Some((state, _)) = &mut self.state {
            state.remove_material(material);
        }
    }
}
