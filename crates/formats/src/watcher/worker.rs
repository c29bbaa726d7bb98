//! Reads a sheet again after each change, and keeps what has not changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::unwatched;
use crate::error::Result;
use crate::files::{self, Monitor, Store};
use crate::fs;
use crate::read::{Import, Job, KnownStill, open_paths};
use crate::sheet::LazySheet;
use crate::warnings::Warnings;

/// What the background thread owns.
pub(super) struct Worker {
    import: Import,
    paths: Vec<PathBuf>,
    /// Where those paths are now, after folders above them were renamed.
    renamed: Vec<PathBuf>,
    monitor: Monitor,
    /// The images of the last sequence that was read, each with its file's stamp.
    stills: HashMap<PathBuf, (Stamp, KnownStill)>,
}

/// A file's length and the time of its last change.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)))
}

impl Worker {
    pub fn new(import: &Import, paths: &[impl AsRef<Path>], monitor: Monitor) -> Self {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let renamed = paths.iter().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone())).collect();
        Self { import: import.clone(), paths, renamed, monitor, stills: HashMap::new() }
    }

    /// Waits for a change, and reads the sheet again.
    pub fn next(&mut self) -> Option<Result<LazySheet>> {
        self.wait().map(|()| self.read())
    }

    pub fn wait(&mut self) -> Option<()> {
        let change = self.monitor.wait_for_change()?;
        // A stamp misses a second save within the clock's tick, and an event misses a file behind a link.
        self.stills.retain(|path, (old, _)| !change.touches(path) && *old == stamp(path));
        for [old, new] in &change.renames {
            for path in &mut self.renamed {
                if let Ok(moved) = path.strip_prefix(old).map(|rest| new.join(rest)) {
                    *path = moved;
                }
            }
        }
        Some(())
    }

    pub fn read(&mut self) -> Result<LazySheet> {
        let (sheet, failure) = self.read_by(open_paths);
        let mut sheet = sheet?;
        sheet.source.warnings.extend(failure.map(|cause| unwatched(&self.paths[0], &cause)));
        Ok(sheet)
    }

    /// Also returns why the files cannot be watched, if they cannot.
    pub fn read_by<T>(&mut self, open: impl FnOnce(&mut Job, &[PathBuf]) -> Result<T>) -> (Result<T>, Option<String>) {
        // Watching starts before reading, so that a save in the meantime is not missed.
        let failure = self.monitor.renew(&self.paths).or(self.monitor.add(&self.renamed));
        // The paths that were given come first, since a program may move a folder away to write a new one.
        let list = |path: &PathBuf| files::list(path, &self.import.roots, &mut Warnings::default());
        let exist = |paths: &[PathBuf]| paths.iter().all(|path| list(path).is_ok_and(|files| fs::exists(&files[0])));
        let paths = if !exist(&self.paths) && exist(&self.renamed) { &self.renamed } else { &self.paths };
        let mut job = Job::new(&self.import, Store::Disk);
        job.known_stills = self.stills.iter().map(|(path, (_, still))| (path.clone(), still.clone())).collect();
        let result = open(&mut job, paths);
        for (path, still) in std::mem::take(&mut job.known_stills) {
            self.stills.entry(path).or_insert_with_key(|path| (stamp(path), still));
        }
        (result, failure.or(self.monitor.add(&job.locator.consulted)))
    }
}
