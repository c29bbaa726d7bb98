//! Reads one sheet, and writes its outputs.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use kineograph::formats::project::Project;
use kineograph::formats::{Build, Progress, Written, assets_among, join, name_of};
use kineograph::sheet::LazySheet;
use kineograph::{Error, Export, Result};

use super::args::ExportArgs;
use crate::content::{Source, animation};
use crate::export::{ExportJob, Studio, is_packed};

const NAME: &str = "{name}";

pub struct Task<'a> {
    args: &'a ExportArgs,
    /// Several are joined into one sheet.
    pub inputs: Vec<Input>,
    /// Without one, the input is a project file that lists its own.
    output: Option<PathBuf>,
    /// What this task has written before, and may replace.
    pub own: HashSet<PathBuf>,
    /// The inputs of all the tasks, which none may replace.
    protected: Arc<[PathBuf]>,
}

pub struct Input {
    pub source: Source,
    pub normal_map: Option<PathBuf>,
}

/// Messages are kept until the task ends, so that those of several tasks do not mix.
pub struct Outcome {
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    pub files: Result<Vec<Written>>,
}

impl<'a> Task<'a> {
    pub fn list(args: &'a ExportArgs) -> Result<Vec<Self>> {
        let template = args.output.as_ref().and_then(|output| output.to_str()).filter(|output| output.contains(NAME));
        let is_one_each = template.is_some() || args.output.is_none();
        let inputs = inputs(args, is_one_each)?;
        let mut protected = [&args.source.source().paths[..], &args.normal_map].concat();
        // A task knows the files that its own input names, but not those that the others' do.
        if args.force && is_one_each && inputs.len() > 1 {
            for Input { source, .. } in &inputs {
                protected.extend(source.import.open_lazy(&source.paths).iter().flat_map(LazySheet::files).cloned());
            }
        }
        let protected: Arc<[PathBuf]> = protected.into();
        let task = |inputs, output| Self { args, inputs, output, own: HashSet::new(), protected: protected.clone() };
        if !is_one_each {
            return Ok(vec![task(inputs, args.output.clone())]);
        }
        let mut taken = HashSet::new();
        let with_own_output = |input: Input| {
            let name = name_of(input.source.path());
            let mut numbered = (1..).map(|number| if number == 1 { name.clone() } else { format!("{name}-{number}") });
            let unique = numbered.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            task(vec![input], template.map(|template| template.replace(NAME, &unique).into()))
        };
        Ok(inputs.into_iter().map(with_own_output).collect())
    }

    pub fn run(&self, progress: &Progress) -> Outcome {
        let mut outcome = Outcome { warnings: Vec::new(), notes: Vec::new(), files: Ok(Vec::new()) };
        outcome.files = self.write(progress, &mut outcome);
        outcome
    }

    fn write(&self, progress: &Progress, outcome: &mut Outcome) -> Result<Vec<Written>> {
        let source = &self.inputs[0].source;
        let sheets = self.inputs.iter().map(|input| Ok((name_of(input.source.path()), input.open(progress, outcome)?)));
        let sheet = join(sheets.collect::<Result<_>>()?)?;
        if self.args.at.is_some() && sheet.map().is_none() {
            return Err(source.attach_path(Error::invalid("--at is for a map; --frames picks a clip's frames")));
        }
        let mut build = Build::default();
        build.replaceable.clone_from(&self.own);
        for (mut export, path) in self.exports()? {
            export.replace = self.args.force;
            export.protect = self.protected.to_vec();
            export.strict = source.strict;
            export.max_bytes = source.import.max_bytes;
            export.progress = progress.clone();
            let job = self.job(sheet.clone(), export, path, outcome)?;
            let job = pollster::block_on(job.drawn(&Studio::Own)).map_err(|cause| source.attach_path(cause))?;
            outcome.warnings.extend(job.warnings);
            build.add(&job.export, &job.sheet, &job.path)?;
        }
        let report = build.commit()?;
        outcome.warnings.extend(report.warnings.iter().map(ToString::to_string));
        Ok(report.files)
    }

