//! The GPU's copy of an atlas.

use std::collections::HashMap;
use std::sync::Weak;

use glam::UVec2;

use super::table::{ROW_BYTES, StorageKind, Table};
use crate::atlas::{Atlas, AtlasLayout, Region};
use crate::error::Result;
use crate::gpu::pass::PassFormat;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;

/// The texture array, the table of regions and the render targets of one [`Atlas`].
pub(super) struct AtlasTextures {
    pub atlas: Weak<()>,
    bind_group_layout: wgpu::BindGroupLayout,
    layout: AtlasLayout,
    /// The atlas's revision when it was last uploaded.
    revision: u64,
    pub pages: wgpu::Texture,
    regions: Table,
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
    regions: &Table,
    texture: &wgpu::Texture,
) -> wgpu::BindGroup {
    let view = resources::array_view(texture);
    resources::bind_group(device, bind_group_layout, [regions.binding(), wgpu::BindingResource::TextureView(&view)])
}

/// Changed regions up to this many slots apart share an upload, since a separate upload costs as much as the slots between.
const NEAR_SLOTS: usize = 16;

fn create_pages(device: &wgpu::Device, atlas: &Atlas) -> Result<wgpu::Texture> {
    atlas.check_fits(device.limits().max_texture_dimension_2d)?;
    let AtlasLayout { page_size, array_layers, .. } = atlas.layout();
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::COPY_SRC;
    resources::texture_array(device, "atlas pages", page_size, array_layers, resources::TEXTURE_FORMAT, usage)
}

fn create_regions(device: &wgpu::Device, atlas: &Atlas) -> Result<Table> {
    Table::new(device, StorageKind::Texture, "the atlas's frames", atlas.layout().slots * size_of::<Region>())
}

impl AtlasTextures {
    /// Empty textures of the right size.
    pub fn new(device: &wgpu::Device, bind_group_layout: &wgpu::BindGroupLayout, atlas: &Atlas) -> Result<Self> {
        let pages = create_pages(device, atlas)?;
        let regions = create_regions(device, atlas)?;
        let layout = atlas.layout();
        let bind_group =
            resources::checked(device, "the atlas's table", || bind(device, bind_group_layout, &regions, &pages))?;
        let atlas = atlas.identity();
        let bind_group_layout = bind_group_layout.clone();
        Ok(Self { atlas, bind_group_layout, layout, revision: 0, pages, regions, bind_group, targets: HashMap::new() })
    }

    /// Uploads what has changed.
    pub fn update(&mut self, uploader: &mut Uploader<'_>, atlas: &Atlas) -> Result<()> {
        if self.revision == atlas.revision() {
            return Ok(());
        }
        let size_of_target = |Target { texture, .. }: &Target| UVec2::new(texture.width(), texture.height());
        self.targets.retain(|&serial, target| atlas.size_of(serial) == Some(size_of_target(target)));
        let mut regions_revision = self.revision;
        if self.layout != atlas.layout() {
            // The GPU copies a table by whole rows. A table shorter than a row is cheap to upload again instead.
            if self.layout.packing != atlas.layout().packing || self.layout.slots * size_of::<Region>() < ROW_BYTES {
                regions_revision = 0;
            }
            self.grow(uploader, atlas, regions_revision != 0)?;
        }
        for (allocation, tile) in atlas.tiles_since(self.revision) {
            uploader.write_image(&self.pages, allocation.corner.extend(allocation.array_layer), tile);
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
    fn grow(&mut self, uploader: &mut Uploader<'_>, atlas: &Atlas, keeps_regions: bool) -> Result<()> {
        let device = uploader.device;
        let old = self.layout;
        let new = atlas.layout();
        let same_pages = AtlasLayout { slots: new.slots, ..old } == new;
        let pages = if same_pages { self.pages.clone() } else { create_pages(device, atlas)? };
        let regions = create_regions(device, atlas)?;

        if old.packing == new.packing {
            let mut encoder = device.create_command_encoder(&Default::default());
            let layers_to_copy = if same_pages { 0 } else { old.array_layers };
            // GL copies only one array layer at a time.
            for z in 0..layers_to_copy {
                let [from, to] = [&self.pages, &pages].map(|texture| wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: 0, z },
                    ..texture.as_image_copy()
                });
                encoder.copy_texture_to_texture(
                    from,
                    to,
                    wgpu::Extent3d { depth_or_array_layers: 1, ..self.pages.size() },
                );
            }
            if keeps_regions {
                regions.repeat(&mut encoder, &self.regions);
            }
            uploader.submit();
            uploader.queue.submit([encoder.finish()]);
        }
        self.bind_group = bind(device, &self.bind_group_layout, &regions, &pages);
        for target in self.targets.values_mut() {
            target.bind_group = bind(device, &self.bind_group_layout, &regions, &target.texture);
        }
        self.layout = new;
        self.pages = pages;
        self.regions = regions;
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
        Ok(Target { bind_group: bind(device, &self.bind_group_layout, &self.regions, &texture), attachment, texture })
    }
}
