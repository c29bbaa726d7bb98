//! The texture arrays that hold flipbooks' frames.

use std::sync::Weak;

use super::resources;
use super::uploader::Uploader;
use crate::draw::Flipbook;
use crate::error::{Cause, Error, Result};
use crate::sheet::Frame;

/// Some drivers refuse a larger texture, even with plenty of memory free.
const MAX_ARRAY_BYTES: u64 = 256 << 20;

/// Every flipbook that has been drawn and has not been dropped.
pub(super) struct FlipbookTextures {
    layout: wgpu::BindGroupLayout,
    books: Vec<Uploaded>,
}

/// A flipbook on the GPU. If it has more frames than a texture array can hold, it takes several arrays.
struct Uploaded {
    frames: Weak<[Frame]>,
    arrays: Vec<wgpu::BindGroup>,
    layers_per_array: usize,
}

/// Where a frame is.
pub(super) struct Page {
    pub bind_group: wgpu::BindGroup,
    pub layer: u32,
}

impl FlipbookTextures {
    pub fn new(layout: wgpu::BindGroupLayout) -> Self {
        Self { layout, books: Vec::new() }
    }

    pub fn free_dropped(&mut self) {
        self.books.retain(|uploaded| uploaded.frames.strong_count() > 0);
    }

    /// Finds a frame, wrapping an index that is past the end, and uploads the flipbook if it is new.
    pub fn find(&mut self, uploader: &mut Uploader<'_>, book: &Flipbook, index: usize) -> Result<Page> {
        let wanted = book.identity();
        let uploaded = match self.books.iter().position(|uploaded| uploaded.frames.ptr_eq(&wanted)) {
            Some(known) => &self.books[known],
            None => {
                let uploaded = self.upload(uploader, book)?;
                self.books.push_mut(uploaded)
            }
        };
        let index = index % book.frames().len();
        let bind_group = uploaded.arrays[index / uploaded.layers_per_array].clone();
        Ok(Page { bind_group, layer: (index % uploaded.layers_per_array) as u32 })
    }

    fn upload(&self, uploader: &mut Uploader<'_>, book: &Flipbook) -> Result<Uploaded> {
        let device = uploader.device;
        let max_layers = device.limits().max_texture_array_layers.into();
        let layers_per_array = (MAX_ARRAY_BYTES / book.page_bytes()).clamp(1, max_layers) as usize;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let mut arrays = Vec::new();
        for frames in book.frames().chunks(layers_per_array) {
            let texture = resources::texture_array(
                device,
                "a texture",
                book.page(),
                frames.len() as u32,
                resources::TEXTURE_FORMAT,
                usage,
            )
            .map_err(|cause| Error::in_file(&book.largest().name, Cause::past_limit(cause)))?;
            for (frame, layer) in frames.iter().zip(0..) {
                let corner = (book.page() - frame.size()) / 2;
                uploader.write_image(&texture, corner.extend(layer), &frame.image);
            }
            let view = resources::array_view(&texture);
            arrays.push(resources::bind_group(device, &self.layout, [wgpu::BindingResource::TextureView(&view)]));
        }
        Ok(Uploaded { frames: book.identity(), arrays, layers_per_array })
    }
}
