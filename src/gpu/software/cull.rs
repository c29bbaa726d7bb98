//! Occlusion culling. The batch is walked from front to back, noting the pixels that opaque texels cover. A sprite is
//! dropped if it would show in no pixel, and otherwise cropped to those where it might.

use super::coverage::Coverage;
use super::record::{Crop, CulledRecord};
use super::silhouette::SilhouetteCache;
use crate::atlas::Atlas;
use crate::draw::record::ADDITIVE;
use crate::draw::{Batch, DrawState, Run, ShaderTier, TextureSource};
use crate::geom::{Blend, Color, Rect, Screen};
use crate::id::SERIAL_MASK;

/// What the culled sprites need of the shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Features {
    /// Some sprite has a tint, or is additive.
    pub tinted: bool,
    /// Some sprite is drawn as one triangle.
    pub specks: bool,
    /// The atlas has a single array layer.
    pub one_page: bool,
}

/// It keeps its memory from frame to frame.
#[derive(Debug, Default)]
pub(super) struct Culler {
    /// Those of the latest batch.
    pub features: Features,
    /// `CulledRecord`s in the runs that were culled, and the batch's own records in the others.
    records: Vec<[u32; 8]>,
    coverage: Coverage,
    silhouettes: SilhouetteCache,
}

impl Culler {
    /// A cropped record has 16 bits for each coordinate.
    pub fn can_hold(screen: Screen) -> bool {
        screen.pixels.max_element() <= u16::MAX.into()
    }

    /// Other runs may colour a frame's transparent pixels, or have no silhouette.
    pub fn can_cull(state: DrawState) -> bool {
        state.source == TextureSource::Atlas && state.shader == ShaderTier::Basic
    }

    /// Returns the records that are left, and rewrites `runs` to match them.
    pub fn cull(&mut self, batch: &Batch, atlas: &Atlas, clip_rect: Rect, runs: &mut Vec<Run>) -> &[[u32; 8]] {
        let camera = batch.camera.pixels_from_world(batch.screen);
        let Self { features, records, coverage, silhouettes } = self;
        let mut silhouettes = silhouettes.of(atlas);
        let (mut tinted, mut specks) = (false, false);
        records.clear();
        coverage.clear(batch.screen.pixels);

        for run in runs.iter_mut().rev() {
            let front_to_back = run.records.clone().rev().map(|index| batch.record(index));
            let before = records.len();
            if Self::can_cull(run.state) {
                for record in front_to_back {
                    let Some(silhouette) = silhouettes.get(record.header & SERIAL_MASK) else { continue };
                    let mut transform = camera * record.world_from_frame();
                    if batch.snap_to_pixels {
                        transform.translation = (transform.translation + 0.5).floor();
                    }
                    let is_additive = record.header & ADDITIVE != 0;
                    let occludes = run.state.blend == Blend::Alpha && record.color.a == 255 && !is_additive;
                    let Some(crop) = coverage.crop(transform, silhouette, clip_rect, occludes) else { continue };
                    tinted |= is_additive || record.color != Color::WHITE;
                    specks |= matches!(crop, Crop::Speck(..));
                    records.push(bytemuck::cast(CulledRecord::new(record, transform, crop)));
                }
            } else {
                records.extend(front_to_back.map(bytemuck::cast::<_, [u32; 8]>));
            }
            run.records = before..records.len();
        }
        records.reverse();
        for Run { records: range, .. } in runs.iter_mut() {
            *range = records.len() - range.end..records.len() - range.start;
        }
        runs.retain(|run| !run.records.is_empty());
        *features = Features { tinted, specks, one_page: atlas.layout().array_layers == 1 };
        records
    }
}
