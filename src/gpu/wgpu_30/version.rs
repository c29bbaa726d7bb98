//! What differs between major versions of wgpu, as 30 has it. Twin: `../version.rs`.

use super::wgpu;

pub(super) fn is_srgb(format: wgpu::TextureFormat) -> bool {
    format.is_srgb()
}

/// An array may get one layer more than was asked for.
pub(super) fn create_texture(
    device: &wgpu::Device,
    label: &str,
    mut size: wgpu::Extent3d,
    (format, sample_count): (wgpu::TextureFormat, u32),
    usage: wgpu::TextureUsages,
    binding: Option<wgpu::TextureViewDimension>,
) -> wgpu::Texture {
    // GL guesses the binding from the size: one layer is a plain 2D texture, and squares in sixes are cube maps.
    let layers = size.depth_or_array_layers;
    let is_misread = layers == 1 || (layers.is_multiple_of(6) && size.width == size.height);
    let is_array = binding == Some(wgpu::TextureViewDimension::D2Array);
    if is_array && is_misread && device.adapter_info().backend == wgpu::Backend::Gl {
        size.depth_or_array_layers += 1;
    }
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}
