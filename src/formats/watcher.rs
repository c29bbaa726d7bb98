//! Hot reloading: reads a sheet again when its files change.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use super::files::{Monitor, StopOnDrop, Store};
use super::progress::Progress;
use super::read::{Import, Job, open_paths};
use crate::error::{Error, Result, one_line};
use crate::sheet::Sheet;

/// Reloads a sheet on a background thread whenever its files are saved. This needs the feature `watch`.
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
#[doc(alias = "hot reload", alias = "FileWatcher")]
pub struct Watcher {
    shared: Arc<Mutex<Shared>>,
    _stop: StopOnDrop,
}

/// What the background thread shares with the [`Watcher`].
#[derive(Debug, Default)]
struct Shared {
    latest: Option<Result<Sheet>>,
    waker: Option<Waker>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// Reads a sheet as [`Import::open`] does, and begins to watch its files. If the system cannot
    /// watch them, that is one of the sheet's [`warnings`](Sheet::warnings).
    ///
    /// # Errors
    /// As for `Import::open`.
    pub fn open(import: &Import, paths: &[impl AsRef<Path>]) -> Result<(Sheet, Self)> {
        let (monitor, _stop) = Monitor::new();
        let paths = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let mut worker = Worker { import: import.clone(), paths, monitor };
        let sheet = worker.read()?;
        // Reloads happen in the background, so they report no progress.
        worker.import.progress = Progress::default();
        let watcher = Self { shared: Arc::default(), _stop };
        let shared = Arc::clone(&watcher.shared);
        let thread = std::thread::Builder::new().name("kineograph watcher".to_owned());
        thread.spawn(move || worker.run(&shared)).map_err(|cause| Error::Other(cause.into()))?;
        Ok((sheet, watcher))
    }

    /// The result of the latest reload, if there has been one since the last call. It never blocks. Watching
    /// continues after an error, such as from a half-written file.
    pub fn poll(&self) -> Option<Result<Sheet>> {
        lock(&self.shared).latest.take()
    }

    /// Wakes `waker` whenever there is something to [`poll`](Self::poll). A scene that [rests](crate::Context::rest)
    /// should pass its [`Context::waker`](crate::Context::waker).
    pub fn set_waker(&self, waker: Waker) {
        let mut shared = lock(&self.shared);
        if shared.latest.is_some() {
            waker.wake_by_ref();
        }
        shared.waker = Some(waker);
    }
}

/// What the background thread owns.
struct Worker {
    import: Import,
    paths: Vec<PathBuf>,
    monitor: Monitor,
}

impl Worker {
    fn run(mut self, shared: &Mutex<Shared>) {
        while self.monitor.wait_for_change() {
            let result = self.read();
            let mut shared = lock(shared);
            shared.latest = Some(result);
            let waker = shared.waker.clone();
            drop(shared);
            waker.into_iter().for_each(Waker::wake);
        }
    }

    fn read(&mut self) -> Result<Sheet> {
        // Watching starts before reading, so that a save in the meantime is not missed.
        let failure = self.monitor.renew(&self.paths);
        let mut job = Job::new(&self.import, Store::Disk);
        let mut result = open_paths(&mut job, &self.paths).and_then(|sheet| self.import.load(sheet));
        let failure = failure.or(self.monitor.add(&job.locator.consulted));
        if let (Ok(sheet), Some(cause)) = (&mut result, failure) {
            sheet.warnings.push(one_line(format!("saved changes may go unnoticed: {cause}")));
        }
        result
    }
}
