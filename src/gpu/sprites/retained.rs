//! The GPU's copy of a retained layer, and the part of it that one view draws.

use std::ops::Range;

use super::pipelines::SpriteSource;
use super::residents::{Owner, ResidentCall, ResidentContext, ResidentKind};
use super::table::{StorageKind, Table};
use super::uniform::Uniform;
use crate::draw::Records;
use crate::draw::retained::layer_draw::LayerUniforms;
use crate::draw::retained::tracks::TrackClock;
use crate::draw::retained::{EditCursor, LayerDraw, Store, VisibleSprites};
use crate::error::Result;
use crate::geom::Rect;
use crate::gpu::uploader::Uploader;
use crate::id::next_revision;

const SPRITES: &str = "a retained layer's sprites";

fn empty_table(device: &wgpu::Device) -> Result<Table> {
    Table::new(device, StorageKind::Texture, "a retained layer's tables", 0)
}

/// The tables of one layer, which all views share.
pub(super) struct LayerTables {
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
    /// Uploads what has changed.
    fn update(&mut self, uploader: &mut Uploader<'_>, store: &mut Store) -> Result<()> {
        let device = uploader.device;
        let (revision, steps) = store.tracks.steps();
        if self.steps_seen != revision {
            if self.steps.reserve(device, "a retained layer's clips", size_of_val(steps))? {
                self.revision = next_revision();
            }
            self.steps.write(uploader, 0, steps);
            self.steps_seen = revision;
        }

        let entries = &*store.tween_sets.entries;
        if self.tween_sets.reserve(device, "a retained layer's tweens", size_of_val(entries))? {
            self.revision = next_revision();
            self.tween_edits = EditCursor::default();
        }
        let upload = |edited: Range<usize>| self.tween_sets.write(uploader, edited.start, &entries[edited]);
        self.tween_edits.catch_up(&store.tween_sets.log, entries.len(), upload);

        // Only a table that is replaced is written whole, so that a first tween does not upload all the records again.
        let Store { records, phases, modifiers, log, .. } = store;
        let replaced = [
            self.records.reserve(device, SPRITES, size_of_val(&**records))?,
            self.phases.reserve(device, SPRITES, size_of_val(&**phases))?,
            self.modifiers.reserve(device, SPRITES, size_of_val(&**modifiers))?,
        ];
        // Writes some slots to the tables that were replaced, or to those that were not.
        let mut write = |slots: Range<usize>, was_replaced| {
            if replaced[0] == was_replaced {
                self.records.write_part(uploader, records, slots.clone());
            }
            if replaced[1] == was_replaced {
                self.phases.write_part(uploader, phases, slots.start / 4..slots.end.div_ceil(4));
            }
            if replaced[2] == was_replaced {
                self.modifiers.write_part(uploader, modifiers, slots);
            }
        };
        let slots = records.len().max(modifiers.len());
        self.slot_edits.catch_up(log, slots, |edited| write(edited, false));
        if replaced.contains(&true) {
            write(0..slots, true);
            self.revision = next_revision();
        }
        Ok(())
    }
}

/// Which of a layer's sprites one view draws, and how.
pub(super) struct LayerView {
    uniforms: Uniform<LayerUniforms>,
    visible: VisibleSprites,
    visible_slots: Table,
    clocks: Table,
    clock_values: Vec<TrackClock>,
    /// The bind group, and the revisions of the `ViewBuffers` and the `LayerTables` that it was made with.
    bind_group: Option<((u64, u64), wgpu::BindGroup)>,
}

impl LayerView {
    /// Lists the sprites that can reach `bounds`, and sets the clocks.
    fn update(&mut self, uploader: &mut Uploader<'_>, draw: &LayerDraw, store: &Store, bounds: Rect) -> Result<()> {
        let bounds = Rect { min: bounds.min - draw.offset, max: bounds.max - draw.offset };
        let mut unchanged = self.visible.update(store, bounds);
        let reserved = self.visible_slots.reserve(uploader.device, SPRITES, size_of_val(self.visible.list()));
        if reserved.is_err() {
            // The list was not uploaded, so the next frame must not take it for unchanged.
            self.visible = VisibleSprites::default();
        }
        if reserved? {
            self.bind_group = None;
            unchanged = 0;
        }
        self.visible_slots.write(uploader, unchanged, &self.visible.list()[unchanged..]);

        self.clock_values.clear();
        self.clock_values.extend(store.tracks.clocks(draw.time));
        if self.clocks.reserve(uploader.device, "a retained layer's clocks", size_of_val(&*self.clock_values))? {
            self.bind_group = None;
        }
        self.clocks.write(uploader, 0, &self.clock_values);
        self.uniforms.set(uploader, draw.uniforms(store));
        Ok(())
    }

    fn bind_group(&mut self, tables: &LayerTables, cx: &ResidentContext<'_, '_>) -> wgpu::BindGroup {
        let revisions = (cx.buffers.revision, tables.revision);
        self.bind_group.take_if(|(bound, _)| *bound != revisions);
        let (_, bind_group) = self.bind_group.get_or_insert_with(|| {
            let LayerTables { records, phases, modifiers, steps, tween_sets, .. } = tables;
            let tables = [&self.visible_slots, &self.clocks, records, phases, modifiers, steps, tween_sets];
            let resources = [cx.paint.clone(), self.uniforms.binding()].into_iter().chain(tables.map(Table::binding));
            (revisions, cx.buffers.bind(cx.uploader.device, &cx.buffers.layouts.layer, resources))
        });
        bind_group.clone()
    }
}

impl ResidentKind for LayerDraw {
    const SOURCE: SpriteSource = SpriteSource::Layer;
    type Tables = LayerTables;
    type View = LayerView;

    fn owner(&self) -> Owner {
        self.store.identity()
    }

    fn new_tables(&self, device: &wgpu::Device) -> Result<LayerTables> {
        Ok(LayerTables {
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

    fn new_view(&self, device: &wgpu::Device) -> Result<LayerView> {
        Ok(LayerView {
            uniforms: Uniform::new(device, "a retained layer's uniforms")?,
            visible: VisibleSprites::default(),
            visible_slots: empty_table(device)?,
            clocks: empty_table(device)?,
            clock_values: Vec::new(),
            bind_group: None,
        })
    }

    fn prepare(&self, tables: &mut LayerTables, view: &mut LayerView, cx: ResidentContext<'_, '_>) -> Result<()> {
        let mut store = self.store.lock();
        tables.update(cx.uploader, &mut store)?;
        let reach = if cx.margin > 0.0 { cx.margin * store.max_scale * std::f32::consts::SQRT_2 } else { 0.0 };
        view.update(cx.uploader, self, &store, cx.cull_bounds.grown(reach))?;
        let sprites = view.bind_group(tables, &cx);
        for run in view.visible.runs() {
            let Records::Listed(first) = run.records else { unreachable!("a layer's sprites are listed") };
            cx.calls.push(ResidentCall {
                state: run.state,
                sprites: sprites.clone(),
                textures: None,
                quads: first..first + run.count,
                sprite_count: run.count,
            });
        }
        Ok(())
    }
}
