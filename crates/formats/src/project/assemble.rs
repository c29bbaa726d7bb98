//! Opens a project's sources, and makes one sheet of them.

use std::collections::HashMap;
use std::path::Path;

use glam::IVec2;

use super::names::{Found, Names, SourceFrames};
use super::plan::{Plan, SourcePlan};
use super::{clips, frame_edits};
use crate::anim::Timing;
use crate::error::{Cause, Error, ErrorKind, Remedy, Result};
use crate::files::{InputFile, Store, resolve};
use crate::join::{join, name_of};
use crate::names::{UniqueNames, is_project};
use crate::read::{Import, Job, open_paths, read_files};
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
    Ok(assemble(job, file, &Plan::parse(&file.path, &text)?)?.sheet)
}

pub(super) fn assemble(job: &mut Job, file: &InputFile, plan: &Plan) -> Result<Assembly> {
    let mut unique = UniqueNames::default();
    let mut names = Names::default();
    let mut sheets = Vec::new();
    let mut first = 0;
    for source in &plan.sources {
        let name =
            unique.claim(&source.name.clone().unwrap_or_else(|| name_of(Path::new(&source.path.replace('\\', "/")))));
        let sheet = open_source(job, file, source).map_err(|error| at_line(error, file, source.line))?;
        names.sources.push(SourceFrames::new(&name, first, &sheet));
        first += sheet.frames.len();
        sheets.push((name, sheet));
    }
    let mut sheet = join(sheets).map_err(|error| at_line(error, file, plan.sources[0].line))?;
    sheet.source.has_canvases = sheet.are_whole_canvases(&[0]) && plan.edits.iter().all(|edit| edit.pivot.is_none());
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

fn open_source(job: &mut Job, file: &InputFile, source: &SourcePlan) -> Result<LazySheet> {
    // The caller's own choice of layers or of a colour key overrules the file's.
    let mut import = Import { strict: false, ..job.import.clone() };
    if import.layers.is_empty() && import.hidden_layers.is_empty() {
        import.layers.clone_from(&source.layers);
        import.hidden_layers.clone_from(&source.hidden_layers);
    }
    import.parts |= source.parts;
    import.color_key = import.color_key.or(source.color_key);
    let mut sheet = open_named(job, file, &source.path, &import)?;
    if let Some(path) = &source.normal_map {
        let normals = open_named(job, file, path, &import.for_other_files())?;
        sheet.source.warnings.extend(normals.source.warnings.iter().cloned());
        sheet.set_normal_map(normals)?;
    }
    if let Some(cutting) = source.cutting {
        // A grid that does not fit is a mistake of the project's, and not of the picture.
        let blame =
            |error: Error| if error.kind() == ErrorKind::InvalidInput { error.with_path(&file.path) } else { error };
        sheet = cutting.apply(&import, sheet).map_err(blame)?;
        job.reserve_cut(&sheet).map_err(|cause| file.error(cause))?;
    }
    if let Some(rate) = source.rate {
        sheet.set_timing(Timing::Rate(rate))?;
    }
    Ok(sheet)
}

/// Opens a file, a folder or a pattern that the project names.
fn open_named(job: &mut Job, project: &InputFile, name: &str, import: &Import) -> Result<LazySheet> {
    if is_project(name) {
        return Err(Error::invalid("a project file cannot be the source of another"));
    }
    let outer = std::mem::replace(&mut job.import, import.clone());
    let outcome = match job.locator.relative(project, name) {
        Ok(Some(file)) => read_files(job, vec![file], false),
        Ok(None) => open_several(job, project, name),
        Err(error) => Err(error),
    };
    job.import = outer;
    job.root = None;
    outcome
}

fn open_several(job: &mut Job, project: &InputFile, name: &str) -> Result<LazySheet> {
    let path = resolve(&project.path, name, &job.import.roots).map_err(|cause| project.error(cause))?;
    let missing = |job: &Job| project.error(job.locator.missing(project, name));
    if !matches!(job.locator.store, Store::Disk) {
        let files = job.locator.store.within(&path, |_| true);
        return if files.is_empty() { Err(missing(job)) } else { read_files(job, files, true) };
    }
    let is_folder = crate::fs::is_folder(&path);
    if !is_folder && !name.contains('%') {
        return Err(missing(job));
    }
    let check = |job: &mut Job, path: &Path| match job.locator.why_not(project, path) {
        Some(reason) => Err(project.error(Cause::not_found(format!("\"{name}\" {reason}")).with_remedy(Remedy::Root))),
        None => Ok(()),
    };
    check(job, &if is_folder { path.join("any") } else { path.clone() })?;
    let known = job.locator.consulted.len();
    let sheet = open_paths(job, std::slice::from_ref(&path))?;
    // A folder may be within reach while its subfolders are not, as the home is.
    let read: Vec<_> =
        job.locator.consulted.iter().skip(known).filter(|path| crate::fs::is_file(path)).cloned().collect();
    read.iter().try_for_each(|file| check(job, file))?;
    Ok(sheet)
}
