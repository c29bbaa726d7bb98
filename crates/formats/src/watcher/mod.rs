//! Hot reloading: reads a sheet, or any other file, again when it changes.

mod worker;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use self::worker::Worker;
use super::files::{Monitor, StopOnDrop};
use super::progress::Progress;
#[cfg(feature = "project")]
use super::project::{Project, Sources};
use super::read::Import;
use crate::error::{Cause, Error, Result, Warning, notice};
use crate::fs;
use crate::sheet::{LazySheet, Sheet};

/// Reloads a sheet, or [any other file](Self::file), on a background thread whenever it is saved. This needs the feature
/// `watch`. In a browser it reads the preloaded files once, and reports no change.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// # use kineograph_formats as kineograph;
/// use kineograph::{Import, Watcher};
///
/// let (mut fox, watcher) = Watcher::open(&Import::default(), &["assets/fox"])?;
/// // In each update:
/// match watcher.poll() {
///     // If the fox is in an `Atlas`, pass the new sheet to `Atlas::replace`.
///     Some(Ok(sheet)) => fox = sheet,
///     Some(Err(error)) => eprintln!("keeping the old fox: {error}"),
///     None => {}
/// }
/// # Ok::<(), kineograph_core::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "hot reload", alias = "FileWatcher")]
pub struct Watcher<T = Sheet> {
    shared: Arc<Mutex<Shared<T>>>,
    _stop: StopOnDrop,
}

/// What the background thread shares with the [`Watcher`].
#[derive(Debug)]
struct Shared<T> {
    latest: Option<Result<T>>,
    waker: Option<Waker>,
}

fn lock<T>(shared: &Mutex<Shared<T>>) -> MutexGuard<'_, Shared<T>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// Reads a sheet as [`Import::open`] does, and begins to watch its files. If the system cannot
    /// watch them, that is one of the sheet's [`warnings`](Sheet::warnings).
    ///
    /// # Errors
    /// As for `Import::open`.
    pub fn open(import: &Import, paths: &[impl AsRef<Path>]) -> Result<(Sheet, Self)> {
        let mut loader = import.clone();
        Self::open_with(import, paths, move |sheet| {
            let loaded = loader.load(sheet);
            // Reloads happen in the background, so they report no progress.
            loader.progress = Progress::default();
            loaded
        })
    }
}

impl Watcher<LazySheet> {
    /// Like [`open_with`](Self::open_with), but the first reading is polled like the others, so it may fail too.
    #[doc(hidden)]
    pub fn follow(import: &Import, paths: &[impl AsRef<Path>]) -> Result<Self> {
        let (monitor, stop) = Monitor::new();
        let mut worker = Worker::new(import, paths, monitor);
        let first = worker.read();
        let watcher = Self::start(stop, move || worker.next())?;
        lock(&watcher.shared).latest.get_or_insert(first);
        Ok(watcher)
    }
}

impl Watcher<String> {
    /// Like [`file`](Watcher::file), for a text in UTF-8, such as a material's source.
    ///
    /// # Errors
    /// If the file cannot be read, or is not such a text.
    pub fn text(path: impl AsRef<Path>) -> Result<(String, Self)> {
        Self::file(path, |bytes| Ok(std::io::read_to_string(&*bytes)?))
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = fs::open(path).map_err(|cause| Error::in_file(path, cause))?;
    let mut file = file.ok_or_else(|| Error::in_file(path, Cause::invalid_input("it is not an ordinary file")))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|cause| Error::in_file(path, cause))?;
    Ok(bytes)
}

fn unwatched(path: &Path, cause: &str) -> Warning {
    Warning::new(path, format_args!("saved changes may go unnoticed: {cause}"))
}