    fn exports(&self) -> Result<Vec<(Export, PathBuf)>> {
        let source = &self.inputs[0].source;
        if let Some(output) = &self.output {
            let mut export = self.args.options();
            export.create_folders = Some(output) != self.args.output.as_ref();
            return Ok(vec![(export, output.clone())]);
        }
        let exports = Project::open(source.path())?.exports(&source.import)?;
        if exports.is_empty() {
            return Err(source.attach_path(Error::invalid("it lists no [[export]]; add one, or give --output")));
        }
        Ok(exports)
    }

    fn job(&self, sheet: LazySheet, export: Export, path: PathBuf, outcome: &mut Outcome) -> Result<ExportJob> {
        let source = &self.inputs[0].source;
        let clip = source.chosen_clip().map(str::to_owned);
        let clip = if export.clip == "all" { clip } else { Some(export.clip.clone()) };
        let count = animation::list(&sheet).iter().filter(|animation| animation.motion.is_some()).count();
        let job = ExportJob::new(sheet, export, clip.as_deref(), path).map_err(|error| source.attach_path(error))?;
        if clip.is_none() && job.motions.len() < count {
            let name = &job.export.clip;
            let warning = format!(
                "only {name:?} of its {count} animations is written; --clip chooses one, and --each-clip writes all"
            );
            if source.strict {
                return Err(source.attach_path(Error::invalid(format!("--strict allows no warnings: {warning}"))));
            }
            outcome.warnings.push(format!("{}: {warning}", source.name()));
        }
        Ok(ExportJob { time: self.args.at.unwrap_or_default(), ..job })
    }
}

/// The things that the paths name. Several still images are the frames of one, unless each is to be cut or to have an
/// output of its own.
fn inputs(args: &ExportArgs, is_one_each: bool) -> Result<Vec<Input>> {
    let source = args.source.source();
    let holds_several = args.output.as_ref().is_some_and(|output| is_packed(output)) || args.options().each_clip;
    let mut sources = vec![source.clone()];
    if source.paths.len() > 1 && (is_one_each || holds_several) {
        let assets = assets_among(&source.paths)?;
        let are_separate = source.cutting.is_some() || assets.iter().any(|(_, is_whole)| *is_whole);
        if is_one_each || (assets.len() > 1 && are_separate) {
            let own = |(path, is_whole): (PathBuf, bool)| Source {
                paths: vec![path],
                // Among strips, an animation has its frames already.
                cutting: source.cutting.filter(|_| !is_whole),
                ..source.clone()
            };
            let is_frame = |(path, is_whole): &(PathBuf, bool)| {
                !is_whole && path.is_file() && !is_one_each && source.cutting.is_none()
            };
            let (frames, others): (Vec<_>, Vec<_>) = assets.into_iter().partition(is_frame);
            sources = others.into_iter().map(own).collect();
            let paths: Vec<PathBuf> = frames.into_iter().map(|(path, _)| path).collect();
            if let [first, rest @ ..] = &paths[..] {
                // A sequence is named after its folder.
                let sequence = (!rest.is_empty()).then(|| first.with_file_name("."));
                sources.push(Source { paths, sequence, ..source.clone() });
            }
        }
    }
    if sources.is_empty() {
        sources.push(source);
    }
    let count = args.normal_map.len();
    if count != 0 && count != sources.len() {
        return Err(Error::invalid(format!(
            "each input needs one --normal-map, so {}, and not {count}",
            sources.len()
        )));
    }
    let with_normals = |(index, source)| Input { source, normal_map: args.normal_map.get::<usize>(index).cloned() };
    Ok(sources.into_iter().enumerate().map(with_normals).collect())
}

impl Input {
    fn open(&self, progress: &Progress, outcome: &mut Outcome) -> Result<LazySheet> {
        let source = &self.source;
        let mut sheet = source.import.open_lazy(&source.paths)?;
        if let Some(path) = &self.normal_map {
            let normals = source.import.for_other_files().open_lazy(&[path])?;
            outcome.warnings.extend(normals.warnings().iter().map(ToString::to_string));
            sheet.set_normal_map(normals).map_err(|error| error.with_path(path))?;
        }
        let sheet = source.prepare(sheet, progress.clone())?;
        source.report(&sheet, |warnings| outcome.warnings.extend_from_slice(warnings))?;
        if let Some(hint) = source.grid_hint(&sheet) {
            outcome.notes.push(format!("{} is written whole, but {hint}; --grid auto cuts it", source.name()));
        }
        Ok(sheet)
    }
}
