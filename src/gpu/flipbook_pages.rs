//! The texture arrays that hold flipbooks' frames.

use std::sync::Weak;

use super::resources;
use crate::draw::Flipbook;
use crate::error::{Error, Result};
use crate::sheet::Frame;

/// Drivers refuse single textures that are far smaller than their memory.
const MAX_ARRAY_BYTES: u64 = 256 << 20;

/// Every flipbook that has been drawn and is still held by someone.
pub(super) struct FlipbookPages {
    layout: wgpu::BindGroupLayout,
    books: Vec<Uploaded>,
}

/// A flipbook on the device. One with more frames than an array may have layers takes several.
struct Uploaded {
    frames: Weak<[Frame]>,
    arrays: Vec<wgpu::BindGroup>,
    layers_per_array: usize,
}

/// Where a frame is.
pub(super) struct Page {
    pub array: wgpu::BindGroup,
    pub layer: u32,
    pub uploaded_bytes: u64,
}

impl FlipbookPages {
    pub fn new(layout: wgpu::BindGroupLayout) -> Self {
        Self { layout, books: Vec::new() }
    }

    pub fn free_dropped(&mut self) {
        self.books.retain(|uploaded| uploaded.frames.strong_count() > 0);
    }

    /// Finds a frame, counting round and round the book, and uploads the book if it is new.
    pub fn find(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, book: &Flipbook, index: usize) -> Result<Page> {
        let wanted = book.watch();
        let mut uploaded_bytes = 0;
        let uploaded = match self.books.iter().position(|uploaded| uploaded.frames.ptr_eq(&wanted)) {
            Some(known) => &self.books[known],
            None => {
                uploaded_bytes = book.frames().iter().map(|frame| frame.image.len() as u64).sum();
                let uploaded =
                    self.upload(device, queue, book).map_err(|cause| Error::file(&book.largest().name, cause))?;
                self.books.push_mut(uploaded)
            }
        };
        let index = index % book.frames().len();
        let array = uploaded.arrays[index / uploaded.layers_per_array].clone();
        Ok(Page { array, layer: (index % uploaded.layers_per_array) as u32, uploaded_bytes })
    }

    fn upload(&self, device: &wgpu::Device, queue: &wgpu::Queue, book: &Flipbook) -> Result<Uploaded> {
        let most_layers = device.limits().max_texture_array_layers.into();
        let layers_per_array = (MAX_ARRAY_BYTES / book.page_bytes()).clamp(1, most_layers) as usize;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let arrays = book.frames().chunks(layers_per_array).map(|frames| {
            let texture = resources::texture_array(device, "a texture", book.page(), frames.len() as u32, usage)?;
            for (frame, layer) in frames.iter().zip(0..) {
                resources::write_image(queue, &texture, layer, (book.page() - frame.size()) / 2, &frame.image);
            }
            if book.frames().len() > layers_per_array {
                // Frees the staging copy, so that a long book is not held a third time.
                queue.submit([]);
                device.poll(wgpu::PollType::wait_indefinitely()).map_err(|cause| Error::Gpu(cause.to_string()))?;
            }
            let view = resources::array_view(&texture);
            Ok(resources::group(device, &self.layout, [wgpu::BindingResource::TextureView(&view)]))
        });
        Ok(Uploaded { frames: book.watch(), arrays: arrays.collect::<Result<_>>()?, layers_per_array })
    }
}
