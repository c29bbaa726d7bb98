//! A document that follows its files.

use std::task::Waker;
use std::time::Duration;

use kineograph::{Result, Watcher};

use super::reader::{Facts, Reader, Reading};
use crate::viewer::document::{Document, Work};
use crate::viewer::host::Host;

pub struct OpenFile {
    pub document: Document,
    pub facts: Facts,
    /// The clip to start on.
    pub first_clip: String,
    /// Why the last reading failed. The last good version stays on screen.
    pub error: Option<String>,
    reader: Reader,
    /// Tells when another program saves the project file.
    project_watcher: Option<Watcher<()>>,
    watches: bool,
}

impl OpenFile {
    pub fn new(
        work: Work,
        reading: Reading,
        reader: Reader,
        watches: bool,
        host: &dyn Host,
        waker: &Waker,
    ) -> Result<Self> {
        let mut document = Document::new(work, reading.sources)?;
        let source = &document.work.source;
        source.report(document.sheet(), |warnings| host.opened(warnings))?;
        let first_clip = source.animation(document.sheet())?.name;
        // From now on the project says these.
        let source = &mut document.work.source;
        source.cutting = None;
        source.timing = None;
        source.clip = None;
        let watch = || Watcher::on_save(&[document.project().path()], || Ok(()));
        let project_watcher = watches.then(watch).transpose()?;
        if let Some(watcher) = &project_watcher {
            watcher.set_waker(waker.clone());
        }
        Ok(Self { document, facts: reading.facts, first_clip, error: None, reader, project_watcher, watches })
    }

    /// Whether the sheet on screen is about to be replaced.
    pub fn is_busy(&self) -> bool {
        self.reader.is_busy() || !self.reader.suits(&self.document.work)
    }

    /// Reads the sources again, even if nothing is known to have changed.
    pub fn reload(&mut self, waker: &Waker) {
        self.reader = Reader::start(&self.document.work, self.watches, waker);
    }

    /// Takes what has been saved or read since. It returns the message of an edit that had to be taken back.
    pub fn update(&mut self, patience: Duration, host: &dyn Host, waker: &Waker) -> Option<String> {
        if self.project_watcher.as_ref().and_then(Watcher::poll).is_some() {
            self.error = self.document.change(Work::follow_file).err().map(|error| self.describe(&error, host));
        }
        // One reading at a time, so that dragging a number does not start a thread for each value.
        if !self.reader.is_busy() && !self.reader.suits(&self.document.work) {
            self.reload(waker);
        }
        let outcome = self.reader.poll(patience)?.and_then(|reading| self.take(reading, host));
        let error = outcome.err().map(|error| self.describe(&error, host));
        if error.is_some()
            && self.reader.suits(&self.document.work)
            && self.document.retract().is_ok()
            && self.is_busy()
        {
            waker.wake_by_ref();
            return error;
        }
        self.error = error;
        if self.is_busy() {
            waker.wake_by_ref();
        }
        None
    }

    fn take(&mut self, reading: Reading, host: &dyn Host) -> Result<()> {
        self.document.work.source.report(&reading.sources.sheet, |warnings| host.opened(warnings))?;
        self.document.set_sources(reading.sources, &self.reader.project)?;
        self.facts = reading.facts;
        Ok(())
    }

    pub fn describe(&self, error: &kineograph::Error, host: &dyn Host) -> String {
        host.report(error);
        self.document.work.source.strip_folder(&host.describe(error))
    }
}
