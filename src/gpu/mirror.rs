//! An atlas's copy on the device.

use std::collections::HashMap;
use std::sync::Weak;

use glam::UVec2;

use super::resources;
use super::table::{Home, Table};
use crate::atlas::{Atlas, Region, Shape};
use crate::error::Result;

/// The texture array, the table of regions and the render targets of one [`Atlas`].
pub(super) struct Mirror {
    pub atlas: Weak<()>,
    layout: wgpu::BindGroupLayout,
    shape: Shape,
    /// The atlas's revision when it was last copied.
    revision: u64,
    pages: wgpu::Texture,
    regions: Table,
    group: wgpu::BindGroup,
    /// By serial number.
    targets: HashMap<u32, Target>,
}

struct Target {
    texture: wgpu::Texture,
    attachment: wgpu::TextureView,
    group: wgpu::BindGroup,
}

fn bind(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    regions: &Table,
    texture: &wgpu::Texture,
) -> wgpu::BindGroup {
    let view = resources::array_view(texture);
    resources::group(device, layout, [regions.binding(), wgpu::BindingResource::TextureView(&view)])
}

impl Mirror {
    /// Empty resources of the right shape.
    pub fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, atlas: &Atlas) -> Result<Self> {
        atlas.check_fits(device.limits().max_texture_dimension_2d)?;
        let shape = atlas.shape();
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let pages = resources::texture_array(device, "atlas pages", shape.page, shape.layers, usage)?;
        let table_bytes = shape.regions * size_of::<Region>();
        let regions = Table::new(device, Home::Texture, "the atlas's frames", table_bytes)?;
        let group = resources::checked(device, "the atlas's table", || bind(device, layout, &regions, &pages))?;
        let (atlas, layout) = (atlas.watch(), layout.clone());
        Ok(Self { atlas, layout, shape, revision: 0, pages, regions, group, targets: HashMap::new() })
    }

    /// Copies what has changed, and returns its size in bytes.
    pub fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, atlas: &Atlas) -> Result<u64> {
        if self.revision == atlas.revision() {
            return Ok(0);
        }
        self.targets.retain(|&serial, _| atlas.target_size(serial).is_some());
        if self.shape != atlas.shape() {
            // New resources, because views prepared earlier in this frame still draw with the old.
            let mut grown = Self::new(device, &self.layout, atlas)?;
            grown.targets = std::mem::take(&mut self.targets);
            for target in grown.targets.values_mut() {
                target.group = bind(device, &self.layout, &grown.regions, &target.texture);
            }
            *self = grown;
        }
        let tiles = atlas.tiles_since(self.revision);
        let tile_bytes: u64 = tiles
            .map(|(place, tile)| resources::write_image(queue, &self.pages, place.layer, place.corner, tile))
            .sum();
        self.revision = atlas.revision();
        Ok(tile_bytes + self.regions.write(queue, 0, &atlas.regions().collect::<Vec<_>>()))
    }

    /// The bits of a serial number that index the table.
    pub fn slot_mask(&self) -> u32 {
        self.shape.regions as u32 - 1
    }

    /// The group that binds the pages.
    pub fn pages(&self) -> wgpu::BindGroup {
        self.group.clone()
    }

    /// The group that binds a target; `None` if that was removed.
    pub fn target_group(
        &mut self,
        device: &wgpu::Device,
        atlas: &Atlas,
        serial: u32,
    ) -> Result<Option<wgpu::BindGroup>> {
        Ok(self.target(device, atlas, serial)?.map(|target| target.group.clone()))
    }

    /// The view that a pass draws to a target through; `None` if that was removed.
    pub fn attachment(
        &mut self,
        device: &wgpu::Device,
        atlas: &Atlas,
        serial: u32,
    ) -> Result<Option<wgpu::TextureView>> {
        Ok(self.target(device, atlas, serial)?.map(|target| target.attachment.clone()))
    }

    fn target(&mut self, device: &wgpu::Device, atlas: &Atlas, serial: u32) -> Result<Option<&Target>> {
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
            usage: Some(wgpu::TextureUsages::RENDER_ATTACHMENT),
            ..Default::default()
        });
        Ok(Target { group: bind(device, &self.layout, &self.regions, &texture), attachment, texture })
    }
}
