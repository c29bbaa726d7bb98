//! The GPU's copy of a retained layer, and the part of it that one view draws.

use std::sync::{Mutex, Weak};
use std::time::Duration;

use super::super::{resources, wgpu};
use super::table::{StorageKind, Table};
use super::view_buffers::{QUAD_INDEX_BYTES, ViewBuffers, quad_indices};
use crate::draw::retained::tracks::TrackClock;
use crate::draw::retained::{SharedStore, Store, VisibleCells};
use crate::error::Result;
use crate::geom::Rect;
use crate::id::next_revision;

/// Up to this many edits are uploaded one by one.
const FEW_EDITS: usize = 64;
/// With more, edits up to this many slots apart share an upload, since a separate one costs as much as the slots between.
const NEAR_SLOTS: u32 = 256;

/// The tables of one layer, which all views share.
pub(super) struct LayerTables {
    pub layer: Weak<Mutex<Store>>,
    records: Table,
    phases: Table,
    steps: Table,
    /// Changes when one of the tables is replaced.
    revision: u64,
    edits_seen: Option<u64>,
    steps_seen: u64,
    edited: Vec<u32>,
}

impl LayerTables {
    pub fn new(device: &wgpu::Device, layer: &SharedStore) -> Result<Self> {
        let table = || Table::new(device, StorageKind::Texture, "a retained layer's tables", 0);
        let (records, phases, steps) = (table()?, table()?, table()?);
        Ok(Self {
            layer: layer.identity(),
            records,
            phases,
            steps,
            revision: next_revision(),
            edits_seen: None,
            steps_seen: 0,
            edited: Vec::new(),
        })
    }

    /// Uploads what has changed, and returns the number of bytes.
    pub fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, store: &mut Store) -> Result<u64> {
        let mut bytes = 0;
        let (revision, steps) = store.tracks.steps();
        if self.steps_seen != revision {
            if self.steps.reserve(device, "a retained layer's clips", size_of_val(steps))? {
                self.revision = next_revision();
            }
            bytes += self.steps.write(queue, 0, steps);
            self.steps_seen = revision;
        }
        for (table, size) in
            [(&mut self.records, size_of_val(&*store.records)), (&mut self.phases, size_of_val(&*store.phases))]
        {
            if table.reserve(device, "a retained layer's sprites", size)? {
                (self.revision, self.edits_seen) = (next_revision(), None);
            }
        }

        let mut write = |first: usize, end: usize| {
            bytes += self.records.write(queue, first, &store.records[first..end]);
            let phases = store.phases.get(first / 4..end.div_ceil(4).min(store.phases.len()));
            bytes += self.phases.write(queue, first / 4, phases.unwrap_or_default());
        };
        match self.edits_seen.replace(store.edits()).and_then(|seen| store.edited_since(seen)) {
            None => write(0, store.records.len()),
            Some(edited) => {
                self.edited.clear();
                self.edited.extend(edited);
                self.edited.sort_unstable();
                let near = if self.edited.len() > FEW_EDITS { NEAR_SLOTS } else { 1 };
                for run in self.edited.chunk_by(|slot, next| next - slot <= near) {
                    write(run[0] as usize, run[run.len() - 1] as usize + 1);
                }
            }
        }
        Ok(bytes)
    }
}

/// Which of a layer's sprites one view draws, and at what time.
#[derive(Debug)]
pub(super) struct LayerView {
    pub layer: Weak<Mutex<Store>>,
    visible_cells: VisibleCells,
    grid_revision_seen: Option<u64>,
    /// The slots that `index_buffer` holds.
    slots: Vec<u32>,
    /// This and `quads` are scratch space.
    new_slots: Vec<u32>,
    quads: Vec<[u32; 6]>,
    pub index_buffer: wgpu::Buffer,
    clocks: Table,
    clock_values: Vec<TrackClock>,
    /// With the revisions of the view's buffers and the layer's tables that it binds.
    bind_group: Option<((u64, u64), wgpu::BindGroup)>,
}

fn create_index_buffer(device: &wgpu::Device, quads: usize) -> Result<wgpu::Buffer> {
    let bytes = quads.max(1024).next_multiple_of(1024) * QUAD_INDEX_BYTES;
    resources::buffer(device, "a retained layer's index buffer", bytes, wgpu::BufferUsages::INDEX)
}

impl LayerView {
    pub fn new(device: &wgpu::Device, layer: &SharedStore) -> Result<Self> {
        Ok(Self {
            layer: layer.identity(),
            visible_cells: VisibleCells::default(),
            grid_revision_seen: None,
            slots: Vec::new(),
            new_slots: Vec::new(),
            quads: Vec::new(),
            index_buffer: create_index_buffer(device, 0)?,
            clocks: Table::new(device, StorageKind::Texture, "a retained layer's clocks", 0)?,
            clock_values: Vec::new(),
            bind_group: None,
        })
    }

    pub fn sprite_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Lists the sprites near `bounds` and sets the clocks. Returns the number of bytes that were uploaded.
    pub fn update(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        store: &Store,
        bounds: Rect,
        time: Duration,
    ) -> Result<u64> {
        let mut bytes = 0;
        if store.grid.cull(&mut self.visible_cells, bounds) || self.grid_revision_seen != Some(store.grid_revision) {
            self.grid_revision_seen = None;
            store.grid.collect_slots(&self.visible_cells, &mut self.new_slots);
            if self.index_buffer.size() < (self.new_slots.len() * QUAD_INDEX_BYTES) as u64 {
                self.index_buffer = create_index_buffer(device, self.new_slots.len() + self.new_slots.len() / 4)?;
                self.slots.clear();
            }
            let same = self.slots.iter().zip(&self.new_slots).take_while(|(old, new)| old == new).count();
            self.quads.clear();
            self.quads.extend(self.new_slots[same..].iter().copied().map(quad_indices));
            bytes += resources::write_values(queue, &self.index_buffer, same, &self.quads);
            std::mem::swap(&mut self.slots, &mut self.new_slots);
            self.grid_revision_seen = Some(store.grid_revision);
        }

        self.clock_values.clear();
        self.clock_values.extend(store.tracks.clocks(time));
        if self.clocks.reserve(device, "a retained layer's clocks", size_of_val(&*self.clock_values))? {
            self.bind_group = None;
        }
        Ok(bytes + self.clocks.write(queue, 0, &self.clock_values))
    }

    pub fn bind_group(&mut self, device: &wgpu::Device, view: &ViewBuffers, tables: &LayerTables) -> wgpu::BindGroup {
        let revisions = (view.revision, tables.revision);
        self.bind_group.take_if(|(bound, _)| *bound != revisions);
        let tables = [&tables.records, &tables.phases, &self.clocks, &tables.steps];
        self.bind_group.get_or_insert_with(|| (revisions, view.bind(device, &view.layouts.retained, &tables))).1.clone()
    }
}
