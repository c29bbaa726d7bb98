//! Copies of unsaved work, which are offered back after a crash or a page's reload.

use std::path::PathBuf;

use kineograph::Result;
use serde_json::{Value, json};
use web_time::{SystemTime, UNIX_EPOCH};

use crate::viewer::document::Work;
use crate::viewer::host::Host;

/// How the key of a draft begins.
pub const DRAFT_PREFIX: &str = "draft-";

#[derive(Clone)]
pub struct Draft {
    key: String,
    pub paths: Vec<PathBuf>,
    pub name: String,
    pub text: String,
    /// What the project file held at the time.
    pub saved: Option<String>,
}

#[derive(Default)]
pub struct Drafts {
    /// What earlier runs have left, the latest first.
    pub offered: Vec<Draft>,
    /// What this run has stored.
    own: Vec<Draft>,
}

impl Drafts {
    pub fn load(host: &dyn Host) -> Self {
        let mut keys = host.keys();
        keys.retain(|key| key.starts_with(DRAFT_PREFIX));
        keys.sort();
        let offered = keys.into_iter().rev().filter_map(|key| Draft::parse(&host.load(&key)?, key)).collect();
        Self { offered, own: Vec::new() }
    }

    /// Makes the stored drafts those of this unsaved work. A draft that could not be stored is tried again at its next change.
    pub fn update<'a>(&mut self, unsaved: impl Iterator<Item = &'a Work>, host: &dyn Host) -> Result<()> {
        let mut old = std::mem::take(&mut self.own);
        let mut outcome = Ok(());
        for work in unsaved {
            let paths = work.absolute_paths();
            let known = old.iter().position(|draft| draft.paths == paths).map(|index| old.remove(index));
            let draft = match known {
                Some(known) if known.text == work.project.text() => known,
                _ => {
                    let draft = Draft::of(work, known.map_or_else(|| new_key(self.own.len()), |known| known.key));
                    outcome = outcome.and(host.store(&draft.key, Some(&draft.to_json())));
                    draft
                }
            };
            self.own.push(draft);
        }
        old.iter().fold(outcome, |outcome, draft| outcome.and(host.store(&draft.key, None)))
    }

    /// Takes a draft that was offered as this run's own. It stays stored for as long as its work is unsaved.
    pub fn adopt(&mut self, draft: Draft) {
        self.offered.retain(|offered| offered.key != draft.key);
        // An empty text makes the next update store it again, which marks it as in use.
        self.own.insert(0, Draft { text: String::new(), ..draft });
    }

    pub fn discard(&mut self, index: usize, host: &dyn Host) -> Result<()> {
        host.store(&self.offered.remove(index).key, None)
    }
}

/// Keys sort by their age.
fn new_key(number: usize) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    format!("{DRAFT_PREFIX}{:020}-{number}", now.as_nanos())
}

impl Draft {
    fn of(work: &Work, key: String) -> Self {
        Self {
            key,
            paths: work.absolute_paths(),
            name: work.source.name(),
            text: work.project.text().to_owned(),
            saved: work.project.saved_text().map(str::to_owned),
        }
    }

    fn to_json(&self) -> String {
        json!({"paths": paths_to_json(&self.paths), "name": self.name, "text": self.text, "saved": self.saved})
            .to_string()
    }

    fn parse(json: &str, key: String) -> Option<Self> {
        let value: Value = serde_json::from_str(json).ok()?;
        let text = |field: &str| value[field].as_str().map(str::to_owned);
        Some(Self {
            key,
            paths: paths_from_json(&value["paths"])?,
            name: text("name")?,
            text: text("text")?,
            saved: text("saved"),
        })
    }
}

pub fn paths_to_json(paths: &[PathBuf]) -> Value {
    paths.iter().map(|path| path.to_string_lossy()).collect()
}

pub fn paths_from_json(value: &Value) -> Option<Vec<PathBuf>> {
    let paths: Option<Vec<PathBuf>> = value.as_array()?.iter().map(|path| Some(path.as_str()?.into())).collect();
    paths.filter(|paths| !paths.is_empty())
}
