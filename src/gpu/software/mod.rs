//! Everything that serves only adapters that draw on the CPU, such as llvmpipe. A GPU runs none of it.
//!
//! There a pixel costs far more than a look at its sprite, so `cull` drops and crops what would be hidden, and
//! `culled.wgsl` draws what is left. Runs that need more than the basic shader take the usual path.

mod coverage;
mod cull;
pub(super) mod record;
mod silhouette;

use std::collections::HashMap;

use self::cull::{Culler, Features};
use super::pass::PassFormat;
use super::sprites::{COMMON, Layouts, ShaderStage, StorageKind, create_module, create_pipeline};
use super::{resources, wgpu};
use crate::atlas::Atlas;
use crate::draw::{Batch, DrawState, Run};
use crate::error::Result;
use crate::geom::{Blend, Rect};

pub(super) fn wgsl() -> String {
    [COMMON, include_str!("culled.wgsl")].concat()
}

#[derive(Default)]
pub(super) struct SoftwarePath {
    culler: Culler,
    /// Whether the latest batch was culled.
    is_active: bool,
    pipelines: HashMap<(PassFormat, Blend, Features), wgpu::RenderPipeline>,
}

impl SoftwarePath {
    /// Keeps records in a texture. llvmpipe reads a storage buffer one SIMD lane at a time, but gathers from a texture.
    pub fn layouts(device: &wgpu::Device) -> Result<Layouts> {
        Layouts::new(device, StorageKind::Texture)
    }

    /// Returns the records to upload in place of the batch's, and rewrites `runs` to match them.
    /// If no run can be culled, it returns `None` and changes nothing.
    pub fn cull(&mut self, batch: &Batch, atlas: &Atlas, clip_rect: Rect, runs: &mut Vec<Run>) -> Option<&[[u32; 8]]> {
        self.is_active = Culler::can_hold(batch.screen) && runs.iter().any(|run| Culler::can_cull(run.state));
        self.is_active.then(|| self.culler.cull(batch, atlas, clip_rect, runs))
    }

    /// Whether the latest batch's runs with this state were culled, and so need [`pipeline`](Self::pipeline).
    pub fn has_culled(&self, state: DrawState) -> bool {
        self.is_active && Culler::can_cull(state)
    }

    /// The pipeline for the latest batch's culled runs.
    pub fn pipeline(
        &mut self,
        device: &wgpu::Device,
        layouts: &Layouts,
        format: PassFormat,
        blend: Blend,
    ) -> Result<wgpu::RenderPipeline> {
        let features @ Features { tinted, specks, one_page } = self.culler.features;
        if let Some(pipeline) = self.pipelines.get(&(format, blend, features)) {
            return Ok(pipeline.clone());
        }
        let pipeline = resources::checked(device, &format!("a pipeline for sprites on {format:?}"), || {
            let module = &create_module(device, wgsl());
            let constants = &[("TINTED", tinted), ("SPECKS", specks), ("ONE_PAGE", one_page)];
            let [vertex, fragment] =
                ["vertex", "fragment"].map(|entry_point| ShaderStage { module, entry_point, constants });
            create_pipeline(device, &[&layouts.batch, &layouts.atlas], vertex, fragment, (format, blend))
        })?;
        self.pipelines.insert((format, blend, features), pipeline.clone());
        Ok(pipeline)
    }
}
