//! The GPU's copy of a tile layer, and one view's drawing of it.

use std::sync::{Mutex, Weak};

use glam::{UVec2, Vec4, uvec2};

use super::atlas_textures;
use super::table::{StorageKind, Table};
use super::uniform::Uniform;
use super::view_buffers::ViewBuffers;
use crate::atlas::Region;
use crate::draw::map::overview::Overview;
use crate::draw::map::tile_draw::{FarView, TileDraw, TileUniforms};
use crate::error::Result;
use crate::gpu::resources;
use crate::id::next_revision;
use crate::map::cells::{CELLS_PER_ENTRY, Cells};

/// The overview reaches this share of the view beyond each side, so that panning seldom needs a new one.
const OVERVIEW_MARGIN: f32 = 0.25;

/// The tables of one tile layer, which all views share.
pub(super) struct TileTables {
    pub layer: Weak<Mutex<Cells>>,
    cells: Table,
    looks: Table,
    steps: Table,
    /// The count of edits that they hold; `None` until the first upload.
    edit_count: Option<u64>,
    /// The revision of the looks that they hold, and how many looks and steps.
    uploaded: (u64, usize, usize),
    /// Changes when a table is replaced.
    revision: u64,
}

impl TileTables {
    pub fn new(device: &wgpu::Device, draw: &TileDraw) -> Result<Self> {
        let table = |bytes| Table::new(device, StorageKind::Texture, "a tile layer's cells", bytes);
        Ok(Self {
            layer: draw.cells.identity(),
            cells: table(size_of_val(draw.cells.lock().indices.as_slice()))?,
            looks: table(0)?,
            steps: table(0)?,
            edit_count: None,
            uploaded: (0, 0, 0),
            revision: next_revision(),
        })
    }

    /// Uploads what has changed, and returns the number of bytes.
    pub fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, cells: &Cells) -> Result<u64> {
        const WHAT: &str = "a tile layer's tiles";
        let (looks, entries) = (&cells.looks, cells.indices.as_chunks::<CELLS_PER_ENTRY>().0);
        let has_grown = self.looks.reserve(device, WHAT, size_of_val(&*looks.looks))?
            | self.steps.reserve(device, WHAT, size_of_val(&*looks.steps))?;
        if has_grown || self.uploaded.0 != looks.revision {
            (self.uploaded, self.revision) = (Default::default(), next_revision());
        }
        let mut bytes = self.looks.write_part(queue, &looks.looks, self.uploaded.1..usize::MAX)
            + self.steps.write_part(queue, &looks.steps, self.uploaded.2..usize::MAX);
        self.uploaded = (looks.revision, looks.looks.len(), looks.steps.len());
        bytes += match self.edit_count.replace(cells.edit_count).and_then(|count| cells.edits_since(count)) {
            Some(edits) => edits
                .map(|cell| cell as usize / CELLS_PER_ENTRY)
                .map(|entry| self.cells.write_part(queue, entries, entry..entry + 1))
                .sum(),
            None => self.cells.write(queue, 0, entries),
        };
        Ok(bytes)
    }
}

/// One view's drawing of a tile layer.
#[derive(Debug)]
pub(super) struct TileView {
    pub layer: Weak<Mutex<Cells>>,
    uniforms: Uniform<TileUniforms>,
    /// With the revisions of the view's buffers and the layer's tables that it binds, and whether it is for the overview.
    bind_group: Option<((u64, u64, bool), wgpu::BindGroup)>,
    overview: Option<OverviewTexture>,
}

/// An overview, bound as an atlas of one frame so that every shader can draw it.
#[derive(Debug)]
struct OverviewTexture {
    block: Overview,
    texture: wgpu::Texture,
    bind_group: wgpu::BindGroup,
    looks_revision: u64,
    edit_count: u64,
}

impl TileView {
    pub fn new(device: &wgpu::Device, draw: &TileDraw) -> Result<Self> {
        Ok(Self {
            layer: draw.cells.identity(),
            uniforms: Uniform::new(device, "a tile layer's uniforms")?,
            bind_group: None,
            overview: None,
        })
    }

