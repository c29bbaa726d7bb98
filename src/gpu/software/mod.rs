//! Everything that serves only adapters that draw on the CPU, such as llvmpipe. A GPU runs none of it.
//!
//! There a pixel costs far more than a look at its sprite, so `cull` drops and crops what would be hidden, and
//! `culled.wgsl` draws what is left. Runs that need more than the basic shader are culled but not cropped, and take the
//! usual shaders.

mod coverage;
mod cull;
pub(super) mod record;
mod silhouette;

use std::collections::HashMap;

use self::cull::Culler;
use super::pass::PassFormat;
use super::sprites::{COMMON, Layouts, ShaderStage, StorageKind, create_module, create_pipeline};
use super::{resources, wgpu};
use crate::atlas::Atlas;
use crate::draw::record::Unit;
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
    pipelines: HashMap<(PassFormat, Blend), wgpu::RenderPipeline>,
}

impl SoftwarePath {
    /// Keeps records in a texture. llvmpipe reads a storage buffer one SIMD lane at a time, but gathers from a texture.
    pub fn layouts(device: &wgpu::Device) -> Result<Layouts> {
        Layouts::new(device, StorageKind::Texture)
    }

    /// Returns the records to upload in place of the batch's, and rewrites `runs` to match them.
    /// If no run can be culled, it returns `None` and changes nothing.
    pub fn cull(
        &mut self,
        batch: &Batch,
        atlas: &Atlas,
        clip_rect: Rect,
        may_cull: bool,
        runs: &mut Vec<Run>,
    ) -> Option<&[Unit]> {
        self.is_active =
            may_cull && Culler::can_hold(batch, runs) && runs.iter().any(|run| Culler::can_cull(run.state));
        self.is_active.then(|| self.culler.cull(batch, atlas, clip_rect, runs))
    }

    /// Whether the latest batch's runs with this state were cropped, and so need [`pipeline`](Self::pipeline).
    pub fn has_cropped(&self, state: DrawState) -> bool {
        self.is_active && Culler::can_crop(state)
    }

    pub fn compiled_count(&self) -> u32 {
        self.pipelines.len() as u32
    }

    /// The pipeline for cropped runs.
    pub fn pipeline(
        &mut self,
        device: &wgpu::Device,
        layouts: &Layouts,
        format: PassFormat,
        blend: Blend,
    ) -> Result<wgpu::RenderPipeline> {
        if let Some(pipeline) = self.pipelines.get(&(format, blend)) {
            return Ok(pipeline.clone());
        }
        let pipeline = resources::checked(device, &format!("a pipeline for sprites on {format:?}"), || {
            let module = &create_module(device, wgsl());
            let [vertex, fragment] =
                ["vertex", "fragment"].map(|entry_point| ShaderStage { module, entry_point, constants: &[] });
            create_pipeline(device, &[Some(&layouts.batch), Some(&layouts.atlas)], vertex, fragment, (format, blend))
        })?;
        self.pipelines.insert((format, blend), pipeline.clone());
        Ok(pipeline)
    }
}