impl<T: Send + 'static> Watcher<T> {
    /// Like [`open`](Watcher::open), but it reads a lazy sheet and passes it through `prepare`, which runs in the
    /// background for each reload. Pass `Ok` to get the lazy sheet itself.
    ///
    /// In an image sequence, only the files that changed are read again, and the frames of the others stay equal. So a
    /// `FrameStream` keeps what it has decoded while a render is still being written.
    ///
    /// # Errors
    /// As for [`Import::open_lazy`], or if `prepare` fails.
    pub fn open_with(
        import: &Import,
        paths: &[impl AsRef<Path>],
        mut prepare: impl FnMut(LazySheet) -> Result<T> + Send + 'static,
    ) -> Result<(T, Self)> {
        let (monitor, stop) = Monitor::new();
        let mut worker = Worker::new(import, paths, monitor);
        let first = prepare(worker.read()?)?;
        Ok((first, Self::start(stop, move || Some(worker.next()?.and_then(&mut prepare)))?))
    }

    /// Follows the sources of a project, and not its file. Each reading is passed through `prepare` and polled. So is
    /// the first, which is done before this returns: if it fails, a later save may still mend it.
    ///
    /// # Errors
    /// If no thread can be started.
    #[cfg(feature = "project")]
    pub fn sources(
        import: &Import,
        project: &Project,
        mut prepare: impl FnMut(Sources) -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let mut project = project.clone();
        let (monitor, stop) = Monitor::new();
        let mut worker = Worker::new(import, &project.given, monitor);
        let mut read = move |worker: &mut Worker| {
            let (sources, failure) = worker.read_by(|job, paths| {
                project.given = paths.to_vec();
                project.read_sources_in(job)
            });
            let mut sources = sources?;
            let path = project.given.first().map_or(project.path(), PathBuf::as_path);
            sources.sheet.source.warnings.extend(failure.map(|cause| unwatched(path, &cause)));
            prepare(sources)
        };
        let first = read(&mut worker);
        let watcher = Self::start(stop, move || worker.wait().map(|()| read(&mut worker)))?;
        lock(&watcher.shared).latest.get_or_insert(first);
        Ok(watcher)
    }

    /// Reads any one file, such as a sound, a font or a level of your own, and begins to watch it. `decode` is given its
    /// bytes now, and in the background after each save.
    ///
    /// # Errors
    /// If the file cannot be read, or `decode` fails. The error names the file.
    pub fn file(
        path: impl AsRef<Path>,
        mut decode: impl FnMut(Vec<u8>) -> Result<T> + Send + 'static,
    ) -> Result<(T, Self)> {
        let path = path.as_ref().to_owned();
        let watched = [path.clone()];
        let read = Arc::new(Mutex::new(move || {
            let value = read_bytes(&path).and_then(&mut decode);
            value.map_err(|error| if error.path().is_some() { error } else { error.with_path(&path) })
        }));
        let read = move || read.lock().unwrap_or_else(PoisonError::into_inner)();
        // Watching starts before reading, so that a save in the meantime is not missed.
        let watcher = Self::on_save(&watched, read.clone())?;
        Ok((read()?, watcher))
    }

    /// Calls `rebuild` in the background whenever one of these files or folders changes, and reads nothing now. Use it for
    /// a sheet that a `Loader` reads first, or that your code builds from several files.
    ///
    /// # Errors
    /// If no thread can be started.
    pub fn on_save(
        paths: &[impl AsRef<Path>],
        mut rebuild: impl FnMut() -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let (mut monitor, stop) = Monitor::new();
        let renew = move |monitor: &mut Monitor| {
            if let Some(cause) = monitor.renew(&paths) {
                notice(unwatched(paths.first().map_or(Path::new(""), PathBuf::as_path), &cause));
            }
        };
        renew(&mut monitor);
        Self::start(stop, move || {
            monitor.wait_for_change()?;
            renew(&mut monitor);
            Some(rebuild())
        })
    }

    /// `next` waits for a change and reads again. It returns `None` once `stop` is dropped.
    fn start(stop: StopOnDrop, mut next: impl FnMut() -> Option<Result<T>> + Send + 'static) -> Result<Self> {
        let watcher = Self { shared: Arc::new(Mutex::new(Shared { latest: None, waker: None })), _stop: stop };
        let shared = Arc::clone(&watcher.shared);
        let run = move || {
            while let Some(result) = next() {
                let mut shared = lock(&shared);
                shared.latest = Some(result);
                let waker = shared.waker.clone();
                drop(shared);
                if let Some(waker) = waker {
                    waker.wake();
                }
            }
        };
        if cfg!(not(target_arch = "wasm32")) {
            std::thread::Builder::new().name("kineograph watcher".to_owned()).spawn(run)?;
        }
        Ok(watcher)
    }

    /// The result of the latest reload, if there has been one since the last call. It never blocks. Watching
    /// continues after an error, such as from a half-written file.
    pub fn poll(&self) -> Option<Result<T>> {
        lock(&self.shared).latest.take()
    }

    /// Wakes `waker` whenever there is something to [`poll`](Self::poll). A scene that calls `Context::rest`
    /// should pass its `Context::waker`.
    pub fn set_waker(&self, waker: Waker) {
        let mut shared = lock(&self.shared);
        if shared.latest.is_some() {
            waker.wake_by_ref();
        }
        shared.waker = Some(waker);
    }
}
