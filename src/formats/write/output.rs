//! Where the files of an export go: to the disk, all at once, or into memory.

use std::collections::HashMap;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::options::Export;
use super::transaction::{Existing, StagedFile, Transaction, cannot_write};
use crate::error::{Cause, Error, Result, one_line};

/// The result of [`Export::encode`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Encoded {
    /// Each file's name and bytes. A packed sheet's description comes before its pages.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the format could not hold, one line each.
    pub warnings: Vec<String>,
}

/// Lists files that the commit is to remove. It is called while their folder is locked.
type Obsolete = Box<dyn Fn() -> Result<Vec<PathBuf>>>;

pub(super) struct Output {
    /// `None` in memory.
    transaction: Option<Transaction>,
    existing: Existing,
    creates_folders: bool,
    /// The files that the sheet was read from, which are never touched.
    inputs: Vec<PathBuf>,
    obsolete: Vec<Obsolete>,
    buffers: Vec<(PathBuf, Buffer)>,
}

impl Output {
    pub fn on_disk(export: &Export, inputs: &[PathBuf]) -> Self {
        let (existing, creates_folders, inputs) =
            (export.existing(), export.each_clip, [inputs, &export.protect].concat());
        Self { transaction: Some(Transaction::new(existing)), existing, creates_folders, inputs, ..Self::in_memory() }
    }

    pub fn in_memory() -> Self {
        let (inputs, obsolete, buffers) = Default::default();
        Self { transaction: None, existing: Existing::Replace, creates_folders: false, inputs, obsolete, buffers }
    }

    pub fn is_on_disk(&self) -> bool {
        self.transaction.is_some()
    }

    pub fn add_file(&mut self, path: &Path) -> Result<OutputFile> {
        check_not_input(&self.inputs, [path])?;
        let missing_folder =
            path.parent().filter(|folder| self.creates_folders && !Path::new(".").join(folder).exists());
        match (&mut self.transaction, missing_folder.zip(path.file_name())) {
            (Some(transaction), None) => transaction.add_file(path).map(OutputFile::Staged),
            (Some(transaction), Some((folder, name))) => {
                Ok(OutputFile::Staged(transaction.add_folder(folder, &[name])?.remove(0)))
            }
            (None, _) => {
                let buffer = Buffer::default();
                self.buffers.push((path.to_owned(), buffer.clone()));
                Ok(OutputFile::InMemory(path.to_owned(), buffer))
            }
        }
    }

    /// Adds files to a folder, which is created if it is missing. The commit removes those that `obsolete` lists.
    pub fn add_folder(&mut self, folder: &Path, names: &[String], obsolete: Obsolete) -> Result<Vec<OutputFile>> {
        let paths = names.iter().map(|name| folder.join(name));
        let Some(transaction) = &mut self.transaction else { return paths.map(|path| self.add_file(&path)).collect() };
        // The commit checks again. This check saves encoding frames that would be refused.
        let old = obsolete()?;
        check_not_input(&self.inputs, paths.chain([folder.to_owned()]).chain(old.iter().cloned()))?;
        old.iter().try_for_each(|path| self.existing.check(path))?;
        self.obsolete.push(obsolete);
        Ok(transaction.add_folder(folder, names)?.into_iter().map(OutputFile::Staged).collect())
    }

    /// Any warnings of its own are about `path`.
    pub fn commit(self, path: &Path, mut warnings: Vec<String>) -> Result<Encoded> {
        let obsolete = || {
            let paths = self.obsolete.iter().map(|list| list()).collect::<Result<Vec<_>>>()?.concat();
            check_not_input(&self.inputs, &paths).map(|()| paths)
        };
        if let Some(transaction) = self.transaction {
            let own = transaction.commit_and_remove(obsolete)?;
            warnings.extend(own.into_iter().map(|warning| one_line(format!("{}: {warning}", path.display()))));
        }
        let take = |(path, buffer): (PathBuf, Buffer)| {
            (path.to_string_lossy().into_owned(), std::mem::take(buffer.lock().get_mut()))
        };
        Ok(Encoded { files: self.buffers.into_iter().map(take).collect(), warnings })
    }
}

/// Refuses paths that lead to one of the inputs, by any name or link.
fn check_not_input(inputs: &[PathBuf], paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let outputs: HashMap<PathBuf, _> =
        paths.into_iter().filter_map(|path| Some((path.as_ref().canonicalize().ok()?, path))).collect();
    let mut inputs = inputs.iter().filter(|_| !outputs.is_empty());
    match inputs.find_map(|input| outputs.get(&input.canonicalize().ok()?)) {
        Some(path) => {
            let cause = Cause::invalid_input("it is an input, which is never changed; choose another name");
            Err(Error::in_file(path, cause))
        }
        None => Ok(()),
    }
}

/// An open file.
pub(super) trait Sink: Write + Seek {}

impl<T: Write + Seek> Sink for T {}

/// One file of the output.
pub(super) enum OutputFile {
    Staged(StagedFile),
    InMemory(PathBuf, Buffer),
}

impl OutputFile {
    /// Creates the file. The caller must flush and drop the writer before the commit.
    pub fn create(&self) -> Result<Box<dyn Sink>> {
        Ok(match self {
            Self::Staged(file) => Box::new(file.create()?),
            Self::InMemory(_, buffer) => Box::new(buffer.clone()),
        })
    }

    /// Creates, writes, flushes and closes the file.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Sink) -> Result<(), Cause>) -> Result<()> {
        let mut writer = self.create()?;
        contents(&mut *writer).and_then(|()| Ok(writer.flush()?)).map_err(|cause| self.error(cause))
    }

    /// Where another program can write it, unless it is in memory.
    pub fn staged_path(&self) -> Option<&Path> {
        if let Self::Staged(file) = self { Some(file.staged_path()) } else { None }
    }

    pub fn error(&self, cause: Cause) -> Error {
        match self {
            Self::Staged(file) => file.error(cause),
            Self::InMemory(path, _) => cannot_write(path, cause),
        }
    }
}

/// The bytes of a file in memory, which its clones share.
#[derive(Clone, Default)]
pub(super) struct Buffer(Arc<Mutex<Cursor<Vec<u8>>>>);

impl Buffer {
    fn lock(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Buffer {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.lock().seek(to)
    }
}
