//! The GPU's copy of an emitter's births, and one view's drawing of them.

use std::ops::Range;
use std::sync::Weak;

use super::quad_indices::MAX_QUADS;
use super::table::{StorageKind, Table};
use super::uniform::Uniform;
use super::view_buffers::ViewBuffers;
use crate::draw::births::{BirthRing, Particle, ParticleDraw, ParticleUniforms};
use crate::error::Result;
use crate::id::next_revision;

/// The births that one table holds: as many as one call draws.
const TABLE_BIRTHS: usize = MAX_QUADS as usize;

/// Splits a range of births where the ring wraps or a table ends. Each piece is its table's index, its first slot in that
/// table, and its births.
pub(super) fn pieces(ring: &BirthRing, mut numbers: Range<u64>) -> impl Iterator<Item = (usize, usize, Range<u64>)> {
    let table_size = ring.capacity().min(TABLE_BIRTHS);
    std::iter::from_fn(move || {
        let (start, slot) = (numbers.start, ring.slot(numbers.start));
        numbers.start = numbers.end.min(start + (table_size - slot % table_size) as u64);
        (start < numbers.end).then_some((slot / table_size, slot % table_size, start..numbers.start))
    })
}

/// The tables of one ring of births, which all views share.
pub(super) struct EmitterTables {
    pub ring: Weak<BirthRing>,
    births: Vec<Table>,
    /// `None` until it is uploaded.
    appearance: Option<Table>,
    /// The births that the tables hold.
    uploaded: Range<u64>,
    /// Tells these tables from others of the same ring.
    revision: u64,
    scratch: Vec<Particle>,
}

impl EmitterTables {
    pub fn new(device: &wgpu::Device, draw: &ParticleDraw) -> Result<Self> {
        let capacity = draw.births.ring().capacity();
        let bytes = capacity.min(TABLE_BIRTHS) * size_of::<Particle>();
        let table = |_| Table::new(device, StorageKind::Texture, "an emitter's particles", bytes);
        Ok(Self {
            ring: draw.births.identity(),
            births: (0..capacity.div_ceil(TABLE_BIRTHS)).map(table).collect::<Result<_>>()?,
            appearance: None,
            uploaded: 0..0,
            revision: next_revision(),
            scratch: Vec::new(),
        })
    }

    /// Uploads the births that the tables lack, and returns the number of bytes.
    pub fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, draw: &ParticleDraw) -> Result<u64> {
        let mut bytes = 0;
        if self.appearance.is_none() {
            let table = Table::new(device, StorageKind::Texture, "an effect's clip", size_of_val(&*draw.appearance))?;
            bytes += self.appearance.insert(table).write(queue, 0, &draw.appearance);
        }
        let (ring, wanted) = (draw.births.ring(), draw.births.numbers());
        if !(self.uploaded.start..=self.uploaded.end).contains(&wanted.start) {
            self.uploaded = wanted.start..wanted.start;
        }
        for (table, slot, numbers) in pieces(ring, self.uploaded.end..wanted.end) {
            self.scratch.clear();
            self.scratch.extend(numbers.map(|number| ring.get(number)));
            bytes += self.births[table].write(queue, slot, &self.scratch);
        }
        // A first upload can be of a million, and later ones seldom are.
        self.scratch.clear();
        self.scratch.shrink_to(TABLE_BIRTHS / 16);
        let end = self.uploaded.end.max(wanted.end);
        self.uploaded = self.uploaded.start.max(end.saturating_sub(ring.capacity() as u64))..end;
        Ok(bytes)
    }
}

/// One view's drawing of an emitter.
#[derive(Debug)]
pub(super) struct EmitterView {
    pub ring: Weak<BirthRing>,
    pub uniforms: Uniform<ParticleUniforms>,
    /// One for each table of births.
    bind_groups: Vec<wgpu::BindGroup>,
    /// Those of the view's buffers and the emitter's tables that they bind.
    revisions: (u64, u64),
}

impl EmitterView {
    pub fn new(device: &wgpu::Device, draw: &ParticleDraw) -> Result<Self> {
        let uniforms = Uniform::new(device, "an emitter's uniforms")?;
        Ok(Self { ring: draw.births.identity(), uniforms, bind_groups: Vec::new(), revisions: (0, 0) })
    }

    /// The bind group for each table of births. The tables must have been updated.
    pub fn bind_groups(
        &mut self,
        device: &wgpu::Device,
        view: &ViewBuffers,
        tables: &EmitterTables,
    ) -> &[wgpu::BindGroup] {
        let revisions = (view.revision, tables.revision);
        if std::mem::replace(&mut self.revisions, revisions) != revisions {
            let bind = |births: &Table| {
                let resources = [self.uniforms.binding(), births.binding()];
                view.bind(
                    device,
                    &view.layouts.particles,
                    resources.into_iter().chain(tables.appearance.iter().map(Table::binding)),
                )
            };
            self.bind_groups = tables.births.iter().map(bind).collect();
        }
        &self.bind_groups
    }
}
