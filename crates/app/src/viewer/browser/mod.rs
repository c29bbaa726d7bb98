//! Browsing a folder: what is listed, the search, and stepping from file to file. `ui` draws it.

mod film;
mod listing;
mod thumbnails;

use std::path::{Path, PathBuf};
use std::task::Waker;
use std::time::Duration;

use kineograph::Error;
use kineograph_demos::task::Task;

pub use self::listing::{Entry, Kind, Place, Scope};
pub use self::thumbnails::{SIDE, Thumbnail, Thumbnails};
use super::absolute;
use crate::text::matches_search;

pub struct Browser {
    pub place: Place,
    pub scope: Scope,
    pub search: String,
    pub error: Option<Error>,
    /// An index into [`shown`](Self::shown).
    pub selected: Option<usize>,
    /// Whether to scroll to the selection.
    pub must_reveal: bool,
    /// How many columns and rows are in view.
    pub page: [usize; 2],
    pub thumbnails: Thumbnails,
    entries: Vec<Entry>,
    /// The indices of the entries that match the search.
    matching: Vec<usize>,
    /// The search that those match, and the scope that was listed.
    listed: (String, Scope),
    listing: Option<Task<Vec<Entry>>>,
    /// The path that is selected once it is listed.
    current: Option<PathBuf>,
    /// How many files to step by, once the folder has been listed.
    pending_step: isize,
    waker: Waker,
}

impl Browser {
    pub fn new(place: Place, current: Option<&Path>, waker: &Waker) -> Self {
        let mut browser = Self {
            place,
            scope: Scope::default(),
            search: String::new(),
            error: None,
            selected: None,
            must_reveal: true,
            page: [1, 1],
            thumbnails: Thumbnails::default(),
            entries: Vec::new(),
            matching: Vec::new(),
            listed: Default::default(),
            listing: None,
            current: current.map(absolute),
            pending_step: 0,
            waker: waker.clone(),
        };
        browser.refresh();
        browser
    }

    /// For the folder that a file is in.
    pub fn beside(path: &Path, waker: &Waker) -> Self {
        let folder = absolute(path).parent().unwrap_or(path).to_owned();
        Self::new(Place::Folder(folder), Some(path), waker)
    }

    /// Lists the place again, since files may have come or been saved.
    pub fn refresh(&mut self) {
        let place = self.place.clone();
        // A search goes down into the folders.
        let scope = Scope { subfolders: self.scope.subfolders || self.is_searching(), ..self.scope };
        self.listed.1 = scope;
        self.listing = Some(Task::start(self.waker.clone(), move || place.list(scope)));
    }

    pub fn is_listing(&self) -> bool {
        self.listing.is_some()
    }

    pub fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    /// Every file of every entry.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let assets = self.entries.iter().filter(|entry| entry.kind == Kind::Asset);
        assets.flat_map(|entry| entry.paths.iter().chain(&entry.refers_to))
    }

    pub fn count(&self) -> usize {
        self.matching.len()
    }

    pub fn shown(&self, index: usize) -> &Entry {
        &self.entries[self.matching[index]]
    }

    /// Selects the entry of this path. Returns whether there is one.
    pub fn select_path(&mut self, path: &Path) -> bool {
        let path = absolute(path);
        let is_it = |entry: &Entry| entry.paths.contains(&path) || entry.refers_to.contains(&path);
        let with_own = (0..self.count()).find(|&index| self.shown(index).paths[0] == path);
        self.selected = with_own.or_else(|| (0..self.count()).find(|&index| is_it(self.shown(index))));
        self.current = Some(path);
        self.selected.is_some()
    }

    pub fn select(&mut self, index: usize) {
        self.selected = Some(index);
        self.current = Some(self.shown(index).paths[0].clone());
        self.must_reveal = true;
    }

    /// Moves the selection, and stops at the ends.
    pub fn move_selection(&mut self, distance: isize) {
        if let Some(last) = self.count().checked_sub(1) {
            let first_move = if distance == isize::MAX { last } else { 0 };
            self.select(
                self.selected.map_or(first_move, |selected| selected.saturating_add_signed(distance).min(last)),
            );
        }
    }

    /// Has [`update`](Self::update) give the asset that is `distance` away, wrapping around at the ends.
    pub fn step(&mut self, distance: isize) {
        self.pending_step += distance;
    }

    /// Follows the scope and the search, and returns an asset to open.
    pub fn update(&mut self, patience: Duration) -> Option<Entry> {
        let wanted = Scope { subfolders: self.scope.subfolders || self.is_searching(), ..self.scope };
        if wanted != self.listed.1 {
            self.refresh();
        }
        let outcome = self.listing.as_ref().and_then(|task| task.outcome(patience));
        let has_changed = outcome.is_some() || self.search != self.listed.0;
        if let Some(outcome) = outcome {
            self.listing = None;
            self.error = outcome.as_ref().err().map(Error::duplicate);
            self.entries = outcome.unwrap_or_default();
        }
        if has_changed {
            self.filter();
        }
        if self.is_listing() || self.pending_step == 0 {
            return None;
        }
        let step = std::mem::take(&mut self.pending_step);
        let assets: Vec<usize> = (0..self.count()).filter(|&index| self.shown(index).kind == Kind::Asset).collect();
        let from = assets.iter().position(|index| Some(*index) == self.selected);
        let from = from.map_or(if step > 0 { -1 } else { 0 }, |position| position as isize);
        let index = assets[(from + step).checked_rem_euclid(assets.len() as isize)? as usize];
        self.select(index);
        Some(self.shown(index).clone())
    }

    fn filter(&mut self) {
        self.listed.0.clone_from(&self.search);
        self.matching =
            (0..self.entries.len()).filter(|&index| matches_search(&self.entries[index].name, &self.search)).collect();
        self.selected = None;
        if let Some(current) = self.current.clone() {
            self.select_path(&current);
        }
        self.must_reveal = true;
    }
}
