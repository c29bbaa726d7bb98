//! Waits for files to change.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::listing;
use crate::names::{IMAGE_EXTENSIONS, fold_case, has_extension};

/// A save is several writes, often to several files, so a change is reported only after this long without another.
const DEBOUNCE: Duration = Duration::from_millis(100);

/// A render may write without a pause for hours, so a change is reported after this long in any case.
const MAX_DELAY: Duration = Duration::from_millis(500);

/// What has changed.
#[derive(Default)]
pub(crate) struct Change {
    /// The case-folded names of files and folders.
    names: HashSet<String>,
    is_unknown: bool,
    /// The old and the new path of each folder that was renamed.
    pub renames: Vec<[PathBuf; 2]>,
}

impl Change {
    /// Whether this file, or a folder above it, may have changed.
    pub fn touches(&self, path: &Path) -> bool {
        self.is_unknown || path.iter().any(|name| self.names.contains(&fold_case(&name.to_string_lossy())))
    }
}

enum Message {
    /// An empty list means that the operating system lost track of what changed. A rename has two paths.
    Changed(Vec<PathBuf>),
    Stop,
}

/// Ends [`Monitor::wait_for_change`] from another thread when it is dropped.
#[derive(Debug)]
pub(crate) struct StopOnDrop(Sender<Message>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        // If this fails, the monitor is gone already.
        let _ = self.0.send(Message::Stop);
    }
}

/// Watches a set of paths, which need not exist.
pub(crate) struct Monitor {
    /// `None` in a page, whose files never change.
    system: Option<notify::Result<RecommendedWatcher>>,
    messages: Receiver<Message>,
    /// Folders are watched instead of files, since editors save by replacing a file.
    folders: BTreeSet<PathBuf>,
    /// The nearest existing folder of each watched path, without the folders above it.
    nearest: HashSet<PathBuf>,
    /// The case-folded names of the files and folders that matter.
    names: HashSet<String>,
    /// Whether any new image matters, as it does to a folder or a pattern.
    any_image: bool,
    /// The subfolders that have appeared. Each counts as a change only once, since it may be where exports go.
    new_folders: HashSet<PathBuf>,
}

impl Monitor {
    pub fn new() -> (Self, StopOnDrop) {
        let (sender, messages) = mpsc::channel();
        let system = cfg!(not(target_arch = "wasm32")).then(|| system_watcher(sender.clone()));
        let monitor = Self {
            system,
            messages,
            folders: BTreeSet::new(),
            nearest: HashSet::new(),
            names: HashSet::new(),
            any_image: false,
            new_folders: HashSet::new(),
        };
        (monitor, StopOnDrop(sender))
    }

    /// Watches the paths that the user gave, and renews every earlier watch, since a folder that was deleted and
    /// created again needs a new one. Returns the reason if a path cannot be watched.
    pub fn renew(&mut self, paths: &[PathBuf]) -> Option<String> {
        let folders = std::mem::take(&mut self.folders);
        self.watch(folders, paths)
    }

    /// Also watches these paths. Returns the reason if one cannot be watched.
    pub fn add(&mut self, paths: &[PathBuf]) -> Option<String> {
        self.watch(BTreeSet::new(), paths)
    }

    /// Blocks until a watched path has changed and writing has stopped. Returns `None` if it was told to stop.
    pub fn wait_for_change(&mut self) -> Option<Change> {
        // The times of the first and the latest change.
        let mut times = None::<(Instant, Instant)>;
        let mut change = Change::default();
        loop {
            let deadline = times.map(|(first, latest)| (latest + DEBOUNCE).min(first + MAX_DELAY));
            let wait = match deadline {
                Some(deadline) => deadline.checked_duration_since(Instant::now()),
                None => Some(Duration::MAX),
            };
            let Some(wait) = wait else { return Some(change) };
            match self.messages.recv_timeout(wait) {
                Ok(Message::Changed(paths)) if paths.is_empty() || paths.iter().any(|path| self.matters(path)) => {
                    let first = times.map_or_else(Instant::now, |(first, _)| first);
                    times = Some((first, Instant::now()));
                    if let [old, new] = paths.as_slice()
                        && new.is_dir()
                    {
                        change.renames.push([old.clone(), new.clone()]);
                    }
                    change.is_unknown |= paths.is_empty();
                    for name in paths.iter().filter_map(|path| path.file_name()) {
                        change.names.insert(fold_case(&name.to_string_lossy()));
                    }
                }
                Ok(Message::Changed(_)) => {}
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => return Some(change),
            }
        }
    }

    fn matters(&mut self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if self.names.contains(&fold_case(&name)) {
            return true;
        }
        let may_be_read = self.any_image
            && !listing::is_junk(&name)
            && path.parent().is_some_and(|folder| self.nearest.contains(folder));
        may_be_read
            && (has_extension(&name, &IMAGE_EXTENSIONS) || (path.is_dir() && self.new_folders.insert(path.to_owned())))
    }

    /// Watches `folders`, and the nearest existing folder of each of `paths`.
    fn watch(&mut self, mut folders: BTreeSet<PathBuf>, paths: &[PathBuf]) -> Option<String> {
        self.any_image |= paths.iter().any(|path| path.is_dir() || listing::pattern(path).is_some());
        let mut needed = BTreeSet::new();
        for path in paths.iter().flat_map(|path| [std::path::absolute(path), path.canonicalize()]).flatten() {
            let nearest = path.ancestors().position(Path::is_dir).unwrap_or(0);
            self.names
                .extend(path.ancestors().filter_map(Path::file_name).map(|name| fold_case(&name.to_string_lossy())));
            needed.extend(path.ancestors().nth(nearest).map(Path::to_owned));
        }
        // inotify follows a folder and not its path, so the parent folders must be watched too. With that, macOS would
        // report every change on the disk, and Windows would not let those folders be renamed.
        let levels = if cfg!(target_os = "linux") { usize::MAX } else { 1 };
        folders.extend(needed.iter().flat_map(|folder| folder.ancestors().take(levels)).map(Path::to_owned));
        self.nearest.extend(needed.iter().cloned());
        let system = match self.system.as_mut()? {
            Ok(system) => system,
            Err(cause) => return Some(cause.to_string()),
        };
        let mut failure = None;
        for folder in &folders {
            if !self.folders.insert(folder.clone()) {
                continue;
            }
            if let Err(cause) = system.watch(folder, RecursiveMode::NonRecursive)
                && failure.is_none()
                && needed.contains(folder)
            {
                failure = Some(cause.to_string());
            }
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
