//! Which files are open, and the work on those that were. Leaving a file loses nothing.

mod drafts;
mod open_file;
mod opening;
mod reader;
mod recent;

use std::path::PathBuf;
use std::rc::Rc;
use std::task::Waker;
use std::time::Duration;

use kineograph::Result;

pub use self::drafts::DRAFT_PREFIX;
use self::drafts::{Draft, Drafts};
pub use self::open_file::OpenFile;
pub use self::opening::{Opened, Opening};
pub use self::reader::longest_side;
use super::browser::Place;
use super::document::Work;
use super::host::Host;
use crate::content::Source;

pub struct Files {
    pub open: Option<OpenFile>,
    pub opening: Option<Opening>,
    pub drafts: Drafts,
    pub recent: Vec<Vec<PathBuf>>,
    /// The work on the other files that have been open.
    shelf: Vec<Work>,
    /// Has the memory limit and the root folders, which hold for every file.
    limits: Source,
    watches: bool,
    host: Rc<dyn Host>,
    waker: Waker,
}

pub enum Arrival {
    Pack(Place),
    File,
}

impl Files {
    pub fn new(first: &Source, watches: bool, host: Rc<dyn Host>, waker: Waker) -> Self {
        Self {
            open: None,
            opening: None,
            drafts: Drafts::load(&*host),
            recent: recent::load(&*host),
            shelf: Vec::new(),
            limits: first.for_other_paths(Vec::new()),
            watches,
            host,
            waker,
        }
    }

    /// Options such as `--grid` do not carry over to other files.
    pub fn source(&self, paths: Vec<PathBuf>) -> Source {
        self.limits.for_other_paths(paths)
    }

    pub fn opening_of(&self, source: Source, may_browse: bool) -> Opening {
        Opening::start(source, may_browse, self.watches, &self.waker)
    }

    pub fn start_opening(&mut self, source: Source, may_browse: bool) {
        self.opening = Some(self.opening_of(source, may_browse));
    }

    pub fn restore(&mut self, draft: Draft) {
        let mut opening = self.opening_of(self.source(draft.paths.clone()), false);
        opening.draft = Some(draft);
        self.opening = Some(opening);
    }

    /// Tries what has failed once more, or reads what is open again.
    pub fn retry(&mut self) {
        match (self.opening.take(), &mut self.open) {
            (Some(failed), _) => {
                let mut opening = self.opening_of(failed.source, false);
                opening.draft = failed.draft;
                self.opening = Some(opening);
            }
            (None, Some(open)) => open.reload(&self.waker),
            (None, None) => {}
        }
    }

    /// Takes what is being opened, if it is ready within `patience`.
    pub fn finish_opening(&mut self, patience: Duration) -> Option<Arrival> {
        let known = self.open.iter().map(|open| &open.document.work).chain(&self.shelf);
        let earlier = |fresh: &Work| known.into_iter().find(|work| work.is_same(fresh)).cloned();
        let opened = self.opening.as_mut()?.poll(patience, earlier, &*self.host, &self.waker)?;
        let opening = self.opening.take()?;
        let source = if let Opened::File(file) = &opened { &file.document.work.source } else { &opening.source };
        self.recent = recent::add(&source.paths, &*self.host);
        let file = match opened {
            Opened::Pack(place) => return Some(Arrival::Pack(place)),
            Opened::File(file) => *file,
        };
        if let Some(draft) = opening.draft {
            self.drafts.adopt(draft);
        }
        self.close();
        self.shelf.retain(|work| !work.is_same(&file.document.work));
        self.open = Some(file);
        Some(Arrival::File)
    }

    /// Its work stays, for when it is opened again or the user quits.
    pub fn close(&mut self) {
        self.shelf.extend(self.open.take().map(|open| open.document.work));
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Work> {
        self.open.iter().map(|open| &open.document.work).chain(&self.shelf).filter(|work| work.is_unsaved())
    }

    /// Saves the open file's project, even if that has only the options that it was opened with.
    pub fn save(&mut self, replace: bool) -> Result<()> {
        let Some(open) = &mut self.open else { return Ok(()) };
        self.host.keep(open.document.sheet().files(), false);
        save(&mut open.document.work, replace, &*self.host)
    }

    /// Stops at the first failure, and opens the file that it was about.
    pub fn save_all(&mut self) -> Result<()> {
        if self.open.as_ref().is_some_and(|open| open.document.work.is_unsaved()) {
            self.save(false)?;
        }
        for work in self.shelf.iter_mut().filter(|work| work.is_unsaved()) {
            if let Err(error) = save(work, false, &*self.host) {
                let source = work.source.clone();
                self.start_opening(source, false);
                return Err(error);
            }
        }
        Ok(())
    }

    /// Stores a draft of all that is unsaved, and removes the other drafts of this run.
    pub fn store_drafts(&mut self) -> Result<()> {
        if let Some(open) = self.open.as_ref().filter(|open| open.document.work.is_unsaved()) {
            self.host.keep(open.document.sheet().files(), false);
        }
        let works = self.open.iter().map(|open| &open.document.work).chain(&self.shelf);
        self.drafts.update(works.filter(|work| work.is_unsaved()), &*self.host)
    }

    /// The user has chosen to lose what is unsaved.
    pub fn discard_all(&mut self) -> Result<()> {
        self.open = None;
        self.shelf.clear();
        self.store_drafts()
    }

    /// The paths of all that may be opened again.
    pub fn paths_in_use(&self) -> impl Iterator<Item = &PathBuf> {
        let works = self.open.iter().map(|open| &open.document.work).chain(self.unsaved());
        let sources = works.map(|work| &work.source).chain(self.opening.iter().map(|opening| &opening.source));
        sources.flat_map(|source| &source.paths).chain(self.drafts.offered.iter().flat_map(|draft| &draft.paths))
    }
}

fn save(work: &mut Work, replace: bool, host: &dyn Host) -> Result<()> {
    work.save(replace)?;
    let path = work.project.path();
    host.keep(&[path.to_owned()], true);
    host.download(&path.file_name().unwrap_or_default().to_string_lossy(), work.project.text().as_bytes());
    Ok(())
}
