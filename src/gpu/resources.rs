//! Helpers that create the textures, buffers and bind groups of the flipbook and the sprite renderer.

use glam::UVec2;

use crate::error::Result;
use crate::gpu::error::gpu_error;

/// The format of all our textures. They hold sRGB values, premultiplied, and are filtered as such.
pub(super) const TEXTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Runs `create`, and returns any error that wgpu reports meanwhile. On a host's device, that would otherwise panic.
pub(crate) fn checked<T>(device: &wgpu::Device, what: &str, create: impl FnOnce() -> T) -> Result<T> {
    // WebGPU reports errors asynchronously, and a browser cannot block. There, errors go to the device's own handler.
    if cfg!(target_arch = "wasm32") && device.adapter_info().backend == wgpu::Backend::BrowserWebGpu {
        return Ok(create());
    }
    let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Internal];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let created = create();
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    match errors.first() {
        Some(cause) => Err(gpu_error(format!("cannot create {what}: {cause}"))),
        None => Ok(created),
    }
}

/// A transparent texture array. On GL it may have one layer more than was asked for.
pub(super) fn texture_array(
    device: &wgpu::Device,
    label: &str,
    size: UVec2,
    layers: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> Result<wgpu::Texture> {
    let limits = device.limits();
    let max_side = limits.max_texture_dimension_2d;
    let max_layers = limits.max_texture_array_layers;
    let what = format!("{label} of {}x{}", size.x, size.y);
    if size.min_element() == 0 || size.max_element() > max_side {
        return Err(gpu_error(format!("cannot create {what}: this device allows sides from 1 to {max_side} pixels")));
    }
    if layers > max_layers {
        return Err(gpu_error(format!("cannot create {what} with {layers} layers: this device allows {max_layers}")));
    }
    // GL guesses a texture's kind from its size: one layer is a plain 2D texture, and squares in sixes are cube maps.
    let is_misread = layers == 1 || (layers.is_multiple_of(6) && size.x == size.y);
    let is_sampled = usage.contains(wgpu::TextureUsages::TEXTURE_BINDING);
    let needs_spare_layer = is_misread && is_sampled && device.adapter_info().backend == wgpu::Backend::Gl;
    let layers = layers + u32::from(needs_spare_layer);
    let extent = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers };
    checked(device, &what, || device.create_texture(&texture_descriptor(label, extent, format, usage)))
}

/// Describes a 2D texture with one mipmap level and one sample.
pub(crate) fn texture_descriptor(
    label: &str,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// A texture view of all the array layers, for a shader to read.
pub(super) fn array_view(texture: &wgpu::Texture) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// A buffer that can be uploaded to.
pub(super) fn buffer(
    device: &wgpu::Device,
    label: &str,
    size: usize,
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer> {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: Some(label), size: size as u64, usage, mapped_at_creation: false };
    checked(device, label, || device.create_buffer(&descriptor))
}

/// A sampler that clamps to the texture's edge.
pub(super) fn sampler(device: &wgpu::Device, filter: wgpu::FilterMode) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() })
}

/// What a shader may bind.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    Uniform,
    StorageBuffer,
    UintTexture,
    Sampler,
    TextureArray,
    UnfilteredTexture,
}

/// The layout of a bind group with these bindings, numbered from 0.
pub(super) fn bind_group_layout(device: &wgpu::Device, bindings: &[Binding]) -> wgpu::BindGroupLayout {
    use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};
    let texture =
        |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let entry = |(kind, binding): (&Binding, u32)| {
        let (visibility, ty) = match kind {
            Binding::Uniform => (ShaderStages::VERTEX_FRAGMENT, buffer(wgpu::BufferBindingType::Uniform)),
            Binding::StorageBuffer => {
                (ShaderStages::VERTEX, buffer(wgpu::BufferBindingType::Storage { read_only: true }))
            }
            Binding::UintTexture => {
                (ShaderStages::VERTEX_FRAGMENT, texture(TextureSampleType::Uint, TextureViewDimension::D2))
            }
            Binding::Sampler => (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
            Binding::TextureArray => (
                ShaderStages::VERTEX_FRAGMENT,
                texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array),
            ),
            Binding::UnfilteredTexture => (
                ShaderStages::FRAGMENT,
                texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2),
            ),
        };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// A bind group of `resources`, numbered from 0.
pub(super) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
