//! Reading files again when they are saved.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::job::Job;
use super::locate::Store;
use super::names::folded;
use super::sniff::{PICTURE_EXTENSIONS, has_extension};
use super::{Import, Progress, import, listing};
use crate::error::{Error, Result, one_line};
use crate::sheet::Sheet;

/// A save is several writes, often to several files, so reading waits until they have stopped.
const QUIET: Duration = Duration::from_millis(100);

/// Reads a sheet again, on a thread of its own, whenever its files are saved. This needs the
/// feature `watch`.
///
/// ```
/// use kineograph::{Atlas, Import, Watcher};
///
/// let mut atlas = Atlas::new();
/// let (sheet, watcher) = Watcher::open(&Import::default(), &["assets/fox"])?;
/// let mut fox = atlas.add(sheet)?;
/// // In each update:
/// match watcher.poll() {
///     Some(Ok(sheet)) => atlas.replace(&mut fox, sheet)?,
///     Some(Err(error)) => eprintln!("keeping the old fox: {error}"),
///     None => {}
/// }
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Debug)]
pub struct Watcher {
    mailbox: Arc<Mutex<Mailbox>>,
    messages: Sender<Message>,
}

#[derive(Debug, Default)]
struct Mailbox {
    latest: Option<Result<Sheet>>,
    waker: Option<Waker>,
}

enum Message {
    /// With no paths, the system has lost track of what changed.
    Changed(Vec<PathBuf>),
    Stop,
}

fn lock(mailbox: &Mutex<Mailbox>) -> MutexGuard<'_, Mailbox> {
    mailbox.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// Reads a sheet as [`Import::open`] does, and begins to watch its files. If the system cannot
    /// watch them, that is one of the sheet's [`warnings`](Sheet::warnings).
    ///
    /// # Errors
    /// As for `Import::open`.
    pub fn open(import: &Import, paths: &[impl AsRef<Path>]) -> Result<(Sheet, Self)> {
        let (messages, inbox) = mpsc::channel();
        let mut worker = Worker {
            import: import.clone(),
            paths: paths.iter().map(|path| path.as_ref().to_owned()).collect(),
            system: system_watcher(messages.clone()),
            folders: BTreeSet::new(),
            names: HashSet::new(),
            any_picture: false,
        };
        let sheet = worker.read()?;
        // Later readings are in the background, and nobody waits for them.
        worker.import.progress = Progress::default();
        let watcher = Self { mailbox: Arc::default(), messages };
        let mailbox = Arc::clone(&watcher.mailbox);
        let thread = std::thread::Builder::new().name("kineograph watcher".to_owned());
        thread.spawn(move || worker.run(&inbox, &mailbox)).map_err(|cause| Error::Other(cause.into()))?;
        Ok((sheet, watcher))
    }

    /// The outcome of the latest save, if there has been one since the last call. It never waits.
    /// After an error, as from a file that is half written, the watching goes on.
    pub fn poll(&self) -> Option<Result<Sheet>> {
        lock(&self.mailbox).latest.take()
    }

    /// Has `waker` woken whenever there is something to [`poll`](Self::poll). A scene that
    /// [rests](crate::Context::rest) gives its [`Context::waker`](crate::Context::waker).
    pub fn set_waker(&self, waker: Waker) {
        let mut mailbox = lock(&self.mailbox);
        if mailbox.latest.is_some() {
            waker.wake_by_ref();
        }
        mailbox.waker = Some(waker);
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // If this fails, the thread has ended already.
        let _ = self.messages.send(Message::Stop);
    }
}

fn system_watcher(messages: Sender<Message>) -> notify::Result<RecommendedWatcher> {
    notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let paths = match event {
            // Our own reading is reported too.
            Ok(notify::Event { kind: EventKind::Access(how), .. }) if how != AccessKind::Close(AccessMode::Write) => {
                return;
            }
            Ok(event) if !event.need_rescan() => event.paths,
            _ => Vec::new(),
        };
        let _ = messages.send(Message::Changed(paths));
    })
}

struct Worker {
    import: Import,
    paths: Vec<PathBuf>,
    system: notify::Result<RecommendedWatcher>,
    /// Folders are watched and not files, since editors save by replacing a file.
    folders: BTreeSet<PathBuf>,
    /// The folded names of the files and folders that matter.
    names: HashSet<String>,
    /// Whether a new picture would join the sheet.
    any_picture: bool,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Message>, mailbox: &Mutex<Mailbox>) {
        let mut due: Option<Instant> = None;
        loop {
            let wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(wait) {
                Ok(Message::Changed(paths)) if paths.is_empty() || paths.iter().any(|path| self.matters(path)) => {
                    due = Some(Instant::now() + QUIET);
                }
                Ok(Message::Changed(_)) => {}
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    due = None;
                    let outcome = self.read();
                    let mut mailbox = lock(mailbox);
                    mailbox.latest = Some(outcome);
                    let waker = mailbox.waker.clone();
                    drop(mailbox);
                    waker.into_iter().for_each(Waker::wake);
                }
            }
        }
    }

    fn matters(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_a_picture = has_extension(&name, &PICTURE_EXTENSIONS) && !listing::is_stray(&name);
        self.names.contains(&folded(&name)) || (self.any_picture && is_a_picture)
    }

    fn read(&mut self) -> Result<Sheet> {
        self.any_picture = self.paths.iter().any(|path| path.is_dir() || listing::pattern(path).is_some());
        // Before reading, so that a save in the meantime is not missed. A folder that was made anew needs a new watch.
        let mut folders = std::mem::take(&mut self.folders);
        let mut trouble = self.watch(&mut folders, &self.paths.clone());
        let mut job = Job::new(&self.import, Store::Disk);
        let mut outcome = import::open(&mut job, &self.paths);
        let consulted = job.consulted;
        trouble = trouble.or(self.watch(&mut BTreeSet::new(), &consulted));
        if let (Ok(sheet), Some(cause)) = (&mut outcome, trouble) {
            sheet.warnings.push(one_line(format!("saved changes may go unnoticed: {cause}")));
        }
        outcome
    }

    /// Watches `folders`, and those in which `paths` may change, vanish or appear.
    fn watch(&mut self, folders: &mut BTreeSet<PathBuf>, paths: &[PathBuf]) -> Option<String> {
        let mut needed = BTreeSet::new();
        for path in paths.iter().flat_map(|path| [std::path::absolute(path), path.canonicalize()]).flatten() {
            let nearest = path.ancestors().position(Path::is_dir).unwrap_or(0);
            let steps = path.ancestors().take(nearest + 1).filter_map(Path::file_name);
            self.names.extend(steps.map(|name| folded(&name.to_string_lossy())));
            needed.extend(path.ancestors().nth(nearest).map(Path::to_owned));
        }
        folders.extend(needed.iter().cloned());
        let system = match &mut self.system {
            Ok(system) => system,
            Err(cause) => return Some(cause.to_string()),
        };
        let mut trouble = None;
        for folder in folders.iter().filter(|folder| self.folders.insert((*folder).clone())) {
            let failure = system.watch(folder, RecursiveMode::NonRecursive).err();
            trouble = trouble.or(failure.filter(|_| needed.contains(folder)).map(|cause| cause.to_string()));
        }
        trouble
    }
}
