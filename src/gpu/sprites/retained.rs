//! The GPU's copy of a retained layer, and the part of it that one view draws.

use std::ops::Range;
use std::sync::{Mutex, Weak};

use super::table::{StorageKind, Table};
use super::uniform::Uniform;
use super::view_buffers::ViewBuffers;
use crate::draw::Run;
use crate::draw::retained::layer_draw::LayerUniforms;
use crate::draw::retained::tracks::TrackClock;
use crate::draw::retained::{EditCursor, LayerDraw, SharedStore, Store, VisibleSprites};
use crate::error::Result;
use crate::geom::Rect;
use crate::id::next_revision;

const SPRITES: &str = "a retained layer's sprites";

fn empty_table(device: &wgpu::Device) -> Result<Table> {
    Table::new(device, StorageKind::Texture, "a retained layer's tables", 0)
}

/// The tables of one layer, which all views share.
pub(super) struct LayerTables {
    pub layer: Weak<Mutex<Store>>,
    records: Table,
    phases: Table,
    modifiers: Table,
    steps: Table,
    tween_sets: Table,
    /// Changes when one of the tables is replaced.
    revision: u64,
    slot_edits: EditCursor,
    tween_edits: EditCursor,
    steps_seen: u64,
}

impl LayerTables {
    pub fn new(device: &wgpu::Device, layer: &SharedStore) -> Result<Self> {
        Ok(Self {
            layer: layer.identity(),
            records: empty_table(device)?,
            phases: empty_table(device)?,
            modifiers: empty_table(device)?,
            steps: empty_table(device)?,
            tween_sets: empty_table(device)?,
            revision: next_revision(),
            slot_edits: EditCursor::default(),
            tween_edits: EditCursor::default(),
            steps_seen: 0,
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

        let entries = &*store.tween_sets.entries;
        if self.tween_sets.reserve(device, "a retained layer's tweens", size_of_val(entries))? {
            (self.revision, self.tween_edits) = (next_revision(), EditCursor::default());
        }
        let upload = |edited: Range<usize>| bytes += self.tween_sets.write(queue, edited.start, &entries[edited]);
        self.tween_edits.catch_up(&store.tween_sets.log, entries.len(), upload);

        // A table that is replaced is written whole, so that a first tween does not upload all the records again.
        let Store { records, phases, modifiers, log, .. } = store;
        let grown = [
            self.records.reserve(device, SPRITES, size_of_val(&**records))?,
            self.phases.reserve(device, SPRITES, size_of_val(&**phases))?,
            self.modifiers.reserve(device, SPRITES, size_of_val(&**modifiers))?,
        ];
        let mut write = |Range { start, end }, is_whole| {
            bytes += if grown[0] == is_whole { self.records.write_part(queue, records, start..end) } else { 0 };
            let entries = start / 4..usize::div_ceil(end, 4);
            bytes += if grown[1] == is_whole { self.phases.write_part(queue, phases, entries) } else { 0 };
            bytes += if grown[2] == is_whole { self.modifiers.write_part(queue, modifiers, start..end) } else { 0 };
        };
        let slots = records.len().max(modifiers.len());
        self.slot_edits.catch_up(log, slots, |edited| write(edited, false));
        if grown.contains(&true) {
            write(0..slots, true);
            self.revision = next_revision();
        }
        Ok(bytes)
    }
}

/// Which of a layer's sprites one view draws, and how.
#[derive(Debug)]
pub(super) struct LayerView {
    pub layer: Weak<Mutex<Store>>,
    uniforms: Uniform<LayerUniforms>,
    visible: VisibleSprites,
    visible_slots: Table,
    clocks: Table,
    clock_values: Vec<TrackClock>,
    /// With the revisions of the view's buffers and the layer's tables that it binds.
    bind_group: Option<((u64, u64), wgpu::BindGroup)>,
}

impl LayerView {
    pub fn new(device: &wgpu::Device, layer: &SharedStore) -> Result<Self> {
        Ok(Self {
            layer: layer.identity(),
            uniforms: Uniform::new(device, "a retained layer's uniforms")?,
            visible: VisibleSprites::default(),
            visible_slots: empty_table(device)?,
            clocks: empty_table(device)?,
            clock_values: Vec::new(),
            bind_group: None,
        })
    }

    /// Lists the sprites that can reach `bounds` and sets the clocks. Returns the number of bytes that were uploaded.
    pub fn update(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        (draw, store): (&LayerDraw, &Store),
        bounds: Rect,
    ) -> Result<u64> {
        let mut same =
            self.visible.update(store, Rect { min: bounds.min - draw.offset, max: bounds.max - draw.offset });
        let size = size_of_val(self.visible.list());
        if self.visible_slots.reserve(device, SPRITES, size).inspect_err(|_| self.visible = Default::default())? {
            (self.bind_group, same) = (None, 0);
        }
        let bytes = self.visible_slots.write(queue, same, &self.visible.list()[same..]);

        self.clock_values.clear();
        self.clock_values.extend(store.tracks.clocks(draw.time));
        if self.clocks.reserve(device, "a retained layer's clocks", size_of_val(&*self.clock_values))? {
            self.bind_group = None;
        }
        Ok(bytes + self.clocks.write(queue, 0, &self.clock_values) + self.uniforms.set(queue, draw.uniforms(store)))
    }

    /// The runs of the sprites that were listed.
    pub fn runs(&self) -> &[Run] {
        self.visible.runs()
    }

    pub fn bind_group(&mut self, device: &wgpu::Device, view: &ViewBuffers, tables: &LayerTables) -> wgpu::BindGroup {
        let revisions = (view.revision, tables.revision);
        self.bind_group.take_if(|(bound, _)| *bound != revisions);
        let LayerTables { records, phases, modifiers, steps, tween_sets, .. } = tables;
        let tables = [&self.visible_slots, &self.clocks, records, phases, modifiers, steps, tween_sets];
        let resources = [self.uniforms.binding()].into_iter().chain(tables.map(Table::binding));
        self.bind_group.get_or_insert_with(|| (revisions, view.bind(device, &view.layouts.layer, resources))).1.clone()
    }
}
