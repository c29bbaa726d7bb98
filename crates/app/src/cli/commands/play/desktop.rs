//! What the viewer needs of a desktop: the terminal, the system's dialogs, and a folder for its drafts.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use kineograph::formats::Destination;
use kineograph::{Error, Result};
use kineograph_demos::cli::console;

use crate::text::with_flags;
use crate::viewer::{Choice, DRAFT_PREFIX, Host, Inbox};

pub struct Desktop {
    /// It is `None` for a capture, which must not depend on earlier runs.
    folder: Option<PathBuf>,
    /// This run's drafts are locked, so that another viewer does not take them for abandoned.
    drafts: RefCell<HashMap<String, File>>,
}

impl Desktop {
    pub fn new(remembers: bool) -> Self {
        let base = etcetera::base_strategy::choose_native_strategy().ok().filter(|_| remembers);
        let folder = base.map(|base| base.state_dir().unwrap_or_else(|| base.data_dir()).join("kineograph"));
        Self { folder, drafts: RefCell::default() }
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{key}.json")))
    }
}

impl Host for Desktop {
    fn opened(&self, warnings: &[String]) {
        console::warnings(warnings);
    }

    fn report(&self, error: &Error) {
        console::error(error);
    }

    fn describe(&self, error: &Error) -> String {
        with_flags(&error.to_string())
    }

    fn choose(&self, choice: Choice, near: Option<&Path>, inbox: Inbox) {
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(folder) = near.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned())) {
            dialog = dialog.set_directory(folder);
        }
        // macOS has to start a dialog on this thread. Another waits for it, so that the window goes on drawing.
        let deliver = move |chosen: Vec<rfd::FileHandle>| {
            inbox.deliver(choice, chosen.iter().map(|file| file.path().to_owned()).collect());
        };
        if matches!(choice, Choice::Folder | Choice::ExportFolder) {
            let folder = dialog.pick_folder();
            std::thread::spawn(move || deliver(Vec::from_iter(pollster::block_on(folder))));
        } else {
            let files = dialog.pick_files();
            std::thread::spawn(move || deliver(pollster::block_on(files).unwrap_or_default()));
        }
    }

    fn load(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.path(key)?).ok()
    }

    fn store(&self, key: &str, text: Option<&str>) -> Result<()> {
        let Some((folder, path)) = self.folder.as_ref().zip(self.path(key)) else { return Ok(()) };
        // Windows does not replace a file that is open.
        self.drafts.borrow_mut().remove(key);
        let Some(text) = text else {
            return match fs::remove_file(&path) {
                Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::file(path, cause)),
                _ => Ok(()),
            };
        };
        fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
        let file = Destination::from(&path).create(text.as_bytes())?;
        if key.starts_with(DRAFT_PREFIX) && file.try_lock().is_ok() {
            self.drafts.borrow_mut().insert(key.to_owned(), file);
        }
        Ok(())
    }

    fn keys(&self) -> Vec<String> {
        let is_in_use = |path: &Path| {
            File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
        };
        let entries = self.folder.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let free = entries.filter(|entry| !is_in_use(&entry.path()));
        free.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".json")?.to_owned())).collect()
    }
}
