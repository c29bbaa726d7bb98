//! Reads a project's sources in the background, and again whenever they are saved.

use std::task::Waker;
use std::time::Duration;

use kineograph::formats::project::{Project, Sources};
use kineograph::sheet::LazySheet;
use kineograph::{Result, Watcher};
use kineograph_demos::task::Task;

use crate::content::Source;
use crate::viewer::document::Work;

/// Frames with a longer side are likely to be minified, and would shimmer without mipmaps.
const MIPMAP_THRESHOLD: u32 = 512;
/// A larger picture is not kept once it is cut, since it would take over a quarter of a gigabyte.
const MAX_PICTURE_SIDE: u32 = 8190;

pub struct Reading {
    pub sources: Sources,
    pub facts: Facts,
}

#[derive(Clone, Default)]
pub struct Facts {
    /// Whether the sheet was too large to decode, so that it is decoded as it plays.
    pub is_long: bool,
    /// Describes the grid that an uncut picture seems to have.
    pub grid_hint: Option<String>,
}

pub struct Reader {
    /// What it reads.
    pub project: Project,
    level: Option<String>,
    task: Option<Task<Started>>,
    watcher: Option<Watcher<Reading>>,
}

enum Started {
    Once(Box<Reading>),
    Watching(Watcher<Reading>),
}

impl Reader {
    pub fn start(work: &Work, watches: bool, waker: &Waker) -> Self {
        let source = work.source.clone();
        let project = work.project.clone();
        let window = waker.clone();
        let task = Task::start(waker.clone(), move || {
            if !watches {
                return Ok(Started::Once(Box::new(prepare(&source, project.read_sources(&source.import)?)?)));
            }
            let watcher = Watcher::sources(&source.import.clone(), &project, move |sources| prepare(&source, sources))?;
            watcher.set_waker(window);
            Ok(Started::Watching(watcher))
        });
        Self { project: work.project.clone(), level: work.source.import.level.clone(), task: Some(task), watcher: None }
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Whether it reads what the work now asks for.
    pub fn suits(&self, work: &Work) -> bool {
        self.project.reads_like(&work.project) && self.level == work.source.import.level
    }

    /// The first reading, if it comes within `patience`, and after that each new one.
    pub fn poll(&mut self, patience: Duration) -> Option<Result<Reading>> {
        if let Some(task) = &self.task {
            let outcome = task.outcome(patience)?;
            self.task = None;
            match outcome {
                Ok(Started::Once(reading)) => return Some(Ok(*reading)),
                Ok(Started::Watching(watcher)) => self.watcher = Some(watcher),
                Err(error) => return Some(Err(error)),
            }
        }
        self.watcher.as_ref()?.poll()
    }
}

fn prepare(source: &Source, mut sources: Sources) -> Result<Reading> {
    let import = &source.import;
    source.check(&sources.sheet)?;
    // A map or a skeleton shows many of its frames at once.
    let has_parts = sources.sheet.map().is_some() || sources.sheet.skeletons().next().is_some();
    let is_long = source.is_long(&sources.sheet) && !has_parts;
    if !is_long {
        sources.sheet = import.load(sources.sheet)?.into();
    } else if source.strict {
        import.verify(&mut sources.sheet)?;
    }
    if longest_side(&sources.sheet) > MIPMAP_THRESHOLD {
        sources.sheet = sources.sheet.with_mipmaps();
    }
    let picture = sources.picture.take().filter(|picture| longest_side(picture) <= MAX_PICTURE_SIDE);
    sources.picture = picture.map(LazySheet::with_mipmaps);
    let grid_hint = Source { cutting: None, ..source.clone() }.grid_hint(&sources.sheet);
    Ok(Reading { sources, facts: Facts { is_long, grid_hint } })
}

pub fn longest_side(sheet: &LazySheet) -> u32 {
    let sizes = sheet.frames().iter().map(|frame| frame.image.dimensions());
    sizes.map(|(width, height)| width.max(height)).max().unwrap_or(0)
}
