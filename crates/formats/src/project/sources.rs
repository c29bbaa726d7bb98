//! Reads and cuts a project's sources, and makes one sheet of them.

use std::path::{Path, PathBuf};

use glam::UVec2;

use super::assemble::at_line;
use super::names::{Names, SourceFrames};
use super::plan::{Plan, SourcePlan};
use crate::error::{Cause, Error, ErrorKind, Remedy, Result};
use crate::files::{InputFile, Store, resolve};
use crate::geom::Rect;
use crate::join::{join, name_of};
use crate::names::{UniqueNames, is_project};
use crate::read::{Import, Job, open_paths, read_files};
use crate::sheet::{LazyFrame, LazySheet};

/// What a project's `[[source]]` tables give, before its clips and edits. Reading them is the slow part of assembling,
/// so an editor keeps them from [`Project::read_sources`](super::Project::read_sources).
#[derive(Clone, Debug)]
pub struct Sources {
    /// The frames of them all. You may replace it by a copy that is decoded.
    pub sheet: LazySheet,
    /// The source before it was cut, if there is only one, and it is a single picture.
    pub picture: Option<LazySheet>,
    pub(super) names: Names,
}

impl Sources {
    /// Where each frame is in the [`picture`](Self::picture). It is empty unless that was cut.
    pub fn cells(&self) -> Vec<Rect> {
        let corners = self.sheet.source.corners.iter().filter(|_| self.picture.is_some());
        let cell = |(corner, frame): (&Option<UVec2>, &LazyFrame)| {
            Some(Rect::at((*corner)?.as_vec2(), frame.size().as_vec2()))
        };
        corners.zip(&self.sheet.frames).filter_map(cell).collect()
    }
}

/// `given` stands in for the paths of the first source, unless it is empty.
pub(super) fn read(job: &mut Job, file: &InputFile, plan: &Plan, given: &[PathBuf]) -> Result<Sources> {
    let mut unique = UniqueNames::default();
    let mut names = Names::default();
    let mut sheets = Vec::new();
    let mut picture = None;
    let mut first = 0;
    for (index, source) in plan.sources.iter().enumerate() {
        let given = if index == 0 { given } else { &[] };
        let blame = |error: Error| match given.first() {
            Some(path) if error.path().is_none_or(|blamed| blamed == file.path) => error.with_path(path),
            _ => at_line(error, file, source.line),
        };
        let own_name = || name_of(Path::new(&source.paths[0].replace('\\', "/")));
        let name = unique.claim(&source.name.clone().unwrap_or_else(own_name));
        let import = options(&job.import, source);
        let whole = open_whole(job, file, source, given, &import).map_err(blame)?;
        let is_picture = whole.frames.len() == 1 && whole.map().is_none() && whole.skeletons().next().is_none();
        picture = (is_picture && plan.sources.len() == 1).then(|| whole.clone());
        let sheet = cut_and_time(job, file, source, whole, &import).map_err(blame)?;
        names.sources.push(SourceFrames::new(&name, first, &sheet));
        first += sheet.frames.len();
        sheets.push((name, sheet));
    }
    let sheet = join(sheets).map_err(|error| at_line(error, file, plan.sources[0].line))?;
    Ok(Sources { sheet, picture, names })
}

/// The caller's own choice of layers, of a level or of a colour key overrules the file's.
fn options(caller: &Import, source: &SourcePlan) -> Import {
    let mut import = Import { strict: false, ..caller.clone() };
    if import.layers.is_empty() && import.hidden_layers.is_empty() {
        import.layers.clone_from(&source.layers);
        import.hidden_layers.clone_from(&source.hidden_layers);
    }
    import.parts |= source.parts;
    import.color_key = import.color_key.or(source.color_key);
    import.level = import.level.or(source.level.clone());
    import
}

fn open_whole(
    job: &mut Job,
    file: &InputFile,
    source: &SourcePlan,
    given: &[PathBuf],
    import: &Import,
) -> Result<LazySheet> {
    let mut sheet = with_options(job, import, |job| match (given, &source.paths[..]) {
        ([], [name]) => open_named(job, file, name),
        ([], names) => open_listed(job, file, names),
        _ => open_paths(job, given),
    })?;
    if let Some(name) = &source.normal_map {
        let normals = with_options(job, &import.for_other_files(), |job| open_named(job, file, name))?;
        sheet.source.warnings.extend(normals.source.warnings.iter().cloned());
        sheet.set_normal_map(normals)?;
    }
    Ok(sheet)
}

fn cut_and_time(
    job: &mut Job,
    file: &InputFile,
    source: &SourcePlan,
    mut sheet: LazySheet,
    import: &Import,
) -> Result<LazySheet> {
    if let Some(cutting) = source.cutting {
        // A grid that does not fit is a mistake of the project's, and not of the picture.
        let blame =
            |error: Error| if error.kind() == ErrorKind::InvalidInput { error.with_path(&file.path) } else { error };
        sheet = cutting.apply(import, sheet).map_err(blame)?;
        job.reserve_cut(&sheet).map_err(|cause| file.error(cause))?;
    }
    if let Some(timing) = source.timing.clone() {
        sheet.set_timing(timing)?;
    }
    Ok(sheet)
}

fn with_options(job: &mut Job, import: &Import, open: impl FnOnce(&mut Job) -> Result<LazySheet>) -> Result<LazySheet> {
    let outer = std::mem::replace(&mut job.import, import.clone());
    let outcome = open(job);
    job.import = outer;
    job.root = None;
    outcome
}

fn locate(job: &mut Job, project: &InputFile, name: &str) -> Result<Option<InputFile>> {
    if is_project(name) {
        return Err(Error::invalid("a project file cannot be the source of another"));
    }
    job.locator.relative(project, name)
}

/// Opens a file, a folder or a pattern that the project names.
fn open_named(job: &mut Job, project: &InputFile, name: &str) -> Result<LazySheet> {
    match locate(job, project, name)? {
        Some(file) => read_files(job, vec![file], false),
        None => open_several(job, project, name),
    }
}

/// Opens images that the project names one by one.
fn open_listed(job: &mut Job, project: &InputFile, names: &[String]) -> Result<LazySheet> {
    let mut files = Vec::new();
    for name in names {
        match locate(job, project, name)? {
            Some(file) => files.push(file),
            None => job.warnings.lose(project.error(job.locator.missing(project, name)), "it is left out"),
        }
    }
    if files.is_empty() {
        return Err(job.nothing_usable(project));
    }
    read_files(job, files, false)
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
