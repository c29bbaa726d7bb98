//! The state that all the armatures of one file share while they are read.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::error::Cause;
use crate::files::InputFile;
use crate::read::atlas::dragonbones::Texture;
use crate::read::job::Job;
use crate::read::text::Value;
use crate::skeleton::Skeleton;

/// Names are copied for each use, so their length is limited.
pub(super) const MAX_NAME_BYTES: usize = 256;

pub(super) struct Reader<'r> {
    pub job: &'r mut Job,
    pub file: &'r InputFile,
    /// The frame rate of armatures that state none.
    pub rate: f64,
    pub textures: HashMap<String, Texture>,
    /// Each armature's JSON, by name.
    pub sources: HashMap<&'r str, &'r Value>,
    /// `None` for an armature that turned out to be bad.
    pub built: HashMap<String, Option<Skeleton<usize>>>,
    /// The armatures that others show.
    pub nested: HashSet<String>,
    /// The animation that each built armature starts with when it is nested.
    pub defaults: HashMap<String, Option<String>>,
    /// The armatures that are being built, each nested in the one before.
    pub in_progress: Vec<String>,
    /// The features to warn about.
    pub unsupported: BTreeSet<String>,
}

impl Reader<'_> {
    /// Leaves out one bad part of the armature that is being built, with a warning.
    pub fn forgive<T>(&mut self, part: Result<T, Cause>) -> Result<Option<T>, Cause> {
        match part {
            Err(cause) if cause.kind().is_forgivable() => {
                self.warn(cause, "it is left out");
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Warns of a fault in the armature that is being built, and says what is done about it.
    pub fn warn(&mut self, cause: Cause, consequence: &'static str) {
        let place = self.in_progress.last().map(|name| format!("the armature {name:?}: ")).unwrap_or_default();
        self.job.warnings.lose(self.file.error(cause.prefixed(place)), consequence);
    }

    /// Records an unsupported feature, to warn of it once.
    pub fn note_unsupported(&mut self, feature: impl Into<String>) {
        self.unsupported.insert(feature.into());
    }

    /// Records the feature for each of these keys that `json` has, unless its value is an empty list.
    pub fn note_unsupported_keys(&mut self, json: &Value, features: &[(&str, &str)]) {
        for (key, feature) in features {
            if json.get(key).is_some_and(|value| !matches!(value, Value::List(items) if items.is_empty())) {
                self.note_unsupported(format!("{feature} ({key:?})"));
            }
        }
    }
}
