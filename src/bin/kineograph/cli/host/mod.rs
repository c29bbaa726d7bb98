//! What the viewer needs of a desktop: the terminal, the system's fonts, and the disk.

mod bake;
mod fonts;

use kineograph::{Progress, Result};

use super::console;
use crate::viewer::Host;
use crate::viewer::content::ExportJob;

pub const DESKTOP: Host = Host {
    opened: console::warnings,
    error: console::report,
    glyph: fonts::rasterize,
    export: |job| write(draw_motions(job, &Progress::default())?),
};

/// Replaces the job's motions, if it has any, by a sheet of their frames.
pub fn draw_motions(mut job: ExportJob, progress: &Progress) -> Result<ExportJob> {
    if !job.motions.is_empty() {
        let export = &mut job.export;
        let scale = (f64::from(export.scale) * export.resample) as f32;
        let baked = bake::bake(&job.sheet, &job.motions, scale, export.each_clip, job.max_bytes, progress)?;
        (export.scale, export.resample, export.clip) = (1, 1.0, "all".to_owned());
        export.protect.extend_from_slice(job.sheet.files());
        (job.sheet, job.motions) = (baked.into(), Vec::new());
    }
    Ok(job)
}

pub fn write(mut job: ExportJob) -> Result<Vec<String>> {
    job.apply_playback()?;
    job.export.write_lazy(&job.sheet, &job.path)
}
