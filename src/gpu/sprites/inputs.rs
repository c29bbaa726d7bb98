//! Bind group 3 of the extended shader: a material's textures, and the view's mask and paths.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4, vec2};

use super::atlas_textures::AtlasTextures;
use super::material::{TEXTURE_SLOTS, Textures};
use super::table::Table;
use super::uniform::Uniform;
use crate::atlas::Atlas;
use crate::draw::{Batch, Output};
use crate::error::Result;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;
use crate::id::FrameId;

/// Twin: `kineograph_InputUniforms` in `shaders/sprite/extended_fragment.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct InputUniforms {
    /// For each texture, the scale and the offset from its frame's pixels to texture coordinates.
    pub to_uv: [Vec4; TEXTURE_SLOTS],
    pub bounds: [Vec4; TEXTURE_SLOTS],
    /// The frame's size, its page, and 1. It is all zeros for an empty slot.
    pub size_and_layer: [Vec4; TEXTURE_SLOTS],
    /// xy: from the target's pixels to the mask's coordinates. A pixel's coverage is z, plus w times the mask's alpha.
    pub mask: Vec4,
    /// xy: the size of the atlas's pages. zw: what is added to the mask's coordinates.
    pub page_size: Vec4,
}

/// A view's mask, and the transform from the attachment's pixels to its texture coordinates.
#[derive(Clone, Copy, Default)]
pub(super) struct MaskInput {
    frame: Option<FrameId>,
    shows_inside: bool,
    scale: Vec2,
    offset: Vec2,
}

impl MaskInput {
    pub fn new(batch: &Batch, output: Output, atlas: &Atlas) -> Self {
        let Some(mask) = batch.mask else { return Self::default() };
        let frame = mask.target.frame();
        let size = mask.shift.and(atlas.size_of(frame.serial())).unwrap_or(batch.screen.pixels);
        let scale = size.as_vec2().recip();
        let offset = (mask.shift.unwrap_or_default() - output.shift) * scale;
        Self { frame: Some(frame), shows_inside: mask.shows_inside, scale, offset }
    }
}

/// Bind group 3 and its uniform buffer. A `View` has one for each set of textures that it draws with.
#[derive(Debug)]
pub(super) struct InputGroup {
    pub frames: Textures,
    uniforms: Uniform<InputUniforms>,
    bound: Option<([wgpu::Texture; TEXTURE_SLOTS + 1], Table, wgpu::BindGroup)>,
}

impl InputGroup {
    pub fn new(device: &wgpu::Device, frames: Textures) -> Result<Self> {
        Ok(Self { frames, uniforms: Uniform::new(device, "a material's textures")?, bound: None })
    }

    /// Brings the bind group up to date, and returns it.
    pub fn update(
        &mut self,
        uploader: &mut Uploader<'_>,
        layout: &wgpu::BindGroupLayout,
        atlas: &Atlas,
        on_device: &mut AtlasTextures,
        mask: MaskInput,
        paths: &Table,
    ) -> Result<wgpu::BindGroup> {
        let device = uploader.device;
        let mut uniforms = InputUniforms::zeroed();
        uniforms.page_size = (atlas.layout().page_size.as_vec2(), mask.offset).into();
        let mut textures = std::array::from_fn(|_| on_device.pages.clone());
        for (slot, frame) in self.frames.into_iter().chain([mask.frame]).enumerate() {
            let Some(frame) = frame else { continue };
            let Some(region) = atlas.region_of(frame) else { continue };
            if let Some(serial) = frame.target()
                && let Some(target) = on_device.target(device, atlas, serial)?
            {
                textures[slot] = target.texture.clone();
            }
            if slot == TEXTURE_SLOTS {
                uniforms.mask.w = 1.0;
                continue;
            }
            let texels = vec2(textures[slot].width() as f32, textures[slot].height() as f32);
            uniforms.to_uv[slot] = region.to_texels / Vec4::from((texels, texels));
            uniforms.bounds[slot] = region.bounds;
            uniforms.size_and_layer[slot] = (Vec2::from(region.size.map(f32::from)), region.page() as f32, 1.0).into();
        }
        let shows_inside = mask.shows_inside;
        let base = if shows_inside { 0.0 } else { 1.0 };
        let weight = if shows_inside { uniforms.mask.w } else { -uniforms.mask.w };
        uniforms.mask = (mask.scale, base, weight).into();

        self.bound.take_if(|(bound, bound_paths, _)| *bound != textures || bound_paths != paths);
        let (.., group) = self.bound.get_or_insert_with(|| {
            let views = textures.each_ref().map(resources::array_view);
            let sampler = resources::sampler(device, wgpu::FilterMode::Linear);
            let own = [self.uniforms.binding(), wgpu::BindingResource::Sampler(&sampler)];
            let group = resources::bind_group(
                device,
                layout,
                own.into_iter().chain(views.iter().map(wgpu::BindingResource::TextureView)).chain([paths.binding()]),
            );
            (textures, paths.clone(), group)
        });
        self.uniforms.set(uploader, uniforms);
        Ok(group.clone())
    }
}
