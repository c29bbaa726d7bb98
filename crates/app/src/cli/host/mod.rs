//! What the viewer needs of a desktop: the terminal, the system's fonts, and the disk.

mod bake;
mod bake_map;
mod fonts;

use kineograph::formats::Progress;
use kineograph::{Result, Warning};

use crate::viewer::Host;
use crate::viewer::content::ExportJob;
use kineograph_demos::cli::console;

pub const DESKTOP: Host = Host {
    opened: console::warnings,
    error: console::report,
    glyph: fonts::rasterize,
    export: |job| write(draw_motions(job, &Progress::default())?),
};

/// Replaces the job's motions or its map, if it has any, by a sheet of their frames.
pub fn draw_motions(mut job: ExportJob, progress: &Progress) -> Result<ExportJob> {
    let scale = job.export.scale as f32;
    let baked = match job.sheet.map() {
        Some(map) => {
            let is_still = job.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
            if is_still {
                job.export.frames = None;
            }
            let baked = bake_map::bake(&job, map, scale, is_still, progress)?;
            job.warnings = baked.warnings;
            baked.sheet
        }
        None if job.motions.is_empty() => return Ok(job),
        None => bake::bake(&job, scale, progress)?,
    };
    let export = &mut job.export;
    export.scale = 1.0;
    export.clip = "all".to_owned();
    export.protect.extend_from_slice(job.sheet.files());
    job.sheet = baked.into();
    job.motions = Vec::new();
    Ok(job)
}

pub fn write(mut job: ExportJob) -> Result<Vec<String>> {
    job.apply_playback()?;
    let warnings = job.export.write(&job.sheet, &job.path)?;
    job.warnings.extend(warnings.iter().map(Warning::to_string));
    Ok(job.warnings)
}
