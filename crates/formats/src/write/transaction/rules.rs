//! Which existing files an output may take the place of.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::staging::cannot_write;
use crate::error::{Cause, Error, ErrorKind, Remedy, Result};
use crate::files::Root;

/// The one set of rules for every file that is written.
pub(in crate::write) struct Rules {
    /// Whether a file that exists may be replaced.
    pub replace: bool,
    /// Files that may be replaced even so, since the same program has just written them.
    pub own: HashSet<PathBuf>,
    /// The folders that a path from a file must stay within.
    pub root: Option<Root>,
    inputs: Vec<PathBuf>,
    /// They are looked up once, and only if some output exists.
    input_ids: OnceLock<HashSet<FileId>>,
}

impl Rules {
    pub fn new(replace: bool, inputs: Vec<PathBuf>) -> Self {
        Self { replace, own: HashSet::new(), root: None, inputs, input_ids: OnceLock::new() }
    }

    /// Fails if something is at `path` that may not be replaced. An input, a folder or a device never may. A link is
    /// replaced itself, so what it leads to matters only if that is an input.
    pub fn check(&self, path: &Path) -> Result<()> {
        self.check_root(path)?;
        let Ok(existing) = path.symlink_metadata() else { return Ok(()) };
        self.check_not_input(path)?;
        if !self.may_replace(path) {
            return Err(Error::in_file(path, already_exists()));
        }
        if !existing.is_file() && !existing.is_symlink() {
            let cause = Cause::new(ErrorKind::AlreadyExists, "it exists, and is not an ordinary file");
            return Err(cannot_write(path, cause));
        }
        Ok(())
    }

    pub fn may_replace(&self, path: &Path) -> bool {
        self.replace || self.own.contains(path)
    }

    fn check_root(&self, path: &Path) -> Result<()> {
        match self.root.as_ref().and_then(|root| root.refusal(path)) {
            Some(reason) => {
                Err(cannot_write(path, Cause::invalid_input(format!("it {reason}")).with_remedy(Remedy::Root)))
            }
            None => Ok(()),
        }
    }

    /// Fails if the path leads to one of the inputs, by any name or link.
    pub fn check_not_input(&self, path: &Path) -> Result<()> {
        let inputs = || self.input_ids.get_or_init(|| self.inputs.iter().filter_map(|input| file_id(input)).collect());
        if file_id(path).is_some_and(|id| inputs().contains(&id)) {
            let cause = Cause::invalid_input("it is an input, which is never changed; choose another name");
            return Err(Error::in_file(path, cause));
        }
        Ok(())
    }
}

pub(super) fn already_exists() -> Cause {
    Cause::new(ErrorKind::AlreadyExists, "it exists").with_remedy(Remedy::Replace)
}

/// The device and the inode, which are the same for every spelling of a name.
#[cfg(unix)]
type FileId = (u64, u64);

#[cfg(unix)]
fn file_id(path: &Path) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
type FileId = PathBuf;

#[cfg(not(unix))]
fn file_id(path: &Path) -> Option<FileId> {
    crate::files::real_path(path)
}
