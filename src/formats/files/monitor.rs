//! Waits for files to change.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::listing;
use crate::formats::names::{IMAGE_EXTENSIONS, fold_case, has_extension};

/// A save is several writes, often to several files, so a change is reported only after this long without another.
const DEBOUNCE: Duration = Duration::from_millis(100);

enum Message {
    /// An empty list means that the operating system lost track of what changed.
    Changed(Vec<PathBuf>),
    Stop,
}

/// Ends [`Monitor::wait_for_change`] from another thread when it is dropped.
#[derive(Debug)]
pub(in crate::formats) struct StopOnDrop(Sender<Message>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        // If this fails, the monitor is gone already.
        let _ = self.0.send(Message::Stop);
    }
}

/// Watches a set of paths, which need not exist.
pub(in crate::formats) struct Monitor {
    system: notify::Result<RecommendedWatcher>,
    messages: Receiver<Message>,
    /// Folders are watched instead of files, since editors save by replacing a file.
    folders: BTreeSet<PathBuf>,
    /// The case-folded names of the files and folders that matter.
    names: HashSet<String>,
    /// Whether any new image matters, as it does to a folder or a pattern.
    any_image: bool,
}

impl Monitor {
    pub fn new() -> (Self, StopOnDrop) {
        let (sender, messages) = mpsc::channel();
        let system = system_watcher(sender.clone());
        let monitor = Self { system, messages, folders: BTreeSet::new(), names: HashSet::new(), any_image: false };
        (monitor, StopOnDrop(sender))
    }

    /// Watches the paths that the user gave, and renews every earlier watch, since a folder that was deleted and
    /// created again needs a new one. Returns the reason if a path cannot be watched.
    pub fn renew(&mut self, paths: &[PathBuf]) -> Option<String> {
        self.any_image = paths.iter().any(|path| path.is_dir() || listing::pattern(path).is_some());
        let folders = std::mem::take(&mut self.folders);
        self.watch(folders, paths)
    }

    /// Also watches these paths. Returns the reason if one cannot be watched.
    pub fn add(&mut self, paths: &[PathBuf]) -> Option<String> {
        self.watch(BTreeSet::new(), paths)
    }

    /// Blocks until a watched path has changed and writing has stopped. Returns false if it was told to stop.
    pub fn wait_for_change(&self) -> bool {
        let mut deadline: Option<Instant> = None;
        loop {
            let wait = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            match self.messages.recv_timeout(wait) {
                Ok(Message::Changed(paths)) if paths.is_empty() || paths.iter().any(|path| self.matters(path)) => {
                    deadline = Some(Instant::now() + DEBOUNCE);
                }
                Ok(Message::Changed(_)) => {}
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
                Err(RecvTimeoutError::Timeout) => return true,
            }
        }
    }

    fn matters(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_image = has_extension(&name, &IMAGE_EXTENSIONS) && !listing::is_junk(&name);
        self.names.contains(&fold_case(&name)) || (self.any_image && is_image)
    }

    /// Watches `folders`, and the nearest existing folder of each of `paths`.
    fn watch(&mut self, mut folders: BTreeSet<PathBuf>, paths: &[PathBuf]) -> Option<String> {
        let mut needed = BTreeSet::new();
        for path in paths.iter().flat_map(|path| [std::path::absolute(path), path.canonicalize()]).flatten() {
            let nearest = path.ancestors().position(Path::is_dir).unwrap_or(0);
            let components = path.ancestors().take(nearest + 1).filter_map(Path::file_name);
            self.names.extend(components.map(|name| fold_case(&name.to_string_lossy())));
            needed.extend(path.ancestors().nth(nearest).map(Path::to_owned));
        }
        folders.extend(needed.iter().cloned());
        let system = match &mut self.system {
            Ok(system) => system,
            Err(cause) => return Some(cause.to_string()),
        };
        let mut failure = None;
        for folder in folders.iter().filter(|folder| self.folders.insert((*folder).clone())) {
            let error = system.watch(folder, RecursiveMode::NonRecursive).err();
            failure = failure.or(error.filter(|_| needed.contains(folder)).map(|cause| cause.to_string()));
        }
        failure
    }
}

fn system_watcher(messages: Sender<Message>) -> notify::Result<RecommendedWatcher> {
    notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let paths = match event {
            // Ignore read accesses, since our own reloads cause them.
            Ok(notify::Event { kind: EventKind::Access(how), .. }) if how != AccessKind::Close(AccessMode::Write) => {
                return;
            }
            Ok(event) if !event.need_rescan() => event.paths,
            _ => Vec::new(),
        };
        let _ = messages.send(Message::Changed(paths));
    })
}
