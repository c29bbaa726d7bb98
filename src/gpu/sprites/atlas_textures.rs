//! The GPU's copy of an atlas.

use std::collections::HashMap;
use std::sync::Weak;

use glam::UVec2;

use super::page_upload::upload_blocks;
use super::table::{ROW_BYTES, StorageKind, Table};
use crate::atlas::{Atlas, AtlasLayout, MAX_PAGES, PAGE_SHIFT, PIECES_PER_ROW, Region};
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::pass::PassFormat;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;

/// The texture array, the tables and the render targets of one [`Atlas`].
pub(super) struct AtlasTextures {
    pub atlas: Weak<()>,
    bind_group_layout: wgpu::BindGroupLayout,
    layout: AtlasLayout,
    /// The atlas's revision when it was last uploaded.
    revision: u64,
    pub pages: wgpu::Texture,
    regions: Table,
    pub pieces: Table,
    pub bind_group: wgpu::BindGroup,
    /// The render targets, by serial number.
    targets: HashMap<u32, Target>,
}

pub(super) struct Target {
    pub texture: wgpu::Texture,
    pub attachment: wgpu::TextureView,
    pub bind_group: wgpu::BindGroup,
}

pub(super) fn bind(
    device: &wgpu::Device,
    bind_group_layout: &wgpu::BindGroupLayout,
    [regions, pieces]: [&Table; 2],
    texture: &wgpu::Texture,
) -> wgpu::BindGroup {
    let view = resources::array_view(texture);
    resources::bind_group(
        device,
        bind_group_layout,
        [regions.binding(), wgpu::BindingResource::TextureView(&view), pieces.binding()],
    )
}

/// Changed regions up to this many slots apart share an upload, since a separate upload costs as much as the slots between.
const NEAR_SLOTS: usize = 16;

