//! The picture of mean colours that stands for a tile layer from afar.

use glam::{UVec3, Vec4, uvec2};

use super::atlas_textures;
use super::table::{StorageKind, Table};
use crate::atlas::Region;
use crate::draw::map::overview::Overview;
use crate::draw::map::tile_draw::FarView;
use crate::error::Result;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;
use crate::map::cells::Cells;

/// The overview reaches this share of the view beyond each side, so that panning seldom needs a new one.
const OVERVIEW_MARGIN: f32 = 0.25;

/// An overview, bound as an atlas of one frame so that every shader can draw it.
pub(super) struct OverviewTexture {
    pub block: Overview,
    texture: wgpu::Texture,
    pub bind_group: wgpu::BindGroup,
    /// The atlas's table of pieces, which a material's textures may need.
    pub pieces: Table,
    looks_revision: u64,
    edit_count: u64,
}

impl OverviewTexture {
    /// `layout` is that of an atlas's bind group.
    pub fn new(
        uploader: &mut Uploader<'_>,
        layout: &wgpu::BindGroupLayout,
        pieces: &Table,
        far: &FarView,
        cells: &Cells,
    ) -> Result<Self> {
        const WHAT: &str = "a tile layer's overview";
        let device = uploader.device;
        let block = Overview::around(far, OVERVIEW_MARGIN, cells.size, device.limits().max_texture_dimension_2d);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = resources::texture_array(device, WHAT, block.size, 1, resources::TEXTURE_FORMAT, usage)?;
        let regions = Table::new(device, StorageKind::Texture, WHAT, 0)?;
        let size = block.size.as_vec2();
        let region = Region {
            quad: Vec4::new(0.0, 0.0, size.x, size.y),
            to_texels: Vec4::new(1.0, 1.0, 0.0, 0.0),
            bounds: Vec4::new(0.5, 0.5, size.x - 0.5, size.y - 0.5),
            size: block.size.to_array().map(|side| side as u16),
            ..bytemuck::Zeroable::zeroed()
        };
        regions.write(uploader, 0, &[region]);
        uploader.write_image(&texture, UVec3::ZERO, &block.picture(cells));
        let bind_group = atlas_textures::bind(device, layout, [&regions, pieces], &texture);
        Ok(Self {
            block,
            texture,
            bind_group,
            pieces: pieces.clone(),
            looks_revision: cells.looks.revision,
            edit_count: cells.edit_count,
        })
    }

    /// Updates the texels. Returns `None` if the overview no longer covers the visible cells, or too much has changed.
    pub fn updated(self, uploader: &mut Uploader<'_>, far: &FarView, cells: &Cells) -> Option<Self> {
        let needed = Overview::around(far, 0.0, cells.size, uploader.device.limits().max_texture_dimension_2d);
        if !self.block.contains(needed) || self.looks_revision != cells.looks.revision {
            return None;
        }
        for cell in cells.edits_since(self.edit_count)? {
            if let Some((texel, corner)) = self.block.texel_of(uvec2(cell % cells.size.x, cell / cells.size.x)) {
                uploader.write_image(&self.texture, corner.extend(0), &texel.picture(cells));
            }
        }
        Some(Self { edit_count: cells.edit_count, ..self })
    }
}
