//! What differs between major versions of wgpu, as 31 has it. Twin: `wgpu_30/version.rs`.

use super::wgpu;

pub(super) fn is_srgb(format: wgpu::TextureFormat) -> bool {
    format.has_srgb_suffix()
}

/// A 2D texture with one mipmap level. `binding` is the dimension that shaders bind it with, if that is
/// not to be inferred: GL would make an array of one layer a plain 2D texture.
pub(super) fn create_texture(
    device: &wgpu::Device,
    label: &str,
    size: wgpu::Extent3d,
    (format, sample_count): (wgpu::TextureFormat, u32),
    usage: wgpu::TextureUsages,
    binding: Option<wgpu::TextureViewDimension>,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: binding,
    })
}
