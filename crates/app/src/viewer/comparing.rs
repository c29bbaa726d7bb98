//! Another version beside the open one, and the pixels in which they differ.

use std::time::Duration;

use kineograph::sheet::LazySheet;
use kineograph::{Frame, Sheet};

use super::Viewer;
use super::files::{OpenFile, Opened, Opening};
use super::job::{Job, Latest};
use super::stage::Slot;
use super::stills::{self, StillKey};
use crate::text::count_of;

#[derive(Default)]
pub struct Comparison {
    pub opening: Option<Opening>,
    /// A version that follows its own files. One that was pinned has none, and stays as it was.
    file: Option<OpenFile>,
    shown_version: Option<u64>,
    /// While that version follows the open file's project, the text of its own.
    own_text: Option<String>,
    pub name: String,
    pub shows_difference: bool,
    /// Its image, and how many pixels differ.
    pub difference: Latest<[StillKey; 2], (LazySheet, usize)>,
}

impl Viewer {
    pub(super) fn is_comparing(&self) -> bool {
        self.stage().pane(Slot::Reference).is_some()
    }

    /// Keeps a copy of what is open now to compare with, or drops that copy.
    pub(super) fn toggle_reference(&mut self) {
        let was_comparing = self.is_comparing();
        self.comparison = Comparison::default();
        let stage = self.stage.scene_mut();
        stage.close(Slot::Reference);
        stage.close(Slot::Difference);
        if let Some(open) = self.files.open.as_ref().filter(|_| !was_comparing) {
            self.comparison.name = format!("{}, as pinned", open.document.work.source.name());
            stage.show(Slot::Reference, open.document.sheet(), open.facts.is_long);
        }
    }

    pub(super) fn load_reference(&mut self, patience: Duration) {
        let comparison = &mut self.comparison;
        let opened =
            comparison.opening.as_mut().and_then(|opening| opening.poll(patience, |_| None, &*self.host, &self.waker));
        if let Some(Opened::File(file)) = opened {
            comparison.name = file.document.work.source.name();
            comparison.opening = None;
            comparison.shown_version = None;
            let project = file.document.project();
            comparison.own_text = project.saved_text().is_none().then(|| project.text().to_owned());
            comparison.file = Some(*file);
        }
        let Some(file) = &mut comparison.file else { return };
        // A version with no project of its own is cut and aligned as the open file is, if it is of that kind and allows it.
        let extension = |file: &OpenFile| file.document.work.source.paths[0].extension().map(ToOwned::to_owned);
        let leader = self.files.open.as_ref().filter(|open| extension(open) == extension(file) && file.error.is_none());
        if let Some(own_text) = &comparison.own_text {
            let text = leader.map_or(own_text.as_str(), |open| open.document.project().text());
            if text != file.document.project().text() {
                file.error =
                    file.document.change(|work| work.project.set_text(text)).err().map(|error| error.to_string());
            }
            comparison.own_text.take_if(|_| leader.is_none() && self.files.open.is_some());
        }
        file.update(patience, &*self.host, &self.waker);
        if comparison.shown_version.replace(file.document.version) != Some(file.document.version) {
            self.stage.scene_mut().show(Slot::Reference, file.document.sheet(), file.facts.is_long);
        }
    }

    /// Why the other version cannot be read now, if it cannot.
    pub(super) fn reference_error(&self) -> Option<&str> {
        let failure = self.comparison.opening.as_ref().and_then(|opening| opening.failure.as_ref());
        failure.map(|(_, words)| words.as_str()).or(self.comparison.file.as_ref()?.error.as_deref())
    }

    /// Works out the difference between the frames that are on screen, and returns its caption.
    pub(super) fn update_difference(&mut self) -> String {
        let studio = self.studio();
        let stage = self.stage.scene_mut();
        let Some((old, new)) = stage.pane(Slot::Reference).zip(stage.pane(Slot::Main)) else { return String::new() };
        let Some(key) = stills::key(old).zip(stills::key(new)).map(<[StillKey; 2]>::from) else {
            stage.close(Slot::Difference);
            self.comparison.difference = Latest::default();
            return "Pause to see the pixels that differ".to_owned();
        };
        let start = || {
            let old = stills::take(old, &studio);
            let new = stills::take(new, &studio);
            Job::new(self.waker.clone(), async move {
                let difference = stills::difference(&old.await?, &new.await?)?;
                Ok((Sheet::new([Frame::new("difference", difference.image)])?.into(), difference.count))
            })
        };
        let has_changed = self.comparison.difference.update(&key, self.waits, start);
        match &self.comparison.difference.done {
            None => "Comparing…".to_owned(),
            Some((_, Err(error))) => {
                stage.close(Slot::Difference);
                self.host.describe(error)
            }
            Some((_, Ok((sheet, count)))) => {
                if has_changed {
                    stage.show(Slot::Difference, sheet, false);
                }
                match count {
                    0 => "No pixel differs".to_owned(),
                    1 => "1 pixel differs".to_owned(),
                    _ => format!("{} differ", count_of(*count, "pixel")),
                }
            }
        }
    }
}