    /// Returns the number of bytes that were uploaded.
    pub fn update(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &ViewBuffers,
        (draw, cells): (&TileDraw, &Cells),
    ) -> Result<u64> {
        let Some(far) = &draw.far else {
            self.overview = None;
            return Ok(self.uniforms.set(queue, draw.uniforms));
        };
        let max_side = device.limits().max_texture_dimension_2d;
        let needed = Overview::around(far, 0.0, cells.size, max_side);
        let usable =
            self.overview.take().filter(|it| it.block.contains(needed) && it.looks_revision == cells.looks.revision);
        let (overview, bytes) = match usable.and_then(|it| it.edited(queue, cells)) {
            Some(edited) => edited,
            None => OverviewTexture::new(device, queue, view, (far, cells), max_side)?,
        };
        let placed = self.overview.insert(overview).block.world_from_texels(far);
        let (origin, x_axis, y_axis) = (placed.translation, placed.matrix2.x_axis, placed.matrix2.y_axis);
        Ok(bytes + self.uniforms.set(queue, TileUniforms { origin, x_axis, y_axis, depth: 0, ..draw.uniforms }))
    }

    /// Group 0, and group 1 if the overview takes the atlas's place.
    pub fn bind_groups(
        &mut self,
        device: &wgpu::Device,
        view: &ViewBuffers,
        tables: &TileTables,
    ) -> (wgpu::BindGroup, Option<wgpu::BindGroup>) {
        let key = (view.revision, tables.revision, self.overview.is_some());
        self.bind_group.take_if(|(known, _)| *known != key);
        let (_, own) = self.bind_group.get_or_insert_with(|| {
            let others =
                [self.uniforms.binding(), tables.cells.binding(), tables.looks.binding(), tables.steps.binding()];
            // The overview would sparkle under the nearest filter.
            let smooth = self.overview.as_ref().map(|_| resources::sampler(device, wgpu::FilterMode::Linear));
            (key, view.bind_with(device, &view.layouts.tiles, smooth.as_ref(), others))
        });
        (own.clone(), self.overview.as_ref().map(|overview| overview.bind_group.clone()))
    }
}

impl OverviewTexture {
    fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &ViewBuffers,
        (far, cells): (&FarView, &Cells),
        max_side: u32,
    ) -> Result<(Self, u64)> {
        const WHAT: &str = "a tile layer's overview";
        let block = Overview::around(far, OVERVIEW_MARGIN, cells.size, max_side);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = resources::texture_array(device, WHAT, (block.size, 1), resources::TEXTURE_FORMAT, usage)?;
        let (regions, size) = (Table::new(device, StorageKind::Texture, WHAT, 0)?, block.size.as_vec2());
        let region = Region {
            quad: Vec4::new(0.0, 0.0, size.x, size.y),
            to_texels: Vec4::new(1.0, 1.0, 0.0, 0.0),
            bounds: Vec4::new(0.5, 0.5, size.x - 0.5, size.y - 0.5),
            size: block.size.to_array().map(|side| side as u16),
            ..bytemuck::Zeroable::zeroed()
        };
        let bytes = regions.write(queue, 0, &[region])
            + resources::write_image(queue, &texture, 0, UVec2::ZERO, &block.picture(cells));
        let bind_group = atlas_textures::bind(device, &view.layouts.atlas, &regions, &texture);
        Ok((
            Self { block, texture, bind_group, looks_revision: cells.looks.revision, edit_count: cells.edit_count },
            bytes,
        ))
    }

    /// Brings its texels up to date, unless there have been too many edits.
    fn edited(self, queue: &wgpu::Queue, cells: &Cells) -> Option<(Self, u64)> {
        let edits = cells.edits_since(self.edit_count)?.map(|cell| uvec2(cell % cells.size.x, cell / cells.size.x));
        let texels = edits.filter_map(|cell| self.block.texel_of(cell));
        let bytes =
            texels.map(|(texel, at)| resources::write_image(queue, &self.texture, 0, at, &texel.picture(cells))).sum();
        Some((Self { edit_count: cells.edit_count, ..self }, bytes))
    }
}
