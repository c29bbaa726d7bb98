//! The GPU's copy of an atlas.

use std::collections::HashMap;
use std::sync::Weak;

use glam::UVec2;

use super::super::{resources, wgpu};
use super::table::{StorageKind, Table};
use crate::atlas::{Atlas, AtlasLayout, Region};
use crate::error::Result;

/// The texture array, the table of regions and the render targets of one [`Atlas`].
pub(super) struct AtlasTextures {
    pub atlas: Weak<()>,
    bind_group_layout: wgpu::BindGroupLayout,
    layout: AtlasLayout,
    /// The atlas's revision when it was last uploaded.
    revision: u64,
    pages: wgpu::Texture,
    regions: Table,
    pub bind_group: wgpu::BindGroup,
    /// By serial number.
    targets: HashMap<u32, Target>,
}

pub(super) struct Target {
    texture: wgpu::Texture,
    pub attachment: wgpu::TextureView,
    pub bind_group: wgpu::BindGroup,
}

fn bind(
    device: &wgpu::Device,
    bind_group_layout: &wgpu::BindGroupLayout,
    regions: &Table,
    texture: &wgpu::Texture,
) -> wgpu::BindGroup {
    let view = resources::array_view(texture);
    resources::bind_group(device, bind_group_layout, [regions.binding(), wgpu::BindingResource::TextureView(&view)])
}

impl AtlasTextures {
    /// Empty textures of the right size.
    pub fn new(device: &wgpu::Device, bind_group_layout: &wgpu::BindGroupLayout, atlas: &Atlas) -> Result<Self> {
        atlas.check_fits(device.limits().max_texture_dimension_2d)?;
        let layout = atlas.layout();
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let pages = resources::texture_array(device, "atlas pages", layout.page_size, layout.array_layers, usage)?;
        let table_bytes = layout.slots * size_of::<Region>();
        let regions = Table::new(device, StorageKind::Texture, "the atlas's frames", table_bytes)?;
        let bind_group =
            resources::checked(device, "the atlas's table", || bind(device, bind_group_layout, &regions, &pages))?;
        let (atlas, bind_group_layout) = (atlas.identity(), bind_group_layout.clone());
        Ok(Self { atlas, bind_group_layout, layout, revision: 0, pages, regions, bind_group, targets: HashMap::new() })
    }

    /// Uploads what has changed, and returns the number of bytes.
    pub fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, atlas: &Atlas) -> Result<u64> {
        if self.revision == atlas.revision() {
            return Ok(0);
        }
        self.targets.retain(|&serial, _| atlas.target_size(serial).is_some());
        if self.layout != atlas.layout() {
            // New resources, because views prepared earlier in this frame still draw with the old.
            let mut grown = Self::new(device, &self.bind_group_layout, atlas)?;
            grown.targets = std::mem::take(&mut self.targets);
            for target in grown.targets.values_mut() {
                target.bind_group = bind(device, &self.bind_group_layout, &grown.regions, &target.texture);
            }
            *self = grown;
        }
        let tiles = atlas.tiles_since(self.revision);
        let tile_bytes: u64 = tiles
            .map(|(allocation, tile)| {
                resources::write_image(queue, &self.pages, allocation.array_layer, allocation.corner, tile)
            })
            .sum();
        self.revision = atlas.revision();
        Ok(tile_bytes + self.regions.write(queue, 0, &atlas.regions().collect::<Vec<_>>()))
    }

    /// The bits of a serial number that index the table.
    pub fn slot_mask(&self) -> u32 {
        self.layout.slots as u32 - 1
    }

    /// A render target's texture, created on first use; `None` if the atlas has no such target.
    pub fn target(&mut self, device: &wgpu::Device, atlas: &Atlas, serial: u32) -> Result<Option<&Target>> {
        if let Some(size) = atlas.target_size(serial).filter(|_| !self.targets.contains_key(&serial)) {
            let target = self.new_target(device, size)?;
            self.targets.insert(serial, target);
        }
        Ok(self.targets.get(&serial))
    }

    fn new_target(&self, device: &wgpu::Device, size: UVec2) -> Result<Target> {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = resources::texture_array(device, "a render target", size, 1, usage)?;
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
