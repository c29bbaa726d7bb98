//! A host's own textures and devices.

use kineograph::image::RgbaImage;
use kineograph::{Gpu, wgpu};

/// A device that shares nothing with another. Like a host's, it panics on any error that is not caught.
pub fn open_gpu(required_limits: wgpu::Limits) -> Gpu {
    // An adapter of its own, since on GL two devices of one adapter would share a context.
    let mut gpu = Gpu::new(crate::support::adapter()).unwrap();
    let required_limits = required_limits.or_worse_values_from(&gpu.adapter.limits());
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    (gpu.device, gpu.queue) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
    gpu
}

pub fn create_texture(
    device: &wgpu::Device,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

pub fn extent(width: u32, height: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

/// An attachment, which can be read back unless it is multisampled or holds depth.
pub fn attachment(gpu: &Gpu, size: wgpu::Extent3d, format: wgpu::TextureFormat, samples: u32) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::COPY_SRC, samples == 1 && !format.is_depth_stencil_format());
    create_texture(&gpu.device, size, format, samples, usage).create_view(&Default::default())
}

/// A texture for shaders to read, which holds these rows of texels.
pub fn filled(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    texels: &[u8],
) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = create_texture(device, size, format, 1, usage);
    let bytes_per_row = Some(texels.len() as u32 / size.height);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    queue.write_texture(texture.as_image_copy(), texels, layout, size);
    texture
}

/// Submits `encoder`, and returns the texture's bytes as they are stored.
pub fn read(gpu: &Gpu, mut encoder: wgpu::CommandEncoder, view: &wgpu::TextureView) -> Vec<u8> {
    let texture = view.texture();
    let row = texture.width() * texture.format().block_copy_size(None).unwrap();
    let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let size = padded * texture.height();
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let descriptor = wgpu::BufferDescriptor { label: None, size: size.into(), usage, mapped_at_creation: false };
    let buffer = gpu.device.create_buffer(&descriptor);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |outcome| outcome.unwrap());
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let bytes = buffer.get_mapped_range(..).unwrap();
    bytes.chunks(padded as usize).flat_map(|padded| &padded[..row as usize]).copied().collect()
}

/// Like `read`, for RGBA in 8 bits. Alpha stays premultiplied.
pub fn read_image(gpu: &Gpu, encoder: wgpu::CommandEncoder, view: &wgpu::TextureView) -> RgbaImage {
    RgbaImage::from_raw(view.texture().width(), view.texture().height(), read(gpu, encoder, view)).unwrap()
}
