//! What the viewer remembers of each file that it has opened, so that leaving one loses no edit.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use kineograph::Timing;

use crate::viewer::content::{Cutting, Source};

/// All that the panels can change about a source.
#[derive(PartialEq)]
struct Edits {
    cutting: Option<Cutting>,
    cells: Option<String>,
    timing: Option<Timing>,
    durations: BTreeMap<usize, Duration>,
    layers: Vec<String>,
    hidden_layers: Vec<String>,
}

impl Edits {
    fn of(source: &Source) -> Self {
        Self {
            cutting: source.cutting,
            cells: source.cells.clone(),
            timing: source.timing.clone(),
            durations: source.durations.clone(),
            layers: source.import.layers.clone(),
            hidden_layers: source.import.hidden_layers.clone(),
        }
    }
}

pub struct Visit {
    pub source: Source,
    pub clip: String,
    /// What the files were opened with, or last exported with.
    saved: Edits,
}

impl Visit {
    pub fn is_unsaved(&self) -> bool {
        Edits::of(&self.source) != self.saved
    }
}

#[derive(Default)]
pub struct Visits(HashMap<Vec<PathBuf>, Visit>);

impl Visits {
    pub fn get(&self, source: &Source) -> Option<&Visit> {
        self.0.get(&key(source))
    }

    /// Records files that have just been opened. Their options count as saved, unless an earlier visit left edits.
    pub fn begin(&mut self, source: &Source, clip: &str) {
        if !self.get(source).is_some_and(Visit::is_unsaved) {
            let visit = Visit { source: source.clone(), clip: clip.to_owned(), saved: Edits::of(source) };
            self.0.insert(key(source), visit);
        }
    }

    pub fn set_edits(&mut self, source: &Source) {
        if let Some(visit) = self.0.get_mut(&key(source)) {
            visit.source = source.clone();
        }
    }

    pub fn set_clip(&mut self, source: &Source, clip: &str) {
        if let Some(visit) = self.0.get_mut(&key(source)) {
            visit.clip = clip.to_owned();
        }
    }

    /// Records that an export holds all of these edits.
    pub fn mark_saved(&mut self, source: &Source) {
        if let Some(visit) = self.0.get_mut(&key(source)) {
            visit.saved = Edits::of(source);
        }
    }

    /// The names of the files whose edits are in no export.
    pub fn unsaved(&self) -> Vec<String> {
        let unsaved = self.0.values().filter(|visit| visit.is_unsaved());
        let mut names: Vec<String> = unsaved.map(|visit| visit.source.name()).collect();
        names.sort();
        names
    }
}

fn key(source: &Source) -> Vec<PathBuf> {
    source.paths.iter().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone())).collect()
}
