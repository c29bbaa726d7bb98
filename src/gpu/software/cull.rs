//! Occlusion culling. The batch is walked from front to back, noting the pixels that opaque texels cover. A sprite is
//! dropped if it would show in no pixel, and otherwise cropped to those where it might.

use bytemuck::Zeroable;

use super::coverage::Coverage;
use super::record::CulledRecord;
use super::silhouette::SilhouetteCache;
use crate::atlas::Atlas;
use crate::draw::record::{ADDITIVE, Address, Kind, Layout, Record, Unit, append};
use crate::draw::{Batch, CHUNK_UNITS, DrawState, Records, Run, ShaderTier, Source};
use crate::geom::{Blend, Rect};
use crate::id::SERIAL_MASK;

/// It keeps its memory from frame to frame.
#[derive(Debug, Default)]
pub(super) struct Culler {
    /// `CulledRecord`s for the runs that are cropped, and the batch's own records, each with a detail, for the others.
    /// The runs are from the front to the back.
    units: Vec<Unit>,
    coverage: Coverage,
    silhouettes: SilhouetteCache,
}

impl Culler {
    /// A cropped record has 16 bits for each coordinate, and all records must fit in one chunk.
    pub fn can_hold(batch: &Batch, runs: &[Run]) -> bool {
        let units = runs.iter().map(|run| run.count as usize * Self::layout(run.state).units() as usize);
        batch.screen.pixels.max_element() <= u16::MAX.into() && units.sum::<usize>() <= CHUNK_UNITS
    }

    /// Other runs may colour a frame's transparent pixels, or have no silhouette.
    pub fn can_cull(state: DrawState) -> bool {
        let DrawState { source, material, blend, shader, .. } = state;
        source == Source::Atlas && material.is_none() && blend != Blend::Opaque && shader < ShaderTier::Mipmapped
    }

    /// Only `culled.wgsl` can crop. In other runs, a sprite is drawn whole unless it is wholly hidden.
    pub fn can_crop(state: DrawState) -> bool {
        state.source == Source::Atlas && state.shader == ShaderTier::Basic
    }

    /// A `CulledRecord` has the size of a full one.
    fn layout(state: DrawState) -> Layout {
        if Self::can_crop(state) { Layout::Full } else { Layout::Detailed }
    }

    /// Returns the records that are left, and rewrites `runs` to match them.
    pub fn cull(&mut self, batch: &Batch, atlas: &Atlas, clip_rect: Rect, runs: &mut Vec<Run>) -> &[Unit] {
        let camera = batch.camera.pixels_from_world(batch.screen);
        let Self { units, coverage, silhouettes } = self;
        let mut silhouettes = silhouettes.of(atlas);
        units.clear();
        coverage.clear(batch.screen.pixels);

        for run in runs.iter_mut().rev().filter(|run| !matches!(run.state.source, Source::Resident(_))) {
            let (before, culls, crops) = (units.len(), Self::can_cull(run.state), Self::can_crop(run.state));
            for index in (0..run.count).rev() {
                let address = run.address(index, &batch.list);
                let size_of = |serial| atlas.size_of(serial).unwrap_or_default().as_vec2();
                let (record, detail) = Record::decode(address.layout(), batch.stream.units_from(address), size_of);
                if culls && detail.is_none_or(|detail| detail.kind == Kind::Frame as u32) {
                    let Some(silhouette) = silhouettes.get(record.header & SERIAL_MASK) else { continue };
                    let mut transform = camera * record.world_from_frame();
                    if batch.snap_to_pixels {
                        transform.translation = (transform.translation + 0.5).floor();
                    }
                    let is_additive = record.header & ADDITIVE != 0;
                    let occludes = run.state.blend == Blend::Alpha && record.color.a == 255 && !is_additive;
                    let Some(crop) = coverage.crop(transform, silhouette, clip_rect, occludes) else { continue };
                    if crops {
                        append(units, CulledRecord::new(record, transform, crop));
                        continue;
                    }
                }
                append(units, record);
                append(units, detail.unwrap_or(Zeroable::zeroed()));
            }
            let (layout, kept) = (Self::layout(run.state), &mut units[before..]);
            if crops {
                kept.as_chunks_mut::<4>().0.reverse()
            } else {
                kept.as_chunks_mut::<8>().0.reverse()
            }
            run.records = Records::From(Address::new(before, layout, false));
            run.count = kept.len() as u32 / layout.units();
        }
        runs.retain(|run| run.count > 0);
        units
    }
}