fn create_pages(device: &wgpu::Device, atlas: &Atlas) -> Result<wgpu::Texture> {
    let AtlasLayout { page_size, array_layers, .. } = atlas.layout();
    if array_layers > MAX_PAGES {
        let message = format!(
            "the atlas's {} MiB of frames take {array_layers} pages, and the limit is {MAX_PAGES}; remove a sheet",
            atlas.bytes() >> 20
        );
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::COPY_SRC;
    resources::texture_array(device, "atlas pages", page_size, array_layers, resources::TEXTURE_FORMAT, usage)
}

fn create_regions(device: &wgpu::Device, atlas: &Atlas) -> Result<Table> {
    let slots = atlas.layout().slots;
    if slots > 1 << PAGE_SHIFT {
        let message = format!("an atlas may have {} frames and mipmap levels at most", 1 << (PAGE_SHIFT - 1));
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    Table::new(device, StorageKind::Texture, "the atlas's frames", slots * size_of::<Region>())
}

fn create_pieces(device: &wgpu::Device, atlas: &Atlas) -> Result<Table> {
    let words = (atlas.layout().piece_rows * PIECES_PER_ROW) as usize;
    Table::new(device, StorageKind::Texture, "the pieces of large frames", words * size_of::<u32>())
}

impl AtlasTextures {
    /// Empty textures of the right size.
    pub fn new(device: &wgpu::Device, bind_group_layout: &wgpu::BindGroupLayout, atlas: &Atlas) -> Result<Self> {
        let pages = create_pages(device, atlas)?;
        let regions = create_regions(device, atlas)?;
        let pieces = create_pieces(device, atlas)?;
        let layout = atlas.layout();
        let bind_group = resources::checked(device, "the atlas's table", || {
            bind(device, bind_group_layout, [&regions, &pieces], &pages)
        })?;
        let atlas = atlas.identity();
        let bind_group_layout = bind_group_layout.clone();
        Ok(Self {
            atlas,
            bind_group_layout,
            layout,
            revision: 0,
            pages,
            regions,
            pieces,
            bind_group,
            targets: HashMap::new(),
        })
    }

    /// Uploads what has changed.
    pub fn update(&mut self, uploader: &mut Uploader<'_>, atlas: &Atlas) -> Result<()> {
        if self.revision == atlas.revision() {
            return Ok(());
        }
        let size_of_target = |Target { texture, .. }: &Target| UVec2::new(texture.width(), texture.height());
        self.targets.retain(|&serial, target| atlas.size_of(serial) == Some(size_of_target(target)));
        let mut regions_revision = self.revision;
        let mut pieces_revision = self.revision;
        if self.layout != atlas.layout() {
            // The GPU copies a table by whole rows. A table shorter than a row is cheap to upload again instead.
            if self.layout.slots * size_of::<Region>() < ROW_BYTES {
                regions_revision = 0;
            }
            pieces_revision = 0;
            self.resize(uploader, atlas, regions_revision != 0)?;
        }
        upload_blocks(uploader, &self.pages, atlas.blocks_since(self.revision));
        if atlas.has_pieces() {
            for (row, words) in atlas.piece_rows_since(pieces_revision) {
                self.pieces.write::<[u32; 4]>(uploader, (row * PIECES_PER_ROW / 4) as usize, words.as_chunks().0);
            }
        }
        let slots: Vec<usize> = atlas.slots_changed_since(regions_revision).collect();
        for near in slots.chunk_by(|slot, next| next - slot <= NEAR_SLOTS) {
            let regions: Vec<Region> = (near[0]..=near[near.len() - 1]).map(|slot| atlas.region(slot)).collect();
            self.regions.write(uploader, near[0], &regions);
        }
        self.revision = atlas.revision();
        Ok(())
    }

    /// Replaces the textures that no longer fit, and copies their still valid contents on the GPU. A `View` that was
    /// prepared earlier in this frame goes on drawing with the old textures.
    fn resize(&mut self, uploader: &mut Uploader<'_>, atlas: &Atlas, keeps_regions: bool) -> Result<()> {
        let device = uploader.device;
        let old = self.layout;
        let new = atlas.layout();
        let same_pages = AtlasLayout { slots: new.slots, piece_rows: new.piece_rows, ..old } == new;
        let pages = if same_pages { self.pages.clone() } else { create_pages(device, atlas)? };
        let regions = create_regions(device, atlas)?;
        let pieces = create_pieces(device, atlas)?;

        let mut encoder = device.create_command_encoder(&Default::default());
        let layers_to_copy = if same_pages { 0 } else { old.array_layers.min(new.array_layers) };
        let size = old.page_size.min(new.page_size);
        // GL copies only one array layer at a time.
        for z in 0..layers_to_copy {
            let [from, to] = [&self.pages, &pages].map(|texture| wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: 0, z },
                ..texture.as_image_copy()
            });
            encoder.copy_texture_to_texture(
                from,
                to,
                wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            );
        }
        if keeps_regions {
            regions.repeat(&mut encoder, &self.regions);
        }
        uploader.submit();
        uploader.queue.submit([encoder.finish()]);

        self.bind_group = bind(device, &self.bind_group_layout, [&regions, &pieces], &pages);
        for target in self.targets.values_mut() {
            target.bind_group = bind(device, &self.bind_group_layout, [&regions, &pieces], &target.texture);
        }
        self.layout = new;
        self.pages = pages;
        self.regions = regions;
        self.pieces = pieces;
        Ok(())
    }

    /// The bits of a serial number that index the table.
    pub fn slot_mask(&self) -> u32 {
        self.layout.slots as u32 - 1
    }

    /// A render target's texture, created on first use; `None` if the atlas has no such target.
    pub fn target(&mut self, device: &wgpu::Device, atlas: &Atlas, serial: u32) -> Result<Option<&Target>> {
        if let Some((screen, format)) = atlas.target(serial)
            && !self.targets.contains_key(&serial)
        {
            let target = self.new_target(device, screen.pixels, PassFormat::of_target(format).color)?;
            self.targets.insert(serial, target);
        }
        Ok(self.targets.get(&serial))
    }

    fn new_target(&self, device: &wgpu::Device, size: UVec2, format: wgpu::TextureFormat) -> Result<Target> {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = resources::texture_array(device, "a render target", size, 1, format, usage)?;
        let dimension = Some(wgpu::TextureViewDimension::D2);
        let attachment = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension,
            array_layer_count: Some(1),
            usage: Some(wgpu::TextureUsages::RENDER_ATTACHMENT),
            ..Default::default()
        });
        Ok(Target {
            bind_group: bind(device, &self.bind_group_layout, [&self.regions, &self.pieces], &texture),
            attachment,
            texture,
        })
    }
}
