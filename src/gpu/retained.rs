//! A retained layer's copy on the device, and one view's sight of it.

use std::sync::{Mutex, Weak};
use std::time::Duration;

use super::resources;
use super::table::{Home, Table};
use super::view::{CORNERS, Shared};
use crate::draw::retained::{self, Clock, Sight, Store};
use crate::error::Result;
use crate::geom::Rect;
use crate::id::next_revision;

/// Up to this many edits are each written by themselves.
const FEW_EDITS: usize = 64;
/// Past that, edits this few slots apart share a write, which costs as much as copying those between.
const NEAR_SLOTS: u32 = 256;

/// The tables of one layer, which all views share.
pub(super) struct LayerMirror {
    pub layer: Weak<Mutex<Store>>,
    records: Table,
    phases: Table,
    steps: Table,
    /// Changes when one of the tables is replaced.
    tables: u64,
    edits_seen: Option<u64>,
    steps_seen: u64,
    edited: Vec<u32>,
}

impl LayerMirror {
    pub fn new(device: &wgpu::Device, layer: &retained::Shared) -> Result<Self> {
        let table = || Table::new(device, Home::Texture, "a retained layer's tables", 0);
        let (records, phases, steps) = (table()?, table()?, table()?);
        Ok(Self {
            layer: layer.watch(),
            records,
            phases,
            steps,
            tables: next_revision(),
            edits_seen: None,
            steps_seen: 0,
            edited: Vec::new(),
        })
    }

    /// Copies what has changed, and returns its size in bytes.
    pub fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, store: &mut Store) -> Result<u64> {
        let mut bytes = 0;
        let (revision, steps) = store.tracks.steps();
        if self.steps_seen != revision {
            if self.steps.reserve(device, "a retained layer's clips", size_of_val(steps))? {
                self.tables = next_revision();
            }
            bytes += self.steps.write(queue, 0, steps);
            self.steps_seen = revision;
        }
        for (table, size) in
            [(&mut self.records, size_of_val(&*store.records)), (&mut self.phases, size_of_val(&*store.phases))]
        {
            if table.reserve(device, "a retained layer's sprites", size)? {
                (self.tables, self.edits_seen) = (next_revision(), None);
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
    sight: Sight,
    filing_seen: Option<u64>,
    /// The slots that `indices` holds.
    slots: Vec<u32>,
    gathered: Vec<u32>,
    quads: Vec<[u32; 6]>,
    pub indices: wgpu::Buffer,
    clocks: Table,
    readings: Vec<Clock>,
    /// The group, and the states of the view and of the mirror that it binds.
    group: Option<((u64, u64), wgpu::BindGroup)>,
}

fn index_buffer(device: &wgpu::Device, quads: usize) -> Result<wgpu::Buffer> {
    let bytes = quads.max(1024).next_multiple_of(1024) * size_of_val(&CORNERS);
    resources::buffer(device, "the list of a layer's sprites in sight", bytes, wgpu::BufferUsages::INDEX)
}

impl LayerView {
    pub fn new(device: &wgpu::Device, layer: &retained::Shared) -> Result<Self> {
        Ok(Self {
            layer: layer.watch(),
            sight: Sight::default(),
            filing_seen: None,
            slots: Vec::new(),
            gathered: Vec::new(),
            quads: Vec::new(),
            indices: index_buffer(device, 0)?,
            clocks: Table::new(device, Home::Texture, "a retained layer's clocks", 0)?,
            readings: Vec::new(),
            group: None,
        })
    }

    pub fn sprites(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Lists the sprites near `visible` and sets the clocks. Returns the bytes that were uploaded.
    pub fn update(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        store: &Store,
        visible: Rect,
        time: Duration,
    ) -> Result<u64> {
        let mut bytes = 0;
        if store.aim(&mut self.sight, visible) || self.filing_seen != Some(store.filing) {
            self.filing_seen = None;
            store.gather(&self.sight, &mut self.gathered);
            if self.indices.size() < (self.gathered.len() * size_of_val(&CORNERS)) as u64 {
                self.indices = index_buffer(device, self.gathered.len() + self.gathered.len() / 4)?;
                self.slots.clear();
            }
            let same = self.slots.iter().zip(&self.gathered).take_while(|(old, new)| old == new).count();
            self.quads.clear();
            self.quads.extend(self.gathered[same..].iter().map(|slot| CORNERS.map(|corner| slot * 4 + corner)));
            bytes += resources::write_values(queue, &self.indices, same, &self.quads);
            std::mem::swap(&mut self.slots, &mut self.gathered);
            self.filing_seen = Some(store.filing);
        }

        self.readings.clear();
        self.readings.extend(store.tracks.clocks(time));
        if self.clocks.reserve(device, "a retained layer's clocks", size_of_val(&*self.readings))? {
            self.group = None;
        }
        Ok(bytes + self.clocks.write(queue, 0, &self.readings))
    }

    pub fn group(&mut self, shared: &Shared, mirror: &LayerMirror) -> wgpu::BindGroup {
        let wanted = (shared.revision, mirror.tables);
        self.group.take_if(|(bound, _)| *bound != wanted);
        let bind = || (wanted, shared.bind_layer([&mirror.records, &mirror.phases, &self.clocks, &mirror.steps]));
        self.group.get_or_insert_with(bind).1.clone()
    }
}
