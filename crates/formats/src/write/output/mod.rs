//! Where the files of an export go: to the disk, all at once, or into memory.

mod destination;
pub(super) mod neighbours;
mod report;
pub(super) mod signature;

use std::collections::{HashMap, HashSet};
use std::io::{self, BufWriter, Cursor, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use self::destination::Destination;
use self::neighbours::{Entry, Neighbours};
pub use self::report::{Detail, Report, Written};
use super::transaction::{Obsolete, Rules, StagedFile, Transaction, cannot_write, parent_of};
use crate::error::{Cause, Error, Result, Warning};

/// The result of [`Export::encode`](crate::Export::encode).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Encoded {
    /// Each file's name and bytes. A packed sheet's description comes before its pages.
    pub files: Vec<(String, Vec<u8>)>,
    /// What else there is to know of some of those files, by their names.
    pub details: HashMap<String, Detail>,
    /// What the format could not hold.
    pub warnings: Vec<Warning>,
}

#[derive(Default)]
pub(super) struct Output {
    /// `None` if the output is in memory.
    transaction: Option<Transaction>,
    /// Whether a file's folder is created if it is missing.
    pub creates_folders: bool,
    pub neighbours: Neighbours,
    /// The files of this output, and of those that are committed along with it.
    pub claimed: HashSet<Entry>,
    /// What the report says of some files besides their size.
    details: HashMap<PathBuf, Detail>,
    buffers: Vec<(PathBuf, Buffer)>,
}

impl Output {
    /// An output whose files are all in `base`, or below it.
    pub fn on_disk(base: &Path, rules: Rules) -> Self {
        Self { transaction: Some(Transaction::new(base, rules)), ..Self::in_memory() }
    }

    pub fn in_memory() -> Self {
        Self::default()
    }

    pub fn is_on_disk(&self) -> bool {
        self.transaction.is_some()
    }

    /// Adds a file that the user named.
    pub fn add_file(&mut self, path: &Path) -> Result<OutputFile> {
        if let Some(transaction) = &self.transaction {
            let folder = parent_of(path);
            if !self.creates_folders && !folder.exists() {
                let missing = Cause::not_found(format!("there is no folder {}", folder.display()));
                return Err(cannot_write(path, missing.with_source(io::Error::from(io::ErrorKind::NotFound))));
            }
            transaction.rules.check_not_input(path)?;
            neighbours::check_not_a_page(path)?;
        }
        self.add_part(path)
    }

    /// Adds a frame or a page.
    pub fn add_part(&mut self, path: &Path) -> Result<OutputFile> {
        if let Some(transaction) = &mut self.transaction {
            if !self.claimed.insert(Entry::at(path)) {
                return Err(Error::in_file(
                    path,
                    Cause::invalid_input("two exports would write it; choose another name"),
                ));
            }
            return transaction.add_file(path).map(OutputFile::Staged);
        }
        let buffer = Buffer::default();
        self.buffers.push((path.to_owned(), buffer.clone()));
        Ok(OutputFile::InMemory(path.to_owned(), buffer))
    }

    /// Fails if a folder that is to be filled is itself an input.
    pub fn check_folder(&self, folder: &Path) -> Result<()> {
        match &self.transaction {
            Some(transaction) => transaction.rules.check_not_input(folder),
            None => Ok(()),
        }
    }

    /// Has the commit remove the files of `folder` that `obsolete` lists.
    pub fn remove(&mut self, folder: &Path, obsolete: Obsolete) -> Result<()> {
        match &mut self.transaction {
            Some(transaction) => transaction.remove(folder, obsolete),
            None => Ok(()),
        }
    }

    pub fn describe(&mut self, path: &Path, detail: Detail) {
        self.details.insert(path.to_owned(), detail);
    }

    /// The files that have been written, and what is left to commit them.
    pub fn into_transaction(mut self) -> Result<(Vec<Written>, Option<Transaction>)> {
        let mut written = Vec::new();
        for file in self.transaction.iter().flat_map(Transaction::files) {
            let bytes = file.staged_path().metadata().map_err(|cause| file.error(cause))?.len();
            let detail = self.details.remove(&file.destination);
            written.push(Written { path: file.destination.clone(), bytes, detail });
        }
        Ok((written, self.transaction))
    }

    /// Warnings from the commit itself name `path`.
    pub fn commit(self, path: &Path, mut warnings: Vec<Warning>) -> Result<Encoded> {
        if let Some(transaction) = self.transaction {
            let own = Transaction::commit(&[transaction])?;
            warnings.extend(own.into_iter().map(|warning| Warning::new(path, warning)));
        }
        let take = |(path, buffer): (PathBuf, Buffer)| (path.to_string_lossy().into_owned(), buffer.take());
        let details = self.details.into_iter().map(|(path, detail)| (path.to_string_lossy().into_owned(), detail));
        Ok(Encoded { files: self.buffers.into_iter().map(take).collect(), details: details.collect(), warnings })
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
            Self::Staged(file) => Box::new(BufWriter::new(file.create()?)),
            Self::InMemory(_, buffer) => Box::new(buffer.clone()),
        })
    }

    /// Creates, writes, flushes and closes the file.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Sink) -> Result<(), Cause>) -> Result<()> {
        let mut writer = self.create()?;
        contents(&mut *writer).map_err(|cause| self.error(cause))?;
        writer.flush().map_err(|cause| self.error(cause.into()))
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
    pub fn take(&self) -> Vec<u8> {
        std::mem::take(self.lock().get_mut())
    }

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
