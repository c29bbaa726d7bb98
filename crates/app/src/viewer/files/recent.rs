//! The files and folders that were opened last.

use std::path::PathBuf;

use kineograph::formats::fs;
use serde_json::Value;

use super::drafts::{paths_from_json, paths_to_json};
use crate::viewer::absolute;
use crate::viewer::host::Host;

const KEY: &str = "recent";
const MAX_ENTRIES: usize = 10;

/// The latest comes first.
pub fn load(host: &dyn Host) -> Vec<Vec<PathBuf>> {
    let stored: Value = host.load(KEY).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let mut entries: Vec<_> = stored.as_array().into_iter().flatten().filter_map(paths_from_json).collect();
    // On a disk, a file that is missing may be on a drive that will be back. In a page it is gone.
    entries.retain(|paths| !host.is_page() || fs::exists(&paths[0]));
    entries
}

/// Adds to what is stored, which another viewer may have changed, and returns the new list.
pub fn add(paths: &[PathBuf], host: &dyn Host) -> Vec<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = paths.iter().map(|path| absolute(path)).collect();
    let mut entries = load(host);
    entries.retain(|known| *known != paths);
    entries.insert(0, paths);
    entries.truncate(MAX_ENTRIES);
    let json: Value = entries.iter().map(|paths| paths_to_json(paths)).collect();
    // The list is only a convenience, so a full disk is not worth a message.
    let _ = host.store(KEY, Some(&json.to_string()));
    entries
}
