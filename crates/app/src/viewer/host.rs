//! What the viewer needs from the program or the page that it runs in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Wake, Waker};

use eframe::egui;
use kineograph::{Error, Result};

/// What the user is asked to choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Files,
    Folder,
    /// Another version to compare with.
    Reference,
    ExportFolder,
    /// In a page: files that the open ones need, such as an atlas's picture.
    Missing,
    /// In a page: the site's own animation.
    Sample,
}

pub trait Host {
    /// Called with the warnings of whatever has just been read, even if there are none.
    fn opened(&self, warnings: &[String]);

    /// Called with an error in what is open, which the viewer carries on after.
    fn report(&self, error: &Error);

    /// The words to show for an error.
    fn describe(&self, error: &Error) -> String;

    /// Starts a dialog, whose answer goes to the inbox. `near` is what is open, if anything is.
    fn choose(&self, choice: Choice, near: Option<&Path>, inbox: Inbox);

    /// Reads a text that outlasts the run.
    fn load(&self, key: &str) -> Option<String>;

    /// Stores such a text, or removes it.
    fn store(&self, key: &str, text: Option<&str>) -> Result<()>;

    /// The keys of the stored texts that no running viewer is using.
    fn keys(&self) -> Vec<String>;

    /// A page cannot write to the disk, or read from it later.
    fn is_page(&self) -> bool {
        false
    }

    /// In a page, where egui cannot do it.
    fn toggle_full_screen(&self) {}

    /// In a page, hands the user a file.
    fn download(&self, _name: &str, _bytes: &[u8]) {}

    /// In a page, keeps these files for the next visit. Unless they `have_changed`, those that it has kept are skipped.
    fn keep(&self, _files: &[PathBuf], _have_changed: bool) {}
}

/// Brings the viewer what was chosen, from any thread, and wakes it.
#[derive(Clone, Default)]
pub struct Inbox(Arc<Shared>);

#[derive(Default)]
struct Shared {
    chosen: Mutex<Vec<(Choice, Vec<PathBuf>)>>,
    interface: Mutex<Option<egui::Context>>,
}

impl Inbox {
    pub fn deliver(&self, choice: Choice, paths: Vec<PathBuf>) {
        self.0.chosen.lock().unwrap_or_else(PoisonError::into_inner).push((choice, paths));
        self.0.wake_by_ref();
    }

    pub(super) fn take(&self) -> Vec<(Choice, Vec<PathBuf>)> {
        std::mem::take(&mut self.0.chosen.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn connect(&self, interface: &egui::Context) {
        *self.0.interface.lock().unwrap_or_else(PoisonError::into_inner) = Some(interface.clone());
    }

    pub fn waker(&self) -> Waker {
        Arc::clone(&self.0).into()
    }
}

impl Wake for Shared {
    fn wake(self: Arc<Self>) {
        if let Some(interface) = &*self.interface.lock().unwrap_or_else(PoisonError::into_inner) {
            interface.request_repaint();
        }
    }
}
