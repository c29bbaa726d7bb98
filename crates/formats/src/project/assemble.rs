//! Applies a project's clips and edits to its sources.

use std::collections::HashMap;

use glam::IVec2;

use super::names::{Found, Names};
use super::plan::Plan;
use super::sources::{self, Sources};
use super::{clips, frame_edits};
use crate::error::{Error, Result};
use crate::files::InputFile;
use crate::read::Job;
use crate::sheet::{Format, LazySheet};

/// A project's sheet, which also knows how to name its frames for an edit. It comes from
/// [`Project::assemble`](super::Project::assemble), and is out of date after an edit.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// What [`open`](crate::open) gives, before it is decoded.
    pub sheet: LazySheet,
    pub(super) names: Names,
    /// For each clip that the project has made or changed, the frame in each of its listed places.
    pub(super) places: HashMap<String, Found>,
    /// For each frame that was nudged or has grown, how far its canvas and its drawing have moved from its corner.
    pub(super) shifts: HashMap<usize, Shift>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shift {
    pub canvas: IVec2,
    pub drawing: IVec2,
}

pub(crate) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let text = super::read_text(file)?;
    job.check_working(64 * text.len() as u64).map_err(|cause| file.error(cause))?;
    let plan = Plan::parse(&file.path, &text)?;
    let sources = sources::read(job, file, &plan, &[])?;
    Ok(assemble(job, file, &plan, &sources)?.sheet)
}

pub(super) fn assemble(job: &mut Job, file: &InputFile, plan: &Plan, sources: &Sources) -> Result<Assembly> {
    let mut sheet = sources.sheet.clone();
    let names = sources.names.clone();
    sheet.source.has_canvases &= plan.edits.iter().all(|edit| edit.pivot.is_none());
    sheet.source.format = Format::Project;
    let mut assembly = Assembly { sheet, names, places: HashMap::new(), shifts: HashMap::new() };
    frame_edits::apply(job, file, &plan.edits, &mut assembly)?;
    clips::apply(job, file, plan, &mut assembly)?;
    Ok(assembly)
}

/// An error that names no file is about this line of the project.
pub(super) fn at_line(error: Error, file: &InputFile, line: u32) -> Error {
    if error.path().is_none_or(|path| path == file.path) { error.with_path(&file.path).with_line(line) } else { error }
}
