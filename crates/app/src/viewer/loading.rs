//! Opens files, and brings what has been read to the stage.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::Result;

use super::browser::{Browser, Entry, Kind, Place};
use super::exporting::Exporter;
use super::files::Arrival;
use super::host::Choice;
use super::selection::Selection;
use super::stage::Slot;
use super::{Mode, Viewer};
use crate::content::Source;

impl Viewer {
    /// Waits up to `patience` for each of the files that it began with. It fails if one cannot be opened.
    pub fn wait_for_files(&mut self, patience: Duration) -> Result<()> {
        self.load(patience);
        let openings = self.files.opening.iter().chain(&self.comparison.opening);
        openings
            .into_iter()
            .find_map(|opening| opening.failure.as_ref())
            .map_or(Ok(()), |(error, _)| Err(error.duplicate()))
    }

    /// Every file that the sheets were read from, or that the browser lists.
    pub fn input_files(&self) -> Vec<PathBuf> {
        let panes = [Slot::Main, Slot::Reference].into_iter().filter_map(|slot| self.stage().pane(slot));
        let failed = self.files.opening.iter().flat_map(|opening| &opening.source.paths);
        let listed = self.browser.iter().flat_map(Browser::files).filter(|_| self.files.open.is_none());
        panes.flat_map(|pane| pane.sheet().files()).chain(failed).chain(listed).cloned().collect()
    }

    /// The paths of all that it may still read.
    pub fn paths_in_use(&self) -> Vec<PathBuf> {
        let browsed = self.browser.iter().flat_map(|browser| match &browser.place {
            Place::Folder(folder) => std::slice::from_ref(folder),
            Place::Chosen(paths) => paths,
        });
        self.files.paths_in_use().chain(browsed).cloned().chain(self.input_files()).collect()
    }

    /// The folder of what is open or has failed to open, if that misses a file of this name.
    pub fn folder_that_lacks(&self, name: &str) -> Option<&Path> {
        let names_it =
            |message: &str| ['"', '/', '\\'].iter().any(|before| message.contains(&format!("{before}{name}\"")));
        let is_about_it = |message: &str| message.contains("is missing") && names_it(message);
        let is_missing = match &self.files.opening {
            Some(opening) => opening.failure.as_ref().is_some_and(|(error, _)| is_about_it(error.message())),
            None => self.document()?.sheet().warnings().iter().any(|warning| is_about_it(warning.message())),
        };
        self.current_source().filter(|_| is_missing)?.paths[0].parent()
    }

    /// What is being opened or has failed to open, or else what is open.
    pub(super) fn current_source(&self) -> Option<&Source> {
        let opening = self.files.opening.as_ref().map(|opening| &opening.source);
        opening.or(self.document().map(|document| &document.work.source))
    }

    pub(super) fn choose(&self, choice: Choice) {
        let near = self.current_source().map(|source| source.paths[0].as_path());
        let near = near.or(self.files.recent.first().map(|paths| paths[0].as_path()));
        self.host.choose(choice, near, self.inbox.clone());
    }

    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        self.files.start_opening(self.files.source(paths), true);
    }

    pub(super) fn open_entry(&mut self, entry: Entry) {
        let folder = entry.paths[0].parent().unwrap_or(&entry.paths[0]);
        let sequence = (entry.paths.len() > 1).then(|| folder.join(entry.name.rsplit('/').next().unwrap_or_default()));
        self.files.start_opening(Source { sequence, ..self.files.source(entry.paths) }, entry.kind == Kind::Folder);
    }

    /// Browses the folder of the last file, or else the one that the program was started in.
    pub(super) fn browse_from_here(&mut self) {
        let last = self.files.recent.first().filter(|paths| kineograph::formats::fs::exists(&paths[0]));
        self.browser = Some(match last {
            Some(paths) => Browser::beside(&paths[0], &self.waker),
            None => Browser::new(Place::Folder(super::absolute(".".as_ref())), None, &self.waker),
        });
        self.mode = Mode::Browse;
    }

    /// The browser of the open file's folder, which is listed on first use.
    pub(super) fn browser_mut(&mut self) -> Option<&mut Browser> {
        if self.browser.is_none() {
            self.browser = Some(Browser::beside(&self.current_source()?.paths[0], &self.waker));
        }
        self.browser.as_mut()
    }

    /// Collects the results of all that runs in the background.
    pub(super) fn load(&mut self, patience: Duration) {
        for (choice, paths) in self.inbox.take() {
            match choice {
                Choice::Missing => self.files.retry(),
                _ if paths.is_empty() => {}
                Choice::Reference => {
                    self.comparison.opening = Some(self.files.opening_of(self.files.source(paths), false));
                }
                Choice::ExportFolder => self.exporter.form.folder = paths.into_iter().next(),
                Choice::Files | Choice::Folder | Choice::Sample => self.open(paths),
            }
        }
        if let Some(entry) = self.browser.as_mut().and_then(|browser| browser.update(patience)) {
            self.open_entry(entry);
        }
        match self.files.finish_opening(patience) {
            Some(Arrival::Pack(place)) => {
                let mut browser = Browser::new(place, None, &self.waker);
                browser.update(patience);
                self.browser = Some(browser);
                self.mode = Mode::Browse;
                self.has_opened = true;
            }
            Some(Arrival::File) => self.begin_file(),
            None => {}
        }
        if let Some(message) = self.files.open.as_mut().and_then(|open| open.update(patience, &*self.host, &self.waker))
        {
            self.warn(&message);
        }
        self.update_stage();
        self.load_reference(patience);
        self.poll_export(!patience.is_zero());
    }

    fn begin_file(&mut self) {
        let Some(open) = &self.files.open else { return };
        let first_clip = open.first_clip.clone();
        let path = &open.document.work.source.paths[0];
        self.browser.take_if(|browser| !browser.select_path(path));
        if let Some(browser) = &mut self.browser {
            // They are made again on the way back, since files may have been saved by then.
            browser.thumbnails = Default::default();
        }
        let stage = self.stage.scene_mut();
        for slot in [Slot::Main, Slot::Picture, Slot::Preview] {
            stage.close(slot);
            if self.has_opened {
                stage.view_mut(slot).set_zoom(None);
            }
        }
        let speed = if self.has_opened { 1.0 } else { self.first_speed };
        self.has_opened = true;
        self.selection = Selection::default();
        self.notice = None;
        let Exporter { form, outcome, .. } = &mut self.exporter;
        form.name = None;
        form.options.frames = None;
        *outcome = None;
        if self.mode != Mode::Cut {
            self.mode = Mode::Animate;
        }
        self.update_stage();
        self.control(|playback| {
            playback.player.set_speed(speed);
            playback.select_named(&first_clip);
        });
    }

    /// Shows the document's sheet, if that has changed.
    pub(super) fn update_stage(&mut self) {
        let stage = self.stage.scene_mut();
        let Some(open) = &self.files.open else {
            stage.close(Slot::Main);
            return stage.close(Slot::Picture);
        };
        let document = &open.document;
        if stage.pane(Slot::Main).is_some() && document.version == self.shown_version {
            return;
        }
        self.shown_version = document.version;
        stage.show(Slot::Main, document.sheet(), open.facts.is_long);
        match &document.sources().picture {
            // It is decoded in the background, as a long sheet is.
            Some(picture) => stage.show(Slot::Picture, picture, true),
            None => stage.close(Slot::Picture),
        }
        if self.mode == Mode::Cut && document.sources().picture.is_none() {
            self.mode = Mode::Animate;
        }
        self.waker.wake_by_ref();
    }
}
