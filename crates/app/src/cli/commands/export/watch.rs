//! `export --watch`: runs each task again when one of its inputs is saved.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use kineograph::sheet::LazySheet;
use kineograph::{ErrorKind, Result, Watcher};
use kineograph_demos::cli::{console, progress};

use super::report;
use super::task::Task;

/// How often it looks for a change, and for Ctrl-C.
const INTERVAL: Duration = Duration::from_millis(50);

/// The length of each file, and the time of its last change.
type Stamps = HashMap<PathBuf, (u64, SystemTime)>;

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn stamps<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Stamps {
    paths.into_iter().filter_map(|path| Some((path.clone(), stamp(path)?))).collect()
}

struct Watched<'a> {
    task: Task<'a>,
    /// Each with the files that it last read, if it could.
    watchers: Vec<(Watcher<LazySheet>, Option<Stamps>)>,
    /// The outputs as they were written.
    written: Stamps,
}

/// It ends at Ctrl-C, or if a file is in the way of a first export, which no save would mend.
pub fn run(tasks: Vec<Task<'_>>) -> Result<()> {
    let mut all: Vec<_> = tasks.into_iter().map(Watched::new).collect::<Result<_>>()?;
    for watched in &mut all {
        watched.has_changed();
        match watched.export() {
            Err(error) if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::Interrupted) => {
                return Err(error);
            }
            Err(error) => console::error(&error),
            Ok(()) => {}
        }
    }
    console::message("watching for changes; Ctrl-C stops");
    while !progress::is_interrupted() {
        std::thread::sleep(INTERVAL);
        for watched in &mut all {
            if watched.has_changed()
                && let Err(error) = watched.export()
                && error.kind() != ErrorKind::Interrupted
            {
                console::error(&error);
            }
        }
    }
    Ok(())
}

impl<'a> Watched<'a> {
    fn new(task: Task<'a>) -> Result<Self> {
        let mut watchers = Vec::new();
        for input in &task.inputs {
            watchers.push((Watcher::follow(&input.source.import, &input.source.paths)?, None));
            if let Some(path) = &input.normal_map {
                watchers.push((Watcher::follow(&input.source.import.for_other_files(), &[path])?, None));
            }
        }
        Ok(Self { task, watchers, written: Stamps::new() })
    }

    /// An output that is written into a watched folder wakes a watcher too, but changes no file that was read.
    fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        for (watcher, known) in &mut self.watchers {
            if let Some(result) = watcher.poll() {
                let now = result.ok().map(|sheet| stamps(sheet.files()));
                has_changed |= now.is_none() || now != *known;
                *known = now;
            }
        }
        has_changed
    }

    fn export(&mut self) -> Result<()> {
        // An output that someone has edited since is theirs.
        let untouched = self.written.iter().filter(|(path, written)| stamp(path) == Some(**written));
        self.task.own = untouched.map(|(path, _)| path.clone()).collect();
        let outcome = progress::interruptible("exporting", |progress| self.task.run(&progress));
        self.written.extend(stamps(outcome.files.iter().flatten().map(|file| &file.path)));
        report::show(outcome)
    }
}
