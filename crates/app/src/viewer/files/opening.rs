//! Files on their way to being open.

use std::task::Waker;
use std::time::Duration;

use kineograph::formats::assets_among;
use kineograph::{Error, Result};
use kineograph_demos::task::Task;

use super::drafts::Draft;
use super::open_file::OpenFile;
use super::reader::Reader;
use crate::content::Source;
use crate::viewer::browser::Place;
use crate::viewer::document::Work;
use crate::viewer::host::Host;

pub struct Opening {
    pub source: Source,
    /// Unsaved work to take up.
    pub draft: Option<Draft>,
    /// Why it cannot be opened, and the words for that. It still opens if its files are saved again and mend it.
    pub failure: Option<(Error, String)>,
    finding: Option<Task<Found>>,
    reading: Option<(Work, Reader)>,
    watches: bool,
}

enum Found {
    Pack(Place),
    Work(Box<Work>),
}

pub enum Opened {
    /// Several things, to choose from.
    Pack(Place),
    File(Box<OpenFile>),
}

impl Opening {
    pub fn start(source: Source, may_browse: bool, watches: bool, waker: &Waker) -> Self {
        let mut own = source.clone();
        let finding = Task::start(waker.clone(), move || {
            // An atlas may come with its pages, or a project with its picture.
            if own.paths.len() > 1
                && let [(only, true)] = &assets_among(&own.paths)?[..]
            {
                own.paths = vec![only.clone()];
            }
            Ok(match may_browse.then(|| Place::of_several(&own.paths)).flatten() {
                Some(place) => Found::Pack(place),
                None => Found::Work(Box::new(Work::open(own)?)),
            })
        });
        Self { source, draft: None, failure: None, finding: Some(finding), reading: None, watches }
    }

    /// `earlier` finds the work of an earlier visit to the same files.
    pub fn poll(
        &mut self,
        patience: Duration,
        earlier: impl FnOnce(&Work) -> Option<Work>,
        host: &dyn Host,
        waker: &Waker,
    ) -> Option<Opened> {
        self.advance(patience, earlier, host, waker).unwrap_or_else(|error| {
            let words = self.source.strip_folder(&host.describe(&error));
            self.failure = Some((error, words));
            None
        })
    }

    fn advance(
        &mut self,
        patience: Duration,
        earlier: impl FnOnce(&Work) -> Option<Work>,
        host: &dyn Host,
        waker: &Waker,
    ) -> Result<Option<Opened>> {
        if let Some(found) = self.finding.as_ref().and_then(|task| task.outcome(patience)) {
            self.finding = None;
            let fresh = match found? {
                Found::Pack(place) => return Ok(Some(Opened::Pack(place))),
                Found::Work(work) => *work,
            };
            let mut work = earlier(&fresh).unwrap_or(fresh);
            work.follow_file()?;
            if let Some(draft) = &self.draft {
                work.restore(&draft.text, draft.saved.as_deref())?;
            }
            self.read(work, waker);
        }
        let Some(reading) = self.reading.as_mut().and_then(|(_, reader)| reader.poll(patience)) else {
            return Ok(None);
        };
        let reading = reading?;
        let Some((work, reader)) = self.reading.take() else { return Ok(None) };
        Ok(Some(Opened::File(Box::new(OpenFile::new(work, reading, reader, self.watches, host, waker)?))))
    }

    fn read(&mut self, work: Work, waker: &Waker) {
        let reader = Reader::start(&work, self.watches, waker);
        self.reading = Some((work, reader));
        self.failure = None;
    }

    pub fn can_be_simplified(&self) -> bool {
        self.reading.as_ref().is_some_and(|(work, _)| work.can_be_simplified())
    }

    /// Tries again without the project's grid and layers.
    pub fn simplify(&mut self, waker: &Waker) {
        if let Some((mut work, _)) = self.reading.take()
            && work.simplify().is_ok()
        {
            self.read(work, waker);
        }
    }
}
