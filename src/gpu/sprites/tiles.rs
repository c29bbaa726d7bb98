//! The GPU's copy of a tile layer, and one view's drawing of it.

use super::pipelines::SpriteSource;
use super::residents::{Owner, ResidentCall, ResidentContext, ResidentKind};
use super::table::{StorageKind, Table};
use super::tile_overview::OverviewTexture;
use super::uniform::Uniform;
use crate::draw::map::tile_draw::{TileDraw, TileUniforms};
use crate::draw::retained::merged_edits;
use crate::draw::{DrawState, ShaderTier};
use crate::error::Result;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;
use crate::id::next_revision;
use crate::map::cells::{CELLS_PER_ENTRY, Cells};

/// The tables of one tile layer, which all views share.
pub(super) struct TileTables {
    cells: Table,
    looks: Table,
    steps: Table,
    /// The number of cell edits that have been uploaded; `None` until the first upload.
    edit_count: Option<u64>,
    /// Scratch space.
    edited: Vec<u32>,
    /// The revision of the looks that have been uploaded.
    looks_revision: u64,
    uploaded_looks: usize,
    uploaded_steps: usize,
    /// Changes when a table is replaced.
    revision: u64,
}

impl TileTables {
    /// Uploads what has changed.
    fn update(&mut self, uploader: &mut Uploader<'_>, cells: &Cells) -> Result<()> {
        const WHAT: &str = "a tile layer's tiles";
        let looks = &cells.looks;
        let has_grown = self.looks.reserve(uploader.device, WHAT, size_of_val(&*looks.looks))?
            | self.steps.reserve(uploader.device, WHAT, size_of_val(&*looks.steps))?;
        if has_grown || self.looks_revision != looks.revision {
            self.uploaded_looks = 0;
            self.uploaded_steps = 0;
            self.revision = next_revision();
        }
        self.looks.write_part(uploader, &looks.looks, self.uploaded_looks..usize::MAX);
        self.steps.write_part(uploader, &looks.steps, self.uploaded_steps..usize::MAX);
        self.looks_revision = looks.revision;
        self.uploaded_looks = looks.looks.len();
        self.uploaded_steps = looks.steps.len();

        let (entries, _) = cells.indices.as_chunks::<CELLS_PER_ENTRY>();
        let uploaded_edits = self.edit_count.replace(cells.edit_count);
        match uploaded_edits.and_then(|count| cells.edits_since(count)) {
            Some(edits) => {
                self.edited.clear();
                self.edited.extend(edits.map(|cell| cell / CELLS_PER_ENTRY as u32));
                for range in merged_edits(&mut self.edited) {
                    self.cells.write_part(uploader, entries, range);
                }
            }
            None => self.cells.write(uploader, 0, entries),
        }
        Ok(())
    }
}

/// One view's drawing of a tile layer.
pub(super) struct TileView {
    uniforms: Uniform<TileUniforms>,
    /// The bind group, with what it was made for: the revisions of the `ViewBuffers` and the `TileTables`, and whether it
    /// draws an overview.
    bind_group: Option<((u64, u64, bool), wgpu::BindGroup)>,
    overview: Option<OverviewTexture>,
}

impl TileView {
    fn update(&mut self, draw: &TileDraw, cells: &Cells, cx: &mut ResidentContext<'_, '_>) -> Result<()> {
        let Some(far) = &draw.far else {
            self.overview = None;
            self.uniforms.set(cx.uploader, draw.uniforms);
            return Ok(());
        };
        let known = self.overview.take().filter(|overview| overview.pieces == *cx.pieces);
        let overview = match known.and_then(|overview| overview.updated(cx.uploader, far, cells)) {
            Some(overview) => overview,
            None => OverviewTexture::new(cx.uploader, &cx.buffers.layouts.atlas, cx.pieces, far, cells)?,
        };
        let placed = self.overview.insert(overview).block.world_from_texels(far);
        let uniforms = TileUniforms {
            origin: placed.translation,
            x_axis: placed.matrix2.x_axis,
            y_axis: placed.matrix2.y_axis,
            depth: 0,
            ..draw.uniforms
        };
        self.uniforms.set(cx.uploader, uniforms);
        Ok(())
    }

    fn bind_group(&mut self, tables: &TileTables, cx: &ResidentContext<'_, '_>) -> wgpu::BindGroup {
        let device = cx.uploader.device;
        let key = (cx.buffers.revision, tables.revision, self.overview.is_some());
        self.bind_group.take_if(|(known, _)| *known != key);
        let (_, bind_group) = self.bind_group.get_or_insert_with(|| {
            let tables = [&tables.cells, &tables.looks, &tables.steps].map(Table::binding);
            let resources = [cx.paint.clone(), self.uniforms.binding()].into_iter().chain(tables);
            // The overview would sparkle under the nearest filter.
            let smooth = self.overview.as_ref().map(|_| resources::sampler(device, wgpu::FilterMode::Linear));
            (key, cx.buffers.bind_with(device, &cx.buffers.layouts.tiles, smooth.as_ref(), resources))
        });
        bind_group.clone()
    }
}

impl ResidentKind for TileDraw {
    const SOURCE: SpriteSource = SpriteSource::Tiles;
    type Tables = TileTables;
    type View = TileView;

    fn owner(&self) -> Owner {
        self.cells.identity()
    }

    fn new_tables(&self, device: &wgpu::Device) -> Result<TileTables> {
        let table = |bytes| Table::new(device, StorageKind::Texture, "a tile layer's cells", bytes);
        Ok(TileTables {
            cells: table(size_of_val(self.cells.lock().indices.as_slice()))?,
            looks: table(0)?,
            steps: table(0)?,
            edit_count: None,
            edited: Vec::new(),
            looks_revision: 0,
            uploaded_looks: 0,
            uploaded_steps: 0,
            revision: next_revision(),
        })
    }

    fn new_view(&self, device: &wgpu::Device) -> Result<TileView> {
        Ok(TileView { uniforms: Uniform::new(device, "a tile layer's uniforms")?, bind_group: None, overview: None })
    }

    fn prepare(&self, tables: &mut TileTables, view: &mut TileView, mut cx: ResidentContext<'_, '_>) -> Result<()> {
        let cells = self.cells.lock();
        tables.update(cx.uploader, &cells)?;
        view.update(self, &cells, &mut cx)?;
        let sprites = view.bind_group(tables, &cx);
        cx.calls.push(ResidentCall {
            state: DrawState::default().at_least(ShaderTier::for_sprite(false, self.mipmaps)),
            sprites,
            textures: view.overview.as_ref().map(|overview| overview.bind_group.clone()),
            quads: 0..self.quads,
            sprite_count: self.quads,
        });
        Ok(())
    }
}
