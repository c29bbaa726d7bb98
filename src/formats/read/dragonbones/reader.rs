//! The state that all the armatures of one file share while they are read.

use std::collections::{BTreeSet, HashMap};

use crate::formats::read::atlas::dragonbones::Texture;
use crate::formats::read::job::Job;
use crate::formats::read::text::Json;
use crate::skeleton::Skeleton;

/// Names are copied for each use, so their length is limited.
pub(super) const MAX_NAME_BYTES: usize = 256;

pub(super) struct Reader<'r> {
    pub job: &'r mut Job,
    /// The frame rate of armatures that state none.
    pub rate: f64,
    pub textures: HashMap<String, Texture>,
    /// Each armature's JSON, by name.
    pub sources: HashMap<&'r str, &'r Json>,
    pub built: HashMap<String, Skeleton<usize>>,
    /// The animation that each built armature starts with when it is nested.
    pub defaults: HashMap<String, Option<String>>,
    /// The armatures that are being built, each nested in the one before.
    pub in_progress: Vec<String>,
    /// The features to warn about.
    pub unsupported: BTreeSet<String>,
}

impl Reader<'_> {
    /// Records an unsupported feature, to warn of it once.
    pub fn note_unsupported(&mut self, feature: impl Into<String>) {
        self.unsupported.insert(feature.into());
    }

    /// Records the feature for each of these keys that `json` has, unless its value is an empty list.
    pub fn note_unsupported_keys(&mut self, json: &Json, features: &[(&str, &str)]) {
        for (key, feature) in features {
            if json.get(key).is_some_and(|value| !matches!(value, Json::List(items) if items.is_empty())) {
                self.note_unsupported(format!("{feature} ({key:?})"));
            }
        }
    }
}
