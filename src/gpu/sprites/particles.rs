//! The GPU's copy of an emitter's births, and one view's drawing of them.

use std::ops::Range;
use std::sync::Arc;

use super::pipelines::SpriteSource;
use super::quad_indices::MAX_QUADS;
use super::residents::{Owner, ResidentCall, ResidentContext, ResidentKind};
use super::table::{StorageKind, Table};
use super::uniform::Uniform;
use crate::draw::births::{BirthRing, Particle, ParticleDraw, ParticleUniforms};
use crate::draw::{DrawState, ShaderTier};
use crate::error::Result;
use crate::gpu::uploader::Uploader;
use crate::id::next_revision;

/// The births that one table holds: as many as one call draws.
const TABLE_BIRTHS: usize = MAX_QUADS as usize;

/// Splits a range of births where the ring wraps or a table ends. Each piece is its table's index, its first slot in that
/// table, and its births.
fn pieces(ring: &BirthRing, mut numbers: Range<u64>) -> impl Iterator<Item = (usize, usize, Range<u64>)> {
    let table_size = ring.capacity().min(TABLE_BIRTHS);
    std::iter::from_fn(move || {
        if numbers.is_empty() {
            return None;
        }
        let start = numbers.start;
        let slot = ring.slot(start);
        numbers.start = numbers.end.min(start + (table_size - slot % table_size) as u64);
        Some((slot / table_size, slot % table_size, start..numbers.start))
    })
}

/// The tables of one ring of births, which all views share.
pub(super) struct EmitterTables {
    births: Vec<Table>,
    /// `None` until it is uploaded.
    appearance: Option<(Arc<[[u32; 4]]>, Table)>,
    /// The births that the tables hold.
    uploaded: Range<u64>,
    /// Changes when a table is replaced, and differs from that of other tables made for the same ring buffer.
    revision: u64,
    scratch: Vec<Particle>,
}

impl EmitterTables {
    /// Uploads the births that the tables lack.
    fn update(&mut self, uploader: &mut Uploader<'_>, draw: &ParticleDraw) -> Result<()> {
        if self.appearance.as_ref().is_none_or(|(uploaded, _)| !Arc::ptr_eq(uploaded, &draw.appearance)) {
            let bytes = size_of_val(&*draw.appearance);
            let table = Table::new(uploader.device, StorageKind::Texture, "an effect's clip", bytes)?;
            table.write(uploader, 0, &draw.appearance);
            self.appearance = Some((Arc::clone(&draw.appearance), table));
            self.revision = next_revision();
        }
        let ring = draw.births.ring();
        let wanted = draw.births.numbers();
        if !(self.uploaded.start..=self.uploaded.end).contains(&wanted.start) {
            self.uploaded = wanted.start..wanted.start;
        }
        for (table, slot, numbers) in pieces(ring, self.uploaded.end..wanted.end) {
            self.scratch.clear();
            self.scratch.extend(numbers.map(|number| ring.get(number)));
            self.births[table].write(uploader, slot, &self.scratch);
        }
        // The first upload can be of a million births, but later ones are seldom large.
        self.scratch.clear();
        self.scratch.shrink_to(TABLE_BIRTHS / 16);
        let end = self.uploaded.end.max(wanted.end);
        self.uploaded = self.uploaded.start.max(end.saturating_sub(ring.capacity() as u64))..end;
        Ok(())
    }
}

/// One view's drawing of an emitter.
pub(super) struct EmitterView {
    uniforms: Uniform<ParticleUniforms>,
    /// One for each table of births.
    bind_groups: Vec<wgpu::BindGroup>,
    /// The revisions of the view's buffers and of the emitter's tables that the bind groups were made with.
    revisions: (u64, u64),
}

impl ResidentKind for ParticleDraw {
    const SOURCE: SpriteSource = SpriteSource::Particles;
    type Tables = EmitterTables;
    type View = EmitterView;

    fn owner(&self) -> Owner {
        self.births.identity()
    }

    fn new_tables(&self, device: &wgpu::Device) -> Result<EmitterTables> {
        let capacity = self.births.ring().capacity();
        let bytes = capacity.min(TABLE_BIRTHS) * size_of::<Particle>();
        let table = |_| Table::new(device, StorageKind::Texture, "an emitter's particles", bytes);
        Ok(EmitterTables {
            births: (0..capacity.div_ceil(TABLE_BIRTHS)).map(table).collect::<Result<_>>()?,
            appearance: None,
            uploaded: 0..0,
            revision: next_revision(),
            scratch: Vec::new(),
        })
    }

    fn new_view(&self, device: &wgpu::Device) -> Result<EmitterView> {
        let uniforms = Uniform::new(device, "an emitter's uniforms")?;
        Ok(EmitterView { uniforms, bind_groups: Vec::new(), revisions: (0, 0) })
    }

    fn prepare(&self, tables: &mut EmitterTables, view: &mut EmitterView, cx: ResidentContext<'_, '_>) -> Result<()> {
        tables.update(cx.uploader, self)?;
        view.uniforms.set(cx.uploader, self.uniforms);

        let revisions = (cx.buffers.revision, tables.revision);
        if view.revisions != revisions {
            view.revisions = revisions;
            let bind = |births: &Table| {
                let own = [cx.paint.clone(), view.uniforms.binding(), births.binding()];
                let resources = own.into_iter().chain(tables.appearance.iter().map(|(_, table)| table.binding()));
                cx.buffers.bind(cx.uploader.device, &cx.buffers.layouts.particles, resources)
            };
            view.bind_groups = tables.births.iter().map(bind).collect();
        }

        let state = DrawState::default().at_least(ShaderTier::for_sprite(false, self.mipmaps));
        // The quads include particles that have died, so the live ones are counted with the first call.
        let mut uncounted = self.alive as u32;
        for (table, first, numbers) in pieces(self.births.ring(), self.births.numbers()) {
            let first = first as u32;
            cx.calls.push(ResidentCall {
                state,
                sprites: view.bind_groups[table].clone(),
                textures: None,
                quads: first..first + (numbers.end - numbers.start) as u32,
                sprite_count: std::mem::take(&mut uncounted),
            });
        }
        Ok(())
    }
}
